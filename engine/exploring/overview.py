"""Summaries of spectra for looking at. Nothing here feeds an analysis."""

from dataclasses import replace
from math import ceil

import numpy as np
import pandas as pd

from ..data.spectra import Spectra
from ..project.contents import Contents, merged

# More spectra than this make no visible difference to a median and its band.
MOST_FOR_BAND = 100
MOST_PEAKS = 8


def median_and_band(spectra: Spectra) -> np.ndarray:
    """(3, points): the 10th percentile, the median and the 90th, at each point."""
    values = np.sort(spectra.intensity[:: ceil(len(spectra) / MOST_FOR_BAND)], axis=0)
    # NaN sorts last, so ranks are counted among the values that are there.
    ranks = np.outer([0.1, 0.5, 0.9], np.maximum(np.isfinite(values).sum(axis=0) - 1, 0))
    below = np.take_along_axis(values, np.floor(ranks).astype(int), 0)
    above = np.take_along_axis(values, np.ceil(ranks).astype(int), 0)
    return below + (above - below) * (ranks % 1)


def peaks(shift: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Indices into `values` (points,) of the main bands, far enough apart to carry a label each."""
    from scipy.signal import find_peaks  # Slow to import, and not needed at start-up.

    known = np.flatnonzero(np.isfinite(values))
    if len(known) < 3:
        return known[:0]
    least = max(0.05 * np.ptp(values[known]), 4 * np.median(np.abs(np.diff(values[known]))))
    found, about = find_peaks(values[known], prominence=least, distance=max(len(shift) // 13, 1))
    return known[found[np.argsort(-about["prominences"])[:MOST_PEAKS]]]


def mean_intensity(contents: Contents) -> pd.Series:
    """Each spectrum's mean raw counts, by id. For speed, only every 16th point is used."""
    blocks = merged(tuple(replace(b, intensity=b.intensity[:, ::16]) for b in contents.blocks))
    return pd.concat([pd.DataFrame(block.intensity, block.ids).mean(axis=1) for block in blocks])
