"""Long tables: a row for each point of each spectrum, with columns that say whose it is."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
import pandas as pd

from ...base.errors import UserError
from ...data.spectra import FEWEST_POINTS, rows_by_group
from ..axis import is_sorted_as_text
from .layout import HOW_TO_SAY

# More points than this share cannot lie on shifts that their own spectrum has already.
_MOST_REPEATS = 0.2


def is_one_spectrum(axis: np.ndarray) -> bool:
    """Whether an axis column is of one spectrum, not of several stacked or sorted together."""
    steps = np.diff(axis)
    is_steady = (steps > 0).all() or (steps < 0).all()
    return bool(is_steady or not (len(restarts(axis)) or repeats(axis)))


def direction(axis: np.ndarray) -> int:
    """1 or -1 if it mostly rises or falls, as spectra one below another do, and 0 if neither."""
    steps = np.diff(axis)
    up, down = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    if max(up, down) < max(0.85 * len(steps), FEWEST_POINTS - 1):
        return 0
    return 1 if up > down else -1


def restarts(axis: np.ndarray) -> np.ndarray:
    """The rows at which the next spectrum begins.

    There the axis jumps back over half its range, or so far that the stretch before or after
    lies within the other. The windows of a stitched spectrum only overlap.
    """
    rising = direction(axis) * axis
    backs = np.flatnonzero(np.diff(rising) < 0) + 1
    if not len(backs):
        return backs
    again = np.flatnonzero(axis == axis[0])[1:]
    first = axis[: again[0] if len(again) else None]
    if backs[0] < len(first) and is_sorted_as_text(first):
        return again
    bounds = np.concatenate([[0], backs, [len(axis)]])
    lows, highs, lengths = rising[bounds[:-1]], rising[bounds[1:] - 1], np.diff(bounds)
    shared = np.minimum(highs[:-1], highs[1:]) - np.maximum(lows[:-1], lows[1:])
    is_within = shared > 0.9 * np.minimum((highs - lows)[:-1], (highs - lows)[1:])
    is_within &= np.minimum(lengths[:-1], lengths[1:]) >= FEWEST_POINTS
    return backs[is_within | (highs[:-1] - lows[1:] > np.ptp(axis) / 2)]


def unpadded(axis: np.ndarray) -> np.ndarray:
    """An axis without the zeros that fill a short column to the length of its neighbours."""
    if len(axis) < 3 or axis[-1] != 0 or not axis.any():
        return axis
    end = np.flatnonzero(axis)[-1] + 1
    runs_down_to_zero = abs(axis[end - 1]) < 1.5 * abs(axis[end - 1] - axis[end - 2])
    return axis[: end + 1] if runs_down_to_zero else axis[:end]


def repeats(axis: np.ndarray) -> bool:
    """Whether it has more values at one shift than a spectrum with a few seams has."""
    return not direction(axis) and len(pd.unique(axis)) < (1 - _MOST_REPEATS) * len(axis)


def stays_in_runs(values: np.ndarray) -> bool:
    """Whether each value is kept for as many rows as a spectrum has, which no intensity is."""
    is_known = np.isfinite(values)
    changes = np.flatnonzero((values[1:] != values[:-1]) & (is_known[1:] | is_known[:-1])) + 1
    return bool(np.diff(changes, prepend=0, append=len(values)).min() >= FEWEST_POINTS)


def has_few_values(values: np.ndarray) -> bool:
    """Whether each value is on as many rows as a spectrum has, in any order."""
    return bool(pd.Series(values).value_counts(dropna=False).min() >= FEWEST_POINTS)


def spectra_in(axis: np.ndarray, keys: list[np.ndarray | list[str]]) -> list[np.ndarray | slice]:
    """The rows of each spectrum, in the order in which they begin. `keys` are label columns."""
    starts, group = _runs(len(axis), keys)
    bounds = np.append(starts, len(axis))
    found: list[np.ndarray | slice] = []
    if len(starts) == group.max() + 1:  # Each label's rows lie together.
        for start, stop in pairwise(bounds.tolist()):
            ends = _one_by_one(axis[start:stop])
            found += [slice(start + low, start + high) for low, high in ends]
        return found
    for rows in rows_by_group(np.repeat(group, np.diff(bounds))):
        found += [rows[low:high] for low, high in _one_by_one(axis[rows])]
    return sorted(found, key=first_row)


def _runs(rows: int, keys: list[np.ndarray | list[str]]) -> tuple[np.ndarray, np.ndarray]:
    """Where each run of rows with the same labels starts, and a number for those labels."""
    columns = [np.asarray(key, object) if isinstance(key, list) else key for key in keys]
    changes = np.zeros(rows - 1, bool)
    for column in columns:
        changes |= column[1:] != column[:-1]
    starts = np.flatnonzero(np.append(True, changes))
    group = np.zeros(len(starts), int)
    for column in columns:
        codes, names = pd.factorize(column[starts], use_na_sentinel=False)
        group = pd.factorize(group * len(names) + codes)[0]
    return starts, group


def _one_by_one(axis: np.ndarray) -> Iterable[tuple[int, int]]:
    """The ends of each spectrum among rows that have the same labels."""
    if repeats(axis):
        raise UserError(
            f"it has several values at each shift, such as {axis[0]:g}, and no column says which "
            f"spectrum each belongs to. Add one. {HOW_TO_SAY}"
        )
    return pairwise([0, *restarts(axis).tolist(), len(axis)])


def first_row(rows: np.ndarray | slice) -> int:
    """The first index in a slice or an array of rows."""
    return rows.start if isinstance(rows, slice) else int(rows[0])
