"""Finding where the numbers of a table of columns begin and end, and the headings over them."""

import re
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from ...base.errors import UserError
from ...data.spectra import FEWEST_POINTS
from ..axis import counts_up, declared_by
from ..cells import Cells, Row
from ..numbers import is_missing, is_number, numbers_in
from .body import Bodies, Body, Wanted
from .layout import NoSpectra
from .orientation import strays

_DECIMAL_COMMA = (
    "it seems to have a decimal comma and commas between its cells as well, so that each number "
    "falls in two. Export it again with a decimal point, or with semicolons or tabs between cells."
)


@dataclass(frozen=True, eq=False)
class Frame:
    """above, below: the rows outside the numbers. Those above are aligned with the columns."""

    body: Body
    above: list[Row]
    below: list[Row]

    @property
    def numbers(self) -> tuple[int, ...]:
        return self.body.wanted.numbers

    def heading(self, column: int, up: int = 1) -> str:
        """The cell that stands so many rows above a column's numbers."""
        cells = self.above[-up][1] if up <= len(self.above) else []
        return cells[column].strip() if column < len(cells) else ""

    def title(self, column: int) -> str:
        """The cell above a column's heading, or the nearest on its left, which spans it."""
        return next(filter(None, (self.heading(at, 2) for at in range(column, -1, -1))), "")


def frame_of(bodies: Bodies, fewest_columns: int) -> Frame:
    """Raises NoSpectra unless the table has so many columns of numbers."""
    table = bodies.table
    places = _number_columns(table, fewest_columns)
    if len(places) < fewest_columns:
        raise NoSpectra(
            "no spectra were found in it. Expected columns of Raman shift and intensity, or a row "
            "for each spectrum under a heading of label names and Raman shifts."
        )
    above, start = _top(table, places)
    below = []
    for line, cells in table.bottom():
        if line <= start[0][0] or _ends_the_numbers(cells, places):
            break
        below.append((line, cells))
    last = below[-1][0] - 1 if below else table.length
    rows = [cells for line, cells in start if line <= last]
    rows += [cells for cells in table.sample if _ends_the_numbers(cells, places)]
    width = max(len(cells) for cells in rows)
    if table.separator == ",":
        _refuse_halved_numbers(above, rows)
    wanted = Wanted(start[0][0], last, places, tuple(sorted(set(range(width)) - set(places))))
    body = bodies.get(wanted)
    # A short spectrum beside longer ones is a column of numbers that the sample did not show.
    if short := [at for at, cells in body.texts.items() if _are_numbers(cells)]:
        texts = tuple(at for at in wanted.texts if at not in short)
        body = bodies.get(replace(wanted, numbers=tuple(sorted([*places, *short])), texts=texts))
    used = sorted([*body.wanted.numbers, *(at for at in body.texts if any(body.texts[at]))])
    aligned = [
        (line, _aligned(cells, used, width, _has_row_names(rows))) for line, cells in above[-1:]
    ]
    frame = Frame(body, above[:-1] + aligned, below[::-1])
    _refuse_stray_cells(frame)
    if table.separator == "," and not above:
        _refuse_decimals_as_columns(body.numbers)
    return frame


def _number_columns(table: Cells, fewest: int) -> tuple[int, ...]:
    patterns = table.number_patterns
    usual = max(patterns, key=lambda pattern: (len(pattern) >= fewest, patterns[pattern]))
    # A column with gaps in some of the rows is a column all the same, and one of names is not.
    found = set(usual).union(*(each for each in patterns if set(usual[:1]) <= set(each)))
    rows = [cells for cells in table.sample if _ends_the_numbers(cells, usual[:1])] if usual else []
    words = [{at for at, cell in enumerate(cells) if _is_word(cell)} for cells in rows]
    return tuple(sorted(at for at in found if sum(at in each for each in words) < 2))


def _is_word(cell: str) -> bool:
    return not (is_number(cell) or is_missing(cell))


def _are_numbers(cells: list[str]) -> bool:
    distinct = set(cells)
    filled = [cell for cell in distinct if cell.strip()]
    is_all_missing = all(map(is_missing, filled)) and len(filled) == len(distinct)
    return is_all_missing or sum(map(is_number, filled)) >= max(0.9 * len(filled), FEWEST_POINTS)


def _top(table: Cells, places: tuple[int, ...]) -> tuple[list[Row], list[Row]]:
    """The rows above the numbers, and the first rows of those."""
    above: list[Row] = []
    rows = table.top()
    for row in rows:
        if _starts_the_numbers(row[1], places, bool(above)):
            start = [row, *islice(rows, 2 * FEWEST_POINTS)]
            # pandas numbers its columns from 0, and a row of classes may have 0 in its corner.
            firsts = [cells[places[0]] for _, cells in start if places[0] < len(cells)]
            may_be_stray = len(row[1][places[0]].strip().rstrip("0").rstrip(".,")) <= 1
            count = strays(numbers_in(firsts, table.separator)) if may_be_stray else 0
            return above + start[:count], start[count:]
        above.append(row)
    raise NoSpectra("its numbers do not start within the first 400 lines.")


def _starts_the_numbers(cells: list[str], places: tuple[int, ...], has_heading: bool) -> bool:
    if len(cells) <= places[-1] or not is_number(cells[places[0]]):
        return False
    if places[0] and declared_by(cells[0]):  # A heading of numbered samples.
        return False
    others = [cells[at] for at in places[1:]]
    are_missing = all(cell.strip() and is_missing(cell) for cell in others)
    return any(map(is_number, others)) or are_missing or has_heading


def _ends_the_numbers(cells: list[str], places: tuple[int, ...]) -> bool:
    """Whether this could be the last row of numbers: its first filled cell among them is one."""
    filled = (cells[at] for at in places if at < len(cells) and cells[at].strip())
    return is_number(next(filled, ""))


def _aligned(cells: list[str], used: list[int], width: int, has_row_names: bool) -> list[str]:
    """Renishaw puts two tabs between its headings, and R writes none over the names of rows."""
    filled = [cell for cell in cells if cell.strip()]
    if len(filled) == len(used):
        spread = dict(zip(used, filled, strict=True))
        return [spread.get(at, "") for at in range(width)]
    is_one_short = len(filled) == len(cells) == len(used) - 1
    return ["", *cells] if is_one_short and has_row_names else cells


def _has_row_names(rows: list[list[str]]) -> bool:
    firsts = [row[0].strip() for row in rows[:2]]
    return firsts == ["1", "2"] or all(map(_is_word, firsts))


def _refuse_halved_numbers(above: list[Row], rows: list[list[str]]) -> None:
    cells = [cell.strip() for row in rows for cell in row]
    if not all(re.fullmatch(r"-?\d*", cell) for cell in cells):
        return
    names = [cell for cell in above[-1][1] if cell.strip()] if above else []
    widest = max(sum(map(bool, row)) for row in rows)
    is_from_r = len(names) + 1 == widest and _has_row_names(rows)
    is_heading = len(names) > 1 and len(names) == len(above[-1][1]) - (not above[-1][1][-1])
    if is_heading and len(names) < widest and not is_from_r:
        raise UserError(_DECIMAL_COMMA)


def _refuse_decimals_as_columns(numbers: np.ndarray) -> None:
    """With no heading to count, decimals give themselves away: they are noise from 0 to 99."""
    if numbers.shape[1] < 3 or len(numbers) < 2 * FEWEST_POINTS or (numbers % 1 != 0).any():
        return

    def are_digits(values: np.ndarray) -> bool:
        top = 10 ** len(f"{values.max():.0f}")
        if values.min() < 0 or np.ptp(values) == 0:
            return bool(0 < values[0] < 100)
        return bool(
            values.min() <= 0.25 * top and values.max() >= 0.5 * top and values.std() > 0.2 * top
        )

    if any(map(are_digits, numbers.T[1:])) and not counts_up(numbers[:, 1]):
        raise UserError(_DECIMAL_COMMA)


def _refuse_stray_cells(frame: Frame) -> None:
    """A lone number past the end of a row means that the row's cells have slipped."""
    beside = frame.numbers[-1] + 1
    cells = frame.body.texts.get(beside, [])
    if any(cells) and not frame.heading(beside) and not any(map(_is_word, set(cells))):
        for line, cell in zip(frame.body.lines, cells, strict=True):
            if is_number(cell):
                raise UserError(
                    f"line {line} has a cell more than the table. Look for a separator inside a "
                    "label, or a decimal comma."
                )
