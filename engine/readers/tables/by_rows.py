"""Proposing the layout of a table with a row for each spectrum, under a heading with its axis."""

import re
from dataclasses import replace

import numpy as np

from ...base.errors import UserError
from ...base.spreadsheet import unguarded
from ...data.labels import clean_text
from ..axis import counts_up, declared_by
from ..cells import Cells, Row
from ..choices import Role
from ..headers import Header, header_of
from ..numbers import is_like, is_missing, is_number, numbers_in
from . import row_headings
from .body import Body, BodyCache
from .companions import not_samples
from .layout import Layout, Part, skipped_line
from .orientation import Heading, heading_in

_UNNAMED_PLACES = {1: ["time"], 2: ["x", "y"], 3: ["x", "y", "z"]}


def propose(bodies: BodyCache, heading: Heading, keep_all: bool) -> list[Layout]:
    """A layout for each block of rows. Every later heading starts a block with its own axis."""
    table = bodies.table
    above = [row for row in table.top() if row[0] < heading.line] if heading.line > 1 else []
    header = header_of(above, table.separator)
    headings = row_headings.repeated(table, row_headings.aligned(table, heading))
    headings = row_headings.with_other_axes(bodies, headings)
    titles = row_headings.titles(table, headings)
    headings = row_headings.with_label_names(table, headings)
    layouts = [
        _block(bodies, each, last, header, keep_all)
        for each, last in row_headings.with_last_lines(table, headings)
    ]
    vendors_line = Part(Role.HEADING) if header.vendor else None
    outer = {at: vendors_line or skipped_line(cells) for at, cells in above}
    layouts[0] = replace(layouts[0], lines=outer | layouts[0].lines)
    for at, (line, text) in enumerate({} if header.vendor else titles.items()):
        if line != headings[at].line:  # It was taken for a line of the block before.
            layouts[max(at - 1, 0)].lines.pop(line, None)
            layouts[at].lines[line] = Part(Role.LABEL, "name")
        layouts[at].titles[line] = [text]
    return layouts


def with_axis(table: Cells, axis: np.ndarray) -> Heading | None:
    """A heading made of an axis from another file, or None if no row has that many numbers.

    Its line is the one above the first spectrum, which is 0 if the spectra start at the top.
    """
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


def _block(
    bodies: BodyCache, heading: Heading, last: int, header: Header, keep_all: bool
) -> Layout:
    body = bodies.get(row_headings.selection(heading, last))
    points, first, others = heading.points, body.wanted.first, body.wanted.texts
    shifts = zip(points, heading.axis.tolist(), strict=True)
    columns = {at: Part(Role.SPECTRA, shift=shift) for at, shift in shifts}
    labels = {at: _label(heading, at) for at in others if any(map(str.strip, body.texts[at]))}
    _refuse_a_point_without_shift(heading, body, bodies.table)
    lines = {at: skipped_line(cells, "no spectrum") for at, cells in body.other_lines.items()}
    lines |= _rows_not_samples(body, list(labels), keep_all)
    if heading.line:
        lines[heading.line] = Part(Role.AXIS)
    lines |= dict.fromkeys(heading.others, Part(Role.SKIPPED, why="it belongs to the heading"))
    unit = next(filter(declared_by, (heading.unit, heading.corner)), "")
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
    """Raise UserError if an unnamed column before the spectra looks like one more point."""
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
        found |= not_samples(body.texts[column], body.numbers.__getitem__)
    # Labels with no values are a failed measurement, which is kept and flagged.
    for row in np.flatnonzero(np.isnan(body.numbers[:, 0])).tolist():
        cells = [cell for column in labels if (cell := body.texts[column][row].strip())]
        is_labelled = cells and len(cells) >= min(2, len(labels)) and not cells[0].startswith("# ")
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
