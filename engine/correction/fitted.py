"""What the corrections share: each batch is moved and stretched, point by point."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..data.spectra import rows_by_group


@dataclass(frozen=True, eq=False)
class Moments:
    """By batch: names (batches,), sizes (batches, 1), means and squares (batches, points).

    `squares` sums the squared deviations from the batch's own mean.
    """

    names: list[object]
    sizes: np.ndarray
    means: np.ndarray
    squares: np.ndarray

    @classmethod
    def of(cls, intensity: np.ndarray, batches: np.ndarray) -> "Moments":
        """The moments of (spectra, points) intensities, given each spectrum's batch."""
        groups = rows_by_group(batches)
        # Taken from the first row, so that a constant column has no spread at all.
        offsets = [intensity[rows] - intensity[rows[0]] for rows in groups]
        return cls(
            [batches[rows[0]] for rows in groups],
            np.array([[len(rows)] for rows in groups], float),
            np.array([intensity[r[0]] + o.mean(0) for r, o in zip(groups, offsets, strict=True)]),
            np.array([len(offset) * offset.var(axis=0) for offset in offsets]),
        )

    @property
    def variances(self) -> np.ndarray:
        """(batches, points): the variance within each batch."""
        return self.squares / np.maximum(self.sizes - 1, 1)


class Correction(ABC):
    """Fitted on construction. A value x of a batch becomes (x - location) * gain + centre."""

    # Its name in tables, a line for a tooltip, and its words in the methods.
    title: ClassVar[str]
    about: ClassVar[str]
    described: ClassVar[str]
    centre: np.ndarray

    def __init__(self, intensity: np.ndarray, batches: np.ndarray) -> None:
        moments = Moments.of(intensity, batches)
        self._fit(moments)
        self._known = self._by_batch(moments)

    def transform(self, intensity: np.ndarray, batches: np.ndarray) -> np.ndarray:
        """A batch seen in fitting takes its fitted values. A new one is judged by itself alone."""
        corrected = np.empty(intensity.shape)
        for rows in rows_by_group(batches):
            name, known = batches[rows[0]], self._known
            if name not in known:
                known = self._by_batch(Moments.of(intensity[rows], batches[rows]))
            location, gain = known[name]
            corrected[rows] = (intensity[rows] - location) * gain + self.centre
        return corrected

    def _by_batch(self, moments: Moments) -> dict[object, tuple[np.ndarray, np.ndarray]]:
        return dict(zip(moments.names, zip(*self._adjust(moments), strict=True), strict=True))

    @abstractmethod
    def _fit(self, moments: Moments) -> None:
        """Learn what the batches have in common, `centre` included."""

    @abstractmethod
    def _adjust(self, moments: Moments) -> tuple[np.ndarray, np.ndarray]:
        """The location and gain of each of these batches, each (batches, points)."""
