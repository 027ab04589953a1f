"""The one blank that is subtracted from every sample."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ramanplate.engine.errors import UserError
from ramanplate.engine.labels import column
from ramanplate.engine.preprocessing import axes
from ramanplate.engine.preprocessing.ranges import Background
from ramanplate.engine.preprocessing.recipe import Recipe
from ramanplate.engine.preprocessing.step import FEWEST_POINTS, Context, Transform
from ramanplate.engine.spectra import Spectra, rows_by_group, stack
from ramanplate.engine.wording import span


def consensus_blank(
    blanks: list[Spectra], recipe: Recipe, context: Context, sources: pd.Series
) -> Spectra | None:
    """The mean over plates of each plate's mean blank, treated as the samples are up to then."""
    steps = [step for _, step in recipe.active]
    at = next((at for at, step in enumerate(steps) if isinstance(step, Background)), None)
    if at is None or not blanks:
        return None
    parts = []
    for part in map(axes.without_empty_ends, blanks):
        if axes.points_between(part.shift, *context.analysed) < FEWEST_POINTS:
            raise UserError(
                f"The blank {axes.describe_axis(part, sources)}, which does not overlap the "
                f"spectra ({span(*context.analysed)}). Switch off its subtraction in the recipe."
            )
        part = part.take(np.isfinite(part.intensity).any(axis=1))
        if len(part):
            part = axes.bridged(part, axes.gaps(part).ids)
            alone = replace(context, neighbours=pd.Series(part.ids, part.ids))
            for step in steps[:at]:
                part = step.apply(part, alone) if isinstance(step, Transform) else part
            parts.append(part)
    if not parts:
        raise UserError(f"The blank {sources[blanks[0].ids[0]]} has no values. Import another.")
    joined = stack(parts, axes.shared_grid(parts, sources))
    plates = rows_by_group(column(joined.labels, "plate").to_numpy())
    mean = np.mean([joined.intensity[rows].mean(axis=0) for rows in plates], axis=0)
    return Spectra(joined.shift, mean[None], joined.labels.iloc[:1])
