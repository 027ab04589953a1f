"""Where two classes differ, point by point, with no model."""

import numpy as np

from ..data.spectra import rows_by_group
from .contrast import TTest

_CH_STRETCH = 2933.0


def difference(shift: np.ndarray, means: np.ndarray) -> tuple[np.ndarray, float | None]:
    """Second mean less first, each scaled to 1 at the C-H stretch if it is there, and where."""
    at = np.abs(shift - _CH_STRETCH).argmin()
    if abs(shift[at] - _CH_STRETCH) > 10 or means[:, at].min() <= 0:
        return means[1] - means[0], None
    return means[1] / means[1, at] - means[0] / means[0, at], _CH_STRETCH


def t_test(intensity: np.ndarray, classes: np.ndarray, units: np.ndarray) -> TTest | None:
    """Student's t between the means of units. None unless each class has two."""
    from scipy import stats
    from statsmodels.stats.multitest import multipletests

    members = rows_by_group(units)
    means = np.array([intensity[rows].mean(axis=0) for rows in members])
    second = classes[[rows[0] for rows in members]] == 1
    if min(second.sum(), (~second).sum()) < 2:
        return None
    facts = [
        (g.mean(axis=0), g.std(axis=0, ddof=1), len(g)) for g in (means[second], means[~second])
    ]
    with np.errstate(all="ignore"):
        t, p = stats.ttest_ind_from_stats(*facts[0], *facts[1])
    # A point with no spread at all has nothing to test.
    t, p = np.where(np.isfinite(t), np.abs(t), 0), np.where(np.isfinite(t), p, 1)
    found = multipletests(p, 0.05, "fdr_bh")[0]
    return TTest(
        t=t.tolist(),
        strict=stats.t.isf(0.0005, len(means) - 2),
        discovery=t[found].min() if found.any() else None,
    )
