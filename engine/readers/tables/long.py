"""Long tables: a row for each point of each spectrum, with columns that say whose it is."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
import pandas as pd

from ...base.errors import UserError
from ...data.spectra import FEWEST_POINTS, rows_by_group
from .layout import HOW_TO_SAY

# More points than this share cannot lie on shifts that their own spectrum has already.
_MOST_REPEATS = 0.2


def is_one_spectrum(axis: np.ndarray) -> bool:
    """False for the axis of several, one below another or sorted together."""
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
    """The rows at which the axis jumps back over half its range, to begin the next spectrum."""
    way = direction(axis)
    return np.flatnonzero(way * np.diff(axis) < -np.ptp(axis) / 2) + 1 if way else np.empty(0, int)


def repeats(axis: np.ndarray) -> bool:
    """Whether it has more values at one shift than a spectrum with a few seams has."""
    return not direction(axis) and len(pd.unique(axis)) < (1 - _MOST_REPEATS) * len(axis)


def holds_a_label(values: np.ndarray, axis: np.ndarray) -> bool:
    """Whether a column of numbers has one value for each spectrum, rather than for each point."""
    if len(starts := restarts(axis)):
        changes = np.flatnonzero((values[1:] != values[:-1]) & np.isfinite(values[1:])) + 1
        return bool(np.isin(changes, starts).all())
    counts = pd.Series(values).value_counts(dropna=False)
    return bool(counts.min() >= max(len(pd.unique(axis)) / 2, FEWEST_POINTS))


def spectra_in(axis: np.ndarray, keys: list[np.ndarray | list[str]]) -> list[np.ndarray | slice]:
    """The rows of each spectrum, in the order in which they begin. `keys` are label columns."""
    starts, group = _runs(len(axis), keys)
    bounds = np.append(starts, len(axis))
    found: list[np.ndarray | slice] = []
    if len(starts) == group.max() + 1:  # Each label's rows lie together.
        for start, stop in pairwise(bounds.tolist()):
            found += [
                slice(start + low, start + high) for low, high in _one_by_one(axis[start:stop])
            ]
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
    return rows.start if isinstance(rows, slice) else int(rows[0])
