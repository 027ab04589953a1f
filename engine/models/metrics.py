"""Scores."""

import numpy as np

# In place of a class, for a spectrum that no fold tested.
UNTESTED = -1


def confusion(true: np.ndarray, predicted: np.ndarray, classes: int) -> np.ndarray:
    """Counts with a row for each true class and a column for each predicted one."""
    tested = predicted != UNTESTED
    pairs = true[tested] * classes + predicted[tested]
    return np.bincount(pairs, minlength=classes**2).reshape(classes, classes)


def row_shares(counts: np.ndarray) -> np.ndarray:
    """A confusion matrix with each row as shares of its true class."""
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)


def mcc(true: np.ndarray, predicted: np.ndarray) -> float | None:
    """Matthews correlation for any number of classes: Gorodkin, Comput. Biol. Chem. 28:367 (2004).

    None where there is only one true class, since nothing was there to tell apart. It equals
    scikit-learn's `matthews_corrcoef`, whose checks are too slow for thousands of permutations.
    """
    classes = max(true.max(initial=0), predicted.max(initial=0)) + 1
    counts = confusion(true, predicted, classes).astype(float)
    actual, called, total = counts.sum(axis=1), counts.sum(axis=0), counts.sum()
    if np.count_nonzero(actual) < 2:
        return None
    spread = np.sqrt((total**2 - actual @ actual) * (total**2 - called @ called))
    return float((counts.trace() * total - actual @ called) / spread) if spread else 0.0
