"""Running a recipe over a project's spectra."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from .base.errors import UserError
from .base.wording import Note
from .calibration.alignment import aligned, axis_notes
from .calibration.plates import Calibration, calibration_inputs
from .data.labels import column, find_label, matching
from .data.plan import BLANK
from .data.spectra import FEWEST_POINTS, Spectra
from .metadata.places import pictured
from .preprocessing import axes
from .preprocessing.aligning import Align
from .preprocessing.despike import Despike
from .preprocessing.executor import Cache, Executed, execute
from .preprocessing.quality.rules import INVALID, SHORT, is_invalid
from .preprocessing.recipe import Recipe
from .preprocessing.response import Intensity, responses_in
from .preprocessing.step import Context, Referenced, Step, Transform
from .preprocessing.summary import recipe_notes
from .preprocessing.survey import Survey, Surveyor
from .preprocessing.whitaker_hayes import WhitakerHayes
from .progress import Progress
from .project.contents import Contents, Decision
from .roles import Roles, batch_numbers, neighbours

REJECTED = "rejected"
# These have no values to keep, so the user cannot overrule them.
UNUSABLE = (INVALID, SHORT)
_PREVIEW_NEIGHBOURS = 50


@dataclass(frozen=True, eq=False)
class Processed(Executed):
    """Every chosen sample spectrum after a recipe, flagged or not.

    context: the range, blank, bands and neighbours that the steps had, and what they learned.
    references: the peaks that the standards were aligned on.
    """

    recipe: Recipe
    context: Context
    references: dict[str, np.ndarray]
    notes: list[Note]
    _after: Callable[[list[tuple[int, Step]], Progress], Spectra]

    def at(self, stage: str, progress: Progress | None = None) -> Spectra:
        """The values at a stage of the recipe, worked out again unless they were kept."""
        if stage == "processed":
            return self.spectra
        recipe = self.recipe
        transforms = [(at, step) for at, step in recipe.active if isinstance(step, Transform)]
        places = [at for at, step in transforms if stage in (step.stage, step.step)]
        if not places and stage != "raw":
            names = ", ".join(recipe.stages)
            raise UserError(f'The recipe {recipe.name} has no stage "{stage}". It has: {names}.')
        steps = [(at, step) for at, step in recipe.active if at <= max(places, default=-1)]
        return self._after(steps, progress or Progress())

    def after_only(self, steps: Sequence[Step], progress: Progress) -> Spectra:
        """The values if just these of the recipe's steps run. The range stays as it was found."""
        return self._after([each for each in self.recipe.active if each[1] in steps], progress)

    def excluded(self, decisions: Mapping[int, Decision]) -> pd.Series:
        """By id, why each spectrum is left out, or "". The user's decision overrules a rule."""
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


def chosen_ids(
    contents: Contents, where: Mapping[str, Sequence[str]], only: Sequence[int] | None = None
) -> np.ndarray:
    """The ids of the sample spectra that have, for each label in `where`, one of its values.

    `only` narrows them to these ids.
    """
    labels = contents.sample_labels
    if not len(labels):
        raise UserError("The project has no sample spectra. Import or measure some first.")
    ids = labels.index[matching(labels, where)].to_numpy()
    if only is not None and not len(ids := ids[np.isin(ids, only)]):
        raise UserError("None of the selected spectra is left to analyse. Select others.")
    return ids


def pipeline_inputs(contents: Contents, roles: Roles) -> object:
    """A value that stays equal while a `Pipeline` of these would give the same results."""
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
        contents.recipe.aligns,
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
    only: Sequence[int] | None = None,
) -> Processed:
    """The project's sample spectra after a recipe, with each one's flag.

    `roles` say which spectra are neighbours. `where` keeps those with one of a label's values,
    and `only` those with these ids.
    """
    return Pipeline(contents, roles, where, recipe.calibrates, only, recipe.aligns).run(
        recipe, progress, keep=False
    )


class Pipeline:
    """A project's spectra, calibrated and ready for recipes. The recipe editor keeps one."""

    def __init__(
        self,
        contents: Contents,
        roles: Roles,
        where: Mapping[str, Sequence[str]] | None = None,
        calibrate: bool | None = None,
        only: Sequence[int] | None = None,
        aligns: Sequence[Align] | None = None,
    ) -> None:
        """It calibrates and aligns as the project's own recipe says, unless told."""
        ids = chosen_ids(contents, where or {}, only)
        self._sources = contents.origin["source"]
        rejected = {key for key, made in contents.decisions.items() if not made.keep}
        self._calibration_notes: list[str] = []
        calibration, raw, blanks = (
            Calibration(contents),
            contents.raw(ids),
            contents.raw(contents.ids(BLANK)),
        )
        self._references = calibration.references
        if contents.recipe.calibrates if calibrate is None else calibrate:
            raw, blanks = (
                calibration.apply(raw, self._calibration_notes),
                calibration.apply(blanks, []),
            )
        else:
            calibration.refuse_pixels(raw + blanks)
        roles, labels = roles.resolved(contents.sample_labels), contents.labels.loc[ids]
        self._axis_notes: list[Note] = []
        aligns = contents.recipe.aligns if aligns is None else aligns
        raw, blanks = aligned(raw, blanks, aligns, roles.batch, self._axis_notes)
        self._axis_notes += axis_notes(raw, roles.batch)
        groups = Context(
            neighbours(labels, self._sources[ids], roles),
            batch_numbers(labels, roles),
            pictured(contents),
            responses_in(contents.origin),
        )
        self._surveyor = Surveyor(raw, blanks, rejected, self._sources, groups)
        self._join = partial(axes.joined, sources=self._sources)
        # The ids that had no say in the grid, and the steps' results for that choice of them.
        self._kept: tuple[object, dict[object, Any]] = (), {}

    def run(self, recipe: Recipe, progress: Progress, keep: bool = True) -> Processed:
        """With `keep`, each step's result is kept for the next run, which takes more memory."""
        survey, (set_aside, known) = self._surveyor.survey(recipe), self._kept
        cache = Cache(known if set_aside == survey.set_aside else {}, {} if keep else None)
        done = self._execute(recipe.active, survey, progress, cache, survey.flags)
        self._kept = survey.set_aside, cache.kept or {}
        flags = done.flags.mask(is_invalid(done.spectra) & (done.flags != SHORT), INVALID)
        notes = [Note(text, "calibration") for text in self._calibration_notes]
        notes += self._axis_notes
        notes += [Note(text, "range") for text in survey.notes]
        notes += [
            Note(t, "recipe") for t in recipe_notes(flags, done.scores, done.unjudged, recipe)
        ]
        return Processed(
            **vars(replace(done, flags=flags)),
            recipe=recipe,
            context=replace(survey.context, learned=done.learned),
            references=self._references,
            notes=notes,
            _after=partial(self._after, survey, Cache(cache.kept or {})),
        )

    def preview(self, recipe: Recipe, place: int, ids: np.ndarray) -> tuple[Spectra, Spectra]:
        """These spectra before and after the step at `place`, despiked with their neighbours."""
        survey = self._surveyor.survey(recipe, lenient=True)
        groups = survey.context.neighbours
        wanted = groups.index[groups.isin(groups[ids[:1]])]
        near = wanted[np.argsort(np.abs(wanted - ids[0]), kind="stable")[:_PREVIEW_NEIGHBOURS]]
        parts, shared = axes.among(survey.parts, np.union1d(ids, near)), dict[object, Any]()
        context = replace(survey.context, learned=self._learned(recipe, place, survey))

        def join(parts: list[Spectra]) -> Spectra:
            return self._join(axes.among(parts, ids))

        def before(end: int) -> Spectra:
            steps = [(at, step) for at, step in recipe.active if at < end]
            cache = Cache(shared, shared)
            done = execute(steps, parts, context, join, with_neighbours=True, cache=cache)
            return axes.with_gaps(done.spectra, survey.gaps)

        return before(place), before(place + 1)

    def despiked(self, recipe: Recipe, progress: Progress) -> list[tuple[Spectra, Spectra]]:
        """For each axis, all of it: the spectra as measured, and after the cleaning steps."""
        steps = [s for _, s in recipe.active if isinstance(s, Despike | WhitakerHayes | Intensity)]
        context = replace(self._surveyor.for_despiking(), progress=progress)
        found = []
        for raw in self._surveyor.parts:
            gaps = axes.gaps(raw)
            cleaned = axes.bridged(raw, gaps.ids)
            for step in steps if len(raw.shift) >= FEWEST_POINTS else ():
                cleaned = step.apply(cleaned, context)
            found.append((raw, axes.with_gaps(cleaned, [gaps])))
        return found

    def _learned(self, recipe: Recipe, place: int, survey: Survey) -> dict[int, Spectra]:
        """The references of the steps up to `place`, which come from all the spectra."""
        places = [at for at, step in recipe.active if at <= place and isinstance(step, Referenced)]
        if not places:
            return {}
        set_aside, known = self._kept
        cache = Cache(known if set_aside == survey.set_aside else {})
        steps = [(at, step) for at, step in recipe.active if at <= places[-1]]
        return self._execute(steps, survey, Progress(), cache).learned

    def _after(
        self, survey: Survey, cache: Cache, steps: list[tuple[int, Step]], progress: Progress
    ) -> Spectra:
        return self._execute(steps, survey, progress, cache).spectra

    def _execute(
        self,
        steps: list[tuple[int, Step]],
        survey: Survey,
        progress: Progress,
        cache: Cache,
        flags: pd.Series | None = None,
    ) -> Executed:
        context = replace(survey.context, progress=progress)
        done = execute(
            steps, survey.parts, context, self._join, with_neighbours=True, flags=flags, cache=cache
        )
        return replace(done, spectra=axes.with_gaps(done.spectra, survey.gaps))
