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

import numpy as np

from ..base.errors import UserError
from .choices import Shape
from .numbers import is_number
from .pieces import Piece, PlainPiece

_SEPARATORS = "\t;|, "
# A heading is looked for in this many rows. Vendors' headers run to about a hundred.
_TOP_ROWS = 400
LAST_LINES = 200
# A large file is read in pieces of this many characters, so that it is never in memory as cells.
_PIECE = 1 << 21

Row = tuple[int, list[str]]


class Cells:
    """A text file or a sheet as a table. Lines count from 1, and are split only when asked for.

    name: the sheet's name in a workbook, or "".
    length: the number of lines.
    sample: the cells of a few rows from the lower half.
    separator: as given, or else the one that yields the most numbers.
    """

    def __init__(self, data: bytes, encoding: str, separator: str = "", name: str = "") -> None:
        self._data, self._encoding, self.name = data, encoding, name
        self._whole = list(self._read()) if len(data) <= _PIECE else None
        self.length, self._last = 0, list[str]()
        spread: list[tuple[int, str]] = []
        before: list[str] = []
        stride = len(data) // _PIECE // 12 + 1
        for number, (first, lines) in enumerate(self._lines()):
            self.length = first + len(lines) - 1
            self._last = (before + lines[-LAST_LINES:])[-LAST_LINES:]
            before = lines[-LAST_LINES:]
            if number % stride == 0:
                every = len(lines) // (10 if self._whole else 2) + 1
                spread += [(first + at, lines[at]) for at in range(0, len(lines), every)]
        while self._last and _is_blank(self._last[-1]):
            self._last.pop()
            self.length -= 1
        lower = [text for line, text in spread if line > self.length // 2 and not _is_blank(text)]
        lower = lower or [text for _, text in spread if not _is_blank(text)][-5:]
        picked = lower[:: len(lower) // 6 + 1]
        if self._last:
            picked += [max(self._last[-50:], key=len), *self._last[-2:-1]]
        if not picked:
            raise UserError("it is empty.")
        self.separator = separator or _best_separator([line[:2000] for line in picked])
        self.sample = [self._cells_of(line) for line in picked]

    @classmethod
    def of_text(cls, text: str, separator: str = "", name: str = "") -> "Cells":
        """The table in text that is already decoded."""
        return cls(text.encode(errors="replace"), "utf_8", separator, name)

    @cached_property
    def number_patterns(self) -> Counter[tuple[int, ...]]:
        """For each set of columns, how many of the sample's rows have numbers just there."""
        return Counter(
            tuple(at for at, cell in enumerate(cells) if is_number(cell)) for cells in self.sample
        )

    @cached_property
    def shape(self) -> Shape:
        """The width of a row, and which of its first eight cells are usually numbers."""
        usual = max(self.number_patterns, key=self.number_patterns.__getitem__)
        return max(map(len, self.sample)), tuple(at for at in usual[:8] if at < 8)

    def by_commonest_separator(self) -> "Cells":
        """The table split by the separator that gives the most rows of one width.

        This is for a table of words, which has no numbers to show its separator.
        """
        filled = [line for line in self._last if not _is_blank(line)][-50:]
        widths = {each: [len(self._cells_of(line, each)) for line in filled] for each in "\t;|,"}
        # Words have spaces in them, so those separate only where R has quoted the words.
        is_quoted = all('" ' in line or ' "' in line for line in filled)
        if is_quoted or all(max(each, default=0) < 2 for each in widths.values()):
            widths[" "] = [len(self._cells_of(line, " ")) for line in filled]

        def rows_of_one_width(separator: str) -> int:
            return max(Counter(n for n in widths[separator] if n > 1).values(), default=0)

        return Cells(self._data, self._encoding, max(widths, key=rows_of_one_width), self.name)

    def __iter__(self) -> Iterator[Row]:
        """The line number and the cells of each row that has anything in it."""
        for first, lines in self._lines():
            yield from self._rows(first, lines)

    def top(self) -> Iterator[Row]:
        """The first few hundred rows, in which a heading is looked for."""
        return islice(self, _TOP_ROWS)

    def bottom(self) -> Iterator[Row]:
        """The last rows, from the last one upwards."""
        for above, line in enumerate(reversed(self._last)):
            if not _is_blank(line):
                yield self.length - above, self._cells_of(line)

    def starts(self, first: int, cells: int) -> Iterator[Row]:
        """Only the first few cells of each line from `first` on, which is quick in a wide table."""
        for start, lines in self._lines():
            for at, line in enumerate(lines, start):
                if at >= first and not _is_blank(line):
                    yield at, self._cells_of(line[: 200 * cells])[:cells]

    def row(self, line: int) -> list[str]:
        """The cells of one line."""
        return self._cells_of(self.text(line))

    def text(self, line: int) -> str:
        """One line as it is written."""
        first, lines = next(each for each in self._lines() if line < each[0] + len(each[1]))
        return lines[line - first]

    def pieces(self, first: int, last: int) -> Iterator[Piece]:
        """The rows from line `first` to line `last`, both included, a few MB at a time."""
        for start, lines in self._lines():
            if start > last:
                return
            wanted, start = lines[max(first - start, 0) : last + 1 - start], max(first, start)
            if wanted:
                plain = PlainPiece(start, wanted, self.separator)
                yield plain if plain.is_plain else self._any_piece(start, wanted)

    def _any_piece(self, first: int, lines: list[str]) -> Piece:
        rows = list(self._rows(first, lines))
        lengths = np.array([len(cells) for _, cells in rows], int)
        width = int(lengths.max(initial=1))
        if width * len(rows) > 20 * _PIECE:
            raise UserError(f"its rows are of very different lengths, of up to {width:,} cells.")
        padded = [cell for _, cells in rows for cell in cells + [""] * (width - len(cells))]
        return Piece(padded, width, np.array([line for line, _ in rows], int), lengths)

    def _rows(self, first: int, lines: list[str]) -> Iterator[Row]:
        reader = _split((line + "\n" for line in lines), self.separator)
        try:
            for cells in reader:
                if any(map(str.strip, cells)):
                    yield first + reader.line_num - 1, cells
        except csv.Error as error:
            raise UserError(
                f"line {first + reader.line_num - 1} cannot be split into cells ({error}). "
                "Look for a quotation mark that is not closed."
            ) from error

    def _cells_of(self, line: str, separator: str = "") -> list[str]:
        try:
            return next(_split([line], separator or self.separator), [])
        except csv.Error:  # A cell of many thousand characters is no cell of a table.
            return [line]

    def _lines(self) -> Iterable[tuple[int, list[str]]]:
        """Pieces of the text: the number of the first line, and the lines."""
        return self._read() if self._whole is None else self._whole

    def _read(self) -> Iterator[tuple[int, list[str]]]:
        stream, first = io.TextIOWrapper(io.BytesIO(self._data), self._encoding), 1
        while text := stream.read(_PIECE) + stream.readline():
            if text.count('"') % 2:  # It may end inside a quoted cell of several lines.
                text += "".join(islice(_until_quote(stream), 100))
            lines = text.removeprefix("\ufeff").removesuffix("\n").split("\n")
            yield first, lines
            first += len(lines)


def _until_quote(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        yield line
        if line.count('"') % 2:
            return


def sheets(data: bytes) -> list[Cells]:
    """The sheets of a workbook that have anything in them."""
    from python_calamine import CalamineError, CalamineWorkbook

    tables = []
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names:
            grid, text = _grid(book.get_sheet_by_name(name, load_merged_cells=True)), io.StringIO()
            csv.writer(text, "excel-tab").writerows(map(_as_shown, row) for row in grid)
            if not _is_blank(text.getvalue().replace("\r\n", "")):
                tables.append(Cells.of_text(text.getvalue(), "\t", name))
    except CalamineError as error:
        raise UserError(f"it is a damaged or protected workbook ({error}).") from error
    return tables


def _grid(sheet: Any) -> list[list[object]]:
    """A merged cell shows in each of its places, unless it is a title across the sheet."""
    grid = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        is_title = left == 0 and right > 0
        for row in () if is_title else grid[top : bottom + 1]:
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


def _best_separator(lines: list[str]) -> str:
    present = [each for each in _SEPARATORS if any(each in line for line in lines)] or [","]
    return max(present, key=lambda each: _fit(lines, each)) if len(present) > 1 else present[0]


def _fit(lines: list[str], separator: str) -> tuple[int, int]:
    """The right separator gives the most numbers and, among equals, the fewest other cells."""
    cells = [cell for line in lines for cell in next(_split([line], separator), []) if cell.strip()]
    # What commas leave of "400,5 123,5" is not the number "5 123".
    numbers = sum(
        is_number(cell) and (separator != "," or " " not in cell.strip()) for cell in cells
    )
    # Spaces also split "1 234,5", so they must explain every cell to win.
    if separator == " " and any(mark in cell for cell in cells for mark in ";|"):
        return 0, 0
    return numbers, numbers - len(cells)
