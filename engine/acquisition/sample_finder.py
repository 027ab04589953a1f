"""Telling sites with sample from empty ones, from their light alone and never from a label."""

import numpy as np

from ...hardware.devices import Detector
from .frames import FrameSummary, summarise_frame
from .light import Darks

# A signal-to-noise score that pure noise stays under. It is lower than the dim rule's threshold,
# because a full exposure will show more than a prescan.
_FAINT_BANDS = 1.5
_GLOW = 2.0
_GLOW_SDS = 6
# A site whose light is within this share of the blank's is as bare as the blank.
_BARE = 0.25
# In multiples of the least light that can be seen.
_FAINT_LIGHT = 10


class SampleFinder:
    """Sample shows as Raman bands, or as twice the light of the blank or the dimmest site."""

    def __init__(self, detector: Detector, darks: Darks) -> None:
        self._detector, self._darks = detector, darks
        self._blank_per_ms: np.ndarray | None = None
        self._empty_per_ms = np.inf
        self._saw_no_light = False

    def learn_blank(self, counts: np.ndarray, exposure_ms: float) -> None:
        """Take `counts` (pixels,) as what an empty site gives, unless it got no light."""
        if self._darks.is_unlit(counts, exposure_ms):
            self._saw_no_light = True
            return
        dark_level = self._darks.at(exposure_ms).mean()
        self._blank_per_ms = (counts - dark_level) / exposure_ms
        level = summarise_frame(counts, self._detector).level
        self._empty_per_ms = (level - dark_level) / exposure_ms

    def look(self, counts: np.ndarray, exposure_ms: float) -> tuple[FrameSummary, bool]:
        """The summary of `counts` (pixels,), and whether the site holds sample."""
        blank = 0.0 if self._blank_per_ms is None else self._blank_per_ms * exposure_ms
        seen = summarise_frame(counts, self._detector, blank)
        glows = self.glows(seen, exposure_ms)
        if self._darks.is_unlit(counts, exposure_ms):
            self._saw_no_light = True
        elif self._blank_per_ms is None:
            per_ms = self._light(seen, exposure_ms) / exposure_ms
            self._empty_per_ms = min(self._empty_per_ms, per_ms)
        return seen, glows or not seen.score < _FAINT_BANDS

    def glows(self, seen: FrameSummary, exposure_ms: float) -> bool:
        """Whether the site's light alone shows sample, whatever its bands."""
        least = _GLOW * self._empty_light(exposure_ms) + _GLOW_SDS * seen.noise
        return bool(self._light(seen, exposure_ms) > least)

    def is_bare(self, seen: FrameSummary, exposure_ms: float) -> bool:
        """Whether the site gives just the blank's light. False if no blank is known."""
        if self._blank_per_ms is None:
            return False
        blank = self._empty_light(exposure_ms)
        return bool(abs(self._light(seen, exposure_ms) - blank) + seen.noise < _BARE * blank)

    def _light(self, seen: FrameSummary, exposure_ms: float) -> float:
        """The mean counts above the dark."""
        return seen.level - self._darks.at(exposure_ms).mean()

    def _empty_light(self, exposure_ms: float) -> float:
        """The counts above the dark that an empty site gives in this exposure.

        If no blank is known and even the dimmest lit site is faint, a site with no light was simply
        empty, so the answer is 0. Otherwise such a site had its beam blocked, and does not count.
        """
        light = max(self._empty_per_ms, 0) * exposure_ms
        all_faint = light < _FAINT_LIGHT * self._darks.least_light
        return 0 if self._saw_no_light and all_faint and self._blank_per_ms is None else light
