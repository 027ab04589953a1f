"""Which spectra can be scored, and what their design allows. Only this reads every label."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..base.errors import UserError
from ..base.wording import count, listing
from ..correction.balance import reason_to_decline
from ..data.labels import column, distinct
from ..data.spectra import Spectra, rows_by_group
from ..models.model import MOST_LEARNED
from ..models.tuning import Groups
from ..preprocessing.quality.summary import tally
from ..roles import Roles, batch_names, group_codes, units
from . import splits
from .analysis import Scheme, Settings
from .splits import Fold


@dataclass(frozen=True, eq=False)
class Design:
    """`class_of` and `batch_of` give each spectrum's place in `classes` and `batches`.

    left_out: by id, why a kept spectrum cannot be scored.
    """

    spectra: Spectra
    classes: list[str]
    batches: list[str]
    class_of: np.ndarray
    batch_of: np.ndarray
    unit_of: np.ndarray
    well_of: np.ndarray | None
    control_levels: np.ndarray
    controls_declined: str | None
    folds: dict[Scheme, list[Fold]]
    declined: dict[Scheme, str]
    correction_declined: str | None
    notes: list[str]
    left_out: dict[int, str]

    def truth(self, scheme: Scheme) -> np.ndarray:
        return self.batch_of if scheme == "batch_probe" else self.class_of

    def groups(self, scheme: Scheme) -> Groups:
        """A model is tuned on the same kind of split as it is tested on."""
        if scheme == "shuffled":
            return Groups.none(len(self.class_of))
        return Groups(self.class_of if scheme == "batch_probe" else self.batch_of, self.unit_of)


def make_design(kept: Spectra, checksums: pd.Series, settings: Settings) -> Design:
    """`checksums`, by id, are equal for spectra whose raw values are."""
    notes: list[str] = []
    roles, seed = settings.roles, settings.seed
    is_control = np.zeros(len(kept), bool)
    if settings.controls:
        is_control = (column(kept.labels, settings.controls[0]) == settings.controls[1]).to_numpy()
        notes.append(f"{count(is_control.sum())} of controls are not scored.")
    controls, kept = kept.take(is_control), kept.take(~is_control) if is_control.any() else kept
    spectra, left_out = _scorable(kept, checksums, roles)
    targets, names = column(spectra.labels, roles.target), batch_names(spectra.labels, roles.batch)
    classes, batches = distinct(targets), distinct(names) or [""]
    if len(classes) < 2:
        raise UserError(
            f"There is only one class among the kept spectra ({roles.target} = {classes[0]}), so "
            "there is nothing to tell apart. Choose a label with two or more values."
        )
    if len(classes) > len(spectra) / 2:
        raise UserError(
            f"{roles.target} has {len(classes)} values among {count(len(spectra))}. An audit needs "
            "several spectra of each class."
        )
    class_of, batch_of = (
        pd.Index(classes).get_indexer(targets),
        pd.Index(batches).get_indexer(names),
    )
    folds: dict[Scheme, list[Fold]] = {
        "held_out": splits.held_out(batch_of, seed),
        "shuffled": splits.shuffled(class_of, seed),
        "batch_probe": splits.batch_probe(class_of, batch_of),
    }
    declined: dict[Scheme, str] = {}
    if reason := _no_held_out_test(targets, names, roles):
        declined["held_out"] = reason
    else:
        notes += _missing_classes(folds["held_out"], targets, names, roles)
    if not any(len(set(batch_of[fold.test])) > 1 for fold in folds["batch_probe"]):
        declined["batch_probe"] = reason or "No class shares two batches with other classes."
    unit_of, wells = units(spectra.labels, roles), column(spectra.labels, "well")
    plates = column(spectra.labels, "plate")
    unit = column(spectra.labels, roles.unit)
    if (mixed := targets[unit != ""].groupby([names, unit]).nunique().gt(1).sum()) > 0:
        notes.append(f"{count(mixed, 'unit')} held more than one class, and counted once for each.")
    if len(spectra) > MOST_LEARNED:
        notes.append(
            f"No model learned from more than {MOST_LEARNED:,} spectra. Where there were more, it "
            "was given a random subset, even over the units. Every spectrum was tested."
        )
    levels, without = control_levels(controls, roles, batches)
    return Design(
        spectra=spectra,
        classes=classes,
        batches=batches,
        class_of=class_of,
        batch_of=batch_of,
        unit_of=unit_of,
        well_of=group_codes(pd.Series(unit_of, wells.index), plates, wells)
        if (wells != "").any()
        else None,
        control_levels=levels,
        controls_declined=f"There is no kept control in batch {listing(without)}."
        if without
        else None,
        folds=folds,
        declined=declined,
        correction_declined=reason_to_decline(names.to_numpy(), targets.to_numpy(), unit_of),
        notes=notes + _spelling_notes(spectra.labels, roles),
        left_out=left_out,
    )


def control_levels(
    controls: Spectra, roles: Roles, batches: list[str]
) -> tuple[np.ndarray, list[str]]:
    """The mean of each batch's control units, and the batches that have none."""
    names = batch_names(controls.labels, roles.batch).str.casefold().to_numpy()
    levels, without = np.zeros((len(batches), len(controls.shift))), []
    for number, batch in enumerate(batches):
        own = controls.take(names == batch.casefold())
        if len(own):
            members = rows_by_group(column(own.labels, roles.unit).to_numpy())
            levels[number] = np.mean([own.intensity[rows].mean(axis=0) for rows in members], axis=0)
        else:
            without.append(batch)
    return levels, without


def _scorable(
    spectra: Spectra, checksums: pd.Series, roles: Roles
) -> tuple[Spectra, dict[int, str]]:
    """Without the spectra that lack a role, repeat another batch's, or have no second batch."""
    targets, names = column(spectra.labels, roles.target), batch_names(spectra.labels, roles.batch)
    keep, left_out = pd.Series(True, index=targets.index), dict[int, str]()

    def leave_out(which: pd.Series, why: str) -> None:
        left_out.update(dict.fromkeys(keep.index[keep & which].tolist(), why))
        keep[which] = False

    leave_out(targets == "", f"with no {roles.target}")
    if roles.batch:
        leave_out(names == "", f"with no {roles.batch}")
    if not keep.any():
        lacking = tally(pd.Series(left_out))
        raise UserError(f"No kept spectrum has all the labels needed. There are {lacking}.")
    first_batch = names.where(keep).groupby(checksums[spectra.ids]).transform("first")
    leave_out(names != first_batch, f"copied exactly from another {roles.batch}")
    spread = names[keep].groupby(targets[keep]).nunique()
    if (spread > 1).sum() >= 2:
        lone = distinct(spread.index[spread == 1])
        leave_out(targets.isin(lone), f"of {listing(lone)}, found in one {roles.batch} only")
    return spectra if keep.all() else spectra.take(keep.to_numpy()), left_out


def _no_held_out_test(targets: pd.Series, names: pd.Series, roles: Roles) -> str | None:
    if roles.batch is None:
        return "No label is chosen as the batch, so no replicate can be held out."
    if names.nunique() < 2:
        return (
            f"There is only one batch ({roles.batch} = {names.iloc[0]}), so none can be held out."
        )
    if (names.groupby(targets).nunique() > 1).sum() < 2:
        return (
            f"{roles.target} is tied to {roles.batch}: no two classes each occur in two or more "
            "batches, so a class cannot be told from its batch."
        )
    return None


def _missing_classes(
    folds: list[Fold], targets: pd.Series, names: pd.Series, roles: Roles
) -> list[str]:
    notes, everything = [], set(targets)
    for fold in folds:
        held = f"{roles.batch} {listing(distinct(names.iloc[fold.test]), 2)}"
        tested = set(targets.iloc[fold.test])
        if absent := distinct(everything - tested):
            no_score = " With one class, that fold has no MCC." if len(tested) == 1 else ""
            notes.append(f"Missing from the fold of {held}: {listing(absent)}.{no_score}")
        if unseen := distinct(tested - set(targets.iloc[fold.train])):
            notes.append(f"With {held} held out, no {listing(unseen)} is left to learn from.")
    return notes


def _spelling_notes(labels: pd.DataFrame, roles: Roles) -> list[str]:
    notes = []
    for name, treated in ((roles.target, "separate classes"), (roles.batch, "one batch")):
        values = pd.Series(distinct(column(labels, name)), dtype=str)
        alike = values[values.str.casefold().duplicated(keep=False)]
        if len(alike):
            notes.append(f"{listing(alike)} differ only in letter case, and count as {treated}.")
    return notes
