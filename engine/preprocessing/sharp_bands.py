"""Real bands that are as narrow as cosmic rays. They come back at one place, and rays do not."""

from collections.abc import Sequence

import numpy as np

from ..data.spectra import Spectra

_FEWEST_SPECTRA = 3
# The chance that rays alone make a band anywhere on the axis.
_FALSE_ALARMS = 0.001
# Peaks this many points apart are at one place.
_REACH = 1.5
# What comes back at the very end of an axis is the detector's doing.
_END_POINTS = 3


def sharp_bands(raw: Sequence[Spectra], despiked: Sequence[Spectra]) -> np.ndarray:
    """The shifts, in cm⁻¹, at which despiking cut more spectra than chance would hit."""
    from scipy.special import pdtrc  # Slow to import, and not needed at start-up.

    tops = []
    for before, after in zip(raw, despiked, strict=True):
        cut = np.pad(before.intensity - after.intensity, ((0, 0), (1, 1)))
        is_top = (cut[:, 1:-1] > np.maximum(cut[:, :-2], 0)) & (cut[:, 1:-1] >= cut[:, 2:])
        is_top[:, :_END_POINTS] = is_top[:, -_END_POINTS:] = False
        tops.append(before.shift[np.nonzero(is_top)[1]])
    hits, axis = np.sort(np.concatenate(tops)), max(raw, key=len).shift
    reach = _REACH * np.interp(hits, axis, np.gradient(axis))
    together = hits.searchsorted(hits + reach, "right") - hits.searchsorted(hits - reach)
    expected = len(hits) * 2 * _REACH / len(axis)
    chance = pdtrc(together - 1, expected) * len(axis)
    return np.unique(hits[(together >= _FEWEST_SPECTRA) & (chance < _FALSE_ALARMS)])


def near(shift: np.ndarray, bands: np.ndarray) -> np.ndarray:
    """(points,): whether each point of this axis lies on one of the bands, which are sorted."""
    reach = _REACH * np.gradient(shift)
    return bands.searchsorted(shift + reach, "right") > bands.searchsorted(shift - reach)
