"""Tables with a row for each point: an axis, and a column for each spectrum.

That is also how most vendors write text. Their headings say which columns matter.
"""

import re
from contextlib import suppress
from itertools import pairwise

import numpy as np
from fastnumbers import try_array

from ramanplate.engine.errors import UserError
from ramanplate.engine.labels import clean_name, clean_text
from ramanplate.engine.preprocessing.step import FEWEST_POINTS
from ramanplate.engine.readers.axis import counts_up, declared_by, runs_one_way
from ramanplate.engine.readers.cells import Cells, Row
from ramanplate.engine.readers.numbers import decimal_mark, is_missing, is_number, to_numbers
from ramanplate.engine.readers.reading import AxisKind, Reading

# Best first. B&W Tek has both of the first two, and its "Wavenumber" is not a shift.
_AXES = [re.compile(each, re.I) for each in ("shift", r"wave[ _]?n|#wave\b|cm", "wave[ _]?l")]
# Where a file has one of these, its other columns (raw, dark, reference) are no spectra.
_SPECTRA = [re.compile(each, re.I) for each in ("processed", r"dark subtracted.*", "#?intensity")]
_PLACES = {"x": "x_um", "y": "y_um", "z": "z_um", "time": "time_s"}


def recognises(table: Cells) -> bool:
    return len(_number_columns(table)) >= 2


def read(table: Cells) -> list[Reading]:
    places = _number_columns(table)
    above, first = _heading_rows(table, places)
    values, notes = _numbers(table, places, first)
    if len(values) < FEWEST_POINTS <= len(places):
        raise UserError("it has no heading of Raman shifts above its rows of numbers.")
    if len(values) < FEWEST_POINTS:
        raise UserError(f"it has {len(values)} points, and a spectrum needs {FEWEST_POINTS}.")
    if len(above) > 1 and _is_almost_data(above[-1], places):
        notes.append(f"line {above.pop()[0]} has no number on the axis and was skipped")
    rows = [_under(cells, places) for _, cells in above[-2:]]
    headings = rows[-1] if rows else [""] * len(places)
    described = [" ".join(texts) for texts in zip(headings, *rows[:-1], strict=True)]
    at = _axis_column(values, headings)
    placed = np.isfinite(values[:, at])
    if not placed.all():
        notes.append(f"{(~placed).sum()} lines have no value on the axis and were skipped")
        values = values[placed]
    spectra = _spectrum_columns(values, headings, at)
    declared = declared_by(headings[at]) or declared_by(described[at].strip())
    if _restarts(values[:, at]):
        return _stacked(values, headings, at, spectra[-1], declared)
    labels = _labels(above, places, at, spectra) if len(spectra) > 1 else {}
    axis, intensity = values[:, at].copy(), values.T[spectra]
    return [Reading(axis, intensity, declared, labels, tuple(notes))]


def _number_columns(table: Cells) -> tuple[int, ...]:
    patterns = table.number_patterns
    usual = max(patterns, key=lambda pattern: (len(pattern) >= 2, patterns[pattern]))
    # A column with gaps in some of the rows is a column all the same.
    return tuple(
        sorted(set(usual).union(*(each for each in patterns if set(usual[:1]) <= set(each))))
    )


def _heading_rows(table: Cells, places: tuple[int, ...]) -> tuple[list[Row], int]:
    """The rows above the numbers, and the line on which those start."""
    above: list[Row] = []
    for line, cells in table.top():
        if len(cells) > places[-1] and is_number(cells[places[0]]):
            others = [cells[at] for at in places[1:]]
            if any(map(is_number, others)) or all(
                cell.strip() and is_missing(cell) for cell in others
            ):
                return above, line
            if above and any(map(str.strip, others)):
                return above, line
        above.append((line, cells))
    raise UserError("its numbers do not start within the first 400 lines.")


def _is_almost_data(row: Row, places: tuple[int, ...]) -> bool:
    cells = row[1]
    return (
        len(places) == 2
        and len(cells) > places[1]
        and is_number(cells[places[1]])
        and (is_missing(cells[places[0]]) or any(map(str.isdigit, cells[places[0]])))
        and not declared_by(cells[places[0]])
    )


def _numbers(table: Cells, places: tuple[int, ...], first: int) -> tuple[np.ndarray, list[str]]:
    """(rows, columns), and notes on what stood below them."""
    sampled = [[cells[at] for at in places if at < len(cells)] for cells in table.sample]
    with suppress(ValueError, UserError):
        mark = decimal_mark(sampled, table.separator)
        return _plain_numbers(table.lines[first - 1 :], table.separator, mark, places), []
    rows = [row for row in table if row[0] >= first and not row[1][0].startswith("#")]
    end = len(rows)
    while len(rows[end - 1][1]) <= places[0] or not is_number(rows[end - 1][1][places[0]]):
        end -= 1
    notes = [f"the text from line {rows[end][0]} on was skipped"] if end < len(rows) else []
    lines = [line for line, _ in rows[:end]]
    texts = [[cells[at] if at < len(cells) else "" for _, cells in rows[:end]] for at in places]
    mark = decimal_mark(texts, table.separator)
    return np.column_stack([to_numbers(cells, mark, lines) for cells in texts]), notes


def _plain_numbers(
    lines: list[str], separator: str, mark: str | None, places: tuple[int, ...]
) -> np.ndarray:
    """Ten times sooner than cell by cell. Raises ValueError unless every row is whole and plain."""
    body, width = "\n".join(lines), lines[0].count(separator) + 1
    others = bytes(range(256)).translate(None, f'{separator}\n"'.encode())
    skeleton = body.encode().translate(None, others) + b"\n"
    if skeleton != (separator * (width - 1) + "\n").encode() * len(lines) or width <= places[-1]:
        raise ValueError
    if mark == ",":
        body = body.replace(".", "x").replace(",", ".")
    cells = body.replace("\n", separator).split(separator)
    return np.array([try_array(cells[at::width]) for at in places]).T


def _under(cells: list[str], places: tuple[int, ...]) -> list[str]:
    """A heading row's cell for each column. Renishaw puts two tabs between its headings."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    if len(filled) == len(places):
        return filled
    return [cells[at].strip() if len(cells) > places[-1] else "" for at in places]


def _axis_column(values: np.ndarray, headings: list[str]) -> int:
    def could_be(at: int) -> bool:
        known = values[:, at][np.isfinite(values[:, at])]
        return runs_one_way(known) and len(set(known[:FEWEST_POINTS].tolist())) > 2

    named = (at for axis in _AXES for at, text in enumerate(headings[:6]) if axis.search(text))
    found = next(filter(could_be, named), None)
    if found is None:
        # After a row number, as R and pandas write one, or a pixel number.
        numbered = values.shape[1] > 2 and counts_up(values[:, 0])
        order = (1, 0) if numbered else (0, 1) if values.shape[1] == 2 else (0, values.shape[1] - 2)
        found = next(filter(could_be, order), None)
    if found is None:
        raise UserError(
            "no column rises or falls steadily, as a Raman axis does, and it has no heading of "
            "Raman shifts."
        )
    return found


def _spectrum_columns(values: np.ndarray, headings: list[str], axis: int) -> list[int]:
    for wanted in _SPECTRA:
        if found := [
            at for at, text in enumerate(headings) if wanted.fullmatch(text) and at != axis
        ]:
            return found
    after = range(axis + 1, len(headings)) or [0]
    # Pixel numbers, positions and other axes run one way. A spectrum does not, whatever its name.
    return [
        at
        for at, text in enumerate(headings)
        if at != axis and ((at in after and not declared_by(text)) or _wavers(values[:, at]))
    ] or [after[-1]]


def _wavers(values: np.ndarray) -> bool:
    steps = np.diff(values)
    return bool(min((steps > 0).mean(), (steps < 0).mean()) > 0.1)


def _restarts(axis: np.ndarray) -> list[int]:
    """Where the axis jumps back over most of its range, as from one spectrum to the next."""
    return (np.flatnonzero(np.abs(np.diff(axis)) > 0.9 * np.ptp(axis)) + 1).tolist()


def _stacked(
    values: np.ndarray, headings: list[str], axis: int, spectrum: int, declared: AxisKind | None
) -> list[Reading]:
    """A map or series with one spectrum below another, each row led by its position or time."""
    names = {at: _PLACES.get(headings[at].strip("# ").lower()) for at in range(axis)}
    readings = []
    for start, stop in pairwise([0, *_restarts(values[:, axis]), len(values)]):
        facts = {name: [repr(float(values[start, at]))] for at, name in names.items() if name}
        rows = values[start:stop]
        readings.append(
            Reading(rows[:, axis].copy(), rows[None, :, spectrum], declared, facts=facts)
        )
    if len({len(reading.axis) for reading in readings}) > 1:
        raise UserError("its spectra have different numbers of points. It may be cut short.")
    return readings


def _labels(
    above: list[Row], places: tuple[int, ...], axis: int, spectra: list[int]
) -> dict[str, list[str]]:
    """Rows such as "strain,wt,ko" right above the numbers. Over the axis's own name, `name`."""
    labels: dict[str, list[str]] = {}
    next_line = above[-1][0] + 1 if above else 0
    for line, cells in reversed(above):
        if line != next_line - 1 or len(cells) <= places[-1]:
            break
        next_line, corner = line, clean_text(cells[places[axis]])
        values = [clean_text(cells[places[at]].replace("\xa0", " ")) for at in spectra]
        is_label = corner and not (declared_by(corner) or re.search("axis|pixel", corner, re.I))
        if all(values) and (len(set(map(str.casefold, values))) > 1 or is_label):
            labels.setdefault(clean_name(corner) if is_label else "name", values)
    return dict(reversed(labels.items()))
