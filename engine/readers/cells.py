"""Delimited text as rows of cells, whichever separator it was saved with."""

import csv
import io
from _csv import Reader
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from ramanplate.engine.errors import UserError
from ramanplate.engine.readers.numbers import is_number

_SEPARATORS = "\t;|, "
# A heading is looked for in this many rows. Vendors' headers run to about a hundred.
_TOP_ROWS = 400

Row = tuple[int, list[str]]


class Cells:
    def __init__(self, text: str) -> None:
        self._lines = io.StringIO(text, newline=None).readlines()
        filled = [line for line in self._lines if line.strip(_SEPARATORS + '\n"')]
        if not filled:
            raise UserError("it is empty.")
        sample = [line[:2000] for line in filled[len(filled) // 2 :: len(filled) // 6 + 1]]
        if len(filled) < 50:
            sample += [max(filled, key=len)[:2000]]
        self.separator = max(_SEPARATORS, key=lambda separator: _fit(sample, separator))

    def __iter__(self) -> Iterator[Row]:
        """The line number and the cells of each row that has anything in it."""
        reader = _split(self._lines, self.separator)
        try:
            for cells in reader:
                if any(map(str.strip, cells)):
                    yield reader.line_num, cells
        except csv.Error as error:
            raise UserError(
                f"line {reader.line_num} cannot be split into cells ({error}). "
                "Look for a quotation mark that is not closed."
            ) from error

    @cached_property
    def top(self) -> list[Row]:
        return list(islice(self, _TOP_ROWS))


def _split(lines: list[str], separator: str) -> Reader:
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
