"""Which columns of a table are an axis."""

from bisect import bisect
from collections.abc import Callable

import numpy as np

from ...base.errors import UserError
from ...data.spectra import FEWEST_POINTS
from ..axis import counts_up, declared_by, is_even, is_regular, runs_one_way
from ..numbers import are_whole
from . import long
from .framing import Frame
from .layout import HOW_TO_SAY, NoSpectra
from .names import PIXEL_RANK, UNNAMED, axis_rank, names_samples, names_values
from .orientation import LIKELY, NO_AXIS, likeness

# Enough rows to tell what a column is.
_FIRST_ROWS, _FIRST_COLUMNS = 20_000, 60


def name_rank(frame: Frame, column: int) -> int:
    """Lower for a heading that names a better kind of axis."""
    return axis_rank(frame.heading(column))


def first_values(frame: Frame, column: int) -> np.ndarray:
    """A column's first numbers, without missing values and without zeros that pad its end."""
    values = frame.body.column(column)[:_FIRST_ROWS]
    return long.unpadded(values[np.isfinite(values)])


def main_axis(frame: Frame) -> int:
    """The first column that is named as an axis, or else one that runs as an axis does."""
    ranks = {at: name_rank(frame, at) for at in frame.numbers[:_FIRST_COLUMNS]}
    named = sorted((at for at in ranks if ranks[at] < PIXEL_RANK), key=ranks.__getitem__)
    main = _first(frame, named, long.direction, _is_axis_in_any_order)
    if main is None:
        main = _unnamed_axis(frame)
        # Where another column is named as the axis, merely rising is not enough.
        if named and main is not None and not is_regular(np.unique(first_values(frame, main))):
            main = None
    if main is None:
        raise NoSpectra(
            "no column rises or falls steadily, as a Raman axis does, and it has no heading of "
            "Raman shifts. If its axis is in a file of its own, import the two together."
        )
    return _checked_axis(frame, main)


def _unnamed_axis(frame: Frame) -> int | None:
    columns = frame.numbers
    near = [columns[0], *columns[-2:-1], *columns[1:5]]
    # "sample" in a corner may also name the row of labels beside it.
    near = [at for at in near if not names_samples(frame.heading(at)) or _is_no_count(frame, at)]
    # pandas calls the former headings "variable" when it makes a table long.
    near = [at for at in columns[-2:-1] if frame.heading(at) == "variable"] + near
    # Row numbers, ids and pixels are the axis only if there is no better one.
    if _is_numbering(first_values(frame, columns[0])):
        others = list(columns[1:_FIRST_COLUMNS])
        others = [at for at in others if not _is_numbering(first_values(frame, at))]
        others = [at for at in others if not names_values(frame.heading(at))]
        better = _first(frame, others, _is_surely_an_axis)
        if better is not None and len(columns) == 2:
            raise NoSpectra("it holds an axis with its row numbers, and no spectra.")
        if better is not None:
            return better
        if len(columns) > 2 and columns[1] in near and counts_up(first_values(frame, columns[0])):
            near.insert(0, columns[1])
    if len(columns) > 5:  # A long table may have any number of labels before its axis.
        later = columns[5:_FIRST_COLUMNS]
        near += [at for at in later if _is_surely_an_axis(first_values(frame, at))]
    found = _first(frame, near, _is_plain_axis, _is_sorted_long_axis)
    if found is None:
        found = next((at for at in near if _is_sorted_long_axis(_all_values(frame, at))), None)
    return found


def _first(frame: Frame, columns: list[int], *tests: Callable[[np.ndarray], object]) -> int | None:
    """The first column that passes the first test, or else the next."""
    return next((at for test in tests for at in columns if test(first_values(frame, at))), None)


def _is_numbering(values: np.ndarray) -> bool:
    """Whether these are 0, 1, 2 or 1, 2, 3, in any order and with some left out."""
    if not len(values) or not 0 <= values.min() < 10 or not are_whole(values):
        return False
    steps = np.diff(np.unique(values))
    return len(steps) > 0 and bool(np.median(steps) == 1)


def _is_no_count(frame: Frame, column: int) -> bool:
    values = first_values(frame, column)
    return likeness(values) != NO_AXIS and not (np.diff(np.unique(values)) == 1).all()


def _all_values(frame: Frame, column: int) -> np.ndarray:
    values = frame.body.column(column)
    return values[np.isfinite(values)]


def _is_plain_axis(values: np.ndarray) -> bool:
    starts_moving = len(set(values[:FEWEST_POINTS].tolist())) > FEWEST_POINTS / 2
    return starts_moving and bool(runs_one_way(values) or len(long.restarts(values)))


def _is_axis_in_any_order(values: np.ndarray) -> bool:
    """Noise that is sorted rises too, but not in regular steps, and not to the same few places."""
    places = np.unique(values)
    is_shared = len(places) >= FEWEST_POINTS and len(values) >= 1.5 * len(places)
    return is_regular(places) or is_shared or runs_one_way(values)


def _is_sorted_long_axis(values: np.ndarray) -> bool:
    places = np.unique(values)
    return runs_one_way(values) and likeness(places) != NO_AXIS and is_even(places)


def _is_surely_an_axis(values: np.ndarray) -> bool:
    if not (runs_one_way(values) or long.direction(values)):
        return False
    places = np.unique(values)
    return likeness(places) != NO_AXIS and (is_regular(places) or is_regular(values))


def _checked_axis(frame: Frame, column: int) -> int:
    """Return `column`, or raise UserError if it more likely numbers samples than pixels."""
    values = first_values(frame, column)
    is_wide = len(frame.numbers) > max(len(values), 50)
    only_counts = (np.diff(values) == 1).all() and likeness(values) != LIKELY
    if name_rank(frame, column) == UNNAMED and is_wide and only_counts:
        raise UserError(
            f"column {column + 1} only counts its rows, and it has no heading of Raman shifts. "
            "If that column has a detector's pixels, head it Pixel."
        )
    return column


def axis_groups(frame: Frame, main: int, in_pairs: bool) -> list[list[int]]:
    """The columns that are an axis, with neighbours such as Pixel and Wavenumber in one group."""
    numbers, reference = frame.numbers, first_values(frame, main)

    def is_axis(place: int, column: int) -> bool:
        if column == main or in_pairs:
            return (place - numbers.index(main)) % 2 == 0
        first = long.unpadded(frame.body.column(column)[: 2 * FEWEST_POINTS])
        if not runs_one_way(first[np.isfinite(first)]) and np.isfinite(first).all():
            return False
        values = first_values(frame, column)
        if not runs_one_way(values):
            return False
        if name_rank(frame, column) < UNNAMED or declared_by(frame.heading(column, 2)):
            return True
        is_alike = likeness(values) >= likeness(reference) > NO_AXIS
        # A smooth spectrum may fall steadily too, but it does not keep to so even a step.
        return is_alike and place + 1 < len(numbers) and is_even(values, within=0.05)

    groups: list[list[int]] = []
    follows_axis = False
    for place, column in enumerate(numbers):
        found = is_axis(place, column)
        if found and follows_axis and not _repeats(frame, groups[-1], column):
            groups[-1].append(column)
        elif found:
            groups.append([column])
        follows_axis = found
    return groups


def _repeats(frame: Frame, group: list[int], column: int) -> bool:
    """Whether another axis begins here, rather than another form of the one before."""
    heading = frame.heading(column).casefold()
    low, high = _ends(frame, column)
    return any(
        (heading and heading == frame.heading(at).casefold())
        or np.abs(_ends(frame, at) - (low, high)).max() <= 0.1 * (high - low)
        for at in group
    )


def _ends(frame: Frame, column: int) -> np.ndarray:
    values = first_values(frame, column)
    return np.array([values.min(), values.max()])


def axis_of_each(frame: Frame, axes: list[int], spectra: list[int]) -> dict[int, int]:
    """Maps each column of intensities to the column that has its axis."""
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
        all_titled = all(at < len(cells) and cells[at].strip() in by_title for at in spectra)
        if all_titled and len(by_title) == len(axes):
            return {at: by_title[cells[at].strip()] for at in spectra}
    if len(axes) == len(spectra) and axes[-1] < spectra[0]:
        raise UserError(
            f"it has {len(axes)} axes side by side, and nothing says which column goes with which. "
            f"Put each axis right before its values. {HOW_TO_SAY}"
        )
    return nearest
