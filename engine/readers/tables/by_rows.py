"""Proposing the layout of a table with a row for each spectrum, under a heading with its axis."""

import re
from dataclasses import replace

import numpy as np

from ...base.errors import UserError
from ...base.limits import check_spectra
from ...base.spreadsheet import unguarded
from ...data.labels import clean_text
from ..axis import counts_up, declared_by, runs_one_way
from ..cells import Cells, Row
from ..choices import Role
from ..headers import Header, header_of
from ..numbers import is_like, is_missing, is_number, numbers_in
from .body import Bodies, Body, Wanted
from .layout import Layout, Part, skipped_line
from .names import not_samples
from .orientation import Heading, heading_in

_UNNAMED_PLACES = {1: ["time"], 2: ["x", "y"], 3: ["x", "y", "z"]}


def propose(bodies: Bodies, heading: Heading, keep_all: bool) -> list[Layout]:
    """One for each block of rows: a later heading brings an axis of its own."""
    table = bodies.table
    above = [row for row in table.top() if row[0] < heading.line] if heading.line > 1 else []
    header = header_of(above, table.separator)
    headings = _headings(table, _over_row_names(table, heading))
    lasts = [*(each.line - 1 for each in headings[1:]), table.length]
    layouts = [
        _block(bodies, each, last, header, keep_all)
        for each, last in zip(headings, lasts, strict=True)
    ]
    lines = {at: _above(cells, header) for at, cells in above}
    return [replace(layouts[0], lines=lines | layouts[0].lines), *layouts[1:]]


def with_axis(table: Cells, axis: np.ndarray) -> Heading | None:
    """For rows of as many numbers as this axis has. Its line is that of any names, or none."""
    before: Row = (0, [])
    for line, cells in table.top():
        found = heading_in(line, cells, table.separator)
        if found and not found.unit and len(axis) == len(found.points):
            is_numbering = counts_up(found.axis)
            names = cells if is_numbering else before[1] if len(before[1]) == len(cells) else []
            start = line if is_numbering else line - 1
            return Heading(start, names or [""] * len(cells), found.points, axis, "", None)
        before = line, cells
    return None


def _above(cells: list[str], header: Header) -> Part:
    return Part(Role.HEADING) if header.vendor else skipped_line(cells)


def _over_row_names(table: Cells, heading: Heading) -> Heading:
    """R writes no heading over the names of the rows, so all others stand one place too early."""
    rows = [cells for cells in table.sample if len(cells) > len(heading.cells)]
    last_is_filled = heading.cells[-1].strip() and all(cells[-1].strip() for cells in rows)
    is_one_short = all(len(cells) == len(heading.cells) + 1 for cells in rows)
    others = [cells for cells in table.sample if len(cells) == len(heading.cells)]
    if not (rows and is_one_short and last_is_filled) or any(c != heading.cells for c in others):
        return heading
    points = range(heading.points.start + 1, heading.points.stop + 1)
    return replace(heading, cells=["", *heading.cells], points=points)


def _headings(table: Cells, first: Heading) -> list[Heading]:
    """The first, and each later line that starts as it does or names an axis, and has one."""
    start = [cell.strip().casefold() for cell in first.cells[: first.points.start]]
    found, rows = [first], 0
    for line, cells in table.starts(first.line + 1, len(start) + 1):
        rows += 1
        own = [cell.strip().casefold() for cell in cells[: len(start)]]
        if (own == start and (start or cells == first.cells[:1])) or (own and declared_by(own[0])):
            again = heading_in(line, table.row(line), table.separator)
            if again and runs_one_way(again.axis) and (start or again.cells == first.cells):
                found.append(again)
    check_spectra(rows)
    return found


def _block(bodies: Bodies, heading: Heading, last: int, header: Header, keep_all: bool) -> Layout:
    points, first = heading.points, heading.line + 1
    others = tuple(at for at in range(len(heading.cells)) if at not in points)
    body = bodies.get(Wanted(first, last, tuple(points), others, True, heading.mark))
    shifts = heading.axis.tolist()
    columns = {
        at: Part(Role.SPECTRA, shift=shift) for at, shift in zip(points, shifts, strict=True)
    }
    labels = {at: _label(heading, at) for at in others if any(map(str.strip, body.texts[at]))}
    _refuse_a_point_without_shift(heading, body, bodies.table)
    lines = {at: skipped_line(cells, "no spectrum") for at, cells in body.other_lines.items()}
    lines |= _rows_not_samples(body, list(labels), keep_all)
    lines |= {heading.line: Part(Role.AXIS)} if heading.line else {}
    corner = heading.cells[points.start - 1] if points.start else ""
    unit = heading.unit if declared_by(heading.unit) else corner if declared_by(corner) else ""
    columns |= _unnamed_places(body, heading, labels, header, bodies.table) or labels
    return Layout("rows", first, last, columns, lines, header, header.unit or unit)


def _label(heading: Heading, column: int) -> Part:
    name = unguarded(clean_text(heading.cells[column]))
    is_beside = column == heading.points.start - 1
    is_mistyped = name.lower() in ("nan", "#n/a", "#ref!") or re.search(r"\d{3,}[.,\uff0e]\d", name)
    is_corner = is_number(name) and len(name) < 4 and not name.lstrip("-")[1:].strip(".,0")
    if (is_number(name) and not is_corner) or (is_beside and is_mistyped):
        raise UserError(
            f'the Raman shifts on line {heading.line} are broken off near "{name}". '
            "Put the label columns first, and nothing but numbers after them."
        )
    if is_beside and declared_by(name):  # The corner names the axis, not this column.
        return Part(Role.LABEL, "name")
    return Part(Role.LABEL, f"column {column + 1}" if is_corner or is_missing(name) else name)


def _refuse_a_point_without_shift(heading: Heading, body: Body, table: Cells) -> None:
    """A column with no name, between the labels and the spectra, that goes on as they do."""
    beside = heading.points.start - 1
    if beside < 0 or not is_missing(heading.cells[beside]) or not len(body.lines):
        return
    values = numbers_in(body.texts[beside], table.separator)
    if any(map(str.strip, heading.cells[: beside + 1])) and is_like(values, body.numbers[:, 0]):
        raise UserError(
            f"the Raman shifts on line {heading.line} are broken off in column {beside + 1}. Give "
            "that column its shift, or a name if it is a label."
        )


def _rows_not_samples(body: Body, labels: list[int], keep_all: bool) -> dict[int, Part]:
    """Comments, and rows such as a mean that a spreadsheet added."""
    found: dict[int, str] = {}
    for column in () if keep_all else labels:
        found |= not_samples(body.texts[column])
    # Labels with no values are a failed measurement, which is kept and flagged.
    for row in np.flatnonzero(np.isnan(body.numbers[:, 0])).tolist():
        cells = [cell for column in labels if (cell := body.texts[column][row].strip())]
        is_labelled = len(cells) >= min(2, len(labels)) > 0 and not cells[0].startswith("# ")
        if not is_labelled and np.isnan(body.numbers[row]).all():
            found[row] = "no spectrum"
    return {
        int(body.lines[row]): skipped_line([body.texts[column][row] for column in labels], why)
        for row, why in found.items()
    }


def _unnamed_places(
    body: Body, heading: Heading, labels: dict[int, Part], header: Header, table: Cells
) -> dict[int, Part]:
    """Horiba leads each row of a series with its time, and of a map with its position, unnamed.

    Classes and row numbers stand there too, but they repeat or count by ones.
    """
    names = _UNNAMED_PLACES.get(len(labels))
    if not names or any(heading.cells[at].strip() for at in labels):
        return {}
    places = np.array([numbers_in(body.texts[at], table.separator) for at in labels])
    if not np.isfinite(places).all():
        return {}
    is_each_once = np.unique(places, axis=1).shape == places.shape
    is_like_labels = counts_up(places[0]) or not is_each_once or table.separator != "\t"
    if header.vendor != "Horiba" and (is_like_labels or not _could_be_times(places)):
        return {}
    what = "time" if len(names) == 1 else "position"
    why = "" if header.vendor else f"it has no heading, and is taken for the {what}"
    return {at: Part(Role.POSITION, name, why) for at, name in zip(labels, names, strict=True)}


def _could_be_times(places: np.ndarray) -> bool:
    return len(places) > 1 or bool((np.diff(places[0]) > 0).all())
