"""Which columns of a table are an axis."""

import re
from bisect import bisect

import numpy as np

from ...base.errors import UserError
from ...data.spectra import FEWEST_POINTS
from ..axis import counts_up, declared_by, is_even, runs_one_way
from . import long
from .framing import Frame
from .layout import HOW_TO_SAY, NoSpectra
from .names import names_samples
from .orientation import LIKELY, NO_AXIS, likeness

# Best first. B&W Tek has both of the first two, and its "Wavenumber" is not a shift.
_NAMES = [
    re.compile(each, re.IGNORECASE)
    for each in ("shift", r"wave[ _]?n|#wave\b|cm|^wn\b", r"wave[ _]?l|\bnm\b", r"pixel|axis|^x\b")
]
_UNNAMED = len(_NAMES)
# Enough rows to tell what a column is.
_FIRST_ROWS = 20_000


def name_rank(frame: Frame, column: int) -> int:
    """Lower for a heading that names a better kind of axis."""
    heading = frame.heading(column)
    return next((rank for rank, name in enumerate(_NAMES) if name.search(heading)), _UNNAMED)


def known(frame: Frame, column: int) -> np.ndarray:
    values = frame.body.column(column)[:_FIRST_ROWS]
    return values[np.isfinite(values)]


def main_axis(frame: Frame) -> int:
    """The first column that is named as an axis, or else one that runs as an axis does."""
    first = frame.numbers[:30]
    named = sorted(
        (at for at in first if name_rank(frame, at) < 3), key=lambda at: name_rank(frame, at)
    )
    columns = frame.numbers
    # After a row number, as R and pandas write one, a pixel number, or a map's positions.
    is_numbered = (
        len(columns) > 2 and len(known(frame, columns[0])) and counts_up(known(frame, columns[0]))
    )
    unnamed = [columns[1], columns[0]] if is_numbered else [columns[0]]
    unnamed += [columns[-2], *columns[1:5]] if len(columns) > 2 else [columns[-1]]
    # "sample" in a corner may also name the row of labels beside it.
    unnamed = [
        at for at in unnamed if not names_samples(frame.heading(at)) or _is_no_count(frame, at)
    ]
    for candidates, fits in (
        (named, long.direction),
        (named, _is_axis_in_any_order),
        (unnamed, _is_plain_axis),
        (unnamed, _is_sorted_long_axis),
        (named, lambda values: len(np.unique(values)) >= FEWEST_POINTS),
    ):
        for at in candidates:
            if fits(known(frame, at)) or (fits is _is_sorted_long_axis and fits(_all(frame, at))):
                return _unless_ids(frame, at)
    raise NoSpectra(
        "no column rises or falls steadily, as a Raman axis does, and it has no heading of Raman "
        "shifts. If its axis is in a file of its own, import the two together."
    )


def _is_no_count(frame: Frame, column: int) -> bool:
    values = known(frame, column)
    return likeness(values) != NO_AXIS and not (np.diff(values) == 1).all()


def _all(frame: Frame, column: int) -> np.ndarray:
    return frame.body.column(column)[np.isfinite(frame.body.column(column))]


def _is_plain_axis(values: np.ndarray) -> bool:
    starts_moving = len(set(values[:FEWEST_POINTS].tolist())) > FEWEST_POINTS / 2
    return starts_moving and bool(runs_one_way(values) or len(long.restarts(values)))


def _is_axis_in_any_order(values: np.ndarray) -> bool:
    return likeness(np.unique(values)) != NO_AXIS


def _is_sorted_long_axis(values: np.ndarray) -> bool:
    return runs_one_way(values) and _is_axis_in_any_order(values) and is_even(np.unique(values))


def _unless_ids(frame: Frame, column: int) -> int:
    """Rows numbered 1, 2, 3 beside many columns are more often samples than pixels."""
    values = known(frame, column)
    is_wide = len(frame.numbers) > max(len(values), 50)
    only_counts = (np.diff(values) == 1).all() and likeness(values) != LIKELY
    if name_rank(frame, column) == _UNNAMED and is_wide and only_counts:
        raise UserError(
            f"column {column + 1} only counts its rows, and it has no heading of Raman shifts. "
            "If that column has a detector's pixels, head it Pixel."
        )
    return column


def axis_groups(frame: Frame, main: int, in_pairs: bool) -> list[list[int]]:
    """The columns that are an axis, with neighbours such as Pixel and Wavenumber in one group."""
    numbers, reference = frame.numbers, known(frame, main)

    def is_axis(place: int, column: int) -> bool:
        if column == main or in_pairs:
            return (place - numbers.index(main)) % 2 == 0
        first = frame.body.column(column)[: 2 * FEWEST_POINTS]
        if not runs_one_way(first[np.isfinite(first)]) and np.isfinite(first).all():
            return False
        values = known(frame, column)
        if not runs_one_way(values):
            return False
        if name_rank(frame, column) < _UNNAMED or declared_by(frame.heading(column, 2)):
            return True
        is_alike = likeness(values) >= likeness(reference) > NO_AXIS
        # A smooth spectrum may fall steadily too, but it does not keep to so even a step.
        return is_alike and place + 1 < len(numbers) and is_even(values, within=0.05)

    groups: list[list[int]] = []
    previous = False
    for place, column in enumerate(numbers):
        if (
            (found := is_axis(place, column))
            and previous
            and not _repeats(frame, groups[-1], column)
        ):
            groups[-1].append(column)
        elif found:
            groups.append([column])
        previous = found
    return groups


def _repeats(frame: Frame, group: list[int], column: int) -> bool:
    """Whether another axis begins here, rather than another form of the one before."""
    heading, ends = frame.heading(column).casefold(), np.quantile(known(frame, column), [0, 1])
    return any(
        (heading and heading == frame.heading(at).casefold())
        or np.allclose(np.quantile(known(frame, at), [0, 1]), ends, atol=0.1 * np.ptp(ends))
        for at in group
    )


def axis_of_each(frame: Frame, axes: list[int], spectra: list[int]) -> dict[int, int]:
    """For each column of values, that of its axis."""
    if len(axes) == 1:
        return dict.fromkeys(spectra, axes[0])
    if spectra and spectra[0] < axes[0] and spectra[-1] < axes[-1]:  # Values first, then the axis.
        return {at: axes[bisect(axes, at)] for at in spectra}
    nearest = {at: axes[max(bisect(axes, at) - 1, 0)] for at in spectra}
    if set(nearest.values()) == set(axes):
        return nearest
    # All axes come first, each under the name of its instrument, which a row gives for the spectra.
    by_title = {frame.title(at): at for at in axes}
    for _, cells in frame.above:
        if len(by_title) == len(axes) and all(
            at < len(cells) and cells[at].strip() in by_title for at in spectra
        ):
            return {at: by_title[cells[at].strip()] for at in spectra}
    if len(axes) == len(spectra) and axes[-1] < spectra[0]:
        raise UserError(
            f"it has {len(axes)} axes side by side, and nothing says which column goes with which. "
            f"Put each axis right before its values. {HOW_TO_SAY}"
        )
    return nearest
