"""A row for each spectrum, under a heading of label names and then the axis."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from ramanplate.engine.errors import UserError
from ramanplate.engine.labels import EXCLUDED, clean_name, clean_text, find_label
from ramanplate.engine.limits import check_spectra
from ramanplate.engine.preprocessing.step import FEWEST_POINTS
from ramanplate.engine.readers.axis import counts_up, declared_by, runs_one_way
from ramanplate.engine.readers.cells import Cells
from ramanplate.engine.readers.numbers import decimal_mark, is_missing, is_number, to_numbers
from ramanplate.engine.readers.reading import AxisKind, Reading
from ramanplate.engine.spectra import rows_by_group
from ramanplate.engine.spreadsheet import unguarded

# R puts an X before a heading that is a number, and people put a unit after it.
_DECORATION = re.compile(r"^X(?=\d)|\s*[(\[]?(cm\^?[-−⁻][1¹]|1/cm|nm)[)\]]?$", re.IGNORECASE)
# The label that an export's column of reasons becomes.
EXCLUDED_BEFORE = "excluded before"
_MOST_PLATE_COLUMNS = 99
_SUMMARIES = {"total", "sum", "mean", "average", "median"}


@dataclass(frozen=True)
class _Heading:
    line: int
    cells: list[str]
    points: slice
    axis: np.ndarray
    mark: str | None
    declared: AxisKind | None

    @property
    def label_places(self) -> list[int]:
        return [*range(self.points.start), *range(self.points.stop, len(self.cells))]


def recognises(table: Cells) -> bool:
    wide = max(map(len, table.sample)) >= FEWEST_POINTS or len(table.lines) < 4
    heading = _find_heading(table) if wide else None
    if heading is None or heading.points.start != 1:
        return heading is not None
    # Spectra in columns may be numbered along the top, over an axis down the side.
    side = [cells[0] for line, cells in table.top() if line > heading.line and is_number(cells[0])]
    if len(side) < FEWEST_POINTS:
        return True
    numbers = to_numbers(side, decimal_mark([side], table.separator, "."), 0)
    numbered = counts_up(heading.axis) and not counts_up(numbers)
    return not (runs_one_way(numbers) and (declared_by(heading.cells[0]) or numbered))


def has_shifts(table: Cells) -> bool:
    """Whether it is headed by an axis, rather than by the numbers of a plate's columns."""
    heading = _find_heading(table)
    return heading is not None and np.abs(heading.axis).max() > _MOST_PLATE_COLUMNS


def read(table: Cells) -> list[Reading]:
    heading = _find_heading(table)
    assert heading is not None
    check_spectra(sum(map(bool, table.lines[heading.line :])))
    mark = decimal_mark(
        (cells[heading.points] for _, cells in _spectrum_rows(table, heading, [])),
        table.separator,
        heading.mark,
    )
    notes: list[str] = []
    values, texts = [], []
    for line, cells in _spectrum_rows(table, heading, notes):
        values.append(to_numbers(cells[heading.points], mark, line))
        texts.append([unguarded(clean_text(cells[at])) for at in heading.label_places])
    if not values:
        raise UserError(f"it has a heading on line {heading.line}, but no spectra below it.")
    intensity = np.array(values)
    facts = _places(heading, texts, mark)
    labels = {} if facts else _labels(heading, texts, notes)
    return [
        Reading(
            heading.axis[points],
            intensity[rows][:, points],
            heading.declared,
            {name: [column[row] for row in rows] for name, column in labels.items()},
            tuple(notes),
            rows,
            {name: [column[row] for row in rows] for name, column in facts.items()},
        )
        for rows, points in _axes(heading.axis, intensity)
    ]


def _find_heading(table: Cells) -> _Heading | None:
    """The first row with a long run of numbers is the heading, or there is none."""
    for line, cells in table.top():
        if len(cells) < FEWEST_POINTS:
            continue
        for texts in (cells, [_DECORATION.sub("", cell.strip()) for cell in cells]):
            points = _longest_run([is_number(text) for text in texts])
            if points.stop - points.start < FEWEST_POINTS:
                continue
            mark = decimal_mark([texts[points]], table.separator)
            axis = to_numbers(texts[points], mark, line)
            if not runs_one_way(axis):
                return None
            return _Heading(line, cells, points, axis, mark, declared_by(_unit(cells[points][0])))
    return None


def _unit(cell: str) -> str:
    return cell.lstrip("0123456789.,+- ")


def _longest_run(flags: list[bool]) -> slice:
    runs = [list(run) for flag, run in groupby(range(len(flags)), flags.__getitem__) if flag]
    longest = max(runs, key=len, default=[0])
    return slice(longest[0], longest[-1] + 1)


def _spectrum_rows(
    table: Cells, heading: _Heading, notes: list[str]
) -> Iterator[tuple[int, list[str]]]:
    width = len(heading.cells)
    for line, cells in table:
        if line <= heading.line or cells == heading.cells:
            continue
        if not _is_spectrum(cells, heading):
            notes.append(f'line {line} ("{" ".join(cells).strip()[:30]}") is no spectrum; skipped')
        elif len(cells) < heading.points.stop or any(map(str.strip, cells[width:])):
            raise UserError(
                f"line {line} has {len(cells)} cells, but the heading has {width}. "
                "Look for a row that was cut short, or a separator inside a label."
            )
        else:
            yield line, cells + [""] * (width - len(cells))


def _is_spectrum(cells: list[str], heading: _Heading) -> bool:
    """Not a comment, a row of units, or a total that a spreadsheet added."""
    values = cells[heading.points]
    labels = [cell.strip().lower() for cell in cells[: heading.points.start] if cell.strip()]
    if len(labels) == 1 < heading.points.start and labels[0] in _SUMMARIES:
        return False
    if sum(map(is_number, values[:FEWEST_POINTS])) == FEWEST_POINTS:
        return True
    if len(cells) < heading.points.stop:
        return sum(map(is_number, values)) > len(values) / 2 and not cells[0].startswith("#")
    if any(map(is_number, values)):
        return True
    # Labels with no values are a failed measurement, which is kept and flagged.
    return all(map(is_missing, values)) and len(labels) >= min(2, heading.points.start)


def _places(heading: _Heading, texts: list[list[str]], mark: str | None) -> dict[str, list[str]]:
    """Horiba leads each row of a series with its time, and of a map with its position, unnamed."""
    names = {1: ["time_s"], 2: ["x_um", "y_um"], 3: ["x_um", "y_um", "z_um"]}.get(len(texts[0]), [])
    columns = [list(column) for column in zip(*texts, strict=True)]
    unnamed = not any(heading.cells[at].strip() for at in heading.label_places)
    if not (names and unnamed and all(is_number(cell) for column in columns for cell in column)):
        return {}
    numbers = [to_numbers(column, mark, heading.line).tolist() for column in columns]
    return {name: list(map(repr, column)) for name, column in zip(names, numbers, strict=True)}


def _labels(heading: _Heading, texts: list[list[str]], notes: list[str]) -> dict[str, list[str]]:
    labels: dict[str, list[str]] = {}
    for place, column in zip(heading.label_places, zip(*texts, strict=True), strict=True):
        name = unguarded(clean_text(heading.cells[place])) or f"column {place + 1}"
        if not any(column):
            continue
        if is_number(name) or (place == heading.points.start - 1 and _is_mistyped_shift(name)):
            raise UserError(
                f'the Raman shifts on line {heading.line} are broken off near "{name}". '
                "Put the label columns first, and nothing but numbers after them."
            )
        if name.casefold() == EXCLUDED:
            name = EXCLUDED_BEFORE
            notes.append(f'the column "{EXCLUDED}" is now the label "{name}", and excludes nothing')
        if find_label(labels, name):
            raise UserError(f'two columns are headed "{name}". Rename one of them.')
        labels[clean_name(name)] = list(column)
    return labels


def _is_mistyped_shift(name: str) -> bool:
    return is_missing(name) or re.search(r"\d{3,}[.,\uff0e]\d", name) is not None


def _axes(axis: np.ndarray, intensity: np.ndarray) -> list[tuple[np.ndarray, np.ndarray | slice]]:
    """The rows and points of each axis in the table.

    A table that joins several axes, as a raw export does, has empty cells where a spectrum has
    no point. What is left of such a row is evenly spaced; a value that is missing leaves a hole.
    """
    present = ~np.isnan(intensity)
    patterns = np.array([row.tobytes().hex() for row in np.packbits(present, axis=1)])
    own: list[tuple[np.ndarray, np.ndarray | slice]] = []
    others = np.ones(len(intensity), bool)
    for rows in rows_by_group(patterns):
        points = np.flatnonzero(present[rows[0]])
        if len(points) >= FEWEST_POINTS and np.ptp(points) >= 1.2 * len(points):
            steps = np.abs(np.diff(axis[points]))
            if (np.abs(np.diff(steps)) < 0.5 * steps[1:]).mean() > 0.95:
                own.append((rows, points))
                others[rows] = False
    return [*own, (np.flatnonzero(others), slice(None))] if others.any() else own
