"""Puts a fake WP-785X on the USB bus of any driver process that has this folder on its path.

The makers' driver runs unmodified on top. The folder in FAKE_WASATCH is the bench: the file
`laser` holds 0 or 1, `log` lists the commands, and a file named for a fault switches that on.

With a file `xs` it is a WP-785XS, as the makers' source describes one: it fires only after a delay,
its watchdog ends the firing, and its first frame after a change of exposure is stale. The file
holds the seconds of the delay and of the watchdog.
"""

import os
import sys
import time
from array import array
from pathlib import Path

PIXELS = 2048


class FakeWasatch:
    idVendor, idProduct, bus, address = 0x24AA, 0x1000, 1, 7
    product, serial_number = "WP-785X", "WP-00000"

    def __init__(self, folder):
        self.folder, self.exposure_ms, self.ready_at = folder, 0, 0
        srm = [-0.25, 2e-4, 1e-7, 0, 0, 0] if self.has("calibrated") else None
        self.pages, self.counts = _eeprom_pages(srm), None

    def has(self, fault):
        return (self.folder / fault).exists()

    @property
    def enabled(self):
        return self.has("laser") and (self.folder / "laser").read_text() == "1"

    @property
    def firing(self):
        return self.enabled and not self.has("open interlock")

    def set_configuration(self):
        pass

    def reset(self):
        pass

    def ctrl_transfer(self, direction, request, value=0, index=0, data=None):
        self._fail_if_faulty(request)
        if time.monotonic() < self.ready_at:
            (self.folder / "disturbed").touch()
        if direction == 0x40:
            return self._command(request, value, index)
        firmware = [10 if self.has("old firmware") else 11, 0, 0, 10]
        answers = {
            0xC0: firmware,
            0xB4: list(b"017-008"),
            0xBF: list(self.exposure_ms.to_bytes(3, "little")),
            0xE2: [self.enabled],
            0xEF: [not self.has("open interlock")],
            0xD7: [0, 100],
        }
        if request == 0xFF:
            answers[0xFF] = self.pages[index] if value == 1 else [self.firing * (value == 0x0D)]
        answer = [int(byte) for byte in answers.get(request, [])]
        return array("B", answer if request == 0xB4 else answer + [0] * (64 - len(answer)))

    def read(self, endpoint, length, timeout=None):
        while time.monotonic() < self.ready_at:
            self._fail_if_faulty(None)
            time.sleep(0.002)
        self._fail_if_faulty(None)
        first = 0 if endpoint == 0x82 else PIXELS // 2
        return self.counts[first : first + length // 2].astype("<u2").tobytes()

    def _command(self, request, value, index):
        with (self.folder / "log").open("a") as log:
            print(f"{request:#x} {value}", file=log)
        if self.has("grumbling"):
            print("USB is slow", file=sys.stderr)
        if request == 0xB2:
            self.exposure_ms = value | index << 16
        elif request == 0xBE and not self.has("deaf laser"):
            # In place, so that a reader never finds it empty or in the way.
            (self.folder / "laser").touch()
            with (self.folder / "laser").open("r+") as laser:
                laser.write(str(value))
        elif request == 0xAD:
            self.ready_at, self.counts = time.monotonic() + self.exposure_ms / 1000, self._frame()
        return 0

    def _frame(self):
        import numpy as np

        pixels, rng = np.arange(PIXELS), np.random.default_rng()
        # Never twice the same, or every site would look just like the blank.
        heights = {at: rng.uniform(3000, 6000) for at in (300, 430, 690, 800)}
        bands = sum(height * np.exp(-(((pixels - at) / 6) ** 2)) for at, height in heights.items())
        return 800 + self._light() * (1000 + bands) + rng.normal(0, 10, PIXELS)

    def _light(self):
        return self.firing

    def _fail_if_faulty(self, request):
        import usb.core

        if self.has("unplugged"):
            raise usb.core.USBError("No such device (it may have been disconnected)", errno=19)
        if request == 0xAD and self.has("usb error"):
            (self.folder / "usb error").unlink()
            raise usb.core.USBError("Pipe error", errno=32)


class FakeXS(FakeWasatch):
    idProduct, product = 0x4000, "WP-785XS"
    # The exposure at which a frame has the same light as one of the WP-785X.
    USUAL_MS = 100

    def __init__(self, folder):
        super().__init__(folder)
        self.delay_s, watchdog_s = map(int, (folder / "xs").read_text().split())
        self.pages = _eeprom_pages(model="WP-785XS", laser_watchdog_sec=watchdog_s)
        self.watchdog_s = self.requested_at = self.sensor_ms = 0

    @property
    def firing(self):
        return self._fires_at(time.monotonic())

    def _fires_at(self, moment):
        since = moment - self.requested_at
        return super().firing and self.delay_s <= since < (self.watchdog_s or float("inf"))

    def ctrl_transfer(self, direction, request, value=0, index=0, data=None):
        if direction != 0x40 and request == 0x8B:
            return array("B", [self.delay_s])
        return super().ctrl_transfer(direction, request, value, index, data)

    def _command(self, request, value, index):
        if request == 0xBE and value and not self.enabled:
            self.requested_at = time.monotonic()
        elif request == 0xFF and value == 0x18:
            self.watchdog_s = index
        return super()._command(request, value, index)

    def _light(self):
        exposed_ms, self.sensor_ms = self.sensor_ms, self.exposure_ms
        moments = [time.monotonic() + exposed_ms / 1000 * step / 20 for step in range(20)]
        return sum(map(self._fires_at, moments)) / 20 * exposed_ms / self.USUAL_MS


def _eeprom_pages(srm=None, **changes):
    from wasatch.EEPROM import EEPROM

    eeprom = EEPROM()
    calibration = {
        "wavelength_coeffs": [799.5, 0.1225, -6e-6, 0, 0],
        "excitation_nm_float": 785.0,
        "roi_horizontal_start": 10,
        "roi_horizontal_end": PIXELS - 1,
    }
    if srm:
        calibration["raman_intensity_coeffs"] = srm
        changes |= {"subformat": 1, "raman_intensity_calibration_order": len(srm) - 1}
    vars(eeprom).update(
        calibration,
        model="WP-785X",
        serial_number="WP-00000",
        detector="S16011-1106",
        has_laser=True,
        has_cooling=True,
        has_interlock_feedback=True,
        active_pixels_horizontal=PIXELS,
        actual_pixels_horizontal=PIXELS,
        min_integration_time_ms=3,
        adc_to_degC_coeffs=[0, 0.1, 0],
        degC_to_dac_coeffs=[2000, -10, 0],
    )
    vars(eeprom).update(changes)
    for name, value in calibration.items():
        eeprom.multi_wavelength_calibration.set(name, value)
    eeprom.generate_write_buffers()
    return [*eeprom.write_buffers, *[[0] * 64] * 64]


if sys.orig_argv[-2:] == ["ramanplate.hardware.child", "wasatch"]:
    import usb.core
    import usb.util

    bench = Path(os.environ["FAKE_WASATCH"])
    fake = FakeXS(bench) if (bench / "xs").exists() else FakeWasatch(bench)
    usb.core.find = lambda *arguments, **filters: [] if fake.has("unplugged") else [fake]
    usb.util.claim_interface = lambda *arguments: None
