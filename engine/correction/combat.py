"""ComBat: Johnson, Li and Rabinovic, Biostatistics 8:118 (2007)."""

import numpy as np

from .fitted import Correction, Moments

_TOLERANCE = 1e-8
_MOST_ROUNDS = 500


class ComBat(Correction):
    """Parametric empirical Bayes with no covariates. Points that never vary pass through."""

    title = described = "ComBat"
    about = "Like the mixed model, but steadied by pooling over all wavenumbers."

    def _fit(self, moments: Moments) -> None:
        total = moments.sizes.sum()
        self.centre = (moments.sizes * moments.means).sum(axis=0) / total
        self._variance = moments.squares.sum(axis=0) / total

    def _adjust(self, moments: Moments) -> tuple[np.ndarray, np.ndarray]:
        location = np.tile(self.centre, (len(moments.names), 1))
        gain = np.ones_like(location)
        varies = self._variance > 0
        if varies.sum() > 1:
            variance = self._variance[varies]
            for batch, size in enumerate(moments.sizes[:, 0]):
                shift, spread = _shrunk(
                    (moments.means[batch] - self.centre)[varies] / np.sqrt(variance),
                    moments.variances[batch, varies] / variance,
                    size,
                )
                location[batch, varies] += shift * np.sqrt(variance)
                gain[batch, varies] = spread**-0.5
        return location, gain


def _shrunk(means: np.ndarray, variances: np.ndarray, size: float) -> tuple[np.ndarray, np.ndarray]:
    """One batch's standardised means and variances, drawn towards those of its other points."""
    squares = (size - 1) * variances
    variances = np.where(variances > 0, variances, 1)
    prior_mean, prior_variance = means.mean(), means.var(ddof=1)
    # The inverse gamma prior's shape and scale, both times `scatter`, which may be zero.
    typical, scatter = variances.mean(), variances.var(ddof=1)
    shape, scale = 2 * scatter + typical**2, typical * scatter + typical**3
    shift, spread = means, variances
    for _ in range(_MOST_ROUNDS):
        trust = size * prior_variance
        shift = (trust * means + spread * prior_mean) / (trust + spread)
        half_squares = (squares + size * (means - shift) ** 2) / 2
        last, spread = spread, (half_squares * scatter + scale) / ((size / 2 - 1) * scatter + shape)
        if np.abs(spread / last - 1).max() < _TOLERANCE:
            break
    return shift, spread
