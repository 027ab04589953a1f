"""The headings of a table with a row for each spectrum. Each begins a block with its own axis."""

from dataclasses import replace

import numpy as np

from ...base.errors import UserError
from ...base.limits import check_spectra
from ...data.spectra import FEWEST_POINTS
from ..axis import declared_by, is_regular, runs_one_way
from ..cells import Cells
from ..numbers import are_whole, is_like, is_missing, is_number, numbers_in
from . import spaces
from .body import BodyCache, Selection
from .names import words_of
from .orientation import LIKELY, Heading, heading_in, likeness


def selection(heading: Heading, last: int) -> Selection:
    """What to read of the block under a heading, down to the line `last`."""
    others = tuple(at for at in range(len(heading.cells)) if at not in heading.points)
    return Selection(heading.last_line + 1, last, tuple(heading.points), others, True, heading.mark)


def with_last_lines(table: Cells, headings: list[Heading]) -> list[tuple[Heading, int]]:
    """Each heading with the number of the last line of its block."""
    lasts = [*(each.line - 1 for each in headings[1:]), table.length]
    return list(zip(headings, lasts, strict=True))


def aligned(table: Cells, heading: Heading) -> Heading:
    """The heading with a cell over each column, where it has fewer or more than every row."""
    rows = [row for row in table.sample if len(row) >= FEWEST_POINTS and row != heading.cells]
    if len({len(cells) for cells in rows}) != 1 or not heading.line:
        return heading
    more, start = len(rows[0]) - len(heading.cells), heading.points.start
    if table.separator == " " and -start <= more < 0:  # Names of several words were split up.
        words = heading.cells[:start]
        names = spaces.names_in(words, " ".join(words), start + more) if start + more else []
        if names is not None and (names or words == ["#"] or declared_by(" ".join(words))):
            return _moved(replace(heading, unit=heading.unit or " ".join(words)), names, start)
    if more != 1 or not all(cells[-1].strip() for cells in [heading.cells, *rows]):
        return heading
    if _has_row_names(table, heading, rows):
        return _moved(heading, [""], 0)
    return replace(heading, cells=[*heading.cells, ""])


def _moved(heading: Heading, cells: list[str], replaced: int) -> Heading:
    by = len(cells) - replaced
    points = range(heading.points.start + by, heading.points.stop + by)
    return replace(heading, cells=[*cells, *heading.cells[replaced:]], points=points)


def _has_row_names(table: Cells, heading: Heading, rows: list[list[str]]) -> bool:
    """Whether the column with no heading is the first, as R writes it, or else the last."""
    start, stop = heading.points.start, heading.points.stop
    for at in (start, stop):
        if not all(is_number(cells[at]) or is_missing(cells[at]) for cells in rows):
            return at == start
    top = [cells for line, cells in table.top() if line > heading.line and len(cells) > stop]
    names, first, second, before_last, last = (
        numbers_in([cells[at] for cells in top], table.separator)
        for at in (0, start, start + 1, stop - 1, stop)
    )
    if (names == np.arange(1, len(names) + 1)).all():
        return True
    starts_well = is_like(first, second) and are_whole(first) == are_whole(second)
    ends_well = is_like(last, before_last) and are_whole(last) == are_whole(before_last)
    if starts_well == ends_well:
        raise UserError(
            f"its rows have a cell more than its heading on line {heading.line}, and either the "
            "first or the last could be a label. Give that column a name."
        )
    return ends_well


def repeated(table: Cells, first: Heading) -> list[Heading]:
    """The first heading, and each later row with an axis that starts alike or names the axis."""
    start = [cell.strip().casefold() for cell in first.cells[: first.points.start]]
    found, rows = [first], 0
    for line, cells in table.starts(first.last_line + 1, len(start) + 1):
        rows += 1
        own = [cell.strip().casefold() for cell in cells[: len(start)]]
        starts_alike = own == start if start else cells == first.cells[:1]
        if starts_alike or (own and declared_by(own[0])):
            again = heading_in(line, table.row(line), table.separator)
            if again and runs_one_way(again.axis) and (start or again.cells == first.cells):
                found.append(again)
    check_spectra(rows)
    return found


def with_other_axes(bodies: BodyCache, headings: list[Heading]) -> list[Heading]:
    """The headings, and each row that is an axis by its values, whatever its corner says."""
    table, found = bodies.table, []
    for heading, last in with_last_lines(table, headings):
        found.append(heading)
        body = bodies.get(selection(heading, last))
        steps = np.diff(body.numbers[:, :FEWEST_POINTS])
        for row in np.flatnonzero((steps > 0).all(axis=1) | (steps < 0).all(axis=1)).tolist():
            line, values = int(body.lines[row]), body.numbers[row]
            if _is_another_axis(values[np.isfinite(values)], heading.axis):
                found += filter(None, [heading_in(line, table.row(line), table.separator)])
    return found


def _is_another_axis(values: np.ndarray, axis: np.ndarray) -> bool:
    if not is_regular(values) or likeness(values) != LIKELY:
        return False
    overlaps = values.min() < axis.max() and values.max() > axis.min()
    return bool(overlaps or 0.25 < np.ptp(values) / np.ptp(axis) < 4)


def titles(table: Cells, headings: list[Heading]) -> dict[int, str]:
    """For each block, the line that names it and the name. Empty unless all have one."""
    if len(headings) < 2:
        return {}
    if _are_pairs(table, headings):
        own = {each.line: " ".join(_label_cells(each)).strip() for each in headings}
        return own if len(set(_labels_below(table, headings))) == 1 else {}
    found, wanted_lines, before = {}, {each.line for each in headings}, (0, list[str]())
    for row in table.starts(1, FEWEST_POINTS):
        filled = [cell for cell in before[1] if cell.strip()]
        if row[0] in wanted_lines and len(filled) == 1:
            found[before[0]] = filled[0].lstrip("# ")
        before = row
    return found if len(found) == len(headings) and len(set(found.values())) > 1 else {}


def with_label_names(table: Cells, headings: list[Heading]) -> list[Heading]:
    """The headings, with later ones naming their labels as the first does.

    Where rows of an axis and of values take turns, no cell names a label.
    """
    first = _with_names_from_below(table, headings[0])
    start = first.points.start
    names = [""] * start if _are_pairs(table, headings) else first.cells[:start]
    named = []
    for each in [first, *headings[1:]]:
        # The same names in another order are a block's own.
        if each.points.start == start and sorted(_label_cells(each)) != sorted(names):
            each = replace(each, cells=names + each.cells[start:], unit=each.unit or each.corner)
        named.append(each)
    return named


def _with_names_from_below(table: Cells, heading: Heading) -> Heading:
    """Under a heading of two rows, pandas puts the names of the labels on a row of their own."""
    start, line = heading.points.start, heading.last_line + 1
    if not start or not 1 < heading.line < line <= table.length:
        return heading
    above, below = table.row(heading.line - 1)[start:], table.row(line)
    if len(above) < len(heading.points) or not all(above) or any(below[start:]):
        return heading
    if len(below) < start or not all(below[:start]):
        return heading
    cells, unit = below[:start] + heading.cells[start:], heading.unit or heading.cells[0]
    return replace(heading, cells=cells, unit=unit, others=(*heading.others, line))


def _are_pairs(table: Cells, headings: list[Heading]) -> bool:
    """Whether rows of an axis and of values take turns, and each axis is named for its values."""
    leads = [" ".join(_label_cells(each)) for each in headings]
    if len(set(leads)) < max(len(headings), 2):
        return False
    below = _labels_below(table, headings)
    are_alike = all(words_of(a) & words_of(b) for a, b in zip(leads, below, strict=False))
    return len(below) == len(headings) and (are_alike or len(set(below)) == 1)


def _labels_below(table: Cells, headings: list[Heading]) -> list[str]:
    """The labels of each row that is no heading."""
    lines, start = {each.line for each in headings}, headings[0].points.start
    rows = table.starts(headings[0].line, max(start, 1))
    return [" ".join(cells[:start]) for line, cells in rows if line not in lines]


def _label_cells(heading: Heading) -> list[str]:
    return heading.cells[: heading.points.start]
