"""The live spectrum. Its settings may be changed from another thread while it runs."""

from collections.abc import Callable
from dataclasses import dataclass
from queue import SimpleQueue

import numpy as np

from ...hardware.devices import Check, Clock
from ...hardware.instrument import Instrument
from ..base.errors import UserError
from ..data.labels import clean_text
from ..data.plan import SAMPLE
from ..progress import Progress
from ..project.edits import AddSpectra
from . import positioning
from .frames import average, suggested_ms, summarise_frame
from .recorder import new_spectrum

_FASTEST_S = 1 / 60
_DARK_FRAMES = 2


@dataclass(frozen=True, eq=False)
class LiveFrame:
    """One frame of the live view: `counts` (pixels,), and its signal-to-noise `score`.

    `suggested_ms` is None where no band shows, since glow alone says nothing of a sample.
    """

    counts: np.ndarray
    score: float
    saturated: bool
    suggested_ms: float | None
    dark_subtracted: bool


class Live:
    """Takes frames one after another. Set `lit`, `subtract_dark` or `sweep_wanted` to steer it."""

    def __init__(self, instrument: Instrument, exposure_ms: float, power_percent: float) -> None:
        self.instrument = instrument
        self.exposure_ms, self.power_percent = exposure_ms, power_percent
        self.lit = self.subtract_dark = self.sweep_wanted = False
        self._dark: tuple[float, np.ndarray] | None = None
        self._power: float | None = None
        self._wanted: SimpleQueue[tuple[str, int, Callable[[AddSpectra], object]]] = SimpleQueue()

    def keep(self, name: str, frames: int, then: Callable[[AddSpectra], object]) -> None:
        """Have the next `frames` averaged, and passed to `then` as a spectrum of this name."""
        if not clean_text(name):
            raise UserError("Type a name for the spectrum first.")
        self._wanted.put((clean_text(name), frames, then))

    def run(self, progress: Progress, show: Callable[[LiveFrame], None]) -> None:
        """Pass each frame to `show` until cancelled. However that ends, the laser is off."""
        laser, wall = self.instrument.laser, Clock()

        laser.arm()

        def check() -> None:
            progress.check()
            laser.check()
            if not self.lit:
                self._light(None, check)  # In the middle of an exposure too.

        try:
            while True:
                began = wall.now()
                show(self._next(check))
                while not self._wanted.empty():
                    name, frames, then = self._wanted.get()
                    progress.update(0, f"Taking {name}")
                    then(self._spectrum(name, frames, check))
                    progress.update(0, "Live")
                wall.sleep(began + _FASTEST_S - wall.now(), check)
        finally:
            laser.off()

    def _next(self, check: Check) -> LiveFrame:
        instrument, detector = self.instrument, self.instrument.detector
        exposure_ms, subtracting = self.exposure_ms, self.subtract_dark
        # A dark belongs to one exposure time, so a new one is taken when that changes.
        if subtracting and (self._dark is None or self._dark[0] != exposure_ms):
            self._light(None, check)
            darks = [instrument.frame(exposure_ms, check) for _ in range(_DARK_FRAMES)]
            self._dark = exposure_ms, average(np.array(darks), detector.full_scale)
        check()
        self._light(self.power_percent if self.lit else None, check)
        if self.sweep_wanted:
            positioning.sweep_focus(instrument, exposure_ms, check)
            self.sweep_wanted = False
        counts = instrument.frame(exposure_ms, check)
        dark = self._dark[1] if subtracting and self._dark else None
        seen = summarise_frame(counts, detector)
        floor = counts.min() if dark is None else float(dark.mean())
        longest_ms = 1000 * instrument.laser.longest_frame_s
        return LiveFrame(
            counts if dark is None else counts - dark,
            seen.score,
            seen.saturated,
            min(suggested_ms(seen, exposure_ms, detector, floor), longest_ms)
            if seen.has_bands or seen.saturated
            else None,
            dark is not None,
        )

    def _spectrum(self, name: str, number: int, check: Check) -> AddSpectra:
        """Raw counts, whatever the view subtracts."""
        instrument, exposure_ms = self.instrument, self.exposure_ms
        frames = np.array([instrument.frame(exposure_ms, check) for _ in range(number)])
        instrument.laser.confirm()
        counts = average(frames, instrument.detector.full_scale)
        origin = positioning.here(instrument).model_dump() | {
            "role": SAMPLE,
            "source": "live view",
            "exposure_ms": exposure_ms,
            "averages": number,
            "power_percent": instrument.laser.power_percent,
            "temperature_c": instrument.temperature_c(),
            "quality": summarise_frame(counts, instrument.detector).quality,
        }
        return new_spectrum(instrument.detector, counts, origin, {"name": name})

    def _light(self, percent: float | None, check: Check) -> None:
        """Switch the laser on at this power, or off for None, unless it is so already."""
        if percent != self._power:
            self._power = percent
            if percent is None:
                self.instrument.laser.off()
            else:
                self.instrument.laser.on(percent, check)
