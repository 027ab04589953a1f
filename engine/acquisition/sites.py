"""Looking at and measuring the site that the probe is over."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...hardware.devices import Check
from ...hardware.instrument import Instrument
from ..data.plan import BLANK, CONTROL, SAMPLE, UNSTEADY, Method
from .frames import FrameSummary, average, suggested_ms, summarise_frame
from .light import Darks
from .sample_finder import SampleFinder

Finding = Literal["sample", "empty", "saturated", "unlit"]
# Given (frames, pixels), it says whether they will do, though the method allows more.
Enough = Callable[[np.ndarray], bool]
_TRIES = 3


@dataclass(frozen=True, eq=False)
class Measured:
    """One site's `frames`, and their average `counts` (pixels,).

    `quality` is good, dim, saturated or unsteady. `glows`: its light alone shows sample.
    """

    frames: np.ndarray
    counts: np.ndarray
    exposure_ms: float
    quality: str
    finding: Finding
    glows: bool = False

    @property
    def facts(self) -> dict[str, object]:
        """What is recorded of it, beside its counts."""
        frames = len(self.frames)
        return {"exposure_ms": self.exposure_ms, "averages": frames, "quality": self.quality}


class SiteReader:
    """Measures the site under the probe. Create it with the laser off: it first takes darks."""

    def __init__(self, instrument: Instrument, method: Method, check: Check) -> None:
        self._instrument, self._method, self._check = instrument, method, check
        self._detector = instrument.detector
        self._glance_ms = max(method.glance_ms, min(self._detector.shortest_ms, method.prescan_ms))
        exposures = sorted({self._glance_ms, method.exposure_ms})
        self.darks = Darks({ms: instrument.frame(ms, check) for ms in exposures})
        self.sample_finder = SampleFinder(self._detector, self.darks)

    def prescan(self, well_glows: bool) -> Finding:
        """Predict, from a brief frame, what a full measurement of this site would find.

        In a well whose sample glows, a glance settles most sites. The rest get the whole look.
        """
        brief_ms = self._method.prescan_ms
        if well_glows and self._glance_ms < brief_ms and (finding := self._glance()):
            return finding
        counts = self._frames(brief_ms, 1)[0]
        seen, has_sample = self.sample_finder.look(counts, brief_ms)
        return self._finding(counts, brief_ms, self._will_saturate(seen, brief_ms), has_sample)

    def _glance(self) -> Finding | None:
        """None unless the site plainly glows or is plainly bare. A glance shows no faint bands."""
        brief_ms, finder = self._glance_ms, self.sample_finder
        counts = self._frames(brief_ms, 1)[0]
        seen = summarise_frame(counts, self._detector)
        if self._will_saturate(seen, brief_ms):
            return None
        if finder.glows(seen, brief_ms):
            return "sample"
        return "empty" if finder.is_bare(seen, brief_ms) else None

    def _will_saturate(self, seen: FrameSummary, brief_ms: float) -> bool:
        times, dark_level = self._method.exposure_ms / brief_ms, self.darks.at(brief_ms).mean()
        return seen.saturated or seen.highest_at(times, dark_level) >= self._detector.full_scale

    def is_unlit(self, exposure_ms: float) -> bool:
        """Take one frame, and say whether it is no brighter than a dark."""
        return self.darks.is_unlit(self._frames(exposure_ms, 1)[0], exposure_ms)

    def measure(self, role: str, enough: Enough | None = None) -> Measured:
        """The spectrum of a sample, a control, a blank or a standard."""
        if role in (SAMPLE, CONTROL):
            return self._measure(self._method.exposure_ms, holds_cells=True, enough=enough)
        if role != BLANK:
            return self._measure(self._exposure_for_standard(), holds_cells=False)
        measured = self._measure(
            self._method.exposure_ms, False, lambda got: len(got) >= self._method.blank_frames
        )
        if measured.quality != UNSTEADY:
            self.sample_finder.learn_blank(measured.counts, measured.exposure_ms)
        return measured

    def dark(self) -> Measured:
        """An averaged spectrum at the run's exposure. The caller switches the laser off first."""
        exposure_ms = self._method.exposure_ms
        frames = self._frames(exposure_ms, self._method.averages)
        counts = average(frames, self._detector.full_scale)
        quality = summarise_frame(counts, self._detector).quality
        return Measured(frames, counts, exposure_ms, quality, "unlit")

    def _exposure_for_standard(self) -> float:
        """An exposure in ms that does not saturate, since a standard scatters more than cells."""
        detector, longest = self._detector, self._method.exposure_ms
        brief_ms = max(longest / 100, detector.shortest_ms)
        seen = summarise_frame(self._frames(brief_ms, 1)[0], detector)
        return min(suggested_ms(seen, brief_ms, detector, self.darks.at(brief_ms).mean()), longest)

    def _measure(
        self, exposure_ms: float, holds_cells: bool, enough: Enough | None = None
    ) -> Measured:
        """Frames whose light was interrupted are taken again, all of them."""
        for _ in range(_TRIES):
            frames = self._frames(exposure_ms, self._method.averages, enough)
            self._instrument.laser.confirm()
            if steady := self._is_steady(frames, exposure_ms):
                break
        counts = average(frames, self._detector.full_scale)
        if holds_cells:
            seen, has_sample = self.sample_finder.look(counts, exposure_ms)
        else:
            seen, has_sample = summarise_frame(counts, self._detector), False
        finding = self._finding(counts, exposure_ms, seen.saturated, has_sample)
        quality = seen.quality if steady else UNSTEADY
        quality = "dim" if finding == "unlit" else quality
        glows = self.sample_finder.glows(seen, exposure_ms)
        return Measured(frames, counts, exposure_ms, quality, finding, glows)

    def _is_steady(self, frames: np.ndarray, exposure_ms: float) -> bool:
        steady = self.darks.is_steady(frames, exposure_ms)
        if steady and len(frames) == 2 and self.darks.has_changed(frames, exposure_ms):
            # Two frames show no trend. If the light is back in a third, it had not faded.
            third = self._instrument.frame(exposure_ms, self._check)
            return self.darks.is_steady(np.array([*frames, third]), exposure_ms)
        return steady

    def _finding(
        self, counts: np.ndarray, exposure_ms: float, saturated: bool, has_sample: bool
    ) -> Finding:
        if saturated:
            return "saturated"
        if self.darks.is_unlit(counts, exposure_ms):
            return "unlit"
        return "sample" if has_sample else "empty"

    def _frames(self, exposure_ms: float, number: int, enough: Enough | None = None) -> np.ndarray:
        if self._method.discard_first:
            self._instrument.frame(exposure_ms, self._check)
        frames = [self._instrument.frame(exposure_ms, self._check)]
        while len(frames) < number and not (enough and enough(np.array(frames))):
            frames.append(self._instrument.frame(exposure_ms, self._check))
        return np.array(frames)
