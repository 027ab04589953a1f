"""What the columns and the lines of a long table are."""

from itertools import pairwise

import numpy as np
import pandas as pd

from ...data.labels import clean_text
from ...data.spectra import FEWEST_POINTS
from ..axis import counts_up
from ..choices import Role
from ..numbers import are_whole, is_missing, is_number
from . import long, names
from .companions import may_be_companion, not_samples
from .framing import Frame
from .layout import Part

ONLY_NUMBERS = "it only numbers the points"


def is_long(frame: Frame, main: int) -> bool:
    """Whether the table stacks several spectra in one column. `main` is the axis's column."""
    axis = frame.body.column(main)
    axis = long.unpadded(axis[np.isfinite(axis)])
    if not long.is_one_spectrum(axis):
        return True
    # Each spectrum may have an axis of its own, and then only a label tells them apart.
    kinds = [set(cells) for cells in frame.body.texts.values()]
    if any("" not in each and 1 < len(each) <= len(axis) / FEWEST_POINTS for each in kinds):
        return True
    others = [at for at in frame.numbers[:30] if at != main]
    return len(others) > 1 and any(_tells_apart(frame, at, axis) for at in others)


def label(frame: Frame, column: int, why: str = "") -> Part:
    """The part for a column that describes spectra: a position or time, or else a label."""
    name = clean_text(frame.heading(column))
    place = name.strip("# ").lower()
    is_place = place in names.PLACES and (name.startswith("#") or place != "time")
    if column in frame.numbers and is_place:
        return Part(Role.POSITION, place)
    is_unnamed = is_missing(name) or is_number(name)
    return Part(Role.LABEL, f"column {column + 1}" if is_unnamed else name, why)


def is_index(frame: Frame, column: int) -> bool:
    """Whether it has the row numbers of pandas or R, which sorting leaves in any order."""
    is_unnamed = column == 0 and names.names_row_numbers(frame.heading(0))
    return is_unnamed and bool(frame.heading(1)) and are_whole(frame.body.column(0))


def columns_of(frame: Frame, main: int) -> dict[int, Part]:
    """The role of each column of a long table, whose axis is in the column `main`."""
    placed = np.isfinite(frame.body.column(main))
    rows = slice(None) if placed.all() else placed
    axis, columns = frame.body.column(main)[rows], {main: Part(Role.AXIS, frame.heading(main))}
    starts = np.flatnonzero(placed)[np.append(0, long.restarts(axis))]
    others = [at for at in frame.numbers if at != main]
    named = [at for at in others if names.names_values(frame.heading(at))]
    for at in others:
        values, heading = frame.body.column(at)[rows], frame.heading(at)
        if _is_sparse(np.isfinite(frame.body.column(at)), starts):
            columns[at] = Part(Role.LABEL, label(frame, at).name, is_sparse=True)
        elif _holds_a_label(heading, values, axis):
            columns[at] = label(frame, at)
        elif at not in named and _only_numbers_rows(frame, at, values, axis):
            columns[at] = Part(Role.SKIPPED, heading, ONLY_NUMBERS)
        else:
            # A label with a slip in it is still a label, and the slip is named when it is read.
            is_coarse = len(pd.unique(values)) <= len(values) / FEWEST_POINTS
            is_label = named and at not in named and is_coarse and len(starts) == 1
            columns[at] = label(frame, at) if is_label else Part(Role.SPECTRA, heading)
    if not any(part.role == Role.SPECTRA for part in columns.values()):
        last = (named or others)[-1]
        columns[last] = Part(Role.SPECTRA, frame.heading(last))
    for at, cells in frame.body.texts.items():
        if "" in cells and _is_sparse(np.array(cells, object) != "", starts):
            columns[at] = Part(Role.LABEL, label(frame, at).name, is_sparse=True)
        elif len(set(cells)) > len(cells) / FEWEST_POINTS:
            columns[at] = Part(Role.SKIPPED, frame.heading(at), "it differs from point to point")
        elif any(cells):
            columns[at] = label(frame, at)
    return columns


def lines_not_samples(frame: Frame, main: int, columns: dict[int, Part]) -> dict[int, Part]:
    """The lines of spectra such as a mean, by their labels."""
    body, found = frame.body, dict[int, Part]()
    spectra = [at for at, part in columns.items() if part.role == Role.SPECTRA]
    labels = [at for at in body.texts if at in columns and columns[at].role == Role.LABEL]
    telling = [at for at in labels if any(map(may_be_companion, set(body.texts[at])))]
    if not telling or not spectra:
        return {}
    rows = np.flatnonzero(np.isfinite(body.column(main)))
    keys: list[np.ndarray | list[str]] = [
        np.array(body.texts[at], object)[rows] if at in labels else body.column(at)[rows]
        for at, part in columns.items()
        if part.role in (Role.LABEL, Role.POSITION) and not part.is_sparse
    ]
    blocks = [rows[block] for block in long.spectra_in(body.column(main)[rows], keys)]
    for column in telling:
        own = [body.texts[column][block[0]] for block in blocks]
        for at, why in not_samples(own, lambda at: body.column(spectra[0])[blocks[at]]).items():
            part = Part(Role.SKIPPED, own[at], why)
            found |= dict.fromkeys(body.lines[blocks[at]].tolist(), part)
    return found


def titles_of(frame: Frame, main: int, spectra: list[int]) -> dict[int, list[str]]:
    """The lines that name blocks of rows, if each block has one and they tell the blocks apart."""
    body = frame.body
    if not body.other_lines:
        return {}
    rows = np.flatnonzero(np.isfinite(body.column(main)))
    starts = body.lines[rows[long.restarts(body.column(main)[rows])]].tolist()
    gaps = [frame.above + [row for row in frame.aside if row[0] < body.wanted.first]]
    for before, start in pairwise([0, *starts]):
        gaps.append([row for row in body.other_lines.items() if before < row[0] < start])
    for up in range(1, min(map(len, gaps)) + 1):
        lines = (sorted(gap)[-up] for gap in gaps)
        titles = {line: _title(cells, spectra, frame.separator) for line, cells in lines}
        if len({tuple(each) for each in titles.values()}) > 1:
            return titles
    return {}


def _title(cells: list[str], spectra: list[int], separator: str) -> list[str]:
    filled = [cell.strip() for cell in cells if cell.strip()]
    is_heading = len(filled) > 1 and len(cells) > max(spectra)
    if is_heading and (separator != " " or names.names_axis(filled[0])):
        return cells
    return [" ".join(filled).lstrip("# ")]


def _tells_apart(frame: Frame, column: int, axis: np.ndarray) -> bool:
    values = frame.body.column(column)
    if len(values) != len(axis) or not np.isfinite(values).all() or not np.ptp(values):
        return False
    return _holds_a_label(frame.heading(column), values, axis)


def _holds_a_label(heading: str, values: np.ndarray, axis: np.ndarray) -> bool:
    """Whether a column of numbers has one value for each spectrum, rather than for each point."""
    if long.stays_in_runs(values):
        return True
    is_named = names.names_samples(heading) or names.names_condition(heading)
    return (is_named or not long.direction(axis)) and long.has_few_values(values)


def _is_sparse(is_filled: np.ndarray, starts: np.ndarray) -> bool:
    filled = np.flatnonzero(is_filled)
    is_few = len(starts) > 1 and 0 < len(filled) <= len(starts)
    return is_few and bool(np.isin(filled, starts).all())


def _only_numbers_rows(frame: Frame, column: int, values: np.ndarray, axis: np.ndarray) -> bool:
    return counts_up(values) or _follows(values, axis) or is_index(frame, column)


def _follows(values: np.ndarray, axis: np.ndarray) -> bool:
    """Whether these rise or fall with the axis in every step, as its pixel numbers do."""
    together = np.sign(np.diff(values[:5000])) * np.sign(np.diff(axis[:5000]))
    return bool(abs(together.sum()) == np.count_nonzero(np.diff(axis[:5000])) > 0)
