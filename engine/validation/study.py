"""The chosen, kept spectra with their target, batches and units. Every question starts here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd

from ..base.errors import UserError
from ..base.wording import listing
from ..correction import Fit
from ..correction.balance import reason_to_decline
from ..correction.controls import Controls, control_levels
from ..data.amounts import read_amounts
from ..data.labels import column, distinct
from ..data.spectra import Spectra
from ..models import MODELS
from ..models.model import MOST_FOR_COMPARISON, MOST_LEARNED, Lesson, Model
from ..models.target import Classes, Numbers, Target
from ..models.tuning import Groups
from ..processing import Processed, process
from ..progress import Progress
from ..project.contents import Contents, Decision
from ..roles import batch_names, group_codes, units
from . import splits
from .analysis import Settings
from .cross_validation import can_run
from .extremes import flagged_ends
from .inputs import check_repeats, check_some_are_kept, check_target, check_varies, checked
from .left_out import unscorable
from .splits import Fold


@dataclass(frozen=True, eq=False)
class Study:
    """The arrays that end in `_of` give each spectrum's number in a list or among the groups.

    settings: as they were asked, in the project's spelling.
    processed, excluded: all chosen spectra, and by id why each was not kept, or "".
    spectra: those that are scored. controls: the kept controls, which never are.
    classes: the target's values as text, also where they are numbers.
    left_out: by id, why a chosen spectrum is not scored.
    """

    contents: Contents
    settings: Settings
    processed: Processed
    excluded: pd.Series
    spectra: Spectra
    controls: Spectra
    left_out: dict[int, str]
    target: Target
    classes: list[str]
    class_of: np.ndarray
    batches: list[str]
    batch_of: np.ndarray
    unit_of: np.ndarray

    @cached_property
    def well_of(self) -> np.ndarray | None:
        """None where the spectra have no wells."""
        wells, plates = (column(self.spectra.labels, name) for name in ("well", "plate"))
        unit_of = pd.Series(self.unit_of, wells.index)
        return group_codes(unit_of, plates, wells) if (wells != "").any() else None

    @cached_property
    def folds(self) -> list[Fold]:
        """The folds that hold out whole batches."""
        return splits.held_out(self.batch_of, self.settings.seed)

    @cached_property
    def untestable(self) -> str | None:
        """Why no batch can be held out, if so."""
        roles, batches = self.settings.roles, pd.Series(self.batch_of)
        if roles.batch is None:
            return "No label is chosen as the batch, so no replicate can be held out."
        if len(self.batches) < 2:
            only = f"{roles.batch} = {self.batches[0]}"
            return f"There is only one batch ({only}), so none can be held out."
        in_several = (batches.groupby(self.class_of).nunique() > 1).sum()
        if isinstance(self.target, Classes) and in_several < 2:
            return (
                f"{roles.target} is tied to {roles.batch}: no two classes each occur in two or "
                "more batches, so a class cannot be told from its batch."
            )
        return None

    @cached_property
    def uncorrectable(self) -> str | None:
        """Why correcting the batches would remove real differences, if so."""
        batches, classes = np.array(self.batches), np.array(self.classes)
        return reason_to_decline(batches[self.batch_of], classes[self.class_of], self.unit_of)

    @property
    def usable_folds(self) -> list[Fold]:
        """Those of `folds` that can run."""
        return [] if self.untestable else [f for f in self.folds if can_run(f, self.target)]

    @cached_property
    def overruled(self) -> list[Decision]:
        """The user's decisions on these spectra that went against the rules."""
        decisions = self.processed.overruled(self.contents.decisions)
        return [made for key, made in decisions.items() if key in self.excluded]

    def model(self, name: str) -> Model:
        """The classifier of this name, in the form that suits a study of this size."""
        if self.settings.exact:
            return MODELS[name]
        return MODELS[name].suited(len(self.spectra), len(self.spectra.shift), len(self.classes))

    @property
    def most_for_comparison(self) -> int:
        """How many spectra a shuffled fold or a probe learns from."""
        return MOST_LEARNED if self.settings.exact else MOST_FOR_COMPARISON

    def quicker_notes(self, names: Iterable[str]) -> list[str]:
        """A sentence for each of these models that is run in a quicker form."""
        return [
            f"The study is large, so {MODELS[name].title} is {self.model(name).described}."
            for name in names
            if self.model(name) != MODELS[name]
        ]

    def lesson(self, progress: Progress) -> Lesson:
        """All the spectra, for a model that is tuned on whole batches, as it is tested."""
        intensity, groups = self.spectra.intensity, Groups(self.batch_of, self.unit_of)
        return Lesson(intensity, self.target, groups, self.batch_of, self.settings.seed, progress)

    def by_controls(self) -> Fit | None:
        """The correction by controls, if any were named. Raises UserError if a batch has none."""
        if not self.settings.controls:
            return None
        levels, without = control_levels(self.controls, self.settings.roles, self.batches)
        if without:
            raise UserError(f"There is no kept control in batch {listing(without)}.")
        return partial(Controls, levels)


def make_study(
    contents: Contents,
    settings: Settings,
    progress: Progress,
    numeric: bool = False,
    only: Sequence[str] = (),
    scores_lone_classes: bool = False,
) -> Study:
    """Check the settings, preprocess once, and keep the spectra that can be scored.

    The target is a label's classes or, if `numeric`, its numbers. `only` names the classes that
    take part, in the order in which they are numbered. A class that only one batch has cannot be
    held out, and so is left out unless `scores_lone_classes`.
    """
    settings = checked(settings, contents)
    roles, recipe = settings.roles, settings.recipe or contents.recipe
    check_target(settings, contents, numeric, only, is_learned=not scores_lone_classes)
    processed = process(contents, recipe, roles, progress, settings.where, settings.ids)
    excluded, labels = processed.excluded(contents.decisions), processed.spectra.labels
    if numeric:
        excluded[flagged_ends(excluded, labels, roles)] = ""
    name, value = settings.controls or (None, None)
    is_control = column(labels, name) == value
    if only:
        excluded = excluded[column(labels, roles.target).isin(only) | is_control]
    check_some_are_kept(excluded, column(labels, roles.target), only, recipe)
    is_kept = excluded.reindex(labels.index) == ""
    left_out = excluded[excluded != ""].to_dict()
    candidates, keeps_lone = labels[is_kept & ~is_control], numeric or scores_lone_classes
    left_out |= unscorable(candidates, contents.checksums(), roles, numeric, keeps_lone)
    is_scored = is_kept & ~is_control & ~labels.index.isin(left_out)
    spectra = processed.spectra.take(is_scored.to_numpy())
    targets, names = column(spectra.labels, roles.target), batch_names(spectra.labels, roles.batch)
    check_varies(targets, roles, numeric)
    if not keeps_lone:
        check_repeats(targets, roles)
    classes, batches = list(only) or distinct(targets), distinct(names) or [""]
    class_of = pd.Index(classes).get_indexer(targets)
    target: Target = Classes(class_of)
    unit_of = units(spectra.labels, roles)
    if numeric:
        # All the chosen spectra have a say in the unit, and "0,5" and "0.5 mM" are one value.
        amounts = read_amounts(column(labels, roles.target))
        target = Numbers(amounts.numbers[spectra.ids].to_numpy(), amounts.unit)
        _, firsts, class_of = np.unique(target.values, return_index=True, return_inverse=True)
        classes = targets.iloc[firsts].tolist()
        unit_of = units(spectra.labels.assign(**{roles.target or "": class_of}), roles)
    return Study(
        contents=contents,
        settings=settings,
        processed=processed,
        excluded=excluded,
        spectra=spectra,
        controls=processed.spectra.take((is_kept & is_control).to_numpy()),
        left_out=left_out,
        target=target,
        classes=classes,
        class_of=class_of,
        batches=batches,
        batch_of=pd.Index(batches).get_indexer(names),
        unit_of=unit_of,
    )
