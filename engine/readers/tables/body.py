"""The lines of a table that hold its numbers, read in pieces."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from ...base.errors import UserError
from ...data.spectra import FEWEST_POINTS
from ...progress import Progress
from ..cells import Cells
from ..numbers import decimal_mark, no_number, number_in
from ..pieces import Piece


@dataclass(frozen=True)
class Selection:
    """Which lines to read, and which columns as numbers and as text.

    whole_rows: a row that ends early is refused, because each is a spectrum.
    mark: the decimal mark that the heading shows, if it shows one.
    width: past which no cell may have anything. By default, that of the wanted columns.
    """

    first: int
    last: int
    numbers: tuple[int, ...]
    texts: tuple[int, ...]
    whole_rows: bool = False
    mark: str | None = None
    width: int | None = None


@dataclass(frozen=True, eq=False)
class Body:
    """The parsed lines of a table that hold its numbers.

    numbers: (rows, len(wanted.numbers)), NaN where missing.
    lines: (rows,), the line number of each row.
    texts: by column, a cell for each row.
    other_lines: by line number, the cells of lines among them that are no data.
    """

    wanted: Selection
    numbers: np.ndarray
    lines: np.ndarray
    texts: dict[int, list[str]]
    other_lines: dict[int, list[str]]

    @cached_property
    def _places(self) -> dict[int, int]:
        return {column: at for at, column in enumerate(self.wanted.numbers)}

    def column(self, at: int) -> np.ndarray:
        """The numbers, (rows,), in the table's column `at`."""
        return self.numbers[:, self._places[at]]

    def columns(self, wanted: Sequence[int]) -> np.ndarray:
        """The numbers in these columns, (rows, columns). Nearly all of a table is not copied."""
        places = [self._places[at] for at in wanted]
        is_a_run = places[-1] - places[0] + 1 == len(places)
        if is_a_run and len(places) > 0.9 * len(self._places):
            return self.numbers[:, places[0] : places[-1] + 1]
        return self.numbers.T[places].T


class BodyCache:
    """Caches a table's parsed numbers, so that proposing a layout and applying it parse once."""

    def __init__(self, table: Cells, progress: Progress) -> None:
        self.table, self._progress = table, progress
        self._known: dict[int, Body] = {}

    def get(self, wanted: Selection) -> Body:
        """These lines and columns, from the cache if an earlier request covers them."""
        known = self._known.pop(wanted.first, None)
        if known is None or not _serves(known.wanted, wanted):
            del known  # So that two large bodies are never held at once.
            known = self._read(wanted)
        self._known[wanted.first] = known
        return known

    def again(self, wanted: Selection) -> Body:
        """As `get`, for lines that were read before. Columns now left out may hold anything."""
        known = self._known[wanted.first].wanted
        width = max((*known.numbers, *known.texts)) + 1
        return self.get(replace(wanted, mark=known.mark, width=width))

    def _read(self, wanted: Selection) -> Body:
        most = max(wanted.last - wanted.first + 1, 0)
        # Each spectrum lies in one stretch of memory, whichever way the table has them.
        numbers = np.empty((most, len(wanted.numbers)), order="C" if wanted.whole_rows else "F")
        lines, rows, mark = np.empty(most, np.int32), 0, None
        texts: dict[int, list[str]] = {at: [] for at in wanted.texts}
        other_lines: dict[int, list[str]] = {}
        spellings: dict[str, str] = {}  # One copy of each word, of which a long table has millions.
        for piece in self.table.pieces(wanted.first, wanted.last):
            if not len(piece.lines):
                continue
            self._progress.update(piece.lines[0] / self.table.length, "")
            columns = piece.cells_in(wanted.numbers)
            mark = mark or decimal_mark(columns, self.table.separator, wanted.mark)
            values, is_data = _parsed(piece, wanted, mark)
            for row in np.flatnonzero(~is_data).tolist():
                if any(map(str.strip, piece.row(row))):
                    other_lines[int(piece.lines[row])] = piece.row(row)
            kept = slice(None) if is_data.all() else is_data
            room = slice(rows, rows + int(is_data.sum()))
            numbers[room], lines[room], rows = values[kept], piece.lines[kept], room.stop
            for at, column in texts.items():
                cells = compress(piece.column(at), is_data.tolist())
                column += [spellings.setdefault(cell, cell) for cell in cells]
        return Body(wanted, numbers[:rows], lines[:rows], texts, other_lines)


def _serves(known: Selection, wanted: Selection) -> bool:
    return (
        (known.last, known.whole_rows) == (wanted.last, wanted.whole_rows)
        and set(wanted.numbers) <= set(known.numbers)
        and set(wanted.texts) <= set(known.texts)
    )


def _parsed(piece: Piece, wanted: Selection, mark: str | None) -> tuple[np.ndarray, np.ndarray]:
    """A piece's numbers, (rows, columns), and a mask of its rows of data. UserError if faulty."""
    columns = np.array(wanted.numbers, int)
    values = piece.numbers(mark)
    if len(columns) == piece.width == columns[-1] + 1 and np.isfinite(values).all():
        return values, np.ones(len(values), bool)
    present = columns[columns < piece.width]
    lacking = len(columns) - len(present)
    values = np.pad(values[:, present], ((0, 0), (0, lacking)), constant_values=np.nan)
    is_word = np.zeros(values.shape, bool)
    rows, places = np.nonzero(~np.isfinite(values[:, : len(present)]))
    if len(rows):
        cells = [piece.cells[at] for at in (rows * piece.width + present[places]).tolist()]
        read = {cell: number_in(cell, mark) for cell in set(cells)}
        values[rows, places] = np.array([read[cell] for cell in cells], float)
        is_word[rows, places] = [read[cell] is None for cell in cells]
    found = np.isfinite(values).sum(axis=1)
    is_short = piece.lengths <= columns[-1]
    is_data = np.ones(len(values), bool)
    for at in np.flatnonzero((found == 0) | is_short | is_word.any(axis=1)).tolist():
        is_data[at] = _is_data(piece, at, wanted, int(found[at]), int(is_word[at].sum()))
        if is_data[at] and is_word[at].any():
            raise no_number(piece.row(at)[columns[is_word[at].argmax()]], mark, piece.lines[at])
    _check_lengths(piece, wanted, is_data, is_short)
    return values, is_data


def _is_data(piece: Piece, at: int, wanted: Selection, numbers: int, words: int) -> bool:
    """Whether a row is data though it is short, or has words or nothing where numbers belong."""
    cells, is_short = piece.row(at), piece.lengths[at] <= wanted.numbers[-1]
    if not numbers:
        return not (words or is_short) and any(map(str.strip, cells))
    is_comment = cells[0].lstrip().startswith("#") and (is_short or wanted.numbers[0] == 0)
    if is_comment and numbers < FEWEST_POINTS:
        return False
    return not (wanted.whole_rows and is_short and (numbers <= words or numbers < 3))


def _check_lengths(
    piece: Piece, wanted: Selection, is_data: np.ndarray, is_short: np.ndarray
) -> None:
    width = wanted.width or max((*wanted.numbers[-1:], *wanted.texts)) + 1
    wrong = is_short & wanted.whole_rows
    for at in np.flatnonzero(piece.lengths > width).tolist() if piece.width > width else ():
        wrong[at] = any(map(str.strip, piece.row(at)[width:]))
    for at in np.flatnonzero(wrong & is_data)[:1]:
        raise UserError(
            f"line {piece.lines[at]} has {piece.lengths[at]} cells, but the table has {width}. "
            "Look for a row that was cut short, a separator inside a label, or a decimal comma."
        )
