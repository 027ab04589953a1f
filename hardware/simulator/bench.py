"""The simulator as devices: spectrometer, laser and stages, with faults that can be switched on."""

import math
import time
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..devices import Check, Clock, Detector, Focus, Glitch, Laser, LaserState, Stage
from . import spectrometer
from .cells import TYPICAL_AMOUNTS, band, varied
from .plate import Plate, Spot
from .spectrometer import Spectrometer
from .yeast_study import strains_of

FAULTS = {
    "stalled stage": "The stage stops moving",
    "unplugged": "The spectrometer and its laser stop answering",
    "usb error": "The next frame fails, once",
    "open interlock": "The lid is open",
    "blocked beam": "No light reaches the plate",
}
BEST_FOCUS_UM = 30.0
# The plate's light is given for this percentage of full power.
_USUAL_POWER = 30.0
_DEPTH_OF_FOCUS_UM = 150.0
_SPEED_UM_S = 10_000.0
_STANDARD_RATE = 40_000.0
_KIND_SPREAD, _PLATE_SPREAD, _CULTURE_SPREAD = 0.2, 0.1, 0.06


@dataclass(frozen=True)
class Content:
    """A well, in stage coordinates, with cells of a named kind or a standard's bands (cm⁻¹)."""

    x_um: float
    y_um: float
    radius_um: float
    kind: str = ""
    bands: Sequence[float] = ()
    # The well's label values. If one names a strain of the yeast demo, the well holds that strain.
    names: Sequence[str] = ()


class FastClock(Clock):
    """Time passes only while something waits, so its readings do not depend on the computer."""

    def __init__(self, speed: float) -> None:
        self._speed, self._now, self._owed = speed, 0.0, 0.0

    def now(self) -> float:
        return self._now

    def sleep(self, seconds: float, check: Check) -> None:
        check()
        self._owed += seconds / self._speed
        if self._owed > 0.002:  # The system cannot sleep for less.
            owed, self._owed, start = self._owed, 0.0, time.monotonic()
            super().sleep(owed, check)
            self._owed = max(owed - (time.monotonic() - start), -0.01)
        self._now += seconds


class Bench:
    """A simulated `Spectrometer`, `Laser`, `Stage` and `Focus`. `faults` holds keys of `FAULTS`."""

    def __init__(self, clock: Clock) -> None:
        self.faults: set[str] = set()
        self._clock = clock
        self._enabled, self._power, self._z_um = False, _USUAL_POWER, 0.0
        self._from = self._to = (0.0, 0.0)
        self._left_at = 0.0
        self._site: tuple[object, np.ndarray] | None = None
        self.watch(self, self, self)
        self.mount("", [])

    def watch(self, laser: Laser, stage: Stage, focus: Focus | None) -> None:
        """Name the devices, simulated or real, whose state decides what light the detector gets."""
        self._laser, self._stage, self._focus = laser, stage, focus

    def mount(self, plate: str, wells: Sequence[Content]) -> None:
        """Put a plate on the stage. The same name gives the same plate, down to its patches."""
        self._name, self._wells, self._site = plate, list(wells), None
        self._centres = np.reshape([(well.x_um, well.y_um) for well in wells], (-1, 2))
        self._noise = _seeded(plate)
        self._detector = Spectrometer(self._noise)
        self._plate = Plate(self._detector.true_shift, self._noise)
        self._growth = varied(np.ones_like(TYPICAL_AMOUNTS), _PLATE_SPREAD, self._noise)
        self._spots: dict[int, Spot] = {}

    def detector(self) -> Detector:
        return Detector("simulator", spectrometer.SHIFT.copy(), spectrometer.FULL_SCALE)

    def frame(self, exposure_ms: float, check: Check) -> np.ndarray:
        self._answer()
        if "usb error" in self.faults:
            self.faults.discard("usb error")
            raise Glitch("The simulated USB link dropped a frame. Check the cable.")
        self._clock.sleep(exposure_ms / 1000, check)
        state = self._laser.laser_state()
        lit = state.firing and state.interlock != "open" and "blocked beam" not in self.faults
        blur = (self._focus.focus_position() - BEST_FOCUS_UM) if self._focus else 0
        power = self._power if lit else 0
        gain = power / _USUAL_POWER / (1 + (blur / _DEPTH_OF_FOCUS_UM) ** 2)
        return self._detector.frame(gain * self._light(), exposure_ms / 1000, self._noise)

    def temperature_c(self) -> float | None:
        self._answer()
        return 10.0

    def set_power(self, percent: float) -> bool:
        self._answer()
        self._power = percent
        return True

    def switch(self, on: bool) -> None:
        self._answer()
        self._enabled = on

    def laser_state(self) -> LaserState:
        self._answer()
        return LaserState(self._enabled, "open" if "open interlock" in self.faults else "closed")

    def start_move(self, x_um: float, y_um: float) -> None:
        self.halt()
        if "stalled stage" not in self.faults:
            self._to = (x_um, y_um)

    def moving(self) -> bool:
        return self._travelled() < 1

    def position(self) -> tuple[float, float]:
        share = self._travelled()
        (x0, y0), (x1, y1) = self._from, self._to
        return x0 * (1 - share) + x1 * share, y0 * (1 - share) + y1 * share

    def halt(self) -> None:
        self._from = self._to = self.position()
        self._left_at = self._clock.now()

    def start_focus(self, z_um: float) -> None:
        self._z_um = z_um

    def focusing(self) -> bool:
        return False

    def focus_position(self) -> float:
        return self._z_um

    def _answer(self) -> None:
        if "unplugged" in self.faults:
            raise Glitch("The simulated spectrometer is unplugged. Plug it in again.")

    def _travelled(self) -> float:
        seconds = math.dist(self._from, self._to) / _SPEED_UM_S
        return min((self._clock.now() - self._left_at) / seconds, 1) if seconds else 1

    def _light(self) -> np.ndarray:
        place = tuple(round(value) for value in self._stage.position())
        if self._site is None or self._site[0] != place:
            self._site = place, self._light_at(np.array(place))
        return self._site[1]

    def _light_at(self, place: np.ndarray) -> np.ndarray:
        if not self._wells:
            return self._plate.steel
        at = int(((self._centres - place) ** 2).sum(axis=1).argmin())
        well, offset = self._wells[at], place - self._centres[at]
        if np.hypot(*offset) > well.radius_um or not (well.kind or well.bands):
            return self._plate.steel
        if well.bands:
            shift = self._detector.true_shift
            lines = (band(shift, centre, 9, 1 / (1 + n % 3)) for n, centre in enumerate(well.bands))
            return self._plate.steel + _STANDARD_RATE * sum(lines)
        name = f"{self._name} {well.x_um:.0f} {well.y_um:.0f}"
        if at not in self._spots:
            rng = _seeded(name)
            amounts = _composition(well) * self._growth
            self._spots[at] = self._plate.spot(varied(amounts, _CULTURE_SPREAD, rng), rng)
        # A smaller well holds a smaller pellet, with patches in proportion.
        x_mm, y_mm = offset * 3.2 / well.radius_um
        return self._plate.light(self._spots[at], x_mm, y_mm, _seeded(f"{name} {place}"))


def _composition(well: Content) -> np.ndarray:
    names = {name.casefold() for name in well.names}
    for strain, _, amounts in strains_of(np.random.default_rng(0)):
        if strain.casefold() in names:
            return amounts
    return varied(TYPICAL_AMOUNTS, _KIND_SPREAD, _seeded(well.kind))


def _seeded(name: str) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(name.encode()))
