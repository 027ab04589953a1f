"""The effect of a group or an amount on a measure, tested on units with the batch accounted for.

`units` is a table with a row for each unit: its mean `y`, its `x`, and its `block`. A block is a
batch, or a sample that was measured under several conditions.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .result import Effect


@dataclass(frozen=True)
class _Slope:
    """variance: NaN where the rows are too few to give one."""

    size: float
    variance: float
    degrees: float
    rows: int


def effect_of(units: pd.DataFrame) -> Effect:
    """The slope of `y` on `x`. Where `x` is 0 or 1, that is the difference between two groups.

    Blocks in which `x` varies compare their own units. Each other block counts once, by its mean.
    Where both kinds give a test, they are averaged by the number of their blocks.
    """
    from scipy.stats import t

    within, between = split_blocks(units)
    parts = [(_slope(rows), blocks) for rows, blocks in _with_sizes(within, between)]
    tested = [(slope, blocks) for slope, blocks in parts if np.isfinite(slope.variance)]
    if not tested:
        rough = parts[0][0].size if parts else 0.0
        return Effect(size=rough, replicates=len(units))
    slopes, weights = [slope for slope, _ in tested], np.array([blocks for _, blocks in tested])
    weights = weights / weights.sum()
    size = weights @ [each.size for each in slopes]
    variances = weights**2 * [each.variance for each in slopes]
    degrees = _satterthwaite(variances, np.array([each.degrees for each in slopes]))
    error = np.sqrt(variances.sum())
    reach = t.ppf(0.975, degrees) * error
    return Effect(
        size=size,
        replicates=sum(each.rows for each in slopes),
        low=size - reach,
        high=size + reach,
        degrees=degrees,
        p=2 * t.sf(abs(size) / error, degrees),
    )


def mean_slope(units: pd.DataFrame) -> Effect:
    """The mean of the blocks' own slopes, with a t test, where each block is one sample.

    A sample wanders by itself, so its points are not independent, and it counts only once.
    """
    from scipy.stats import ttest_1samp

    within = split_blocks(units)[0]
    if within.empty:
        return effect_of(units)
    x = within["x"] - within.groupby("block")["x"].transform("mean")
    slopes = (x * within["y"]).groupby(within["block"]).sum() / (x**2).groupby(
        within["block"]
    ).sum()
    effect = Effect(size=slopes.mean(), replicates=len(slopes))
    if np.ptp(slopes) * np.ptp(x) <= 1e-12 * within["y"].abs().max():
        return effect
    test = ttest_1samp(slopes, 0)
    low, high = test.confidence_interval()
    return Effect(**dict(effect) | {"low": low, "high": high, "degrees": test.df, "p": test.pvalue})


def split_blocks(units: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The units of the blocks in which `x` varies, and the other blocks' means as one block."""
    varies = units.groupby("block")["x"].transform("nunique") > 1
    means = units[~varies].groupby("block").agg({"x": "first", "y": "mean"})
    return units[varies], means.reset_index(drop=True).assign(block=0)


def _with_sizes(within: pd.DataFrame, between: pd.DataFrame) -> list[tuple[pd.DataFrame, float]]:
    """It takes two blocks of one group each to make one comparison."""
    kinds = (within, within["block"].nunique()), (between, len(between) / 2)
    return [(rows, blocks) for rows, blocks in kinds if rows["x"].nunique() > 1]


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
