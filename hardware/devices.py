"""What the rest of the program may ask of a device. One driver may be several of these."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np

# Called often during anything slow. It ends the wait by raising.
Check = Callable[[], None]
Interlock = Literal["closed", "open", "unknown"]


class DeviceError(Exception):
    """A device failed or refused. The message names the cause and the remedy."""


class Glitch(DeviceError):
    """A fault that may pass by itself, such as a dropped frame. `driver` is whose it was."""

    def __init__(self, message: str, driver: str = "") -> None:
        super().__init__(message)
        self.driver = driver


@dataclass(frozen=True, eq=False)
class Detector:
    """What a spectrometer's frames are like, and the exposures (ms) that it allows.

    `shift` (pixels,) is the Raman shift in cm⁻¹. `full_scale` is the count from which a pixel is
    clipped. `stale_frames` is how many frames after a change of exposure still have the old one.
    `response` (pixels,) has the factors of its intensity calibration, if it has one.
    """

    name: str
    shift: np.ndarray
    full_scale: float
    shortest_ms: float = 1
    longest_ms: float = 600_000
    stale_frames: int = 0
    response: np.ndarray | None = None


@dataclass(frozen=True)
class LaserState:
    """As read back from the device.

    on: whether light may come out at any moment. None where the device did not answer.
    pending: the light is not yet as it was requested, as while a shutter moves.
    delay_s: how long the device waits between a request and firing.
    watchdog_s: how long after a request the device stops firing by itself. 0 for never.
    """

    on: bool | None
    interlock: Interlock = "unknown"
    pending: bool = False
    delay_s: float = 0
    watchdog_s: float = 0

    @property
    def firing(self) -> bool:
        """Whether the sample is fully lit."""
        return bool(self.on) and not self.pending


class Spectrometer(Protocol):
    """A device that takes frames."""

    def detector(self) -> Detector:
        """Its axis and limits. Asked once, on connecting."""

    def frame(self, exposure_ms: float, check: Check) -> np.ndarray:
        """Expose once, and return the counts (pixels,)."""

    def temperature_c(self) -> float | None:
        """The detector's temperature in °C, or None if it reports none."""


class Laser(Protocol):
    """A laser or a shutter. It must answer while a frame is being exposed."""

    def set_power(self, percent: float) -> bool:
        """Set the power, in % of full. Returns False where it is set by hand, as with a shutter."""

    def switch(self, on: bool) -> None:
        """Ask for the light to go on or off. Only `laser_state` says whether it did."""

    def laser_state(self) -> LaserState:
        """Read the present state from the device."""


class Stage(Protocol):
    """An XY stage. Positions are in µm."""

    def start_move(self, x_um: float, y_um: float) -> None:
        """Begin a move to this absolute position. It need not wait for the arrival."""

    def moving(self) -> bool:
        """Whether a move is under way."""

    def position(self) -> tuple[float, float]:
        """The (x, y) that the stage reports now."""

    def halt(self) -> None:
        """Stop where it is."""


class Focus(Protocol):
    """A Z stage. Positions are in µm."""

    def start_focus(self, z_um: float) -> None:
        """Begin a move to this absolute height. It need not wait for the arrival."""

    def focusing(self) -> bool:
        """Whether a move is under way."""

    def focus_position(self) -> float:
        """The height that the stage reports now."""


class Clock:
    """The instrument's time, in seconds. The simulator has one that can run fast."""

    def now(self) -> float:
        """Seconds since an arbitrary start. It never goes back."""
        return time.monotonic()

    def sleep(self, seconds: float, check: Check) -> None:
        """Wait, and call `check` every 20 ms so that it can end the wait by raising."""
        end = time.monotonic() + seconds
        check()
        while (left := end - time.monotonic()) > 0:
            time.sleep(min(left, 0.02))
            check()
