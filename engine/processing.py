"""Running a recipe over a project's spectra."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ramanplate.engine.acquisition.plan import BLANK
from ramanplate.engine.errors import UserError
from ramanplate.engine.labels import column, find_label, matching
from ramanplate.engine.preprocessing import axes
from ramanplate.engine.preprocessing.basic import Background
from ramanplate.engine.preprocessing.recipe import Recipe
from ramanplate.engine.preprocessing.step import FEWEST_POINTS, Context, Rule, Step, Transform
from ramanplate.engine.progress import Progress
from ramanplate.engine.project.contents import Contents, Decision
from ramanplate.engine.quality.rules import is_invalid
from ramanplate.engine.roles import Roles, neighbours
from ramanplate.engine.spectra import Spectra, rows_by_group, stack
from ramanplate.engine.wording import span

INVALID = "invalid"
REJECTED = "rejected"


@dataclass(frozen=True, eq=False)
class Processed:
    """Every chosen sample spectrum at one stage, flagged or not. The tables are indexed by id.

    flags: the first rule that fired, or "". scores: a column for each rule.
    """

    spectra: Spectra
    flags: pd.Series
    scores: pd.DataFrame
    neighbours: pd.Series
    notes: list[str]

    def excluded(self, decisions: Mapping[int, Decision]) -> pd.Series:
        """Why each spectrum is left out, or "". The user's word wins where there are values."""
        made = pd.Series({key: each.keep for key, each in decisions.items()}, dtype=object)
        keep = made.reindex(self.flags.index)
        reasons = self.flags.mask(keep.eq(True) & (self.flags != INVALID), "")
        return reasons.mask(keep.eq(False), REJECTED)


def chosen_ids(contents: Contents, where: Mapping[str, Sequence[str]]) -> np.ndarray:
    labels = contents.sample_labels
    if not len(labels):
        raise UserError("The project has no sample spectra. Import some first.")
    return labels.index[matching(labels, where)].to_numpy()


def processing_inputs(contents: Contents, roles: Roles) -> object:
    """Equal for as long as `process` would give the same result for the project's own recipe."""
    rejected = np.zeros(contents.next_id, bool)
    rejected[[key for key, made in contents.decisions.items() if not made.keep]] = True
    axes_in_use = {b.axis.tobytes() for b in contents.blocks if not rejected[b.ids].all()}
    roles = roles.resolved(contents.sample_labels)
    grouping = (roles.batch, roles.unit, "plate", "well")
    return (
        contents.recipe.steps,
        contents.origin.index.tolist(),
        axes_in_use,
        [column(contents.labels, name).tolist() for name in grouping],
        find_label([name or "" for name in grouping], roles.target),
    )


def process(
    contents: Contents,
    recipe: Recipe,
    roles: Roles,
    progress: Progress,
    where: Mapping[str, Sequence[str]] | None = None,
    stage: str = "processed",
) -> Processed:
    """The values at `stage`, with the flags of the whole recipe."""
    wanted = _steps_before(recipe, stage)
    ids = chosen_ids(contents, where or {})
    sources = contents.origin["source"]
    parts = _usable_parts(contents, ids)
    grid = axes.shared_grid(parts, sources)
    notes = [_shared_range_note(parts, recipe, sources)] if len(parts) > 1 else []
    labels = contents.labels.loc[ids]
    context = Context(
        neighbours(labels, sources.loc[ids], roles.resolved(contents.sample_labels)),
        _analysed_range(grid, recipe, "The spectra cover"),
        None,
        progress,
    )
    blank = _consensus_blank(contents, recipe, context)
    if blank is not None:
        context = _with_blank(context, blank, grid, notes)

    flags = pd.Series("", index=labels.index, dtype=object)
    scores = pd.DataFrame(index=labels.index)
    for part in parts:
        flags.loc[part.ids[is_invalid(part.between(*context.analysed))]] = INVALID
    gaps = [axes.gaps(part) for part in parts]
    parts = [axes.bridged(part, gap.ids) for part, gap in zip(parts, gaps, strict=True)]

    at_stage = parts
    for done, step in enumerate(recipe.steps):
        progress.update(done / len(recipe.steps), f"Preprocessing: {step.stage}")
        if not step.on_own_axis:
            parts = [_joined(parts, sources)]
        if isinstance(step, Rule):
            _judge(step, parts, context, flags, scores)
        else:
            parts = [step.apply(part, context) for part in parts]
        if done < wanted:
            at_stage = parts
    final = _with_gaps(_joined(parts, sources), gaps)
    flags.loc[final.ids[is_invalid(final)]] = INVALID
    shown = final if at_stage is parts else _with_gaps(_joined(at_stage, sources), gaps)
    return Processed(shown, flags, scores, context.neighbours, notes)


def _steps_before(recipe: Recipe, stage: str) -> int:
    """How many steps have run when the values are those of this stage."""
    after = {"raw": 0, "processed": len(recipe.steps)}
    for done, step in enumerate(recipe.steps, 1):
        if isinstance(step, Transform):
            after[step.stage] = after[step.step] = done
    if stage not in after:
        raise UserError(
            f'The recipe {recipe.name} has no stage "{stage}". It has: {", ".join(recipe.stages)}.'
        )
    return after[stage]


def _usable_parts(contents: Contents, ids: np.ndarray) -> list[Spectra]:
    """The raw spectra by axis. An axis with nothing to analyse on it gives way to the others."""
    parts = [axes.without_empty_ends(part) for part in contents.raw(ids)]
    rejected = {key for key, made in contents.decisions.items() if not made.keep}
    unused = [
        part
        for part in parts
        if len(parts) > 1
        and (rejected.issuperset(part.ids.tolist()) or not np.isfinite(part.intensity).any())
    ]
    used = [part for part in parts if part not in unused]
    if not used or not unused:
        return parts
    grid = axes.shared_grid(used, contents.origin["source"])
    return [*used, stack(unused, grid)]


def _shared_range_note(parts: list[Spectra], recipe: Recipe, sources: pd.Series) -> str:
    low, high = recipe.limits
    widths = [min(part.shift[-1], high) - max(part.shift[0], low) for part in parts]
    note = f"The spectra are on {len(parts)} different axes, and were interpolated onto one."
    if min(widths) < 0.95 * max(widths):
        narrowest = axes.describe_axis(parts[int(np.argmin(widths))], sources)
        note += f" Only the range that all share is used, and {narrowest}."
    return note


def _analysed_range(grid: np.ndarray, recipe: Recipe, subject: str) -> tuple[float, float]:
    low, high = recipe.limits
    if ((grid >= low) & (grid <= high)).sum() < FEWEST_POINTS:
        raise UserError(
            f"{subject} {span(grid[0], grid[-1])}, which leaves too little of the range to "
            f"analyse, {span(low, high)}. Change the range."
        )
    return max(low, grid[0]), min(high, grid[-1])


def _consensus_blank(contents: Contents, recipe: Recipe, context: Context) -> Spectra | None:
    """The mean over plates of each plate's mean blank, treated as the samples are up to then."""
    ids = contents.ids(BLANK)
    at = next((at for at, step in enumerate(recipe.steps) if isinstance(step, Background)), None)
    if at is None or not len(ids):
        return None
    sources = contents.origin["source"]
    alone = replace(context, neighbours=pd.Series(ids, index=ids))
    parts = []
    for part in map(axes.without_empty_ends, contents.raw(ids)):
        _analysed_range(part.shift, recipe, f"The blank {sources[part.ids[0]]} covers")
        part = part.take(np.isfinite(part.intensity).any(axis=1))
        if len(part):
            parts.append(_transformed(recipe.steps[:at], part, alone))
    if not parts:
        raise UserError(f"The blank {sources[ids[0]]} has no values. Import another.")
    blanks = _joined(parts, sources)
    plates = rows_by_group(column(blanks.labels, "plate").to_numpy())
    mean = np.mean([blanks.intensity[rows].mean(axis=0) for rows in plates], axis=0)
    return Spectra(blanks.shift, mean[None], blanks.labels.iloc[:1])


def _transformed(steps: Sequence[Step], spectra: Spectra, context: Context) -> Spectra:
    spectra = axes.bridged(spectra, axes.gaps(spectra).ids)
    for step in steps:
        if isinstance(step, Transform):
            spectra = step.apply(spectra, context)
    return spectra


def _with_blank(context: Context, blank: Spectra, grid: np.ndarray, notes: list[str]) -> Context:
    low, high = max(context.analysed[0], blank.shift[0]), min(context.analysed[1], blank.shift[-1])
    covers = f"The blank covers {span(blank.shift[0], blank.shift[-1])}"
    if ((grid >= low) & (grid <= high)).sum() < FEWEST_POINTS:
        raise UserError(
            f"{covers}, which does not overlap the spectra ({span(*context.analysed)})."
        )
    if high - low < 0.95 * np.ptp(context.analysed):
        notes.append(f"{covers}, so only {span(low, high)} is analysed.")
    return replace(context, blank=blank, analysed=(low, high))


def _judge(
    rule: Rule, parts: list[Spectra], context: Context, flags: pd.Series, scores: pd.DataFrame
) -> None:
    """Flag, in place, among the spectra that no earlier rule has flagged."""
    scores[rule.stage] = np.nan
    for part in parts:
        pending = (flags.loc[part.ids] == "").to_numpy()
        if pending.any():
            part = part if pending.all() else part.take(pending)
            flagged, scores.loc[part.ids, rule.stage] = rule.judge(part, context)
            flags.loc[part.ids[flagged]] = rule.stage


def _joined(parts: list[Spectra], sources: pd.Series) -> Spectra:
    return stack(parts, axes.shared_grid(parts, sources))


def _with_gaps(spectra: Spectra, gaps: list[Spectra]) -> Spectra:
    """Missing values go back where they were: no bridged value is ever passed off as measured."""
    if not any(map(len, gaps)):
        return spectra
    intensity = spectra.intensity.copy()
    for gap in filter(len, gaps):
        intensity[spectra.labels.index.get_indexer(gap.ids)] += gap.on(spectra.shift).intensity
    return spectra.with_intensity(intensity)
