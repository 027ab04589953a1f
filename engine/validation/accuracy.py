"""The share of held-out spectra that are called right, and how sure that share is."""

from dataclasses import dataclass

import numpy as np

from ..models.metrics import UNTESTED
from .audit_result import Analysis

_TAIL = 0.025


@dataclass(frozen=True)
class Accuracy:
    """All are shares of 1. guessing: what always naming the commonest class would reach."""

    share: float
    low: float
    high: float
    guessing: float


def held_out_accuracy(analysis: Analysis) -> Accuracy | None:
    """The accuracy of the verdict's own model, or None if no batch could be held out."""
    cell = analysis.cell("held_out")
    if cell is None or cell.declined:
        return None
    tested = np.array(cell.predicted) != UNTESTED
    predicted, true, batches, units = (
        np.array(each)[tested]
        for each in (cell.predicted, analysis.class_of, analysis.batch_of, analysis.unit_of)
    )
    right = predicted == true
    low, high = interval(right, batches, units)
    return Accuracy(right.mean(), low, high, np.bincount(true).max() / len(true))


def interval(right: np.ndarray, batches: np.ndarray, units: np.ndarray) -> tuple[float, float]:
    """The 95% interval of the share of `right`. Each argument has an entry for each spectrum.

    Spectra of one batch are not independent. So it is the exact binomial interval for the number
    of independent calls that would scatter as the batches do, and never for more than one a unit.
    """
    from scipy.special import betaincinv, ndtri, stdtrit  # Slow to import at start-up.

    share, batch_of = right.mean(), np.unique(batches, return_inverse=True)[1]
    deviations, calls = np.bincount(batch_of, right - share), float(len(np.unique(units)))
    if len(deviations) < 2:
        return 0.0, 1.0
    variance = (deviations**2).sum() / len(right) ** 2 * len(deviations) / (len(deviations) - 1)
    if variance > 0:
        few_batches = (ndtri(_TAIL) / stdtrit(len(deviations) - 1, _TAIL)) ** 2
        calls = min(calls, share * (1 - share) / variance * few_batches)
    hits, misses = share * calls, (1 - share) * calls
    low = betaincinv(hits, misses + 1, _TAIL) if hits else 0.0
    high = betaincinv(hits + 1, misses, 1 - _TAIL) if misses else 1.0
    return float(low), float(high)
