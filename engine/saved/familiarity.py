"""Telling another material from another day."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..validation.splits import Fold

# Points are averaged over about a band's width, in cm⁻¹, so that noise counts for little.
_BIN = 10
# The limit leaves room for days worse than those seen. A correlation above 0.9 is always the same
# material. One below 0.5 is taken to be so only if the held-out batches were that far off.
_ROOM, _ALWAYS, _ONLY_IF_SEEN = 4, 0.1, 0.5


@dataclass(frozen=True, eq=False)
class Familiarity:
    """The distance is one minus the correlation with the nearest class's mean."""

    means: np.ndarray
    limit: float

    @classmethod
    def learned(
        cls, shift: np.ndarray, intensity: np.ndarray, classes: np.ndarray, folds: list[Fold]
    ) -> Familiarity:
        """From the (spectra, points) training values. The limit comes from the held-out folds."""

        def means(rows: np.ndarray) -> np.ndarray:
            own = (rows[classes[rows] == each] for each in np.unique(classes[rows]))
            return np.array([intensity[each].mean(axis=0) for each in own])

        everything = np.arange(len(classes))
        folds = folds or [Fold(everything, everything)]
        seen = [_distances(shift, intensity[fold.test], means(fold.train)) for fold in folds]
        usual = float(np.quantile(np.concatenate(seen), 0.99))
        return cls(means(everything), max(usual, min(max(_ROOM * usual, _ALWAYS), _ONLY_IF_SEEN)))

    def declines(self, shift: np.ndarray, intensity: np.ndarray) -> np.ndarray:
        """(spectra,): whether each row of (spectra, points) is too far from every class."""
        return _distances(shift, intensity, self.means) > self.limit


def _distances(shift: np.ndarray, intensity: np.ndarray, means: np.ndarray) -> np.ndarray:
    width = min(_BIN, np.ptp(shift) / 30)
    _, starts, sizes = np.unique((shift - shift[0]) // width, return_index=True, return_counts=True)

    def shapes(rows: np.ndarray) -> np.ndarray:
        binned = np.add.reduceat(rows, starts, axis=1) / sizes
        binned -= binned.mean(axis=1, keepdims=True)
        lengths = np.linalg.norm(binned, axis=1, keepdims=True)
        return binned / np.where(lengths, lengths, 1)

    return 1 - (shapes(intensity) @ shapes(means).T).max(axis=1)
