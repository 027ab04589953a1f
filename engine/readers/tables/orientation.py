"""Which way a table lies: with its axis along a heading, or down a column."""

from dataclasses import dataclass, replace
from itertools import groupby, islice

import numpy as np

from ...base.errors import UserError
from ...data.spectra import FEWEST_POINTS
from ..axis import counts_up, declared_by, is_even, is_regular, is_sorted_as_text, runs_one_way
from ..cells import Cells
from ..numbers import are_classes, are_whole, decimal_mark, is_number, number_in, numbers_in
from . import decorated
from .layout import HOW_TO_SAY, NoSpectra
from .names import PIXEL_RANK, UNNAMED, axis_rank, names_axis, names_samples

# How much a run of numbers is like a Raman axis.
NO_AXIS, POSSIBLE, LIKELY = range(3)
_FEWEST_PIXELS = 50
# Fewer values than the first are few for an axis, and more than the last are many for ids.
_FEW, _ENOUGH, _MANY = 50, 100, 300


@dataclass(frozen=True, eq=False)
class Heading:
    """A line with a point of the axis in each of the cells `points`.

    unit: the words around each number. mark: the decimal mark that they show, if any.
    others: the lines next to it that have the axis in another form.
    """

    line: int
    cells: list[str]
    points: range
    axis: np.ndarray
    unit: str
    mark: str | None
    others: tuple[int, ...] = ()

    @property
    def corner(self) -> str:
        """The cell just left of the axis, or "" if there is none."""
        return self.cells[self.points.start - 1].strip() if self.points.start else ""

    @property
    def last_line(self) -> int:
        """The number of the heading's lowest line, counting its `others`."""
        return max((self.line, *self.others))


def likeness(values: np.ndarray, reach: np.ndarray | None = None) -> int:
    """How much the values look like a Raman axis: NO_AXIS, POSSIBLE or LIKELY.

    If `values` are only the start of a column, `reach` has some from further down.
    """
    if len(values) < FEWEST_POINTS or not runs_one_way(values):
        return NO_AXIS
    values = np.sort(values) if is_sorted_as_text(values) and values[0] < values[1] else values
    everything = values if reach is None else np.concatenate([values, reach])
    if counts_up(values):
        return POSSIBLE if everything.max() >= _FEWEST_PIXELS else NO_AXIS
    if not 100 <= np.abs(everything).max() <= 10_000:
        return NO_AXIS
    is_fine = is_even(values) and np.median(np.abs(np.diff(values))) <= 30
    return LIKELY if is_fine and np.ptp(everything) >= 100 else POSSIBLE


def strays(values: np.ndarray) -> int:
    """How many first values are small whole numbers out of step, as a corner's 0 is."""
    for count in range(min(4, len(values) - FEWEST_POINTS), 0, -1):
        if not all(abs(each) < 10 and each % 1 == 0 for each in values[:count].tolist()):
            continue
        rest = values[count : count + FEWEST_POINTS]
        step, steps = rest[0] - values[count - 1], np.diff(rest)
        least, most = np.abs(steps).min(), np.abs(steps).max()
        if abs(step) > 5 * most > 0:
            return count
        if count == 1 and values[0] == 0 and is_regular(rest):
            return int(not 0.75 * least <= step * np.sign(steps[0]) <= 1.25 * most)
    return 0


def heading_in(line: int, cells: list[str], separator: str) -> Heading | None:
    """The longest run of numbers in a row, if it is long enough to be an axis."""
    if len(cells) < FEWEST_POINTS:
        return None
    if cells[0].startswith("# ") and is_number(cells[0][2:]):  # As NumPy writes a heading.
        cells = [cells[0][2:], *cells[1:]]
    points = _longest_run(["" if is_number(cell) else None for cell in cells])
    texts, names = cells[points.start : points.stop], []
    if len(points) < FEWEST_POINTS:
        found = [decorated.name_in(cell) for cell in cells]
        points = _longest_run([name.words if name else None for name in found])
        if len(points) < FEWEST_POINTS:
            return None
        names = [name for name in found[points.start : points.stop] if name]
        texts = [name.digits for name in names]
    mark = decimal_mark([texts], separator)
    axis = np.array([number_in(text, mark) for text in texts], float)
    if not np.isfinite(axis).all():
        return None
    if names:
        # A name's point or underscore says nothing of the decimal mark of the values.
        axis, mark = decorated.with_signs(axis, names), mark if mark == "," else None
    before, after = strays(axis), strays(axis[::-1])
    inner = slice(before, len(axis) - after)
    return Heading(line, cells, points[inner], axis[inner], names[0].words if names else "", mark)


def axis_heading(table: Cells) -> Heading | None:
    """The first row with a long run of numbers, if those run one way as an axis does."""
    if max(map(len, table.sample)) < FEWEST_POINTS and table.length > 3:
        return None
    above: list[str] = []
    for line, cells in table.top():
        heading = heading_in(line, cells, table.separator)
        if heading and not heading.unit and _heads_columns(above, heading):
            return None
        if heading and _may_be_axis(heading):
            if not runs_one_way(heading.axis):
                return None
            return _without_corner(table, _best_form(table, heading))
        above = cells
    return None


def _may_be_axis(heading: Heading) -> bool:
    """Whether a heading's numbers may be shifts, rather than samples as in S1, S2 or "day 5"."""
    if heading.unit in ("", "X", "x"):
        return True
    if declared_by(heading.unit) and not counts_up(np.sort(heading.axis)):
        return True
    return likeness(heading.axis) == LIKELY


def _heads_columns(above: list[str], heading: Heading) -> bool:
    """Whether these are the first row of a long table, under a name for each column."""
    names = above[heading.points.start :]
    if len(names) < len(heading.points) or not all(names[: len(heading.points)]):
        return False
    are_labels = len(heading.axis) < _FEW and not is_even(heading.axis[-4:])
    return are_labels or 0 < sum(map(names_axis, names)) < 3


def _best_form(table: Cells, first: Heading) -> Heading:
    """The best axis among rows such as Pixel, Wavelength and Raman shift, one below the other."""
    forms = [first]
    for line, cells in islice((row for row in table.top() if row[0] > first.line), 3):
        form = heading_in(line, cells, table.separator)
        if not form or form.points != first.points or not is_regular(form.axis):
            break
        is_under_pixels = counts_up(forms[-1].axis) and likeness(form.axis) == LIKELY
        if not (is_under_pixels or axis_rank(form.corner) < UNNAMED):
            break
        forms.append(form)
    best = min(
        forms, key=lambda form: (counts_up(form.axis), min(axis_rank(form.corner), PIXEL_RANK))
    )
    has_names = not best.corner and axis_rank(first.corner) == UNNAMED
    cells = first.cells if has_names else best.cells
    return replace(best, cells=cells, others=tuple(form.line for form in forms if form is not best))


def _without_corner(table: Cells, heading: Heading) -> Heading:
    """A 0 that is in step with the axis is the corner all the same, if classes stand below it."""
    if heading.points.start or heading.axis[0] != 0:
        return heading
    rows = _rows_below(table, heading, 2)
    first, second = (_numbers_down(rows, at, table) for at in (0, 1))
    are_names = len(first) < len(second) / 2
    are_codes = len(first) == len(second) and are_classes(first, second)
    if are_names or (are_codes and first.max() < _ENOUGH + 1):
        return replace(heading, points=heading.points[1:], axis=heading.axis[1:])
    return heading


def lies_in_rows(table: Cells, heading: Heading) -> bool:
    """Whether each row is a spectrum. If not, the heading has times or doses.

    Raises UserError if both the heading and the first column could be the axis, and NoSpectra if
    neither can.
    """
    left, along = heading.points.start - 1, likeness(heading.axis)
    rows, sides = _rows_below(table, heading, left + 2), []
    for at in range(max(left, 0), left + 2):
        side, corner = _numbers_down(rows, at, table), heading.cells[at].strip()
        down = likeness(side, _numbers_down(table.sample, at, table))
        # With no heading at all, the first row of numbers may rise by chance.
        if down == LIKELY or (down == POSSIBLE and at == left and not names_samples(corner)):
            sides.append((down, -at, side, corner))
    if not sides:
        if along == NO_AXIS and counts_up(heading.axis):
            raise NoSpectra(
                f"it counts from {heading.axis[0]:g} to {heading.axis[-1]:g}, which is no "
                "spectrum's axis. If its axis is in a file of its own, import the two together."
            )
        return True
    down, at, side, corner = max(sides, key=lambda each: each[:2])
    height, width = table.length - heading.last_line, len(heading.axis)
    if names_axis(corner) and width < min(height, _ENOUGH):
        return False
    if names_samples(corner) and along == LIKELY and _is_by_ones(side):
        return True
    if down != along:
        return along > down
    is_told = bool(declared_by(heading.unit)) and width >= _FEW
    against_down = is_told or _is_unlike_an_axis(side, height, heading.axis, width)
    against_along = _is_unlike_an_axis(heading.axis, width, side, height)
    # A corner such as "Wavenumber" stands over ids too, in a table that was turned on its side.
    are_ids = _is_by_ones(side) and height < _MANY and not are_whole(heading.axis)
    against_along |= names_axis(corner) and height >= width and not are_ids
    if against_down == against_along:
        raise UserError(
            f"its axis could be along line {heading.line} ({heading.axis[0]:g} to "
            f"{heading.axis[-1]:g}) or down column {1 - at} (from {side[0]:g}). {HOW_TO_SAY}"
        )
    return against_down


def _is_unlike_an_axis(own: np.ndarray, count: int, other: np.ndarray, others: int) -> bool:
    """Ids count by ones, times and doses start at zero or one step on, and both are often few."""
    # An axis may be in steps of 1 too, but it is then long, and has no finer one beside it.
    may_be_ids = not are_whole(other) or (others >= _ENOUGH and count < _MANY)
    return (
        (count < _FEW and others >= _ENOUGH)
        or (may_be_ids and _is_by_ones(own))
        or (_is_from_zero(own) and not _is_from_zero(other))
    )


def _is_by_ones(values: np.ndarray) -> bool:
    return are_whole(values) and bool((np.diff(values) == 1).all())


def _is_from_zero(values: np.ndarray) -> bool:
    return values[0] in (0, values[1] - values[0])


def _rows_below(table: Cells, heading: Heading, width: int) -> list[list[str]]:
    below = (cells for line, cells in table.top() if line > heading.last_line)
    return [cells[:width] for cells in islice(below, _ENOUGH)]


def _numbers_down(rows: list[list[str]], column: int, table: Cells) -> np.ndarray:
    cells = [row[column] for row in rows if 0 <= column < len(row)]
    values = numbers_in(cells, table.separator)
    return values[np.isfinite(values)]


def _longest_run(kinds: list[str | None]) -> range:
    """The indices of the longest run of equal neighbours that are not None."""
    runs = groupby(range(len(kinds)), kinds.__getitem__)
    longest = max((list(run) for kind, run in runs if kind is not None), key=len, default=[])
    return range(longest[0], longest[-1] + 1) if longest else range(0)
