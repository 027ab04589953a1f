"""Neighbouring points taken together, which is how a model of a large study saves time."""

from math import ceil

import numpy as np

MOST_BINS = 256


def bin_width(points: int) -> int:
    """How many points a bin needs for there to be no more than `MOST_BINS`."""
    return ceil(points / MOST_BINS)


def binned(rows: np.ndarray, width: int) -> np.ndarray:
    """(rows, bins): the sum of each `width` points. The last bin may have fewer."""
    return np.add.reduceat(rows, np.arange(0, rows.shape[1], width), axis=1) if width > 1 else rows


def unbinned(values: np.ndarray, width: int, points: int) -> np.ndarray:
    """Each point gets its bin's row of `values`. So weights on bins become weights on points."""
    return np.repeat(values, width, axis=0)[:points]
