"""Missing values, and the one grid that spectra on different axes share."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..base.errors import UserError
from ..data.spectra import (
    FEWEST_POINTS,
    GAP_STEPS,
    Spectra,
    is_measured,
    pieces,
    point_widths,
    rows_by_group,
    spans,
    stack,
)
from .step import Range


def gaps(spectra: Spectra) -> Spectra:
    """The spectra that lack values, as NaN there and 0 elsewhere, ready to be added back."""
    lacking = spectra.take(~np.isfinite(spectra.intensity).all(axis=1))
    return lacking.with_intensity(np.where(np.isfinite(lacking.intensity), 0, np.nan))


def bridged(spectra: Spectra, ids: np.ndarray) -> Spectra:
    """The spectra, with the missing values of these ids interpolated for the steps' sake."""
    if not len(ids):
        return spectra
    intensity = spectra.intensity.copy()
    for row in spectra.labels.index.get_indexer(ids):
        known = np.isfinite(intensity[row])
        intensity[row] = (
            np.interp(spectra.shift, spectra.shift[known], intensity[row, known])
            if known.any()
            else 0
        )
    return spectra.with_intensity(intensity)


def by_measured_range(spectra: Spectra) -> list[Spectra]:
    """A part for each range that its spectra were measured over.

    A table has one axis for all its rows, so a shorter spectrum in it ends in missing values, or
    has a long run of them. A few missing values inside the range stay missing values.
    """
    lacking = np.flatnonzero(~np.isfinite(spectra.intensity).all(axis=1))
    if not len(lacking):
        return [spectra]
    ranges, range_of = {np.ones(len(spectra.shift), bool).tobytes(): 0}, np.zeros(len(spectra), int)
    for row in lacking:
        known = np.flatnonzero(np.isfinite(spectra.intensity[row]))
        if len(known) >= FEWEST_POINTS:
            measured = np.zeros(len(spectra.shift), bool)
            for run in np.split(known, np.flatnonzero(np.diff(known) > 2 * GAP_STEPS) + 1):
                measured[run[0] : run[-1] + 1] = True
            range_of[row] = ranges.setdefault(measured.tobytes(), len(ranges))
    masks = [np.frombuffer(each, bool) for each in ranges]
    parts = [(spectra.take(rows), masks[range_of[rows[0]]]) for rows in rows_by_group(range_of)]
    return [Spectra(p.shift[mask], p.intensity.compress(mask, 1), p.labels) for p, mask in parts]


def shared_grid(parts: Sequence[Spectra], sources: pd.Series) -> np.ndarray:
    """The axis that most spectra have, wherever all of them were measured."""
    grid = max(parts, key=len).shift
    for part in parts if len(parts) > 1 else ():
        grid = grid[is_measured(part.shift, grid)]
    if len(grid) < FEWEST_POINTS:
        latest = max(parts, key=lambda part: part.shift[0])
        earliest = min(parts, key=lambda part: part.shift[-1])
        raise UserError(
            f"The axes do not overlap: {describe_axis(earliest, sources)}, but "
            f"{describe_axis(latest, sources)}. Leave one kind out, or keep them in separate "
            "projects."
        )
    return grid


def joined(parts: list[Spectra], sources: pd.Series) -> Spectra:
    """All the parts on their shared grid. `sources` has each id's file, for an error to name."""
    return stack(parts, shared_grid(parts, sources))


def describe_axis(part: Spectra, sources: pd.Series) -> str:
    """Such as "a.csv covers 400 to 1800 cm⁻¹". `sources` has each id's file."""
    name = sources[part.ids[0]].rpartition("/")[2]
    return f"{name} covers {spans(part.shift)}"


def among(parts: Sequence[Spectra], ids: np.ndarray) -> list[Spectra]:
    """The parts, cut down to the spectra with these ids. A part with none is dropped."""
    masks = [np.isin(part.ids, ids) for part in parts]
    pairs = zip(parts, masks, strict=True)
    return [part if mask.all() else part.take(mask) for part, mask in pairs if mask.any()]


def shared_range_notes(parts: list[Spectra], wanted: Range, sources: pd.Series) -> list[str]:
    """A note if the spectra are on several axes. It names the file that narrows the range."""
    if len(parts) == 1:
        return []
    widths = [point_widths(part.shift)[wanted.holds(part.shift)].sum() for part in parts]
    note = f"The spectra are on {len(parts)} different axes, and were interpolated onto one."
    stretches = [len(pieces(part.shift)) for part in parts]
    is_narrower = min(widths) < 0.95 * max(widths)
    if is_narrower or min(stretches) < max(stretches):
        part = parts[int(np.argmin(widths) if is_narrower else np.argmax(stretches))]
        note += f" Only the range that all share is used, and {describe_axis(part, sources)}."
    return [note]


def with_gaps(spectra: Spectra, lacking: list[Spectra]) -> Spectra:
    """Missing values go back where they were: no bridged value is ever passed off as measured."""
    lacking = among(lacking, spectra.ids)
    if not lacking:
        return spectra
    intensity = spectra.intensity.copy()
    for gap in lacking:
        intensity[spectra.labels.index.get_indexer(gap.ids)] += gap.on(spectra.shift).intensity
    return spectra.with_intensity(intensity)
