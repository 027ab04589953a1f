"""Delimited text or a sheet as rows of cells, whichever separator it was saved with."""

import csv
import io
from _csv import Reader
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from functools import cached_property
from itertools import islice
from typing import Any

from ramanplate.engine.errors import UserError
from ramanplate.engine.readers.numbers import is_number

_SEPARATORS = "\t;|, "
# A heading is looked for in this many rows. Vendors' headers run to about a hundred.
_TOP_ROWS = 400

Row = tuple[int, list[str]]


class Cells:
    """`sample` has a few rows from well below any heading."""

    def __init__(self, text: str, separator: str = "") -> None:
        self.lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        while self.lines and _is_blank(self.lines[-1]):
            self.lines.pop()
        if not self.lines:
            raise UserError("it is empty.")
        lower = self.lines[len(self.lines) // 2 :]
        picked = [line for line in lower[:: len(lower) // 5 + 1] if not _is_blank(line)]
        picked += [max(self.lines[-50:], key=len), *self.lines[-2:-1]]
        starts = [line[:2000] for line in picked]
        present = [each for each in _SEPARATORS if any(each in line for line in starts)] or [","]
        if not separator:
            separator = (
                max(present, key=lambda each: _fit(starts, each)) if present[1:] else present[0]
            )
        self.separator = separator
        self.sample = [next(_split([line[:100_000]], separator), []) for line in picked]

    @cached_property
    def number_patterns(self) -> Counter[tuple[int, ...]]:
        """Where the sample's rows have numbers."""
        return Counter(
            tuple(at for at, cell in enumerate(cells) if is_number(cell)) for cells in self.sample
        )

    def by_commonest_separator(self) -> "Cells":
        """For a table of words, whose numbers cannot show which separator it has."""
        filled = [line for line in self.lines if not _is_blank(line)]
        text = "\n".join(self.lines)
        widths = {each: [len(row) for row in _split(filled[-50:], each)] for each in "\t;|,"}
        best = max(
            widths,
            key=lambda each: max((widths[each].count(n) for n in widths[each] if n > 1), default=0),
        )
        return Cells(text, best)

    def __iter__(self) -> Iterator[Row]:
        """The line number and the cells of each row that has anything in it."""
        reader = _split((line + "\n" for line in self.lines), self.separator)
        try:
            for cells in reader:
                if any(map(str.strip, cells)):
                    yield reader.line_num, cells
        except csv.Error as error:
            raise UserError(
                f"line {reader.line_num} cannot be split into cells ({error}). "
                "Look for a quotation mark that is not closed."
            ) from error

    def top(self) -> Iterator[Row]:
        return islice(self, _TOP_ROWS)


def sheets(data: bytes) -> list[Cells]:
    """The sheets of a workbook that have anything in them."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        grids = [
            _grid(book.get_sheet_by_name(name, load_merged_cells=True)) for name in book.sheet_names
        ]
    except CalamineError as error:
        raise UserError(f"it is a damaged or protected workbook ({error}).") from error
    tables = []
    for grid in filter(None, grids):
        text = io.StringIO()
        csv.writer(text, "excel-tab").writerows([_as_shown(cell) for cell in row] for row in grid)
        if text.getvalue().strip():
            tables.append(Cells(text.getvalue(), "\t"))
    return tables


def _grid(sheet: Any) -> list[list[object]]:
    """A merged cell shows in each of its places, unless it is a title across the sheet."""
    grid = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        for row in grid[top : bottom + 1] if left or left == right else ():
            row[left : right + 1] = grid[top][left : left + 1] * len(row[left : right + 1])
    return grid


def _is_blank(line: str) -> bool:
    return not line.strip(_SEPARATORS + '"')


def _as_shown(cell: object) -> str:
    if isinstance(cell, datetime) and cell.time() == time():
        cell = cell.date()
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _split(lines: Iterable[str], separator: str) -> Reader:
    spaced = (line.replace("\t", " ").strip() for line in lines) if separator == " " else lines
    return csv.reader(spaced, delimiter=separator, skipinitialspace=True)


def _fit(lines: list[str], separator: str) -> tuple[int, int]:
    """The right separator gives the most numbers and, among equals, the fewest other cells."""
    cells = [cell for line in lines for cell in next(_split([line], separator), []) if cell.strip()]
    numbers = sum(map(is_number, cells))
    # Spaces also split "1 234,5", so they must explain every cell to win.
    if separator == " " and any(mark in cell for cell in cells for mark in ";|"):
        return 0, 0
    return numbers, numbers - len(cells)
