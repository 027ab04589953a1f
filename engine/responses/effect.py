"""The effect of a group or an amount on a measure, with each sample counted once."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .result import Effect
from .samples import Comparison, comparisons_of, own_squares


@dataclass(frozen=True)
class _Slope:
    """variance: NaN where the replicates are too few to give one."""

    size: float
    variance: float
    degrees: float
    replicates: int


def effect_of(units: pd.DataFrame) -> Effect:
    """The slope of `y` on `x`. Where `x` is 0 or 1, that is the difference between two groups.

    `units` is a table as in `samples.py`. Where several of its comparisons give a test, they are
    averaged by their replicates, of which one that is followed counts as two that are not.
    """
    from scipy.stats import t

    used, samples = _usable(units), units["sample"].nunique()
    slopes = list(used.values())
    followed = sum(each.samples for each in used if each.is_followed)
    if not np.isfinite(slopes[0].variance):
        return Effect(size=slopes[0].size, replicates=samples, followed=followed)
    weights = np.array([used[each].replicates * (2 if each.is_followed else 1) for each in used])
    weights = weights / weights.sum()
    size = weights @ [each.size for each in slopes]
    variances = weights**2 * [each.variance for each in slopes]
    degrees = _satterthwaite(variances, np.array([each.degrees for each in slopes]))
    error = np.sqrt(variances.sum())
    reach = t.ppf(0.975, degrees) * error
    return Effect(
        size=size,
        replicates=sum(each.replicates for each in slopes),
        followed=followed,
        unused=samples - sum(each.samples for each in used),
        low=size - reach,
        high=size + reach,
        degrees=degrees,
        p=2 * t.sf(abs(size) / error, degrees),
    )


def main_comparison(units: pd.DataFrame) -> Comparison:
    """Of those that the effect rests on, the one with the most rows."""
    return max(_usable(units), key=lambda each: len(each.rows))


def _usable(units: pd.DataFrame) -> dict[Comparison, _Slope]:
    """The comparisons that give a test, or else the first."""
    slopes = {
        each: _mean_slope(each.rows) if each.is_followed else _slope(each.rows)
        for each in comparisons_of(units)
    }
    tested = {each: slope for each, slope in slopes.items() if np.isfinite(slope.variance)}
    return tested or dict(list(slopes.items())[:1])


def _mean_slope(rows: pd.DataFrame) -> _Slope:
    """The mean of the samples' own slopes. With two groups, that is the paired t test.

    A sample wanders by itself, so its points are not independent.
    """
    x = rows["x"] - rows.groupby("block")["x"].transform("mean")
    slopes = (x * rows["y"] / own_squares(rows)).groupby(rows["block"]).sum()
    differ = np.ptp(slopes) * np.ptp(x) > 1e-12 * rows["y"].abs().max()
    variance = slopes.var() / len(slopes) if differ else np.nan
    return _Slope(slopes.mean(), variance, len(slopes) - 1, len(slopes))


def _slope(rows: pd.DataFrame) -> _Slope:
    """Least squares with a level for each block. Groups may differ in their scatter (HC2).

    With two groups, that is Welch's test in one block, and the paired t test in blocks of two.
    """
    from statsmodels.regression.linear_model import OLS

    x, y = rows["x"].to_numpy(float), rows["y"].to_numpy()
    scale = np.ptp(x)
    terms = np.column_stack([(x - x.mean()) / scale, pd.get_dummies(rows["block"], dtype=float)])
    model = OLS(y, terms)
    fit, inverse = model.fit(), model.pinv_wexog
    size, free = fit.params[0] / scale, 1 - (terms * inverse.T).sum(axis=1)
    # A group of one unit fits itself exactly, and so do values that are all the same.
    if free.min() < 1e-9 or np.abs(fit.resid).max() <= 1e-12 * np.abs(y).max():
        return _Slope(size, np.nan, 0, len(rows))
    shares = (inverse[0] * fit.resid / scale) ** 2 / free
    if len(set(x)) > 2:
        variance = max(shares.sum(), (fit.bse[0] / scale) ** 2)
        return _Slope(size, variance, fit.df_resid, len(rows))
    upper = (x == x.max()).astype(int)
    degrees = _satterthwaite(np.bincount(upper, shares), np.bincount(upper, free))
    return _Slope(size, shares.sum(), degrees, len(rows))


def _satterthwaite(variances: np.ndarray, degrees: np.ndarray) -> float:
    shares = variances / variances.sum()
    return float(1 / (shares**2 / degrees).sum())
