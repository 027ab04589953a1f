"""Telling sites with sample from empty ones, from their light alone and never from a label."""

import numpy as np

from ramanplate.engine.acquisition.frames import Glimpse, glimpse
from ramanplate.hardware.devices import Detector

# Pure noise stays under this. It is below the dim rule's, as a full exposure will show more.
_FAINT_BANDS = 1.5
_GLOW = 2.0
_GLOW_SDS = 6


class Scout:
    """Sample shows as Raman bands, or as twice the light of the blank or the dimmest site."""

    def __init__(self, detector: Detector, dark_level: float) -> None:
        self.detector, self.dark_level = detector, dark_level
        self._blank_per_ms: np.ndarray | None = None
        self._empty_per_ms = np.inf

    def learn_blank(self, counts: np.ndarray, exposure_ms: float) -> None:
        self._blank_per_ms = (counts - self.dark_level) / exposure_ms
        self._empty_per_ms = (glimpse(counts, self.detector).level - self.dark_level) / exposure_ms

    def look(self, counts: np.ndarray, exposure_ms: float) -> tuple[Glimpse, bool]:
        """What the spectrum shows, and whether there is sample."""
        blank = 0.0 if self._blank_per_ms is None else self._blank_per_ms * exposure_ms
        seen = glimpse(counts, self.detector, blank)
        light = seen.level - self.dark_level
        glows = light > _GLOW * max(self._empty_per_ms, 0) * exposure_ms + _GLOW_SDS * seen.noise
        if self._blank_per_ms is None:
            self._empty_per_ms = min(self._empty_per_ms, light / exposure_ms)
        return seen, bool(glows or not seen.score < _FAINT_BANDS)
