"""Running a recipe over a project's spectra."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from .base.errors import UserError
from .calibration.plates import Calibration, calibration_inputs
from .data.labels import column, find_label, matching
from .data.plan import BLANK
from .data.spectra import FEWEST_POINTS, Spectra, stack
from .preprocessing import axes
from .preprocessing.quality.rules import INVALID, SHORT, is_invalid
from .preprocessing.quality.summary import recipe_notes
from .preprocessing.ranges import Background, Crop
from .preprocessing.recipe import Recipe
from .preprocessing.step import Context, Rule, Step, StepFailed, Transform
from .preprocessing.survey import Survey, Surveyor
from .progress import Progress
from .project.contents import Contents, Decision
from .roles import Roles, batch_numbers, neighbours

REJECTED = "rejected"
# These have no values to keep, so the user cannot overrule them.
UNUSABLE = (INVALID, SHORT)
_PREVIEW_NEIGHBOURS = 50


@dataclass(frozen=True, eq=False)
class Processed:
    """Every chosen sample spectrum, flagged or not. The tables are indexed by id.

    flags: the first rule that fired, or "". scores: a column for each rule.
    unjudged: by step, how many spectra a rule could not judge, and how many it was given.
    """

    recipe: Recipe
    spectra: Spectra
    flags: pd.Series
    scores: pd.DataFrame
    neighbours: pd.Series
    unjudged: dict[str, tuple[int, int]]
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
        reasons[rows[keep & ~np.isin(reasons[rows], UNUSABLE)]] = ""
        reasons[rows[~keep]] = REJECTED
        return pd.Series(reasons, self.flags.index, object)

    def overruled(self, decisions: Mapping[int, Decision]) -> dict[int, Decision]:
        """The decisions that changed whether a spectrum is used. Others only agree with a rule."""
        differs = (self.excluded(decisions) == "") != (self.flags == "")
        return {key: decisions[key] for key in self.flags.index[differs].tolist()}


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
        roles, labels = roles.resolved(contents.sample_labels), contents.labels.loc[ids]
        self._neighbours = neighbours(labels, self._sources.loc[ids], roles)
        groups = Context(self._neighbours, batch_numbers(labels, roles))
        self.surveyor = Surveyor(raw, blanks, rejected, self._sources, groups)
        self._known: dict[object, Any] = {}

    def run(self, recipe: Recipe, progress: Progress, keep: bool = True) -> Processed:
        """With each step's result kept, a change costs only the steps from there on."""
        survey = self.surveyor.survey(recipe)
        context = replace(survey.context, progress=progress)
        known, kept = self._known, {}

        def once(key: object, work: Callable[[], Any]) -> Any:
            result = known[key] if key in known else work()
            if keep:
                kept[key] = result
            return result

        flags, parts = survey.flags, survey.parts
        scores, unjudged = pd.DataFrame(index=flags.index), {}
        # A rule depends on the steps before it, and on what the survey found.
        history: tuple[object, ...] = (survey,)
        for at, step, parts in self._walk(recipe, survey, context, once):
            history += (step,)
            if isinstance(step, Rule):
                given = flags == ""
                with _blaming(at, step):
                    flags, scores[step.stage] = once(
                        history, partial(_judge, step, parts, context, flags)
                    )
                passed_over = int((given & scores[step.stage].isna()).sum())
                if passed_over:
                    unjudged[step.step] = passed_over, int(given.sum())
        self._known = kept
        final = self._finished(parts, survey)
        flags = flags.mask(is_invalid(final) & (flags != SHORT), INVALID)
        notes = self._notes + survey.notes + recipe_notes(flags, scores, unjudged, recipe)
        earlier = partial(self._at_stage, recipe, survey, kept)
        return Processed(recipe, final, flags, scores, self._neighbours, unjudged, notes, earlier)

    def _walk(
        self,
        recipe: Recipe,
        survey: Survey,
        context: Context,
        once: Callable[[object, Callable[[], Any]], Any],
    ) -> Iterator[tuple[int, Step, list[Spectra]]]:
        """Each active step, with its place and the values after it."""
        parts = survey.parts
        transforms: tuple[object, ...] = (survey.set_aside,)  # All that the values depend on.
        for at, step in recipe.active:
            context.progress.update(at / len(recipe.steps), f"Preprocessing: {step.stage}")
            with _blaming(at, step):
                if not step.on_own_axis and len(parts) > 1:
                    transforms += ("one grid",)
                    parts = once(transforms, partial(self._joined, parts))
                if isinstance(step, Transform):
                    transforms += (step,)
                    if isinstance(step, Crop):
                        transforms += (context.analysed,)
                    if isinstance(step, Background) and context.blank:
                        transforms += (context.blank.intensity.tobytes(),)
                    parts = once(transforms, partial(_apply, step, parts, context))
            yield at, step, parts

    def _at_stage(
        self,
        recipe: Recipe,
        survey: Survey,
        kept: dict[object, Any],
        stage: str,
        progress: Progress,
    ) -> Spectra:
        if stage == "raw":
            return self._finished(survey.parts, survey)
        transforms = ((at, step) for at, step in recipe.active if isinstance(step, Transform))
        places = [at for at, step in transforms if stage in (step.stage, step.step)]
        if not places:
            names = ", ".join(recipe.stages)
            raise UserError(f'The recipe {recipe.name} has no stage "{stage}". It has: {names}.')
        context = replace(survey.context, progress=progress)
        walk = self._walk(
            recipe, survey, context, lambda key, work: kept[key] if key in kept else work()
        )
        return self._finished(next(parts for at, _, parts in walk if at == places[-1]), survey)

    def preview(self, recipe: Recipe, place: int, ids: np.ndarray) -> tuple[Spectra, Spectra]:
        """A few spectra before and after one step, worked out from raw with their neighbours."""
        survey = self.surveyor.survey(recipe, lenient=True)
        wanted = self._neighbours.index[self._neighbours.isin(self._neighbours[ids[:1]])]
        near = wanted[np.argsort(np.abs(wanted - ids[0]), kind="stable")[:_PREVIEW_NEIGHBOURS]]
        before = parts = axes.among(survey.parts, np.union1d(ids, near))
        for at, step in recipe.active:
            if at <= place and isinstance(step, Transform):
                with _blaming(at, step):
                    if not step.on_own_axis:
                        parts = self._joined(axes.among(parts, ids))
                    after = _apply(step, parts, survey.context)
                before, parts = parts if at == place else after, after
        first, second = (self._finished(axes.among(each, ids), survey) for each in (before, parts))
        return first, second

    def _joined(self, parts: list[Spectra]) -> list[Spectra]:
        return [stack(parts, axes.shared_grid(parts, self._sources))]

    def _finished(self, parts: list[Spectra], survey: Survey) -> Spectra:
        joined = self._joined(parts)[0]
        return axes.with_gaps(joined, axes.among(survey.gaps, joined.ids))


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
