"""Running a recipe over a project's spectra."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ramanplate.engine.acquisition.plan import BLANK
from ramanplate.engine.calibration.plates import Calibration, calibration_inputs
from ramanplate.engine.errors import UserError
from ramanplate.engine.labels import column, find_label, matching
from ramanplate.engine.preprocessing import axes
from ramanplate.engine.preprocessing.blank import consensus_blank
from ramanplate.engine.preprocessing.ranges import Crop, Cut
from ramanplate.engine.preprocessing.recipe import Recipe
from ramanplate.engine.preprocessing.step import FEWEST_POINTS, Context, Rule, Step, Transform
from ramanplate.engine.progress import Progress
from ramanplate.engine.project.contents import Contents, Decision
from ramanplate.engine.quality.rules import is_invalid
from ramanplate.engine.quality.summary import spared_notes
from ramanplate.engine.roles import Roles, neighbours
from ramanplate.engine.spectra import Spectra, stack
from ramanplate.engine.wording import span

INVALID = "invalid"
REJECTED = "rejected"
_PREVIEW_NEIGHBOURS = 50


class StepFailed(UserError):
    """`at` is the step's place in the recipe."""

    def __init__(self, at: int, step: Step, cause: object) -> None:
        super().__init__(f"{step.title}: {cause}")
        self.at = at


@dataclass(frozen=True, eq=False)
class Processed:
    """Every chosen sample spectrum, flagged or not. The tables are indexed by id.

    flags: the first rule that fired, or "". scores: a column for each rule.
    """

    recipe: Recipe
    spectra: Spectra
    flags: pd.Series
    scores: pd.DataFrame
    neighbours: pd.Series
    notes: list[str]
    _earlier: Callable[[str, Progress], Spectra]

    def at(self, stage: str, progress: Progress | None = None) -> Spectra:
        """The values at a stage of the recipe, worked out again unless they were kept."""
        if stage == "processed":
            return self.spectra
        return self._earlier(stage, progress or Progress())

    def excluded(self, decisions: Mapping[int, Decision]) -> pd.Series:
        """Why each spectrum is left out, or "". The user's word wins where there are values."""
        rows = self.flags.index.get_indexer(list(decisions))
        keep = np.array([made.keep for made in decisions.values()], bool)[rows >= 0]
        rows, reasons = rows[rows >= 0], self.flags.to_numpy(object, copy=True)
        reasons[rows[keep & (reasons[rows] != INVALID)]] = ""
        reasons[rows[~keep]] = REJECTED
        return pd.Series(reasons, self.flags.index, object)


def chosen_ids(contents: Contents, where: Mapping[str, Sequence[str]]) -> np.ndarray:
    labels = contents.sample_labels
    if not len(labels):
        raise UserError("The project has no sample spectra. Import or measure some first.")
    return labels.index[matching(labels, where)].to_numpy()


def pipeline_inputs(contents: Contents, roles: Roles) -> object:
    """Equal for as long as a `Pipeline` made from these would give the same values and flags."""
    rejected = np.zeros(contents.next_id, bool)
    rejected[[key for key, made in contents.decisions.items() if not made.keep]] = True
    live: dict[int, np.ndarray] = {}
    for block in contents.blocks:  # A run has thousands, all on one axis.
        if id(block.axis) not in live and not rejected[block.ids].all():
            live[id(block.axis)] = block.axis
    roles = roles.resolved(contents.sample_labels)
    grouping = (roles.batch, roles.unit, "plate", "well")
    return (
        contents.origin.index.tolist(),
        contents.recipe.calibrates and calibration_inputs(contents),
        {axis.tobytes() for axis in live.values()},
        [column(contents.labels, name).tolist() for name in grouping],
        find_label([name or "" for name in grouping], roles.target),
    )


def process(
    contents: Contents,
    recipe: Recipe,
    roles: Roles,
    progress: Progress,
    where: Mapping[str, Sequence[str]] | None = None,
) -> Processed:
    return Pipeline(contents, roles, where, recipe.calibrates).run(recipe, progress, keep=False)


class Pipeline:
    """Spectra made ready for any recipe that agrees on calibrating."""

    def __init__(
        self,
        contents: Contents,
        roles: Roles,
        where: Mapping[str, Sequence[str]] | None = None,
        calibrate: bool | None = None,
    ) -> None:
        """It calibrates as the project's own recipe says, unless told."""
        ids = chosen_ids(contents, where or {})
        self._sources = contents.origin["source"]
        rejected = {key for key, made in contents.decisions.items() if not made.keep}
        self._notes: list[str] = []
        calibration, raw, blanks = (
            Calibration(contents),
            contents.raw(ids),
            contents.raw(contents.ids(BLANK)),
        )
        self.references = calibration.references
        if contents.recipe.calibrates if calibrate is None else calibrate:
            raw, blanks = calibration.apply(raw, self._notes), calibration.apply(blanks, [])
        else:
            calibration.refuse_pixels(raw + blanks)
        self._raw = axes.usable_parts(raw, rejected, self._sources)
        self.grid = axes.shared_grid(self._raw, self._sources)
        self._gaps = [axes.gaps(part) for part in self._raw]
        self._parts = [axes.bridged(p, g.ids) for p, g in zip(self._raw, self._gaps, strict=True)]
        self._blanks = blanks
        roles = roles.resolved(contents.sample_labels)
        self._neighbours = neighbours(contents.labels.loc[ids], self._sources.loc[ids], roles)
        self._known: dict[object, Any] = {}

    def run(self, recipe: Recipe, progress: Progress, keep: bool = True) -> Processed:
        """With each step's result kept, a change costs only the steps from there on."""
        notes = self._notes + axes.shared_range_notes(self._raw, recipe.limits, self._sources)
        context = self.context(recipe, progress, notes)
        known, kept = self._known, {}

        def once(key: object, work: Callable[[], Any]) -> Any:
            result = known[key] if key in known else work()
            if keep:
                kept[key] = result
            return result

        flags = pd.Series("", self._neighbours.index, object)
        scores = pd.DataFrame(index=flags.index)
        for part in self._raw:
            flags.loc[part.ids[is_invalid(context.inside(part))]] = INVALID
        # A rule depends on the steps before it, and on the range that the recipe ends on.
        history: tuple[object, ...] = (context.analysed, context.cuts)
        parts = self._parts
        for at, step, parts in self._walk(recipe, context, once):
            history += (step,)
            if isinstance(step, Rule):
                with _blaming(at, step):
                    flags, scores[step.stage] = once(
                        history, partial(_judge, step, parts, context, flags)
                    )
        self._known = kept
        final = self._finished(parts)
        flags = flags.mask(is_invalid(final), INVALID)
        notes += spared_notes(flags, scores, recipe)
        earlier = partial(self._at_stage, recipe, context, kept)
        return Processed(recipe, final, flags, scores, self._neighbours, notes, earlier)

    def _walk(
        self, recipe: Recipe, context: Context, once: Callable[[object, Callable[[], Any]], Any]
    ) -> Iterator[tuple[int, Step, list[Spectra]]]:
        """Each active step, with its place and the values after it."""
        parts = self._parts
        transforms: tuple[object, ...] = ()  # All that the values depend on.
        for at, step in recipe.active:
            context.progress.update(at / len(recipe.steps), f"Preprocessing: {step.stage}")
            with _blaming(at, step):
                if not step.on_own_axis and len(parts) > 1:
                    transforms += ("one grid",)
                    parts = once(transforms, partial(self._joined, parts))
                if isinstance(step, Transform):
                    transforms += (step,)
                    parts = once(transforms, partial(_apply, step, parts, context))
            yield at, step, parts

    def _at_stage(
        self,
        recipe: Recipe,
        context: Context,
        kept: dict[object, Any],
        stage: str,
        progress: Progress,
    ) -> Spectra:
        if stage == "raw":
            return self._finished(self._parts)
        transforms = ((at, step) for at, step in recipe.active if isinstance(step, Transform))
        places = [at for at, step in transforms if stage in (step.stage, step.step)]
        if not places:
            names = ", ".join(recipe.stages)
            raise UserError(f'The recipe {recipe.name} has no stage "{stage}". It has: {names}.')
        context = replace(context, progress=progress)
        walk = self._walk(recipe, context, lambda key, work: kept[key] if key in kept else work())
        return self._finished(next(parts for at, _, parts in walk if at == places[-1]))

    def preview(self, recipe: Recipe, place: int, ids: np.ndarray) -> tuple[Spectra, Spectra]:
        """A few spectra before and after one step, worked out from raw with their neighbours."""
        context = self.context(recipe, Progress(), [], lenient=True)
        wanted = self._neighbours.index[self._neighbours.isin(self._neighbours[ids[:1]])]
        near = wanted[np.argsort(np.abs(wanted - ids[0]), kind="stable")[:_PREVIEW_NEIGHBOURS]]
        before = parts = axes.among(self._parts, np.union1d(ids, near))
        for at, step in recipe.active:
            if at <= place and isinstance(step, Transform):
                with _blaming(at, step):
                    if not step.on_own_axis:
                        parts = self._joined(axes.among(parts, ids))
                    after = _apply(step, parts, context)
                before, parts = parts if at == place else after, after
        first, second = (self._joined(axes.among(each, ids))[0] for each in (before, parts))
        return first, second

    def context(
        self, recipe: Recipe, progress: Progress, notes: list[str], lenient: bool = False
    ) -> Context:
        low, high = self.grid[[0, -1]]
        for at, step in recipe.active:
            if isinstance(step, Crop):
                if (
                    axes.points_between(self.grid, max(low, step.low), min(high, step.high))
                    >= FEWEST_POINTS
                ):
                    low, high = max(low, step.low), min(high, step.high)
                elif not lenient:
                    raise StepFailed(
                        at,
                        step,
                        f"The spectra cover {span(low, high)}, which leaves too little of "
                        f"{span(step.low, step.high)}. Change the range.",
                    )
        cuts = tuple((step.low, step.high) for _, step in recipe.active if isinstance(step, Cut))
        context = Context(self._neighbours, (low, high), cuts, None, progress)
        blank = consensus_blank(self._blanks, recipe, context, self._sources)
        if blank is not None:
            covers = f"The blank covers {span(blank.shift[0], blank.shift[-1])}"
            shared = max(low, blank.shift[0]), min(high, blank.shift[-1])
            if axes.points_between(self.grid, *shared) < FEWEST_POINTS:
                raise UserError(
                    f"{covers}, which does not overlap the spectra ({span(low, high)})."
                )
            if np.ptp(shared) < 0.95 * (high - low):
                notes.append(f"{covers}, so only {span(*shared)} is analysed.")
            context = replace(context, blank=blank, analysed=shared)
        left = context.inside(Spectra(self.grid, self.grid[None], pd.DataFrame()))
        if len(left.shift) < FEWEST_POINTS and not lenient:
            at, step = next((at, step) for at, step in recipe.active if isinstance(step, Cut))
            raise StepFailed(at, step, "That leaves too little. Cut out less.")
        return context

    def _joined(self, parts: list[Spectra]) -> list[Spectra]:
        return [stack(parts, axes.shared_grid(parts, self._sources))]

    def _finished(self, parts: list[Spectra]) -> Spectra:
        return axes.with_gaps(self._joined(parts)[0], self._gaps)


@contextmanager
def _blaming(at: int, step: Step) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise StepFailed(at, step, error) from error


def _apply(step: Transform, parts: list[Spectra], context: Context) -> list[Spectra]:
    parts = [step.apply(part, context) for part in parts]
    if min(len(part.shift) for part in parts) < FEWEST_POINTS:
        raise UserError("That leaves too few points. Change the range.")
    return parts


def _judge(
    rule: Rule, parts: list[Spectra], context: Context, flags: pd.Series
) -> tuple[pd.Series, pd.Series]:
    """The flags with this rule's added, and its scores. It sees only those not flagged before."""
    flags, scores = flags.copy(), pd.Series(np.nan, flags.index)
    for part in axes.among(parts, flags.index[flags == ""].to_numpy()):
        flagged, scores.loc[part.ids] = rule.judge(part, context)
        flags.loc[part.ids[flagged]] = rule.stage
    return flags, scores
