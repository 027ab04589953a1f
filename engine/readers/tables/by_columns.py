"""Proposing the layout of a table with a row for each point: columns, pairs or long.

That is also how most vendors write text. Their headings say which columns matter.
"""

import re

import numpy as np

from ...data.labels import clean_text
from ...data.spectra import FEWEST_POINTS
from ..axis import declared_by, other_quantity
from ..choices import Kind, Role
from ..headers import Header, header_of
from ..numbers import is_like, is_missing, is_number, numbers_in
from . import axis_columns, long_columns
from .body import BodyCache
from .companions import columns_not_samples, may_be_companion
from .framing import Frame, frame_of
from .layout import Layout, NoSpectra, Part, columns_with, skipped_line
from .names import names_condition, names_samples, names_values

_NAMES_THE_AXIS = re.compile(r"axis|pixel|^x$|^[-+]?[\d.,]+$", re.IGNORECASE)
_AXIS_AGAIN = "another form of the axis"
_SATURATED = 2**14 - 1


def propose(
    bodies: BodyCache, kind: Kind | None, keep_all: bool, axis: np.ndarray | None
) -> Layout:
    """The likeliest layout of a table that has a row for each point.

    kind: the user's choice of layout, if any.
    keep_all: take columns such as Dark and Mean for samples too.
    axis: (points,), from another file, for a table that has none.
    """
    frame = frame_of(bodies, 2 if axis is None else 1)
    body, rows = frame.body, len(frame.body.lines)
    if rows < FEWEST_POINTS <= len(frame.numbers) or (axis is not None and rows != len(axis)):
        raise NoSpectra(
            "it has no heading of Raman shifts above its rows of numbers. If its axis is in a "
            "file of its own, import the two together."
        )
    if rows < FEWEST_POINTS:
        raise NoSpectra(f"it has {rows} points, and a spectrum needs {FEWEST_POINTS}.")
    lines = {at: skipped_line(cells, "no numbers") for at, cells in body.other_lines.items()}
    if _is_almost_data(frame):
        line, cells = frame.above.pop()
        lines[line] = skipped_line(cells, "no number on the axis")
    if frame.above and all(map(is_missing, frame.above[-1][1])):
        line, cells = frame.above.pop()
        lines[line] = skipped_line(cells)
    header = header_of(frame.outer_rows, bodies.table.separator)
    main = None if axis is not None else axis_columns.main_axis(frame)
    if main is not None and (kind == "long" if kind else long_columns.is_long(frame, main)):
        kind, columns = "long", long_columns.columns_of(frame, main)
    else:
        columns = _side_by_side(frame, main, kind)
        if not header.vendor:
            columns |= _constants(frame, columns)
        kind = "pairs" if len(columns_with(columns, Role.AXIS)) > 1 else "columns"
    if not keep_all:
        columns |= _not_samples(frame, columns)
    axes, spectra = columns_with(columns, Role.AXIS), columns_with(columns, Role.SPECTRA)
    for at, own in axis_columns.axis_of_each(frame, axes, spectra).items() if axes else ():
        columns[at] = Part(Role.SPECTRA, columns[at].name, axis=own)
    lines |= _outer_lines(frame, axes, spectra, header)
    above = {line: _spanned(each, axes, columns) for line, each in frame.above}
    unit = header.unit or frame.unit or (_unit(frame, axes[0], spectra) if axes else "")
    titles = {}
    if main is not None and kind == "long" and spectra:
        if not keep_all:
            lines |= long_columns.lines_not_samples(frame, main, columns)
        titles = {} if header.vendor else long_columns.titles_of(frame, main, spectra)
        lines |= dict.fromkeys(titles, Part(Role.LABEL, "name"))
    first, last = body.wanted.first, body.wanted.last
    return Layout(kind, first, last, columns, lines, header, unit, above, axis, titles)


def _unit(frame: Frame, axis: int, spectra: list[int]) -> str:
    own, title = frame.heading(axis), frame.heading(axis, 2)
    # In "Time (min),0,5,10" and "time,early,late" the corner names its row, and not the axis.
    are_amounts = all(frame.heading(at)[:1].isdecimal() for at in spectra)
    has_no_unit = own.isalpha() and names_condition(own)
    names_its_row = are_amounts and has_no_unit
    if len(spectra) > 1:
        names_its_row = are_amounts or has_no_unit
    if names_its_row and other_quantity(own):
        own = ""
    return title if declared_by(title) and not declared_by(own) else own


def _is_almost_data(frame: Frame) -> bool:
    """Whether the line above the numbers is the first point, with a slip on its axis."""
    axis = frame.heading(frame.numbers[0])
    is_slip = is_missing(axis) or any(map(str.isdigit, axis))
    if len(frame.above) < 2 or not is_slip or is_number(axis) or declared_by(axis):
        return False
    values = numbers_in([frame.heading(at) for at in frame.numbers[1:]], "")
    if len(values) < 2:
        return bool(np.isfinite(values).any())
    # Doses along the top are numbers too, but not of the size of those below them.
    return is_like(values, frame.body.numbers[0, 1:])


def _side_by_side(frame: Frame, main: int | None, kind: Kind | None) -> dict[int, Part]:
    columns = {at: Part(Role.SPECTRA, frame.heading(at)) for at in frame.numbers}
    groups = [] if main is None else axis_columns.axis_groups(frame, main, kind == "pairs")
    for group in groups:
        best_named = min(group, key=lambda at: axis_columns.name_rank(frame, at))
        best = main if main in group else best_named
        for at in group:
            if at == best and (kind != "columns" or at == main):
                columns[at] = Part(Role.AXIS, frame.heading(at))
            elif at != best or declared_by(frame.heading(at)):
                columns[at] = Part(Role.SKIPPED, frame.heading(at), _AXIS_AGAIN)
    last = max(columns_with(columns, Role.SPECTRA), default=-1)
    first = min(at for at, part in columns.items() if part.role != Role.SKIPPED)
    for at in frame.numbers if main is not None else ():
        is_trailing = at > last and at > first and at != main
        if columns[at].role == Role.AXIS and is_trailing and groups[0][0] == first:
            columns[at] = Part(Role.SKIPPED, frame.heading(at), _AXIS_AGAIN)
        elif columns[at].role == Role.SPECTRA and main is not None and at < main < last:
            columns[at] = _before_the_axis(frame, at)
    for at, cells in frame.body.texts.items():
        if len(set(cells)) == 1 and cells[0].strip():
            columns[at] = long_columns.label(frame, at)
        elif any(cells) or frame.heading(at):
            why = "it differs from point to point" if any(cells) else "it is empty"
            columns[at] = Part(Role.SKIPPED, frame.heading(at), why)
    return columns


def _before_the_axis(frame: Frame, column: int) -> Part:
    """What a column left of the axis is: a label if constant, a spectrum if noisy, else skipped."""
    steps = np.diff(axis_columns.first_values(frame, column))
    if not steps.any():
        return long_columns.label(frame, column)
    is_noisy = min((steps > 0).mean(), (steps < 0).mean()) > 0.1
    if is_noisy and not long_columns.is_index(frame, column):
        return Part(Role.SPECTRA, frame.heading(column))
    return Part(Role.SKIPPED, frame.heading(column), long_columns.ONLY_NUMBERS)


def _constants(frame: Frame, columns: dict[int, Part]) -> dict[int, Part]:
    """A column with one value throughout is a label, unless it may be a dead or saturated well."""
    spectra, found = columns_with(columns, Role.SPECTRA), {}
    for at in spectra if len(spectra) > 1 else ():
        values, name = frame.body.column(at), frame.heading(at)
        if not name or not (values == values[0]).all() or names_values(name):
            continue
        may_be_well = values[0] == 0 or values[0] >= _SATURATED or re.search(r"\d", name)
        may_be_spectrum = may_be_well or may_be_companion(name)
        if names_condition(name) or names_samples(name) or not may_be_spectrum:
            found[at] = long_columns.label(frame, at, "it has one value, and is taken for a label")
    return found if len(found) < len(spectra) else {}


def _not_samples(frame: Frame, columns: dict[int, Part]) -> dict[int, Part]:
    """The columns to skip by their headings, or by titles over several, such as "Dark"."""
    spectra = columns_with(columns, Role.SPECTRA)
    names = [frame.heading(at) for at in spectra]
    found = columns_not_samples(names, lambda at: frame.body.column(spectra[at]))
    if not found and len(frame.above) > 1 and spectra:
        titles, title = [], ""
        for at in range(spectra[-1] + 1):
            title = frame.heading(at, 2) or title
            titles.append(title)
        names = [titles[at] for at in spectra]
        found = columns_not_samples(names, lambda at: frame.body.column(spectra[at]))
    return {spectra[at]: Part(Role.SKIPPED, names[at], why) for at, why in found.items()}


def _outer_lines(
    frame: Frame, axes: list[int], spectra: list[int], header: Header
) -> dict[int, Part]:
    """The role of each line above or below the numbers.

    A row such as "strain,wt,ko" is a label. If its corner names the axis, the label is `name`.
    """
    lines, names = {}, set[str]()
    is_adjacent, below = True, frame.body.wanted.first
    for line, cells in reversed(frame.above):
        is_adjacent, below = is_adjacent and line == below - 1, line
        corner = clean_text(cells[axes[0]]) if axes and axes[0] < len(cells) else ""
        filled = _filled(cells, spectra)
        if len(axes) > 1 and not filled:  # Each pair has its name over its axis.
            corner, filled = "", _filled(cells, axes)
        is_named = bool(corner) and not (declared_by(corner) or _NAMES_THE_AXIS.search(corner))
        is_named &= len(axes) < 2 or filled[:1] != [corner]  # As in "wt,wt,ko,ko".
        name = corner if is_named else "name" if "name" not in names else f"line {line}"
        tells_apart = len({each.casefold() for each in filled}) > 1
        is_wide = len(filled) > 1 and (is_adjacent or not header.vendor)
        if is_wide and (tells_apart or is_named) and name.casefold() not in names:
            lines[line] = Part(Role.LABEL, name)
            names.add(name.casefold())
        elif header.vendor or line == frame.above[-1][0] or (is_wide and is_adjacent):
            lines[line] = Part(Role.HEADING, name)
        else:
            lines[line] = Part(Role.SKIPPED, skipped_line(cells).name)
    footer = Part(Role.HEADING) if header.vendor else None
    return lines | {line: footer or skipped_line(cells) for line, cells in frame.aside}


def _filled(cells: list[str], columns: list[int]) -> list[str]:
    return [cells[at].strip() for at in columns if at < len(cells) and cells[at].strip()]


def _spanned(cells: list[str], axes: list[int], columns: dict[int, Part]) -> list[str]:
    """A name over the axis of a pair also stands for its values."""
    own = {at: part.axis for at, part in columns.items() if part.axis is not None}
    cells = cells + [""] * (max(columns) + 1 - len(cells))
    if len(axes) < 2 or any(cells[at].strip() for at in own):
        return cells
    return [cells[own.get(at, at)] for at in range(len(cells))]
