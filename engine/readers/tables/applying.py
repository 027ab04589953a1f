"""Reading a table as its layout describes it. Nothing here guesses."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ...base.errors import UserError
from ...base.limits import check_spectra
from ...base.spreadsheet import unguarded
from ...base.wording import count
from ...data.labels import EXCLUDED, clean_name, clean_text, find_label
from ...data.spectra import FEWEST_POINTS, rows_by_group
from ..axis import declared_by, with_units
from ..choices import Role
from ..headers import with_settings
from ..numbers import numbers_in
from ..reading import Reading
from . import long
from .body import Body, BodyCache, Selection
from .layout import Layout
from .names import PLACES

EXCLUDED_BEFORE = "excluded before"
Columns = dict[str, list[str]]
# A reading, and the table's column for each of its spectra. None where the spectra are rows.
Found = tuple[Reading, Sequence[int | None]]


def apply(layout: Layout, bodies: BodyCache) -> list[Reading]:
    """Read a table by its layout, as one `Reading` for each axis.

    Their `places` count this layout's spectra from 0, in the file's order.
    """
    spectra = layout.columns_with(Role.SPECTRA)
    if not spectra:
        raise UserError("none of its columns is marked as spectra.")
    body = _body(layout, bodies)
    skipped = [line for line, part in layout.lines.items() if part.role == Role.SKIPPED]
    used = ~np.isin(body.lines, skipped) if skipped else np.ones(len(body.lines), bool)
    if not used.any():
        raise UserError(f"it has a heading on line {layout.first - 1}, but no spectra below it.")
    read = _in_rows if layout.kind == "rows" else _in_columns
    found = read(layout, body, slice(None) if used.all() else np.flatnonzero(used))
    return [_finished(reading, columns, layout) for reading, columns in found]


def _body(layout: Layout, bodies: BodyCache) -> Body:
    in_rows = layout.kind == "rows"
    # The position of each of a map's millions of points is kept as a number, not as text.
    numbers, texts = layout.columns_with(Role.SPECTRA, Role.AXIS), layout.columns_with(Role.LABEL)
    positions = layout.columns_with(Role.POSITION)
    if in_rows:
        texts = sorted(texts + positions)
    else:
        numbers = sorted(numbers + positions)
    return bodies.again(Selection(layout.first, layout.last, tuple(numbers), tuple(texts), in_rows))


def _in_rows(layout: Layout, body: Body, used: slice | np.ndarray) -> list[Found]:
    points = layout.columns_with(Role.SPECTRA)
    axis = np.array([layout.columns[at].shift for at in points], float)
    if np.isnan(axis).any():
        column = points[int(np.isnan(axis).argmax())] + 1
        raise UserError(
            f"column {column} has no Raman shift over it, so it is no part of a spectrum."
        )
    intensity, rows = body.columns(points)[used], np.arange(len(body.lines))[used]
    readings: list[Found] = []
    for own, its_points in _own_axes(axis, intensity):
        is_whole = len(own) == len(intensity) and isinstance(its_points, slice)
        values = intensity if is_whole else intensity[own][:, its_points]
        labels, facts = _described(layout, body, rows[own].tolist())
        labels = _titled(labels, layout, body.lines[rows[own]].tolist(), [0] * len(own))
        reading = Reading(axis[its_points], values, None, labels, places=own, facts=facts)
        readings.append((reading, [None] * len(own)))
    return readings


def _own_axes(
    axis: np.ndarray, intensity: np.ndarray
) -> list[tuple[np.ndarray, np.ndarray | slice]]:
    """The spectra and the points of each axis in the table.

    A table that joins several axes, as a raw export does, has empty cells where a spectrum has
    no point. Its own points are then evenly spaced, whereas a missing value leaves a hole.
    """
    lacking = np.flatnonzero(np.isnan(intensity.sum(axis=1)))
    own: list[tuple[np.ndarray, np.ndarray | slice]] = []
    others = np.ones(len(intensity), bool)
    patterns = np.array([np.packbits(np.isnan(intensity[at])).tobytes().hex() for at in lacking])
    for alike in rows_by_group(patterns) if len(lacking) else ():
        points = np.flatnonzero(~np.isnan(intensity[lacking[alike[0]]]))
        if len(points) >= FEWEST_POINTS and np.ptp(points) >= 1.2 * len(points):
            steps = np.abs(np.diff(axis[points]))
            if (np.abs(np.diff(steps)) < 0.5 * steps[1:]).mean() > 0.95:
                own.append((lacking[alike], points))
                others[lacking[alike]] = False
    return [*own, (np.flatnonzero(others), slice(None))] if others.any() else own


def _in_columns(layout: Layout, body: Body, used: slice | np.ndarray) -> list[Found]:
    spectra, axes = layout.columns_with(Role.SPECTRA), layout.columns_with(Role.AXIS)
    if not axes and layout.axis is None:
        raise UserError("none of its columns is marked as the axis.")
    on_axis: dict[int | None, list[int]] = {}
    for at in spectra:
        on_axis.setdefault(_axis_column(layout, at, axes), []).append(at)
    place_of = {at: place for place, at in enumerate(spectra)}
    readings = []
    for column, own in on_axis.items():
        axis = layout.axis if column is None else body.column(column)
        assert axis is not None
        notes: tuple[str, ...] = ()
        values, kept = body.columns(own), used
        rows = np.arange(len(axis), dtype=np.int32)[used]
        if not (placed := np.isfinite(axis[used])).all():
            lost = int(np.isfinite(values[rows[~placed]]).any(axis=1).sum())
            notes = (f"{lost} lines have no value on the axis and were skipped",) if lost else ()
            kept = rows = rows[placed]
        end = len(long.unpadded(axis[kept])) if len(rows) and axis[rows[-1]] == 0 else len(rows)
        if end < len(rows) and not np.nan_to_num(values[rows[end:]]).any():
            notes += (f"the zeros that fill up column {own[0] + 1} were skipped",)
            kept = rows = rows[:end]
        for reading, columns in _split(layout, body, axis[kept], values[kept].T, rows, own):
            assert reading.places is not None
            places = reading.places * len(spectra) + [place_of[at] for at in columns]
            readings.append((replace(reading, notes=notes), columns, places))
    # Renumber the spectra from 0, in the order of the file.
    order = np.sort(np.concatenate([places for *_, places in readings]))
    return [(replace(each, places=order.searchsorted(at)), own) for each, own, at in readings]


def _axis_column(layout: Layout, column: int, axes: list[int]) -> int | None:
    """The column with the axis of `column`: as proposed, or after a correction the next left."""
    proposed = layout.columns[column].axis
    is_still_axis = proposed is not None and layout.columns[proposed].role == Role.AXIS
    if not axes or (is_still_axis and layout.kind != "columns"):
        return proposed
    return axes[max(int(np.searchsorted(axes, column)) - 1, 0)]


def _split(
    layout: Layout,
    body: Body,
    axis: np.ndarray,
    values: np.ndarray,
    rows: np.ndarray,
    columns: list[int],
) -> list[tuple[Reading, list[int]]]:
    """Split the rows on one axis into spectra. Returns readings, with each spectrum's column.

    `values` is (columns, points). A reading's `places` number its blocks of rows.
    """
    keys = layout.columns_with(Role.LABEL, Role.POSITION)
    keys = [at for at in keys if not layout.columns[at].is_sparse]
    if len(axis) < FEWEST_POINTS:
        raise UserError(
            f"column {columns[0] + 1} has {len(axis)} points, and a spectrum needs {FEWEST_POINTS}."
        )
    blocks: list[np.ndarray | slice] = [slice(0, len(axis))]
    if keys or layout.kind == "long" or not long.is_one_spectrum(axis):
        is_all = len(rows) == len(body.lines)
        cells = [_key(body, at, None if is_all else rows) for at in keys]
        blocks = long.spectra_in(axis, cells)
    for block in blocks:
        if len(axis[block]) < FEWEST_POINTS:
            line = body.lines[rows[long.first_row(block)]]
            raise UserError(
                f"the spectrum that begins on line {line} has {count(len(axis[block]), 'point')}. "
                "Look there for a slip in a label, a total, or a file that was cut short."
            )
    check_spectra(len(blocks) * len(columns))
    by_axis: dict[bytes, list[int]] = {}
    for number, block in enumerate(blocks):
        by_axis.setdefault(axis[block].tobytes(), []).append(number)
    above = _labels_above(layout, columns)
    readings = []
    for numbers in by_axis.values():
        own = [blocks[number] for number in numbers]
        intensity = np.vstack([values[:, block] for block in own]) if len(blocks) > 1 else values
        firsts = [int(rows[long.first_row(block)]) for block in own for _ in columns]
        labels, facts = _described(layout, body, firsts)
        labels = _named([*labels.items(), *((name, cells * len(own)) for name, cells in above)])
        labels = _titled(labels, layout, body.lines[firsts].tolist(), columns * len(own))
        places = np.repeat(numbers, len(columns))
        reading = Reading(axis[own[0]].copy(), intensity, None, labels, places=places, facts=facts)
        readings.append((reading, columns * len(own)))
    return readings


def _key(body: Body, column: int, rows: np.ndarray | None) -> np.ndarray | list[str]:
    if column not in body.texts:
        return body.column(column) if rows is None else body.column(column)[rows]
    cells = body.texts[column]
    tidy = {cell: clean_text(cell) for cell in set(cells)}
    return [tidy[cell] for cell in (cells if rows is None else (cells[row] for row in rows))]


def _labels_above(layout: Layout, columns: list[int]) -> list[tuple[str, list[str]]]:
    lines = [(at, part) for at, part in sorted(layout.lines.items()) if part.role == Role.LABEL]
    return [
        (part.name or f"line {line}", [_text(layout.cells[line][at]) for at in columns])
        for line, part in lines
        if line in layout.cells and line not in layout.titles
    ]


def _titled(labels: Columns, layout: Layout, lines: list[int], columns: list[int]) -> Columns:
    """The labels, plus the title over each spectrum. `lines` and `columns` say where each is."""
    above = sorted(layout.titles)
    if not above:
        return labels
    texts = []
    for line, column in zip(lines, columns, strict=True):
        title = above[bisect(above, line) - 1]
        cells = layout.titles[title]
        is_skipped = title in layout.lines and layout.lines[title].role == Role.SKIPPED
        texts.append("" if is_skipped else _text(cells[column if len(cells) > 1 else 0]))
    return _named([*labels.items(), ("title" if find_label(labels, "name") else "name", texts)])


def _described(layout: Layout, body: Body, rows: list[int]) -> tuple[Columns, Columns]:
    """The labels and the facts that the columns give the spectra which begin on these rows."""
    labels, facts = [], {}
    for at in layout.columns_with(Role.LABEL, Role.POSITION):
        part = layout.columns[at]
        name = part.name or f"column {at + 1}"
        place = PLACES.get(name.strip("# ").lower())
        if at not in body.texts:
            numbers = body.column(at)[rows]
        else:
            cells = [_text(body.texts[at][row]) for row in rows]
            if part.role == Role.LABEL:
                labels.append((name, cells))
            is_place = place and (part.role == Role.POSITION or place != "time_s")
            numbers = numbers_in(cells, "") if is_place else np.empty(0)
        if place and np.isfinite(numbers).any():
            facts[place] = ["" if np.isnan(each) else repr(each) for each in numbers.tolist()]
    return _named(labels), facts


def _text(cell: str) -> str:
    return unguarded(clean_text(cell.replace("\xa0", " ")))


def _named(labels: Iterable[tuple[str, list[str]]]) -> Columns:
    found: Columns = {}
    for name, values in labels:
        name = EXCLUDED_BEFORE if name.casefold() == EXCLUDED else name
        if find_label(found, name):
            raise UserError(f'two columns are headed "{name}". Rename one of them.')
        found[clean_name(name)] = values
    return found


def _finished(reading: Reading, columns: Sequence[int | None], layout: Layout) -> Reading:
    """The reading with its axis's unit, and with the settings in a vendor's header."""
    if EXCLUDED_BEFORE in reading.labels:
        note = f'the column "{EXCLUDED}" is now the label "{EXCLUDED_BEFORE}", and excludes nothing'
        reading = reading.with_notes(note)
    first = layout.columns[columns[0]] if columns[0] is not None else None
    own_axis = layout.columns[first.axis].name if first and first.axis is not None else ""
    is_own_unit = layout.kind == "pairs" and not layout.header.unit and declared_by(own_axis)
    axis_unit = own_axis if is_own_unit else layout.unit
    reading = with_units(reading, axis_unit, first.name if first else "")
    reading = replace(reading, kind=layout.header.vendor or layout.kind)
    if layout.header.vendor:
        return with_settings(reading, layout.header.settings(columns))
    return reading
