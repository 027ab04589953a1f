"""A Wasatch Photonics spectrometer and its laser, over USB, through the makers' driver.

That driver reports success for most failures, so everything that matters is read back.
"""

import threading
import time

import numpy as np

from ..devices import Check, Detector, DeviceError, Interlock, LaserState
from ..wiring import Setup

_VENDOR = 0x24AA
_FULL_SCALE = 65534
# The driver answers from its own memory for 10 ms after it last asked the laser.
_CACHE_S = 0.012
_FIRST_FIRMWARE_WITH_INTERLOCK = (10, 0, 0, 11)


class WasatchDriver:
    """The `Spectrometer` and `Laser` of the one Wasatch unit that is plugged in."""

    remedy = "Check its USB cable and power, close ENLIGHTEN if it is open, and connect again."

    def __init__(self, setup: Setup) -> None:
        try:
            import usb.backend.libusb0
            import usb.core
            from wasatch.DeviceID import DeviceID
            from wasatch.WasatchDevice import WasatchDevice
        except ImportError as error:
            raise DeviceError(
                f'The Wasatch driver is not installed ({error}). Install RamanPlate\'s "wasatch" '
                "extra, as the manual's page on instruments describes."
            ) from error
        try:
            backend = usb.backend.libusb0.get_backend()
            found = list(usb.core.find(find_all=True, idVendor=_VENDOR, backend=backend))
        except usb.core.NoBackendError as error:
            raise DeviceError(
                "The USB driver is missing. On Windows install ENLIGHTEN, Wasatch's free program, "
                "which brings it. On Linux install libusb-0.1-4."
            ) from error
        if len(found) != 1:
            raise DeviceError(
                f"{len(found) or 'No'} Wasatch spectrometers were found, and exactly one is "
                f"needed. {self.remedy}"
            )
        self._device = WasatchDevice(DeviceID(device=found[0]))
        answer = self._device.connect()
        if not answer.data:
            raise DeviceError(
                f"The spectrometer did not connect: {answer.error_msg}. {self.remedy}"
            )
        self._hardware, self._settings = self._device.hardware, self._device.settings
        # Otherwise one USB error makes the driver drop every later command, laser-off too.
        self._hardware.raise_exceptions = True
        self._hardware.shutdown_requested = False
        self._exposure_ms = 0
        self._delay_s = 0
        self._asking = threading.Lock()
        # During an exposure: the laser's state at its start, until the laser is switched.
        self._state_at_start: LaserState | None = None
        if self._settings.is_xs() and self._settings.eeprom.has_laser:
            self._delay_s = self._hardware.get_laser_warning_delay_sec().data
        region = self._settings.eeprom.get_horizontal_roi()
        self._pixels = slice(region.start, region.end + 1) if region else slice(None)

    def detector(self) -> Detector:
        eeprom = self._settings.eeprom
        if self._settings.wavenumbers is None:
            raise DeviceError(
                "The spectrometer has no laser wavelength stored. Set it in ENLIGHTEN."
            )
        factors = self._settings.raman_intensity_factors
        return Detector(
            f"{eeprom.model} {eeprom.serial_number}",
            np.array(self._settings.wavenumbers)[self._pixels],
            _FULL_SCALE,
            max(eeprom.min_integration_time_ms, 1),
            eeprom.max_integration_time_ms,
            stale_frames=1 if self._settings.is_xs() else 0,  # As in the makers' own acquisition.
            response=None if factors is None else factors[self._pixels],
        )

    def frame(self, exposure_ms: float, check: Check) -> np.ndarray:
        if round(exposure_ms) != self._exposure_ms:
            self._exposure_ms = 0
            self._hardware.set_integration_time_ms(exposure_ms)
            if self._hardware.get_integration_time_ms().data != round(exposure_ms):
                raise DeviceError(f"The spectrometer ignored the exposure time. {self.remedy}")
            self._exposure_ms = round(exposure_ms)
        with self._asking:
            self._state_at_start = self._read_laser()
        try:
            answer = self._hardware.get_spectrum()
        finally:
            self._state_at_start = None
        if answer.data is None:
            raise DeviceError(f"The spectrometer gave no frame: {answer.error_msg}. {self.remedy}")
        return np.array(answer.data, float)[self._pixels]

    def temperature_c(self) -> float | None:
        answer = self._hardware.get_detector_temperature_degC()
        return answer.data if answer and self._settings.eeprom.has_cooling else None

    def set_power(self, percent: float) -> bool:
        if not self._settings.eeprom.has_laser:
            raise DeviceError(
                "This spectrometer has no laser of its own. Choose a shutter instead."
            )
        self._hardware.set_laser_power_perc(percent)
        return True

    def switch(self, on: bool) -> None:
        if not on:
            # The bare command goes first: the full call may send other things before it.
            self._hardware.set_strobe_enable(False)
        self._hardware.set_laser_enable(on)
        with self._asking:
            self._state_at_start = None

    def laser_state(self) -> LaserState:
        """As in the makers' program, an exposure is not disturbed, unless the laser switched."""
        with self._asking:
            return self._state_at_start or self._read_laser()

    def _read_laser(self) -> LaserState:
        if not self._settings.eeprom.has_laser:
            return LaserState(False)
        time.sleep(_CACHE_S)
        # On an XS this is only the driver's memory of what it was told.
        requested = bool(self._hardware.get_laser_enabled().data)
        firing = bool(self._hardware.is_laser_firing().data)
        interlock = self._interlock()
        # Firmware that cannot read its interlock is not relied on to report firing either.
        reports_firing = interlock != "unknown"
        return LaserState(
            # Requested counts as on even if it is not firing: it would as soon as the lid closed.
            on=requested or firing,
            interlock=interlock,
            pending=reports_firing and requested != firing,
            delay_s=self._delay_s,
            watchdog_s=self._settings.state.laser_watchdog_sec,
        )

    def _interlock(self) -> Interlock:
        firmware = tuple(map(int, self._settings.microcontroller_firmware_version.split(".")))
        readable = self._settings.eeprom.has_interlock_feedback
        if not (
            self._settings.is_xs() or (readable and firmware >= _FIRST_FIRMWARE_WITH_INTERLOCK)
        ):
            return "unknown"
        return "closed" if self._hardware.can_laser_fire().data else "open"

    def close(self) -> None:
        """Release the USB connection."""
        self._device.disconnect()
