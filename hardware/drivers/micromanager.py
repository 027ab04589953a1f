"""Micro-Manager's stage, shutter and camera, through pycromanager.

Only calls with plain numbers are used, since they are the same for a core that is loaded from a
configuration file and for one in a running Micro-Manager. Devices are called by the names that they
had on connecting, since a preset can change which is the default.
"""

import time
from pathlib import Path
from typing import Any

import numpy as np

from ..devices import Check, Detector, DeviceError, LaserState
from ..wiring import Setup

_DEVICES = {
    "spectrometer": ("camera", "get_camera_device"),
    "laser": ("shutter", "get_shutter_device"),
    "stage": ("XY stage", "get_xy_stage_device"),
    "focus": ("focus stage", "get_focus_device"),
}


class MicroManagerDriver:
    """A `Spectrometer`, `Laser`, `Stage` and `Focus` made of Micro-Manager's devices."""

    remedy = "Check that Micro-Manager and the device's controller are running, and connect again."

    def __init__(self, setup: Setup) -> None:
        self._setup, self._core = setup, _core(setup)
        # A connection carries one call at a time, so a slow move would hold up the shutter's.
        self._shutter_core = self._core if setup.config_file else _attached(setup, new_socket=True)
        self._labels = {part: getattr(self._core, call)() for part, (_, call) in _DEVICES.items()}
        self._labels["laser"] = setup.shutter.strip() or self._labels["laser"]
        parts = [part for part, driver in setup.drivers.items() if driver == "micro-manager"]
        # For the stages alone, the shutter and the auto-shutter stay as the user has them.
        self._uses_light = "laser" in parts or "spectrometer" in parts
        self._shutter = self._labels["laser"] if self._uses_light else ""
        self._told_to_close = False
        self._close_shutter_at_first()
        for part in parts:
            if not self._labels[part]:
                raise DeviceError(
                    f"Micro-Manager's configuration has no default {_DEVICES[part][0]}. "
                    "Add one with its Hardware Configuration Wizard."
                )
        self._had_auto_shutter = bool(self._core.get_auto_shutter())
        if self._uses_light:
            self._core.set_auto_shutter(False)  # It would open for every frame, darks too.

    def _close_shutter_at_first(self) -> None:
        try:
            self.switch(False)
        except Exception as error:
            raise DeviceError(
                f'The shutter "{self._shutter}" could not be closed: {str(error).strip()[:200]} '
                "Switch the laser off by hand, and check the shutter's name under Instrument."
            ) from error

    def detector(self) -> Detector:
        setup, pixels = self._setup, int(self._core.get_image_width())
        known = [setup.first_shift, setup.middle_shift, setup.last_shift]
        shift = np.polyval(np.polyfit([-1, 0, 1], known, 2), np.linspace(-1, 1, pixels))
        if abs(np.sign(np.diff(shift).round(9)).sum()) != pixels - 1:
            raise DeviceError(
                "A camera has no Raman axis of its own. Enter the shifts at its first, middle and "
                "last pixel, rising or falling."
            )
        full_scale = 2 ** int(self._core.get_image_bit_depth()) - 1
        return Detector(f"Micro-Manager {self._labels['spectrometer']}", shift, full_scale)

    def frame(self, exposure_ms: float, check: Check) -> np.ndarray:
        """The mean of the camera's rows, or full scale in a column where any row is clipped."""
        core, camera = self._core, self._labels["spectrometer"]
        if core.get_camera_device() != camera:
            raise DeviceError(
                f"The camera is no longer {camera}. Choose it again in Micro-Manager."
            )
        core.set_auto_shutter(False)  # A preset, or the user, may have switched it back on.
        core.set_exposure(float(exposure_ms))
        if abs(core.get_exposure() - exposure_ms) > 0.02 * exposure_ms + 0.5:
            raise DeviceError(
                f"The camera cannot expose for {exposure_ms:g} ms. Use a shorter exposure and "
                "more averages."
            )
        # A snap would hold up other calls to the same adapter or port, the shutter's among them.
        core.clear_circular_buffer()
        core.start_sequence_acquisition(1, 0.0, True)
        while core.is_sequence_running():
            time.sleep(0.002)
        image = self._as_rows(core.pop_next_image())
        full_scale = 2 ** int(core.get_image_bit_depth()) - 1
        return np.where(image.max(axis=0) >= full_scale, full_scale, image.mean(axis=0))

    def _as_rows(self, image: np.ndarray) -> np.ndarray:
        """(rows, width), where each colour of a colour camera is a row of its own."""
        width, size = int(self._core.get_image_width()), int(self._core.get_bytes_per_pixel())
        flat = np.ascontiguousarray(image).ravel()
        if int(self._core.get_number_of_components()) > 1:
            # Blue, green, red and a fourth that is unused, packed into each pixel.
            colours = flat.view(f"u{size // 4}").reshape(-1, width, 4)[:, :, :3]
            return colours.transpose(0, 2, 1).reshape(-1, width)
        if size == 4:  # Grey pixels of this size are floats, which pymmcore hands over as integers.
            flat = flat.view(np.float32)
        return flat.reshape(-1, width)

    def temperature_c(self) -> float | None:
        camera = self._labels["spectrometer"]
        if not self._core.has_property(camera, "CCDTemperature"):
            return None
        return float(self._core.get_property(camera, "CCDTemperature"))

    def set_power(self, percent: float) -> bool:
        return False

    def switch(self, on: bool) -> None:
        if not self._shutter:
            return
        # Every command makes a shutter busy anew, so "off" is not repeated to one that obeyed it.
        if on or not self._told_to_close or self._shutter_core.get_shutter_open(self._shutter):
            self._told_to_close = False
            self._shutter_core.set_shutter_open(self._shutter, on)
            self._told_to_close = not on

    def laser_state(self) -> LaserState:
        """A shutter reports where it is going, so one that is still moving counts as on."""
        if not self._shutter:
            return LaserState(False)
        moving = bool(self._shutter_core.device_busy(self._shutter))
        return LaserState(
            moving or bool(self._shutter_core.get_shutter_open(self._shutter)), pending=moving
        )

    def start_move(self, x_um: float, y_um: float) -> None:
        self._core.set_xy_position(self._labels["stage"], float(x_um), float(y_um))

    def moving(self) -> bool:
        return bool(self._core.device_busy(self._labels["stage"]))

    def position(self) -> tuple[float, float]:
        stage = self._labels["stage"]
        return self._core.get_x_position(stage), self._core.get_y_position(stage)

    def halt(self) -> None:
        self._core.stop(self._labels["stage"])

    def start_focus(self, z_um: float) -> None:
        self._core.set_position(self._labels["focus"], float(z_um))

    def focusing(self) -> bool:
        return bool(self._core.device_busy(self._labels["focus"]))

    def focus_position(self) -> float:
        return self._core.get_position(self._labels["focus"])

    def close(self) -> None:
        """Restore the auto-shutter, and unload the devices if they came from a configuration."""
        if self._uses_light:
            self._core.set_auto_shutter(self._had_auto_shutter)
        if self._setup.config_file:
            self._core.unload_all_devices()


def _attached(setup: Setup, new_socket: bool = False) -> Any:
    from pycromanager import Core

    try:
        return Core(port=setup.port, new_socket=new_socket)
    except Exception as error:
        raise DeviceError(
            f"Micro-Manager does not answer on port {setup.port}. Start it and tick "
            '"Run pycro-manager server" in Tools > Options, or choose a configuration file.'
        ) from error


def _core(setup: Setup) -> Any:
    from pycromanager import Core, start_headless

    if not setup.config_file:
        return _attached(setup)
    # pycromanager would look for a relative path in the adapters' folder.
    config = Path(setup.config_file).expanduser().absolute()
    if not config.is_file():
        raise DeviceError(f"There is no configuration file at {config}.")
    folder = str(Path(setup.adapter_folder or config.parent).expanduser().absolute())
    try:
        start_headless(folder, str(config), python_backend=True, buffer_size_mb=128)
    except (OSError, RuntimeError, ValueError) as error:
        from pymmcore import CMMCore

        raise DeviceError(
            f"Micro-Manager could not load {config.name}: {str(error).strip()[-300:]} Check that "
            f"its devices are on and not in use, and that {folder} holds adapters of this "
            f"interface: {CMMCore().getAPIVersionInfo()}."
        ) from error
    return Core()
