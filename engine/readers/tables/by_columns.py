"""Proposing the layout of a table with a row for each point: columns, pairs or long.

That is also how most vendors write text. Their headings say which columns matter.
"""

import re

import numpy as np

from ...data.labels import clean_text
from ...data.spectra import FEWEST_POINTS
from ..axis import counts_up, declared_by
from ..choices import Kind, Role
from ..headers import Header, header_of
from ..numbers import is_like, is_missing, is_number, numbers_in
from . import axis_columns, long
from .body import Bodies
from .framing import Frame, frame_of
from .layout import Layout, NoSpectra, Part, skipped_line
from .names import PLACES, columns_not_samples, names_values

_NAMES_THE_AXIS = re.compile(r"axis|pixel|^x$|^[-+]?[\d.,]+$", re.IGNORECASE)
_AXIS_AGAIN = "another form of the axis"


def propose(bodies: Bodies, kind: Kind | None, keep_all: bool, axis: np.ndarray | None) -> Layout:
    """`kind` is the user's, if any. `axis` is from another file, for a table that has none."""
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
    header = header_of(frame.above + frame.below, bodies.table.separator)
    main = None if axis is not None else axis_columns.main_axis(frame)
    if main is not None and (kind == "long" or (kind is None and _is_long(frame, main))):
        kind, columns = "long", _long_columns(frame, main)
    else:
        columns = _side_by_side(frame, main, kind)
        kind = (
            "pairs" if sum(part.role == Role.AXIS for part in columns.values()) > 1 else "columns"
        )
    columns |= {} if keep_all else _not_samples(frame, columns)
    axes = [at for at, part in sorted(columns.items()) if part.role == Role.AXIS]
    spectra = [at for at, part in sorted(columns.items()) if part.role == Role.SPECTRA]
    for at, own in axis_columns.axis_of_each(frame, axes, spectra).items() if axes else ():
        columns[at] = Part(Role.SPECTRA, columns[at].name, axis=own)
    lines |= _outer_lines(frame, axes, spectra, header)
    above = {line: _spanned(each, axes, columns) for line, each in frame.above}
    unit = header.unit or (_unit(frame, axes[0]) if axes else "")
    return Layout(
        kind, body.wanted.first, body.wanted.last, columns, lines, header, unit, above, axis
    )


def _unit(frame: Frame, axis: int) -> str:
    own, title = frame.heading(axis), frame.heading(axis, 2)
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


def _is_long(frame: Frame, main: int) -> bool:
    axis = frame.body.column(main)
    axis = axis[np.isfinite(axis)]
    if not long.is_one_spectrum(axis):
        return True
    # Each spectrum may have an axis of its own, and then only a label tells them apart.
    kinds = [set(cells) for cells in frame.body.texts.values()]
    return any("" not in each and 1 < len(each) <= len(axis) / FEWEST_POINTS for each in kinds)


def _label(frame: Frame, column: int) -> Part:
    name = clean_text(frame.heading(column))
    place = name.strip("# ").lower()
    if column in frame.numbers and place in PLACES and (name.startswith("#") or place != "time"):
        return Part(Role.POSITION, place)
    return Part(Role.LABEL, f"column {column + 1}" if is_missing(name) or is_number(name) else name)


def _long_columns(frame: Frame, main: int) -> dict[int, Part]:
    placed = np.isfinite(frame.body.column(main))
    rows = slice(None) if placed.all() else placed
    axis, columns = frame.body.column(main)[rows], {main: Part(Role.AXIS, frame.heading(main))}
    others = [at for at in frame.numbers if at != main]
    named = [at for at in others if names_values(frame.heading(at))]
    for at in others:
        values = frame.body.column(at)[rows]
        if at in named:
            columns[at] = Part(Role.SPECTRA, frame.heading(at))
        elif long.holds_a_label(values, axis):
            columns[at] = _label(frame, at)
        elif counts_up(values) or _follows(values, axis):
            columns[at] = Part(Role.SKIPPED, frame.heading(at), "it only numbers the points")
        else:
            is_coarse = len(np.unique(values)) <= len(values) / FEWEST_POINTS
            is_label = named and is_coarse and not len(long.restarts(axis))
            columns[at] = _label(frame, at) if is_label else Part(Role.SPECTRA, frame.heading(at))
    if not any(part.role == Role.SPECTRA for part in columns.values()):
        columns[others[-1]] = Part(Role.SPECTRA, frame.heading(others[-1]))
    for at, cells in frame.body.texts.items():
        if len(set(cells)) > len(cells) / FEWEST_POINTS:
            columns[at] = Part(Role.SKIPPED, frame.heading(at), "it differs from point to point")
        elif any(cells):
            columns[at] = _label(frame, at)
    return columns


def _follows(values: np.ndarray, axis: np.ndarray) -> bool:
    """Whether these rise or fall with the axis in every step, as its pixel numbers do."""
    together = np.sign(np.diff(values[:5000])) * np.sign(np.diff(axis[:5000]))
    return bool(abs(together.sum()) == np.count_nonzero(np.diff(axis[:5000])) > 0)


def _side_by_side(frame: Frame, main: int | None, kind: Kind | None) -> dict[int, Part]:
    columns = {at: Part(Role.SPECTRA, frame.heading(at)) for at in frame.numbers}
    groups = [] if main is None else axis_columns.axis_groups(frame, main, kind == "pairs")
    for group in groups:
        best = (
            main if main in group else min(group, key=lambda at: axis_columns.name_rank(frame, at))
        )
        for at in group:
            if at == best and (kind != "columns" or at == main):
                columns[at] = Part(Role.AXIS, frame.heading(at))
            elif at != best or declared_by(frame.heading(at)):
                columns[at] = Part(Role.SKIPPED, frame.heading(at), _AXIS_AGAIN)
    last = max((at for at, part in columns.items() if part.role == Role.SPECTRA), default=-1)
    first = min(at for at, part in columns.items() if part.role != Role.SKIPPED)
    for at in frame.numbers if main is not None else ():
        if (
            columns[at].role == Role.AXIS
            and at > last
            and first < at != main
            and groups[0][0] == first
        ):
            columns[at] = Part(Role.SKIPPED, frame.heading(at), _AXIS_AGAIN)
        elif columns[at].role == Role.SPECTRA and main is not None and at < main < last:
            columns[at] = _before_the_axis(frame, at)
    for at, cells in frame.body.texts.items():
        if len(set(cells)) == 1 and cells[0].strip():
            columns[at] = _label(frame, at)
        elif any(cells) or frame.heading(at):
            why = "it differs from point to point" if any(cells) else "it is empty"
            columns[at] = Part(Role.SKIPPED, frame.heading(at), why)
    return columns


def _before_the_axis(frame: Frame, column: int) -> Part:
    """Row numbers run one way and a position stays. A spectrum does neither, whatever its name."""
    steps = np.diff(axis_columns.known(frame, column))
    if not steps.any():
        return _label(frame, column)
    if min((steps > 0).mean(), (steps < 0).mean()) > 0.1:
        return Part(Role.SPECTRA, frame.heading(column))
    return Part(Role.SKIPPED, frame.heading(column), "it only numbers the points")


def _not_samples(frame: Frame, columns: dict[int, Part]) -> dict[int, Part]:
    """By their headings, or by titles that span several, as "Processed", "Raw" and "Dark" do."""
    spectra = [at for at, part in sorted(columns.items()) if part.role == Role.SPECTRA]
    names = [frame.heading(at) for at in spectra]
    found = columns_not_samples(names)
    if not found and len(frame.above) > 1 and spectra:
        titles, title = [], ""
        for at in range(spectra[-1] + 1):
            title = frame.heading(at, 2) or title
            titles.append(title)
        names = [titles[at] for at in spectra]
        found = columns_not_samples(names)
    return {spectra[at]: Part(Role.SKIPPED, names[at], why) for at, why in found.items()}


def _outer_lines(
    frame: Frame, axes: list[int], spectra: list[int], header: Header
) -> dict[int, Part]:
    """Rows such as "strain,wt,ko" are labels. Over the axis's own name, they give `name`."""
    lines, names = {}, set[str]()
    corner_at, is_adjacent, below = axes[0] if axes else None, True, frame.body.wanted.first
    for line, cells in reversed(frame.above):
        is_adjacent, below = is_adjacent and line == below - 1, line
        corner = (
            clean_text(cells[corner_at]) if corner_at is not None and corner_at < len(cells) else ""
        )
        filled = [cells[at].strip() for at in spectra if at < len(cells) and cells[at].strip()]
        if len(axes) > 1 and not filled:  # Each pair has its name over its axis.
            corner, filled = (
                "",
                [cells[at].strip() for at in axes if at < len(cells) and cells[at].strip()],
            )
        is_named = bool(corner) and not (declared_by(corner) or _NAMES_THE_AXIS.search(corner))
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
    return lines | {line: footer or skipped_line(cells) for line, cells in frame.below}


def _spanned(cells: list[str], axes: list[int], columns: dict[int, Part]) -> list[str]:
    """A name over the axis of a pair also stands for its values."""
    own = {at: part.axis for at, part in columns.items() if part.axis is not None}
    cells = cells + [""] * (max(columns) + 1 - len(cells))
    if len(axes) < 2 or any(cells[at].strip() for at in own):
        return cells
    return [cells[own.get(at, at)] for at in range(len(cells))]
