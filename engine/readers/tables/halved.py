"""Numbers that fell in two, because a comma is both their decimal mark and the separator."""

import numpy as np

from ...base.errors import UserError
from ...data.spectra import FEWEST_POINTS
from ..axis import counts_up
from ..numbers import are_whole

MESSAGE = (
    "it seems to have a decimal comma and commas between its cells as well, so that each number "
    "falls in two. Export it again with a decimal point, or with semicolons or tabs between cells."
)


def refuse_decimals_as_columns(numbers: np.ndarray) -> None:
    """Raise UserError if a column of `numbers`, (rows, columns), looks like another's decimals."""
    if numbers.shape[1] < 3 or len(numbers) < 2 * FEWEST_POINTS:
        return
    if not are_whole(np.nan_to_num(numbers[:5000])) or counts_up(numbers[:, 1]):
        return
    columns = (each[np.isfinite(each)] for each in numbers[:5000].T[1:])
    if _completes(numbers[:200, 0], numbers[:200, 1]) or any(map(_are_digits, columns)):
        raise UserError(MESSAGE)


def _completes(axis: np.ndarray, digits: np.ndarray) -> bool:
    """Whether these, as its decimals, make the axis's steps even where they are not."""
    if not np.isfinite(axis + digits).all() or digits.min() < 0:
        return False
    is_uneven = np.diff(axis, 2) != 0
    completed = np.abs(np.diff(axis + digits / _top(digits), 2))
    return bool(is_uneven.any() and (completed[is_uneven] < 0.25).mean() >= 0.5)


def _are_digits(values: np.ndarray) -> bool:
    """Decimals are noise that fills 0 to 99 evenly. Counts have bands, or bunch around a level."""
    if len(values) < 2 * FEWEST_POINTS:
        return False
    if values.min() < 0 or np.ptp(values) == 0:
        return bool(np.ptp(values) == 0 and 0 < values[0] < 100)
    top = _top(values)
    if values.min() > 0.25 * top or values.max() < 0.5 * top or values.std() <= 0.2 * top:
        return False
    has_bands = np.diff(values).var() < values.var()
    tenths = np.bincount((values * 10 // top).astype(int), minlength=10)
    is_bunched = np.count_nonzero(tenths) > 5 and tenths[-3:].sum() < 0.1 * len(values)
    return not (has_bands or is_bunched)


def _top(digits: np.ndarray) -> float:
    return 10.0 ** len(f"{digits.max():.0f}")
