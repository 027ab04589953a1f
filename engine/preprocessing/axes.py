"""Missing values, and the one grid that spectra on different axes share."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ramanplate.engine.errors import UserError
from ramanplate.engine.preprocessing.step import FEWEST_POINTS
from ramanplate.engine.spectra import Spectra, stack
from ramanplate.engine.wording import span


def without_empty_ends(spectra: Spectra) -> Spectra:
    """Instruments write the pixels outside their calibrated range as missing in every spectrum."""
    if np.isfinite(spectra.intensity[0, [0, -1]]).all():
        return spectra
    filled = spectra.shift[np.isfinite(spectra.intensity).any(axis=0)]
    return spectra.between(filled[0], filled[-1]) if len(filled) >= FEWEST_POINTS else spectra


def gaps(spectra: Spectra) -> Spectra:
    """The spectra that lack values, as NaN there and 0 elsewhere, ready to be added back."""
    lacking = spectra.take(~np.isfinite(spectra.intensity).all(axis=1))
    return lacking.with_intensity(np.where(np.isfinite(lacking.intensity), 0, np.nan))


def bridged(spectra: Spectra, ids: np.ndarray) -> Spectra:
    """With the missing values of these spectra bridged, so that steps can do arithmetic."""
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


def shared_grid(parts: Sequence[Spectra], sources: pd.Series) -> np.ndarray:
    """The axis that most spectra have, over the range that all of them cover."""
    latest = max(parts, key=lambda part: part.shift[0])
    earliest = min(parts, key=lambda part: part.shift[-1])
    grid = max(parts, key=len).between(latest.shift[0], earliest.shift[-1]).shift
    if len(grid) < FEWEST_POINTS:
        raise UserError(
            f"The axes do not overlap: {describe_axis(earliest, sources)}, but "
            f"{describe_axis(latest, sources)}. Leave one kind out, or keep them in separate "
            "projects."
        )
    return grid


def describe_axis(part: Spectra, sources: pd.Series) -> str:
    name = sources[part.ids[0]].rpartition("/")[2]
    return f"{name} covers {span(part.shift[0], part.shift[-1])}"


def points_between(shift: np.ndarray, low: float, high: float) -> int:
    return int(((shift >= low) & (shift <= high)).sum())


def among(parts: Sequence[Spectra], ids: np.ndarray) -> list[Spectra]:
    """The parts, cut down to these spectra."""
    masks = [np.isin(part.ids, ids) for part in parts]
    pairs = zip(parts, masks, strict=True)
    return [part if mask.all() else part.take(mask) for part, mask in pairs if mask.any()]


def usable_parts(raw: list[Spectra], rejected: set[int], sources: pd.Series) -> list[Spectra]:
    """An axis with nothing to analyse on it gives way to the others."""
    parts = [without_empty_ends(part) for part in raw]
    unused = [
        part
        for part in parts
        if len(parts) > 1
        and (rejected.issuperset(part.ids.tolist()) or not np.isfinite(part.intensity).any())
    ]
    used = [part for part in parts if part not in unused]
    return [*used, stack(unused, shared_grid(used, sources))] if used and unused else parts


def shared_range_notes(
    parts: list[Spectra], limits: tuple[float, float], sources: pd.Series
) -> list[str]:
    if len(parts) == 1:
        return []
    widths = [min(part.shift[-1], limits[1]) - max(part.shift[0], limits[0]) for part in parts]
    note = f"The spectra are on {len(parts)} different axes, and were interpolated onto one."
    if min(widths) < 0.95 * max(widths):
        narrowest = describe_axis(parts[int(np.argmin(widths))], sources)
        note += f" Only the range that all share is used, and {narrowest}."
    return [note]


def with_gaps(spectra: Spectra, lacking: list[Spectra]) -> Spectra:
    """Missing values go back where they were: no bridged value is ever passed off as measured."""
    if not any(map(len, lacking)):
        return spectra
    intensity = spectra.intensity.copy()
    for gap in filter(len, lacking):
        intensity[spectra.labels.index.get_indexer(gap.ids)] += gap.on(spectra.shift).intensity
    return spectra.with_intensity(intensity)
