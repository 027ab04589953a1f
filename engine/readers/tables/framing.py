"""Finding where the numbers of a table of columns begin and end, and the headings over them."""

import re
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from ...base.errors import UserError
from ...data.spectra import FEWEST_POINTS
from ..axis import counts_up, declared_by, is_regular, other_quantity
from ..cells import Cells, Row
from ..numbers import are_classes, is_like, is_missing, is_number, numbers_in, plain_numbers
from . import halved, spaces
from .body import Body, BodyCache, Selection
from .layout import NoSpectra
from .names import is_remark, names_axis
from .orientation import strays


@dataclass(frozen=True, eq=False)
class Frame:
    """A table that has a row for each point: its numbers, and the rows around them.

    above: the rows over the numbers, aligned with the columns.
    aside: footers and other rows.
    unit: a line that names the axis, where it is not clear which of its words do.
    words: by line, the words of the rows above, where spaces split the table.
    """

    body: Body
    above: list[Row]
    aside: list[Row]
    separator: str
    unit: str = ""
    words: dict[int, list[str]] = field(default_factory=dict)

    @property
    def outer_rows(self) -> list[Row]:
        """All the rows around the numbers, in order. Words that were joined are apart again."""
        rows = sorted(self.above + self.aside)
        return [(line, self.words.get(line, cells)) for line, cells in rows]

    @property
    def numbers(self) -> tuple[int, ...]:
        """The indices of the columns that hold numbers."""
        return self.body.wanted.numbers

    def heading(self, column: int, up: int = 1) -> str:
        """The cell that stands so many rows above a column's numbers."""
        cells = self.above[-up][1] if up <= len(self.above) else []
        return cells[column].strip() if column < len(cells) else ""

    def title(self, column: int) -> str:
        """The cell above a column's heading, or the nearest on its left, which spans it."""
        return next(filter(None, (self.heading(at, 2) for at in range(column, -1, -1))), "")


def frame_of(bodies: BodyCache, fewest_columns: int) -> Frame:
    """Find a table's numbers and headings. Raises NoSpectra if too few columns have numbers."""
    table = bodies.table
    places = _number_columns(table, fewest_columns)
    if len(places) < fewest_columns:
        raise NoSpectra(
            "no spectra were found in it. Expected columns of Raman shift and intensity, or a row "
            "for each spectrum under a heading of label names and Raman shifts."
        )
    above, start = _top(table, places)
    remarks = [row for row in above if is_remark(row[1], table.separator)]
    above = [row for row in above if row not in remarks]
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
    wanted = Selection(start[0][0], last, places, tuple(sorted(set(range(width)) - set(places))))
    body = bodies.get(wanted)
    # A short spectrum beside longer ones is a column of numbers that the sample did not show.
    if short := [at for at, cells in body.texts.items() if _are_numbers(cells)]:
        texts = tuple(at for at in wanted.texts if at not in short)
        body = bodies.get(replace(wanted, numbers=tuple(sorted([*places, *short])), texts=texts))
    used = sorted([*body.wanted.numbers, *(at for at in body.texts if any(body.texts[at]))])
    frame = Frame(body, above, remarks + below[::-1], table.separator)
    if table.separator == " ":
        spaces.refuse_gaps(table, body)
        frame = _with_words_joined(frame, table, len(used), _has_row_names(rows))
    for line, cells in frame.above[-1:]:
        frame.above[-1] = line, _aligned(cells, used, width, rows)
    _refuse_stray_cells(frame)
    if table.separator == "," and not all(map(frame.heading, frame.numbers[1:])):
        halved.refuse_decimals_as_columns(body.numbers)
    return frame


def _with_words_joined(frame: Frame, table: Cells, columns: int, has_row_names: bool) -> Frame:
    """The frame of a table split by spaces, with the words of its headings joined into names.

    Lines that have no name for each column are set aside, so that no word heads a wrong column.
    """
    above, aside, unit = [], list(frame.aside), ""
    for line, words in frame.above:
        is_last = line == frame.above[-1][0]
        text = table.text(line) if is_last else " ".join(words)
        names = spaces.names_in(words, text, columns)
        if not names and is_last and has_row_names:
            names = spaces.names_in(words, text, columns - 1)
        if names:
            above.append((line, names))
            continue
        aside.append((line, words))
        if is_last and (any(map(names_axis, words)) or other_quantity(" ".join(words[:2]))):
            if len(words) > columns > 2 and any(map(names_axis, words[:3])):
                raise spaces.unclear_heading(line, columns)
            unit = text if declared_by(text) else " ".join(words[:2])
    return replace(frame, above=above, aside=aside, unit=unit, words=dict(frame.above))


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
    """The rows above the numbers, and the first few rows of numbers."""
    above: list[Row] = []
    rows = table.top()
    for row in rows:
        if _starts_the_numbers(row[1], places, bool(above)):
            start = [row, *islice(rows, 2 * FEWEST_POINTS)]
            firsts = [cells[places[0]] for _, cells in start if places[0] < len(cells)]
            if _starts_in_step(firsts):
                return above, start
            count = _headings_of_numbers([cells for _, cells in start], places, table.separator)
            # Some programs begin with the numbers of rows and of columns.
            size = {str(table.length - row[0]), str(len(places))}
            if not count and {cell.strip() for cell in row[1]} == size:
                count = 1
            return above + start[:count], start[count:]
        above.append(row)
    raise NoSpectra("its numbers do not start within the first 400 lines.")


def _headings_of_numbers(rows: list[list[str]], places: tuple[int, ...], separator: str) -> int:
    """How many first rows are no points: pandas' 0,1,2, classes, numeric names, or a count."""
    if len(rows) < FEWEST_POINTS + 2:
        return 0
    firsts = [cells[places[0]] for cells in rows[: FEWEST_POINTS + 4] if places[0] < len(cells)]
    down = numbers_in(firsts, separator)
    if count := strays(down):
        return count
    steps = np.abs(np.diff(down[np.isfinite(down)]))
    is_far = len(steps) >= FEWEST_POINTS and steps[0] > 5 * steps[1:].max() > 0
    if not (is_far or down[0] == 0):
        return 0
    below = next((at for at in range(1, 4) if _ends_the_numbers(rows[at], places)), 1)
    first, second = (
        numbers_in([cells[at] if at < len(cells) else "" for at in places], separator)
        for cells in (rows[0], rows[below])
    )
    if is_far and len(places) > 1:
        return 0 if is_like(first[1:], second[1:]) else below
    if counts_up(first) and len(places) > 1:
        return int(not is_like(first[1:], second[1:]) and second[0] != 1)
    has_classes = second[0] != 0 and are_classes(first[1:], second[1:])
    return int(has_classes and not _is_second_axis(rows, places[1], separator))


def _is_second_axis(rows: list[list[str]], column: int, separator: str) -> bool:
    """Whether a column is even from its very first row, as shifts are beside their pixels."""
    values = numbers_in([cells[column] for cells in rows if column < len(cells)], separator)
    return is_regular(values) and is_regular(values[:FEWEST_POINTS])


def _starts_in_step(firsts: list[str]) -> bool:
    """A quick look that settles most files: the first step of the axis is as long as the next."""
    one, two, three = plain_numbers([*firsts, "", ""][:3], None).tolist()
    return bool(abs(one) >= 10 and abs(two - one) <= 2 * abs(three - two))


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


def _aligned(cells: list[str], used: list[int], width: int, rows: list[list[str]]) -> list[str]:
    """A heading with each name over its column.

    Renishaw puts two tabs between its headings, and R writes none over the names of rows.
    """
    filled = [cell for cell in cells if cell.strip()]
    if len(filled) == len(used):
        spread = dict(zip(used, filled, strict=True))
        return [spread.get(at, "") for at in range(width)]
    is_one_short = len(filled) == len(cells) == len(used) - 1
    return ["", *cells] if is_one_short and _has_row_names(rows) else cells


def _has_row_names(rows: list[list[str]]) -> bool:
    firsts = [row[0].strip() for row in rows[:FEWEST_POINTS]]
    are_names = all(map(_is_word, firsts)) and len(set(firsts)) == len(firsts)
    return firsts[:2] == ["1", "2"] or are_names


def _refuse_halved_numbers(above: list[Row], rows: list[list[str]]) -> None:
    cells = [cell.strip() for row in rows for cell in row]
    if not all(re.fullmatch(r"-?\d*", cell) for cell in cells):
        return
    names = [cell for cell in above[-1][1] if cell.strip()] if above else []
    widest = max(sum(map(bool, row)) for row in rows)
    is_from_r = len(names) + 1 == widest and _has_row_names(rows)
    # Every cell of the heading has a name, except for an empty one after a final separator.
    is_heading = len(names) > 1 and len(names) == len(above[-1][1]) - (not above[-1][1][-1])
    if is_heading and len(names) < widest and not is_from_r:
        raise UserError(halved.MESSAGE)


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
