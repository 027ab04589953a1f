"""Baselines that are a stiff curve through reweighted points, for many spectra at once.

They stop as pybaselines' do, and give the same curves.
"""

from abc import abstractmethod
from typing import Any, ClassVar, Literal

import numpy as np

from ..declared import setting
from .step import Piecewise

_ROUNDS, _TOLERANCE = 51, 1e-3
# With fewer spectra than this, LAPACK is quicker than numpy's steps along the axis.
_FEW = 200
# Weights are worked out for this many spectra at a time, which stay in a core's cache.
_AT_A_TIME = 32


def stiffness_setting(default: float) -> Any:
    return setting(default, "Stiffness", "Lambda: more gives a straighter baseline", 1, 1e11)


def smoothed(rows: np.ndarray, weights: np.ndarray, stiffness: float) -> np.ndarray:
    """The curves that best fit these weighted (spectra, points), with a penalty on their bends."""
    from scipy.linalg import solveh_banded

    ones = np.ones(rows.shape[1] - 2)
    # The penalty's diagonal, and the two bands below it.
    bands = stiffness * np.array(
        [np.convolve(ones, k) for k in ([1, 4, 1], [-2, -2, 0], [1, 0, 0])]
    )
    if len(rows) >= _FEW:
        return _solved_together(bands, weights.T.copy(), (weights * rows).T.copy()).T.copy()
    bands = np.tile(bands, len(rows))
    bands[0] += weights.ravel()
    flat = solveh_banded(bands, (weights * rows).ravel(), lower=True, check_finite=False)
    return flat.reshape(rows.shape)


def _solved_together(bands: np.ndarray, weights: np.ndarray, x: np.ndarray) -> np.ndarray:
    """An LDLᵀ solve, one point at a time for all spectra. It overwrites both (points, spectra)."""
    (main, first, second), inverse, near = bands.tolist(), weights, np.empty_like(x)
    inverse += bands[0][:, None]
    below = np.full(x.shape[1], first[0])
    for at in range(len(main)):
        np.reciprocal(inverse[at], out=inverse[at])
        np.multiply(below, inverse[at], out=near[at])
        if at + 1 < len(main):
            inverse[at + 1] -= near[at] * below
            x[at + 1] -= near[at] * x[at]
            below = first[at + 1] - second[at] * near[at]
        x[at] *= inverse[at]
        if at + 2 < len(main):
            inverse[at + 2] -= second[at] ** 2 * inverse[at]
            x[at + 2] -= second[at] * x[at]
    x[-2] -= near[-2] * x[-1]
    for at in range(len(main) - 3, -1, -1):
        x[at] -= near[at] * x[at + 1] + second[at] * inverse[at] * x[at + 2]
    return x


class Reweighted(Piecewise):
    """Fits a curve, weighs each point by where it lies from that, and fits again."""

    stage: ClassVar[str] = "baseline"
    chunk_values: ClassVar[int] = 4_000_000

    stiffness: float

    def piece(self, shift: np.ndarray, rows: np.ndarray) -> np.ndarray:
        rows = rows - rows.min(axis=1, keepdims=True)
        result, going, weights = np.empty_like(rows), np.arange(len(rows)), np.ones_like(rows)
        for _ in range(_ROUNDS):
            left = smoothed(rows, weights, self.stiffness)
            goes_on = np.empty(len(rows), bool)
            for start in range(0, len(rows), _AT_A_TIME):
                at = slice(start, start + _AT_A_TIME)
                result[going[at]] = residuals = rows[at] - left[at]
                new = self.weights(residuals)
                change, size = (
                    np.einsum("ij,ij->i", e, e) for e in (new - weights[at], weights[at])
                )
                goes_on[at], weights[at] = change >= _TOLERANCE**2 * size, new
            if not goes_on.any():
                break
            if not goes_on.all():
                going, rows, weights = going[goes_on], rows[goes_on], weights[goes_on]
        return result

    @abstractmethod
    def weights(self, residuals: np.ndarray) -> np.ndarray:
        """For each of (spectra, points). NaN ends the fit of a spectrum."""


class AsLs(Reweighted):
    """A smooth curve that is pulled down more than up. Eilers, Anal. Chem. 75:3631 (2003)."""

    step: Literal["asls"] = "asls"
    title: ClassVar[str] = "Baseline: asLS"

    stiffness: float = stiffness_setting(1e6)
    asymmetry: float = setting(0.01, "Asymmetry", "The weight of points above it", 1e-6, 0.5)

    def weights(self, residuals: np.ndarray) -> np.ndarray:
        return np.array([1 - self.asymmetry, self.asymmetry]).take((residuals > 0).view(np.int8))


class ArPls(Reweighted):
    """A smooth curve through the middle of the noise. Baek et al., Analyst 140:250 (2015)."""

    step: Literal["arpls"] = "arpls"
    title: ClassVar[str] = "Baseline: arPLS"

    stiffness: float = stiffness_setting(1e5)

    def weights(self, residuals: np.ndarray) -> np.ndarray:
        under = np.minimum(residuals, 0)
        number, total = (residuals < 0).sum(axis=1), under.sum(axis=1)
        with np.errstate(all="ignore"):  # With under two points below the curve, there is no SD.
            mean = np.where(number > 1, total / number, np.nan)
            sd = np.sqrt((np.einsum("ij,ij->i", under, under) - total * mean) / (number - 1))
            return 1 / (1 + np.exp((residuals - (2 * sd - mean)[:, None]) * (2 / sd)[:, None]))
