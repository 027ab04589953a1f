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
    """The message names the cause and the remedy."""


@dataclass(frozen=True, eq=False)
class Detector:
    """shift: cm⁻¹ at each pixel of a frame. full_scale: the count from which a pixel is clipped.

    stale_frames: how many frames after a change of exposure still have the earlier one.
    """

    name: str
    shift: np.ndarray
    full_scale: float
    shortest_ms: float = 1
    longest_ms: float = 600_000
    stale_frames: int = 0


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
    def detector(self) -> Detector: ...

    def frame(self, exposure_ms: float, check: Check) -> np.ndarray: ...

    def temperature_c(self) -> float | None: ...


class Laser(Protocol):
    """A laser or a shutter. It must answer while a frame is being exposed."""

    def set_power(self, percent: float) -> bool:
        """False where the power is set by hand, as behind a shutter."""

    def switch(self, on: bool) -> None: ...

    def laser_state(self) -> LaserState: ...


class Stage(Protocol):
    def start_move(self, x_um: float, y_um: float) -> None: ...

    def moving(self) -> bool: ...

    def position(self) -> tuple[float, float]: ...

    def halt(self) -> None: ...


class Focus(Protocol):
    def start_focus(self, z_um: float) -> None: ...

    def focusing(self) -> bool: ...

    def focus_position(self) -> float: ...


class Clock:
    """The instrument's time, in seconds. The simulator has one that can run fast."""

    def now(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float, check: Check) -> None:
        end = time.monotonic() + seconds
        check()
        while (left := end - time.monotonic()) > 0:
            time.sleep(min(left, 0.02))
            check()
