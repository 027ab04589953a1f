"""Correction by control wells, which needs no balance of classes."""

import numpy as np

from .fitted import Correction, Moments


class Controls(Correction):
    """Each batch is shifted so that its controls lie on those of the training batches."""

    def __init__(self, levels: np.ndarray, intensity: np.ndarray, batches: np.ndarray) -> None:
        """`levels` has the mean of each batch's control units, in the row of its number."""
        self._levels = levels
        super().__init__(intensity, batches)

    def _fit(self, moments: Moments) -> None:
        self.centre = self._adjust(moments)[0].mean(axis=0)

    def _adjust(self, moments: Moments) -> tuple[np.ndarray, np.ndarray]:
        levels = self._levels[np.array(moments.names)]
        return levels, np.ones_like(levels)
