"""The one blank that is subtracted from every sample."""

from functools import partial

import numpy as np
import pandas as pd

from ..base.errors import UserError
from ..data.labels import column
from ..data.spectra import FEWEST_POINTS, Spectra, point_widths, rows_by_group, span, spans
from . import axes
from .executor import execute
from .ranges import Background
from .recipe import Recipe
from .step import Context, Range

# A blank that would leave less than this share of the range is refused.
_TOO_LITTLE = 0.25
_REMEDY = "Import a whole one, or switch off its subtraction in the recipe."


def consensus_blank(
    blanks: list[Spectra], recipe: Recipe, context: Context, sources: pd.Series, notes: list[str]
) -> Spectra | None:
    """The mean over plates of each plate's mean blank, treated as the samples are up to then."""
    steps = recipe.active
    at = next((at for at, (_, step) in enumerate(steps) if isinstance(step, Background)), None)
    if at is None or not blanks:
        return None
    filled = [part.take(np.isfinite(part.intensity).any(axis=1)) for part in blanks]
    found = [each for part in filter(len, filled) for each in axes.by_measured_range(part)]
    if not found:
        raise UserError(f"The blank {sources[blanks[0].ids[0]]} has no values. Import another.")
    # The samples cover the range, so a blank is not let off for being one of only two.
    reach = [point_widths(p.shift)[context.analysed.holds(p.shift)].sum() for p in found]
    whole = [part for part, width in zip(found, reach, strict=True) if width >= 0.9 * max(reach)]
    for part in found:
        if part not in whole:
            notes.append(f"The blank {axes.describe_axis(part, sources)}, and was not used.")
    for part in whole:
        if context.analysed.holds(part.shift).sum() < FEWEST_POINTS:
            raise UserError(
                f"The blank {axes.describe_axis(part, sources)}, which does not overlap the "
                f"spectra ({span(context.analysed.low, context.analysed.high)}). {_REMEDY}"
            )
    parts = [axes.bridged(part, axes.gaps(part).ids) for part in whole]
    join = partial(axes.joined, sources=sources)
    joined = execute(steps[:at], parts, context, join, with_neighbours=False).spectra
    plates = rows_by_group(column(joined.labels, "plate").to_numpy())
    mean = np.mean([joined.intensity[rows].mean(axis=0) for rows in plates], axis=0)
    return Spectra(joined.shift, mean[None], joined.labels.iloc[:1])


def within_blank(blank: Spectra, analysed: Range, grid: np.ndarray, notes: list[str]) -> Range:
    """What can still be analysed, since the blank is subtracted only where it was measured."""
    shared = analysed.on(blank.shift)
    before, after = grid[analysed.holds(grid)], grid[shared.holds(grid)]
    covers = f"The blank covers {spans(blank.shift)}"
    if len(after) < len(before) and len(after) < max(FEWEST_POINTS, _TOO_LITTLE * len(before)):
        raise UserError(f"{covers}, which leaves too little of {spans(before)}. {_REMEDY}")
    if len(after) < 0.95 * len(before):
        notes.append(f"{covers}, so only {spans(after)} can be analysed.")
    return shared
