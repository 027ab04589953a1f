"""The mixed-model correction of the yeast paper (doi:10.57844/arcadia-xdmk-yq0w)."""

import numpy as np

from .fitted import Correction, Moments

# Natural logs of the variance between batches over that within.
_LOG_RATIOS = np.arange(-20.0, 21.0, 2.0)
_HALVINGS = 20


class MixedModel(Correction):
    """At each point, a random intercept for each batch by REML, then equal spread in every batch.

    The likelihood depends on the data only through each batch's size, mean and sum of squares,
    and once profiled only on one ratio of variances. So all points are solved at once.
    """

    title = "mixed model"
    about = "Gives every batch the same mean and spread at each wavenumber, by a mixed model."
    described = "a linear mixed model at each wavenumber"

    def _fit(self, moments: Moments) -> None:
        sizes, within = moments.sizes, moments.squares.sum(axis=0)
        # One batch says nothing of how batches vary, so a new one is moved all the way onto it.
        self._ratio = np.exp(_log_ratio(moments) if len(sizes) > 1 else _LOG_RATIOS[-1])
        self.centre = _weighted(moments, self._ratio)[1]
        left = moments.means - self._location(moments)
        left -= (sizes * left).sum(axis=0) / sizes.sum()
        self._spread = np.sqrt((within + (sizes * left**2).sum(axis=0)) / max(sizes.sum() - 1, 1))

    def _location(self, moments: Moments) -> np.ndarray:
        weight = moments.sizes * self._ratio
        return self.centre + weight / (1 + weight) * (moments.means - self.centre)

    def _adjust(self, moments: Moments) -> tuple[np.ndarray, np.ndarray]:
        own = np.sqrt(moments.variances)
        gain = np.divide(self._spread, own, out=np.ones_like(own), where=own > 0)
        return self._location(moments), gain


def _weighted(moments: Moments, ratio: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each batch's weight, and the fixed intercept that those weights give."""
    weights = moments.sizes / (1 + moments.sizes * ratio)
    first = moments.means[0]
    return weights, first + (weights * (moments.means - first)).sum(axis=0) / weights.sum(axis=0)


def _log_ratio(moments: Moments) -> np.ndarray:
    """The best of a coarse grid, refined by halving on the sign of the slope."""
    freedom = moments.sizes.sum() - 1
    within = moments.squares.sum(axis=0) + np.finfo(float).tiny

    def terms(log_ratio: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        weights, intercept = _weighted(moments, np.exp(log_ratio))
        apart = weights * (moments.means - intercept) ** 2
        return weights, apart, within + apart.sum(axis=0)

    def deviance(log_ratio: np.ndarray) -> np.ndarray:
        weights, _, total = terms(log_ratio)
        return freedom * np.log(total) - np.log(weights).sum(axis=0) + np.log(weights.sum(axis=0))

    best = _LOG_RATIOS[np.argmin([deviance(value) for value in _LOG_RATIOS], axis=0)]
    step = 1.0
    for _ in range(_HALVINGS):
        weights, apart, total = terms(best)
        weight = weights.sum(axis=0)
        slope = weight - (weights**2).sum(axis=0) / weight
        slope -= freedom * (weights * apart).sum(axis=0) / total
        best = best - step * np.sign(slope)
        step /= 2
    return best
