"""Sheets of words, as sample tables and plate maps are."""

from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from dataclasses import dataclass

from ..base.errors import UserError, prefixing_errors
from ..base.spreadsheet import unguarded
from ..data.labels import clean_name, clean_text, find_label
from ..readers.reading import Source

Rows = list[list[str]]


@dataclass(frozen=True)
class Sheet:
    """The rows that have anything in them, all of one width. A text file's name is ""."""

    name: str
    rows: Rows


def read_sheets(source: Source) -> list[Sheet]:
    """A text file as one sheet, or each sheet of a workbook."""
    sheets = []
    for table in source.tables:
        cells = table if source.is_workbook else table.by_commonest_separator()
        rows = [row for _, row in cells]
        if _has_row_names(rows, is_quoted=cells.text(1).startswith('"')):
            rows[0] = ["", *rows[0]]
        width = max(map(len, rows), default=0)
        cleaned = [[unguarded(clean_text(cell)) for cell in row] for row in rows]
        padded = [row + [""] * (width - len(row)) for row in cleaned]
        sheets.append(Sheet(clean_text(table.name), padded))
    return sheets


def naming_sheet(sheet: Sheet, sheets: list[Sheet]) -> AbstractContextManager[None]:
    """Make a UserError raised inside say which sheet it is about, if the file has several."""
    return prefixing_errors(f'on its sheet "{sheet.name}", ' if len(sheets) > 1 else "")


def _has_row_names(rows: Rows, is_quoted: bool) -> bool:
    """R's write.table leads each row with its number or name, and puts no heading over those."""
    if len(rows) < 2 or any(len(row) != len(rows[0]) + 1 or not row[-1] for row in rows[1:]):
        return False
    names = [row[0] for row in rows[1:]]
    are_numbers = names == [str(at + 1) for at in range(len(names))]
    return len(rows[0]) > 1 and (are_numbers or (is_quoted and len(set(names)) == len(names)))


def heading_row(rows: Rows, key: int, is_key: Callable[[str], object]) -> int:
    """The index of the heading: the widest row above the first key in column `key`.

    A title is narrower than the heading. Raises UserError if no row is above the first key.
    """
    first = next(at for at, cells in enumerate(rows) if is_key(cells[key]))
    if not first:
        raise UserError("it has no heading. Add a row that names its columns.")
    return max(range(first), key=lambda at: sum(map(bool, rows[at])))


def label_columns(heading: list[str], keys: Collection[int]) -> dict[int, str]:
    """The name of each column that holds a label, by its place. `keys` are the other columns."""
    names: dict[int, str] = {}
    for at, name in enumerate(heading):
        if at not in keys and name and not name.replace(".", "").isdecimal():
            if find_label(names.values(), name):
                raise UserError(f'two columns are headed "{name}". Rename one of them.')
            names[at] = clean_name(name)
    return names


def is_comment(cells: list[str]) -> bool:
    """Whether a row starts with "# "."""
    return cells[0].startswith("# ")
