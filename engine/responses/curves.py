"""A measure's course with a dose or a time: a line, or a four-parameter logistic curve."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..base.errors import UserError
from .effect import main_comparison
from .result import Curve, Fit
from .samples import Comparison, own_squares

_FEWEST_AMOUNTS = 5
# A curve is drawn unasked only where its AICc is so much lower than the line's.
_CLEARLY = 4
_STEEPEST = 10
# The course for these parameters, at these amounts, apart from its level.
Shape = Callable[[np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True, eq=False)
class _Fitted:
    """reaches: half the 95% interval of each parameter. course: x, y, low and high, for drawing.

    The intervals are NaN where the data show none.
    """

    parameters: np.ndarray
    reaches: np.ndarray
    level: float
    course: np.ndarray
    aicc: float

    def curve(self, parameters: dict[str, float], halfway: tuple | None = None) -> Curve:
        x, y, low, high = (each[~np.isnan(each)].tolist() for each in self.course)
        return Curve(x=x, y=y, low=low, high=high, parameters=parameters, halfway=halfway)


def course_of(units: pd.DataFrame, fit: Fit) -> Curve | None:
    """The line or the curve through `units`, a table as in `samples.py`. None if too few.

    Raises UserError if a curve is asked for and the data do not show one.
    """
    points = main_comparison(units)
    x, rise = points.rows["x"].to_numpy(), np.ptp(points.rows["y"]) or 1
    line = _fitted(lambda p, x: p[0] * x, [rise / np.ptp(x)], (-np.inf, np.inf), points)
    bent = _logistic_fit(points, rise) if fit != "line" else None
    if bent and (fit == "curve" or not line or bent.aicc < line.aicc - _CLEARLY):
        (change, middle, hill), reach = bent.parameters, bent.reaches[1].clip(max=20)
        named = {"start": bent.level, "end": bent.level + change, "hill": hill}
        interval = np.exp([middle - reach, middle + reach]) if np.isfinite(reach) else (None, None)
        halfway = (np.exp(middle), *interval)
        return bent.curve(named | {"halfway": halfway[0]}, halfway)
    if fit == "curve":
        raise UserError(
            f"A four-parameter curve needs {_FEWEST_AMOUNTS} or more amounts, none below zero, "
            "and a half-way point among them. These data do not fix one, so choose a line."
        )
    return line.curve({"intercept": line.level, "slope": line.parameters[0]}) if line else None


def _logistic(parameters: np.ndarray, x: np.ndarray) -> np.ndarray:
    """The parameters are the whole change, the log of the half-way amount, and Hill's slope."""
    from scipy.special import expit

    change, middle, hill = parameters
    return np.where(x > 0, change * expit(hill * (np.log(np.where(x > 0, x, 1)) - middle)), 0)


def _logistic_fit(points: Comparison, rise: float) -> _Fitted | None:
    x = points.rows["x"].to_numpy()
    if len(set(x)) < _FEWEST_AMOUNTS or x.min() < 0:
        return None
    logs = np.log(np.unique(x[x > 0]))
    limits = [-np.inf, logs[0] - 3, 0.1], [np.inf, logs[-1] + 3, _STEEPEST]
    starts = ([rise, middle, 1.5] for middle in np.quantile(logs, [0.2, 0.5, 0.8]))
    fits = filter(None, (_fitted(_logistic, start, limits, points) for start in starts))
    best = min(fits, key=lambda fit: fit.aicc, default=None)
    return best if best and logs[0] <= best.parameters[1] <= logs[-1] else None


def _fitted(
    shape: Shape, start: Sequence[float], limits: tuple, points: Comparison
) -> _Fitted | None:
    """Least squares with a level for each block. The intervals are by the delta method."""
    from scipy.optimize import approx_fprime, least_squares
    from scipy.stats import t

    rows = points.rows
    x, y, blocks = rows["x"].to_numpy(), rows["y"].to_numpy(), pd.factorize(rows["block"])[0]
    size, scale = len(start) + blocks.max() + 1, np.ptp(y) or 1
    if (degrees := len(x) - size) < 1:
        return None
    # So weighted, a line has the mean of the samples' own slopes, which is what is tested.
    weights = 1 / own_squares(rows).to_numpy() if points.is_followed else np.ones(len(x))
    roots = np.sqrt(weights / weights.mean())

    def misfit(relative: np.ndarray) -> np.ndarray:
        off = (shape(relative * units, x) - y) / scale
        return roots * (off - (np.bincount(blocks, off) / np.bincount(blocks))[blocks])

    # The first parameter is searched for as a multiple of its start, whatever the measure's unit.
    units = np.array([start[0], 1, 1][: len(start)])
    best = least_squares(misfit, start / units, bounds=limits)
    parameters, squares = best.x * units, max(2 * best.cost, 1e-30)
    inverse = np.linalg.pinv(best.jac.T @ best.jac)
    spread, quantile = inverse * squares / degrees, t.ppf(0.975, degrees)
    if points.is_followed:
        # Only how whole samples differ shows the error: a sandwich estimate, clustered by sample.
        # For one sample, both the covariance and the quantile are NaN.
        gradients = pd.DataFrame(best.jac * best.fun[:, None]).groupby(blocks).sum()
        pulls = gradients @ inverse
        spread = points.samples * pulls.cov(min_periods=2).to_numpy()
        quantile = t.ppf(0.975, points.samples - 1)
    drawn = np.union1d(np.linspace(x.min(), x.max(), 60), x if len(set(x)) < 60 else [])
    if x.min() >= 0:  # For an axis that is logarithmic.
        drawn = np.union1d(drawn, np.geomspace(x[x > 0].min(), x.max(), 60))

    def about_mean(relative: np.ndarray) -> np.ndarray:
        return shape(relative * units, drawn) - shape(relative * units, x).mean()

    slopes = approx_fprime(best.x, about_mean, 1e-7).reshape(len(drawn), -1)
    variance = ((slopes @ spread) * slopes).sum(axis=1) + scale**2 * squares / degrees / len(x)
    middle = y.mean() + about_mean(best.x)
    reach = quantile * np.sqrt(variance.clip(0))
    return _Fitted(
        parameters=parameters,
        reaches=quantile * np.sqrt(np.diag(spread).clip(0)) * np.abs(units),
        level=(y - shape(parameters, x)).mean(),
        course=np.array([drawn, middle, middle - reach, middle + reach]),
        aicc=len(x) * np.log(squares) + 2 * (size + 1) * len(x) / max(degrees - 2, 1e-3),
    )
