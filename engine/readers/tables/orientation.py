"""Which way a table lies: with its axis along a heading, or down a column."""

import re
from dataclasses import dataclass
from itertools import groupby, islice

import numpy as np

from ...base.errors import UserError
from ...data.spectra import FEWEST_POINTS
from ..axis import counts_up, declared_by, is_even, runs_one_way
from ..cells import Cells
from ..numbers import decimal_mark, is_number, number_in, numbers_in
from .layout import HOW_TO_SAY
from .names import names_samples

# A number with words before or after it: R's X400.5, wn_600, or "400 cm-1".
_DECORATED = re.compile(r"([^\d]*?)(-?\d+(?:[.,]\d+)?)(\s*[(\[]?[^\d\s.,].*)?")
# How much a run of numbers is like a Raman axis.
NO_AXIS, POSSIBLE, LIKELY = range(3)
_FEWEST_PIXELS = 50


@dataclass(frozen=True, eq=False)
class Heading:
    """A line with a point of the axis in each of the cells `points`.

    unit: the words around each number. mark: the decimal mark that they show, if any.
    """

    line: int
    cells: list[str]
    points: range
    axis: np.ndarray
    unit: str
    mark: str | None


def likeness(values: np.ndarray, reach: np.ndarray | None = None) -> int:
    """NO_AXIS, POSSIBLE or LIKELY. `reach` has later values, where `values` are only the first."""
    if len(values) < FEWEST_POINTS or not runs_one_way(values):
        return NO_AXIS
    everything = values if reach is None else np.concatenate([values, reach])
    if counts_up(values):
        return POSSIBLE if everything.max() >= _FEWEST_PIXELS else NO_AXIS
    if not 100 <= np.abs(everything).max() <= 10_000:
        return NO_AXIS
    is_fine = is_even(values) and np.median(np.abs(np.diff(values))) <= 30
    return LIKELY if is_fine and np.ptp(everything) >= 100 else POSSIBLE


def strays(values: np.ndarray) -> int:
    """How many first values are small whole numbers far from the rest, as a corner's 0 is."""
    for count in range(min(4, len(values) - FEWEST_POINTS), 0, -1):
        first, rest = values[:count], values[count : count + FEWEST_POINTS]
        are_small = ((first == first.round()) & (np.abs(first) < 10)).all()
        if are_small and abs(rest[0] - first[-1]) > 5 * np.abs(np.diff(rest)).max() > 0:
            return count
    return 0


def heading_in(line: int, cells: list[str], separator: str) -> Heading | None:
    """The longest run of numbers in a row, if it is long enough to be an axis."""
    if len(cells) < FEWEST_POINTS:
        return None
    texts, unit = cells, ""
    points = _longest_run(["" if is_number(cell) else None for cell in cells])
    if len(points) < FEWEST_POINTS:
        found = [_DECORATED.fullmatch(cell.strip()) for cell in cells]
        words = [match and match[1] + (match[3] or "") for match in found]
        texts, points = [match[2] if match else "" for match in found], _longest_run(words)
        if len(points) < FEWEST_POINTS:
            return None
        unit = words[points.start] or ""
    mark = decimal_mark([texts[points.start : points.stop]], separator)
    axis = np.array([number_in(texts[at], mark) for at in points], float)
    if not np.isfinite(axis).all():
        return None
    before, after = strays(axis), strays(axis[::-1])
    inner = slice(before, len(axis) - after)
    return Heading(line, cells, points[inner], axis[inner], unit, mark)


def axis_heading(table: Cells) -> Heading | None:
    """The first row with a long run of numbers, if those run one way as an axis does."""
    if max(map(len, table.sample)) < FEWEST_POINTS and table.length > 3:
        return None
    for line, cells in table.top():
        heading = heading_in(line, cells, table.separator)
        if heading is None:
            continue
        # Samples are numbered too: S1, S2, S3 or "day 5", "day 10".
        is_told = heading.unit in ("", "X", "x") or declared_by(heading.unit)
        if is_told or likeness(heading.axis) == LIKELY:
            return heading if runs_one_way(heading.axis) else None
    return None


def lies_in_rows(table: Cells, heading: Heading) -> bool:
    """False if the axis is down the side, and the heading has times or doses.

    Raises UserError where both could be the axis.
    """
    left = heading.points.start - 1
    below = (cells for line, cells in table.top() if line > heading.line)
    rows = [cells[: left + 2] for cells in islice(below, 100)]
    for at in (left, left + 1) if left < 0 or not is_number(heading.cells[left]) else (left,):
        side, reach = _numbers_down(rows, at, table), _numbers_down(table.sample, at, table)
        corner = heading.cells[at].strip() if at >= 0 else ""
        down, along = likeness(side, reach), likeness(heading.axis)
        # With no heading at all, the first row of numbers may rise by chance.
        if (
            down == NO_AXIS
            or (at > left and down < LIKELY)
            or (names_samples(corner) and down < LIKELY)
        ):
            continue
        if down != along or declared_by(heading.unit):
            return along > down or bool(declared_by(heading.unit))
        weaker = _less_like_an_axis(heading.axis, side, table.length - heading.line)
        if weaker is None and not declared_by(corner):
            raise UserError(
                f"its axis could be along line {heading.line} ({heading.axis[0]:g} to "
                f"{heading.axis[-1]:g}) or down column {at + 1} (from {side[0]:g}). {HOW_TO_SAY}"
            )
        return weaker is side
    return True


def _less_like_an_axis(along: np.ndarray, down: np.ndarray, rows: int) -> np.ndarray | None:
    """Ids count by ones, times and doses start at zero, and a spectrum has many points."""
    for is_along, is_down in (
        [bool((np.diff(each) == 1).all() and each[0] % 1 == 0) for each in (along, down)],
        [each[0] == 0 for each in (along, down)],
        [len(along) < 50 and rows >= 100, rows < 50 and len(along) >= 100],
    ):
        if is_along != is_down:
            return along if is_along else down
    return None


def _numbers_down(rows: list[list[str]], column: int, table: Cells) -> np.ndarray:
    cells = [row[column] for row in rows if 0 <= column < len(row)]
    values = numbers_in(cells, table.separator)
    return values[np.isfinite(values)]


def _longest_run(kinds: list[str | None]) -> range:
    """Of neighbours of one kind, other than None."""
    runs = [
        list(run) for kind, run in groupby(range(len(kinds)), kinds.__getitem__) if kind is not None
    ]
    longest = max(runs, key=len, default=[])
    return range(longest[0], longest[-1] + 1) if longest else range(0)
