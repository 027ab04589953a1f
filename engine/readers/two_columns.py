"""One spectrum a file: a column for the axis and one for the intensity."""

from collections import Counter

import numpy as np

from ramanplate.engine.errors import UserError
from ramanplate.engine.preprocessing.step import FEWEST_POINTS
from ramanplate.engine.readers.axis import counts_up, declared_by, runs_one_way
from ramanplate.engine.readers.cells import Row
from ramanplate.engine.readers.numbers import decimal_mark, is_missing, is_number, to_numbers
from ramanplate.engine.readers.reading import Reading, Source


def recognises(source: Source) -> bool:
    return len(_number_columns(source.cells.top)) >= 2


def read(source: Source) -> list[Reading]:
    places = _number_columns(source.cells.top)
    if len(places) > 3:
        raise _too_many_columns(len(places))
    above, rows, notes = _data_rows(list(source.cells), places)
    if len(rows) < FEWEST_POINTS:
        raise UserError(f"it has {len(rows)} points, and a spectrum needs {FEWEST_POINTS}.")
    lines = [line for line, _ in rows]
    texts = [[cells[at] if at < len(cells) else "" for _, cells in rows] for at in places]
    mark = decimal_mark(texts, source.cells.separator)
    columns = [to_numbers(cells, mark, lines) for cells in texts]
    headings = [
        " ".join(cells[at] for _, cells in above[-2:] if len(cells) > max(places)) for at in places
    ]
    if len(columns) == 3:
        # A row number, as R and pandas write one, or a pixel number, beside the axis.
        if not (counts_up(columns[0]) and runs_one_way(columns[1])):
            raise _too_many_columns(3)
        columns, headings = columns[1:], headings[1:]
    declared = [declared_by(heading) for heading in headings]
    possible = [at for at in (0, 1) if runs_one_way(columns[at][np.isfinite(columns[at])])]
    if not possible:
        raise UserError("neither of its columns rises or falls steadily, as a Raman axis does.")
    at = next((at for at in possible if declared[at]), possible[0])
    axis, intensity = columns[at], columns[1 - at]
    placed = np.isfinite(axis)
    if not placed.all():
        notes.append(f"line {lines[placed.argmin()]} has no value on the axis and was skipped")
    return [Reading(axis[placed], intensity[None, placed], declared[at], notes=tuple(notes))]


def _number_columns(top: list[Row]) -> tuple[int, ...]:
    """The columns that hold the numbers, from rows well below any heading."""
    rows = top[len(top) // 2 :: len(top) // 40 + 1]
    patterns = Counter(
        tuple(at for at, cell in enumerate(cells) if is_number(cell)) for _, cells in rows
    )
    return max(patterns, key=lambda pattern: (len(pattern) >= 2, patterns[pattern]))


def _data_rows(rows: list[Row], places: tuple[int, ...]) -> tuple[list[Row], list[Row], list[str]]:
    """The rows above the numbers, the rows of numbers, and notes on what stood below them."""

    def begins_with_number(row: Row) -> bool:
        return len(row[1]) > places[0] and is_number(row[1][places[0]])

    def is_data(row: Row) -> bool:
        cells = row[1]
        return (
            begins_with_number(row)
            and len(cells) > places[-1]
            and (is_number(cells[places[-1]]) or (is_missing(cells[places[-1]]) and filled(row)))
        )

    def filled(row: Row) -> bool:
        return len(row[1]) > places[-1] and bool(row[1][places[-1]].strip())

    first = next(at for at, row in enumerate(rows) if is_data(row))
    while first and begins_with_number(rows[first - 1]) and filled(rows[first - 1]):
        first -= 1
    end = next(at for at in range(len(rows), 0, -1) if begins_with_number(rows[at - 1]))
    data = [row for row in rows[first:end] if not row[1][0].startswith("#")]
    notes = [f"the text from line {rows[end][0]} on was skipped"] if end < len(rows) else []
    if first > 1 and filled(rows[first - 1]) and is_number(rows[first - 1][1][places[-1]]):
        notes.append(f"line {rows[first - 1][0]} has no number on the axis and was skipped")
    return rows[:first], data, notes


def _too_many_columns(number: int) -> UserError:
    return UserError(
        f"it has {number} columns of numbers and no heading of Raman shifts. Save each spectrum as "
        "two columns, or all as rows under a heading of label names and Raman shifts."
    )
