"""Plate maps: a row for each well, or grids that look like the plate."""

import re
from collections import Counter
from dataclasses import dataclass
from string import ascii_uppercase

from ramanplate.engine.errors import UserError
from ramanplate.engine.imports.sample_tables import Rows, keyed_records, word_tables
from ramanplate.engine.labels import clean_name, find_label
from ramanplate.engine.plate import parse_well, well_name
from ramanplate.engine.readers.reading import Source

_COLUMN_NUMBER = re.compile(r"(?:col(?:umn)?)?[ _]?0*(\d{1,2})(?:[.,]0)?", re.I)


@dataclass(frozen=True)
class PlateMap:
    """Labels by plate and well. The plate is "" where the map is for any plate."""

    wells: dict[tuple[str, str], dict[str, str]]

    def key(self, plate: str, well: str) -> tuple[str, str] | None:
        """A map of one plate also serves spectra that name none."""
        plates = {name for name, _ in self.wells}
        wanted = [plate.casefold(), "", *(plates if not plate and len(plates) == 1 else ())]
        return next(((name, well) for name in wanted if (name, well) in self.wells), None)


def read_plate_map(source: Source) -> PlateMap:
    """From the first sheet that has one."""
    for rows in word_tables(source):
        if wells := _grids(rows) or _long(rows):
            return PlateMap(wells)
    raise UserError(
        "it has neither a column of wells nor a grid with row letters and column numbers."
    )


def _grids(rows: Rows) -> dict[tuple[str, str], dict[str, str]]:
    """Each grid is one label, named in its corner or on the line above."""
    wells: dict[tuple[str, str], dict[str, str]] = {}
    names: list[str] = []
    for at, (_, top) in enumerate(rows[:-1]):
        left, columns = _grid_heading(top, rows[at + 1][1])
        if not columns:
            continue
        title = [cell for cell in rows[at - 1][1] if cell] if at else []
        corner = (
            "" if _COLUMN_NUMBER.fullmatch(top[left]) or top[left].lower() == "row" else top[left]
        )
        name = clean_name(corner or (title[0] if len(title) == 1 else "sample"))
        if find_label(names, name):
            if corner:
                raise UserError(f'two of its grids are called "{name}". Keep one plate in a file.')
            name = f"{name} {len(names) + 1}"
        names.append(name)
        previous = -1
        for _, cells in rows[at + 1 :]:
            row = ascii_uppercase.find(cells[left].upper()) if len(cells[left]) == 1 else -1
            if row <= previous:
                break
            previous = row
            for place, column in columns.items():
                if cells[place]:
                    wells.setdefault(("", well_name(row, column)), {})[name] = cells[place]
    return wells


def _grid_heading(top: list[str], below: list[str]) -> tuple[int, dict[int, int]]:
    """The place of the row letters, and of each column of the plate, if this row heads a grid."""
    left = next((at for at, cell in enumerate(below) if cell), 0)
    numbers = [_COLUMN_NUMBER.fullmatch(cell) for cell in top]
    run: list[int] = []
    for at in range(left + 1, len(top)):
        if not (number := numbers[at]) or (run and int(number[1]) != run[-1] + 1):
            break
        run.append(int(number[1]))
    is_row = len(top[left]) == 1 and top[left].isalpha()
    if is_row or len(run) < 2 or len(below[left]) != 1 or not below[left].isalpha():
        return left, {}
    # Col1, Col2 and so on number the file's columns, of which the letters are the first.
    first = 0 if numbers[left] else run[0] - 1
    return left, {left + 1 + at: first + at for at in range(len(run))}


def _long(rows: Rows) -> dict[tuple[str, str], dict[str, str]]:
    rows = _with_joined_wells(rows)
    hits = Counter(at for _, cells in rows for at, cell in enumerate(cells) if parse_well(cell))
    if not hits:
        return {}
    # A plate called P1 looks like a well too, so a column headed "well" comes first.
    headed = {
        at for _, cells in rows[:20] for at, cell in enumerate(cells) if "well" in cell.lower()
    }
    key = max(hits, key=lambda at: (at in headed, len({cells[at] for _, cells in rows})))
    wells: dict[tuple[str, str], dict[str, str]] = {}
    for text, labels in keyed_records(rows, key, parse_well):
        labels = {n: v for n, v in labels.items() if n.lower() not in ("row", "col", "column")}
        plate = labels.get(find_label(labels, "plate") or "", "")
        place = parse_well(text) if labels else None
        if place and wells.setdefault((plate.casefold(), well_name(*place)), labels) != labels:
            raise UserError(
                f"well {text} has two rows with different labels. Remove one, or add a column "
                "called plate."
            )
    return wells


def _with_joined_wells(rows: Rows) -> Rows:
    """A map may give each well as a row and a column."""
    for at, (_, cells) in enumerate(rows[:20]):
        names = [cell.lower().removesuffix("umn") for cell in cells]
        if {"row", "col"} <= set(names) and not any("well" in name for name in names):
            row, column = names.index("row"), names.index("col")
            return [
                (line, [*each, "well" if n == at else each[row] + each[column]])
                for n, (line, each) in enumerate(rows)
            ]
    return rows
