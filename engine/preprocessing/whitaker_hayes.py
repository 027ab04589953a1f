"""The despiker of the published presets."""

from typing import ClassVar, Literal

import numpy as np

from ..base.parallel import by_chunks
from ..data.spectra import Spectra
from ..declared import setting
from .step import Context, Transform


class WhitakerHayes(Transform):
    """Replace points where the spectrum jumps. This also cuts sharp real bands.

    Whitaker and Hayes, Chemometr. Intell. Lab. Syst. 179:82 (2018), with ramanspy's conventions.
    """

    step: Literal["whitaker-hayes"] = "whitaker-hayes"
    title: ClassVar[str] = "Despike: Whitaker-Hayes"
    stage: ClassVar[str] = "despike"
    on_own_axis: ClassVar[bool] = True

    kernel: int = setting(3, "Kernel", "Averaged on each side of a spike", 1, 50, "points")
    threshold: float = setting(8, "Threshold", "The smallest jump, as a modified z-score", 1, 1000)

    def apply(self, spectra: Spectra, context: Context) -> Spectra:
        spiked = by_chunks(self._jumps, spectra.intensity, context.progress)
        cleaned = spectra.intensity.copy()
        while self._mend(cleaned, spiked):
            context.progress.check()
        return spectra.with_intensity(cleaned)

    def _jumps(self, intensity: np.ndarray) -> np.ndarray:
        steps = np.diff(intensity)
        steps -= _row_medians(steps)
        np.abs(steps, out=steps)
        spread = _row_medians(steps)
        # With no spread, every step would count as infinitely large.
        return steps > np.where(spread > 0, spread * (self.threshold / 0.6745), np.inf)

    def _mend(self, intensity: np.ndarray, spiked: np.ndarray) -> bool:
        """One sweep from left to right, in place. Says whether another is worth making.

        A mended point counts as good for the next, so the order within a spectrum matters. The
        first spikes of all spectra are mended together, then the second ones, and so on.
        """
        rows, points = np.divmod(np.flatnonzero(spiked), spiked.shape[1])
        turns = np.arange(len(rows)) - np.searchsorted(rows, rows)
        order = np.argsort(turns, kind="stable")
        mended = 0
        for now in np.split(order, np.flatnonzero(np.diff(turns[order])) + 1):
            row, point = rows[now], points[now]
            reach = point[:, None] + np.arange(-self.kernel, self.kernel + 1)
            near = reach.clip(0, spiked.shape[1] - 1)
            good = (near == reach) & ~spiked[row[:, None], near]
            total = (intensity[row[:, None], near] * good).sum(axis=1)
            can = good.any(axis=1)
            intensity[row[can], point[can]] = total[can] / good.sum(axis=1)[can]
            spiked[row[can], point[can]] = False
            mended += can.sum()
        return 0 < mended < len(rows)


def _row_medians(values: np.ndarray) -> np.ndarray:
    # One partition and a maximum take a third of the time of numpy.median.
    half = values.shape[1] // 2
    parted = np.partition(values, half, axis=1)
    upper = parted[:, half : half + 1]
    if values.shape[1] % 2:
        return upper
    return (parted[:, :half].max(axis=1, keepdims=True) + upper) / 2
