"""The devices of a set-up, connected and working together."""

from typing import Any

import numpy as np

from .devices import Check, Clock, DeviceError, Spectrometer
from .laser_guard import NOT_OFF, LaserGuard
from .motion import Motion
from .remote import RemoteDriver
from .simulator.bench import Bench, FastClock
from .wiring import Setup

_TRIES = 3


class PartFailed(DeviceError):
    """Connecting failed at `part`: "laser", "spectrometer", "stage" or "focus"."""

    def __init__(self, part: str, cause: DeviceError) -> None:
        super().__init__(str(cause))
        self.part = part


class Instrument:
    """A set-up's devices, as `laser`, `motion` and `detector`.

    Creating it connects them. The laser comes first, and is switched off before anything else.
    """

    def __init__(self, setup: Setup, check: Check = lambda: None) -> None:
        self.setup = setup
        self.clock = FastClock(setup.speed) if setup.all_simulated else Clock()
        self.bench = Bench(self.clock)
        self._remotes: dict[str, RemoteDriver] = {}
        self._guard: LaserGuard | None = None
        self._exposure_ms: float | None = None
        self._parts: dict[str, Any] = {}
        parts = self._parts
        try:
            for part, name in setup.drivers.items():
                try:
                    parts[part] = self._driver(name, check)
                    self._try_out(part, parts[part])
                except DeviceError as error:
                    raise PartFailed(part, error) from error
        except BaseException:
            self.close()
            raise
        self.motion = Motion(parts["stage"], parts.get("focus"), setup, self.clock)
        self.bench.watch(parts["laser"], parts["stage"], parts.get("focus"))

    @property
    def laser(self) -> LaserGuard:
        """The guard through which the laser is switched."""
        assert self._guard is not None
        return self._guard

    @property
    def _spectrometer(self) -> Spectrometer:
        return self._parts["spectrometer"]

    @property
    def simulated(self) -> bool:
        """Whether the spectra come from the simulator. Other devices may still be real."""
        return self.setup.spectrometer == "simulator"

    def check_exposure(self, exposure_ms: float) -> None:
        """Raise `DeviceError` unless the detector and the laser's watchdog allow this exposure."""
        if not self.detector.shortest_ms <= exposure_ms <= self.detector.longest_ms:
            raise DeviceError(
                f"{self.detector.name} exposes for {self.detector.shortest_ms:,g} to "
                f"{self.detector.longest_ms:,g} ms, not {exposure_ms:,g}. Change the exposure."
            )
        if exposure_ms > 1000 * self.laser.longest_frame_s:
            raise DeviceError(
                f"The laser's watchdog switches it off after {self.laser.state.watchdog_s:g} s, "
                f"which leaves {max(1000 * self.laser.longest_frame_s, 0):,g} ms for a frame, not "
                f"{exposure_ms:,g}. Use a shorter exposure and more averages."
            )

    def frame(self, exposure_ms: float, check: Check) -> np.ndarray:
        """One frame's counts (pixels,), lit throughout if the laser is on, and else not at all."""
        self.check_exposure(exposure_ms)
        if exposure_ms != self._exposure_ms:
            self._exposure_ms = None
            for _ in range(self.detector.stale_frames):
                self._spectrometer.frame(exposure_ms, check)
            self._exposure_ms = exposure_ms
        for _ in range(_TRIES):
            self.laser.prepare(exposure_ms / 1000, check)
            counts = self._spectrometer.frame(exposure_ms, check)
            if counts.shape != self.detector.shift.shape:
                raise DeviceError("The detector's number of pixels has changed. Connect again.")
            if not self.laser.was_cut_short():
                return counts
        raise DeviceError(
            "The laser's watchdog keeps switching it off before a frame ends. Use a shorter "
            "exposure and more averages."
        )

    def temperature_c(self) -> float | None:
        """The detector's temperature in °C, or None if it reports none."""
        return self._spectrometer.temperature_c()

    def silent_parts(self) -> set[str]:
        """Ask each device something now, and name those that do not answer."""
        asks = {
            "spectrometer": self.temperature_c,
            "stage": self.motion.position,
            "focus": self.motion.z_um,
        }
        silent = {"laser"} if self.laser.state.on is None else set()
        for part, ask in asks.items():
            try:
                ask()
            except DeviceError:
                silent.add(part)
        return silent

    def reconnect(self, driver: str, check: Check) -> None:
        """Start this driver afresh, with the laser off. Raises unless all is as it was before."""
        parts, before = self._parts, self.detector
        with self.laser.reconnecting() as take_laser:
            if remote := self._remotes.pop(driver, None):
                remote.close()
            parts |= {part: self._driver(name, check) for part, name in self.setup.drivers.items()}
            take_laser(parts["laser"])
        self._exposure_ms = None
        self.bench.watch(parts["laser"], parts["stage"], parts.get("focus"))
        self.motion.take_over(parts["stage"], parts.get("focus"))
        now = self._spectrometer.detector()
        if now.name != before.name or not np.array_equal(now.shift, before.shift):
            raise DeviceError(f"{now.name} is not the spectrometer that was in use. Connect again.")

    def close(self) -> None:
        """Switch the laser off, then end the drivers' processes."""
        if self._guard:
            self._guard.close()
        for remote in reversed(self._remotes.values()):
            remote.close()
        self._remotes = {}

    def _driver(self, name: str, check: Check) -> Any:
        if name == "simulator":
            return self.bench
        if name not in self._remotes:
            self._remotes[name] = RemoteDriver(name)
            try:
                self._remotes[name].connect(self.setup, check)
            except BaseException:
                self._remotes.pop(name).close()
                raise
        return self._remotes[name]

    def _try_out(self, part: str, device: Any) -> None:
        if part == "laser":
            self._guard = LaserGuard(device, self._heartbeat)
            if self._guard.state.on is not False:
                raise DeviceError(NOT_OFF)
        elif part == "spectrometer":
            self.detector = device.detector()
        elif part == "stage":
            device.position()
        else:
            device.focus_position()

    def _heartbeat(self) -> None:
        for remote in list(self._remotes.values()):
            remote.heartbeat()
