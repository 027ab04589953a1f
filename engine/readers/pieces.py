"""Some rows of a table, as cells or as numbers."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from .numbers import plain_numbers, unsplit_numbers

_BYTES = bytes(range(256))


class Piece:
    """`cells` has all the rows, one after another, each padded to `width`.

    lines, lengths: (rows,), each row's line number and how many cells it had.
    """

    def __init__(
        self, cells: list[str], width: int, lines: np.ndarray, lengths: np.ndarray
    ) -> None:
        self.cells, self.width, self.lines, self.lengths = cells, width, lines, lengths

    def row(self, at: int) -> list[str]:
        """The `width` cells of one row, counted from 0 within this piece."""
        return self.cells[at * self.width : (at + 1) * self.width]

    def column(self, at: int) -> list[str]:
        """One column's cell in each row. A column past `width` is all ""."""
        return self.cells[at :: self.width] if at < self.width else [""] * len(self.lines)

    def cells_in(self, columns: Sequence[int]) -> Iterator[list[str]]:
        """The cells of these columns, for a search that the first row may well end."""
        first = self.row(0)
        yield [first[at] for at in columns if at < self.width]
        yield from map(self.column, columns)

    def numbers(self, mark: str | None) -> np.ndarray:
        """(rows, width), with NaN for each cell that is no plain number with this decimal mark."""
        return plain_numbers(self.cells, mark).reshape(-1, self.width)


class PlainPiece(Piece):
    """Lines of one width and without quotes. They are split only if their cells are asked for."""

    def __init__(self, first: int, texts: list[str], separator: str) -> None:
        self._texts, self._separator, self._body = texts, separator, "\n".join(texts)
        self.width = texts[0].count(separator) + 1
        self.lines, self.lengths = first + np.arange(len(texts)), np.full(len(texts), self.width)

    @property
    def is_plain(self) -> bool:
        """Whether the lines really are of one width and without quotes. Ask before any use."""
        separator, body = self._separator, self._body
        others = _BYTES.translate(None, f'{separator}\n"'.encode())
        separators_and_quotes = body.encode().translate(None, others) + b"\n"
        plain_line = (separator * (self.width - 1) + "\n").encode()
        if separators_and_quotes != plain_line * len(self._texts):
            return False
        return separator != " " or not ("\t" in body or "  " in f" {body} ".replace("\n", " "))

    @cached_property
    def cells(self) -> list[str]:  # type: ignore[override]
        return self._body.replace("\n", self._separator).split(self._separator)

    def row(self, at: int) -> list[str]:
        return self._texts[at].split(self._separator)

    def numbers(self, mark: str | None) -> np.ndarray:
        quick = unsplit_numbers(self._body.encode(), self._separator, mark or ".")
        return super().numbers(mark) if quick is None else quick
