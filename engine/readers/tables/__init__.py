"""Tables of text or of a workbook. Recognition proposes a `Layout`, and `applying` reads by it."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...base.errors import UserError
from ...base.limits import MOST_POINTS
from ...data.labels import find_label
from ...data.plate import PLATE_WORDS
from ..axis import OtherAxis
from ..cells import Cells
from ..choices import Corrections
from ..numbers import is_number, numbers_in
from ..reading import Reading, Source
from . import account, by_columns, by_rows, orientation
from .applying import apply
from .body import BodyCache
from .layout import Layout, NoSpectra

_MOST_PLATE_COLUMNS = 99
_FEW_POINTS = 50
_PLATE_SHEET = re.compile(rf"({PLATE_WORDS})[\W_]*\w{{1,3}}$", re.IGNORECASE)


def read(source: Source) -> list[Reading]:
    """The spectra in a text table or in all sheets. Those of several get the label `sheet`."""
    found: dict[str, list[Reading]] = {}
    others: dict[str, UserError] = {}
    for table in source.tables:
        try:
            found[table.name] = _read_table(table, source)
        except (NoSpectra, OtherAxis) as error:
            others[table.name] = error
        except UserError as error:
            if len(source.tables) > 1:
                raise UserError(f'in the sheet "{table.name}", {error}') from error
            raise
    side_sheets = [name for name, own in found.items() if all(map(_is_no_spectrum, own))]
    if len(side_sheets) < len(found):
        for name in side_sheets:
            others[name] = NoSpectra("it holds no spectra.")
            del found[name]
    if not found:
        raise next(iter(others.values()), NoSpectra("it is empty."))
    skipped = tuple(f'the sheet "{name}" (no spectra)' for name in others)
    if len(found) > 1:
        found = {name: [_of_sheet(each, name) for each in own] for name, own in found.items()}
    return [replace(each, skipped=each.skipped + skipped) for each in _joined([*found.values()])]


def read_text(text: str) -> list[Reading]:
    """The spectra of a table that is part of some other format. Empty if it holds none."""
    try:
        readings = read(Source(Path(), text.encode(errors="replace")))
    except NoSpectra:
        return []
    return [replace(each, places=None, kind="", from_table=False) for each in readings]


def describe(bodies: BodyCache, source: Source) -> list[Layout]:
    """The proposed layout of each block of a table, with the user's corrections applied."""
    table, choices = bodies.table, source.choices
    corrections = choices.corrections.get(table.shape, Corrections())
    kind = corrections.kind or choices.layout
    heading = None
    if kind in (None, "rows") and source.axis is not None:
        heading = by_rows.with_axis(table, source.axis)
    elif kind in (None, "rows"):
        heading = orientation.axis_heading(table)
        if heading and kind is None and not orientation.lies_in_rows(table, heading):
            heading = None
    if heading:
        layouts = by_rows.propose(bodies, heading, choices.keep_all)
    elif kind == "rows":
        raise NoSpectra("it has no heading of Raman shifts, which a row for each spectrum needs.")
    else:
        layouts = [by_columns.propose(bodies, kind, choices.keep_all, source.axis)]
    return [layout.corrected(corrections) for layout in layouts]


def has_shifts(table: Cells) -> bool:
    """Whether it is headed by an axis, rather than by the numbers of a plate's columns."""
    heading = orientation.axis_heading(table)
    return heading is not None and np.abs(heading.axis).max() > _MOST_PLATE_COLUMNS


def bare_axis(table: Cells) -> tuple[np.ndarray, str] | None:
    """The values and the heading, if the table is one column or one row that is an axis."""
    if table.length > MOST_POINTS + 1 or (table.length > 2 and table.shape[0] > 2):
        return None
    rows = [[cell for cell in cells if cell.strip()] for _, cells in table]
    if len(rows) > 2 and len({len(row) for row in rows[1:]}) == 1 and len(rows[-1]) == 2:
        numbers = numbers_in([row[0] for row in rows[1:]], table.separator)
        rows = [row[-1:] for row in rows] if (np.diff(numbers) == 1).all() else []
    cells = [cell for row in rows for cell in row]
    heading = cells.pop(0) if cells and not is_number(cells[0]) else ""
    axis = numbers_in(cells, table.separator)
    axis = axis[orientation.strays(axis) :]
    is_axis = np.isfinite(axis).all() and orientation.likeness(axis) != orientation.NO_AXIS
    return (axis, heading) if is_axis else None


def _read_table(table: Cells, source: Source) -> list[Reading]:
    bodies, blocks = BodyCache(table, source.progress), []
    for layout in describe(bodies, source):
        skipped, guesses = tuple(account.skipped_parts(layout)), account.guesses(layout)
        readings = [each.with_notes(*guesses) for each in apply(layout, bodies)]
        blocks.append([replace(each, skipped=skipped, from_table=True) for each in readings])
    return _joined(blocks)


def _is_no_spectrum(reading: Reading) -> bool:
    """Whether it is a few values over small numbers with no unit, as a growth curve is."""
    is_small = np.abs(reading.axis).max() <= _MOST_PLATE_COLUMNS
    return bool(is_small and not reading.declared and len(reading.axis) < _FEW_POINTS)


def _of_sheet(reading: Reading, name: str) -> Reading:
    skipped = tuple(f'{each} of the sheet "{name}"' for each in reading.skipped)
    labels = {"sheet": [name] * len(reading.intensity)} | reading.labels
    if _PLATE_SHEET.match(name) and not find_label(labels, "plate"):
        labels["plate"] = labels["sheet"]  # Otherwise well A1 of every plate would be one well.
    return replace(reading, labels=labels, skipped=skipped)


def _joined(groups: list[list[Reading]]) -> list[Reading]:
    """All the readings in one list, with `places` counted on from one group to the next."""
    joined, before = [], 0
    for readings in groups:
        joined += [replace(r, places=r.places + before) for r in readings if r.places is not None]
        before += sum(len(each.intensity) for each in readings)
    return joined
