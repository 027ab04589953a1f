"""What a result records of its study: the inputs, the versions, and notes on the design."""

from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd

from ..base.wording import count, listing, timestamp
from ..calibration.standards import STANDARDS
from ..data.labels import column, distinct
from ..data.plan import BLANK
from ..models.model import MOST_LEARNED
from ..models.target import Classes
from ..preprocessing.response import responses_in
from ..preprocessing.summary import loss_warnings
from ..processing import Processed
from ..project.contents import Contents
from ..roles import Roles, batch_names
from .analysis import Settings
from .fingerprint import fingerprint
from .left_out import left_out_notes
from .splits import Fold
from .study import Study

_LIBRARIES = ("ramanplate", "numpy", "scipy", "pandas", "scikit-learn")


def provenance(
    study: Study, more_notes: Sequence[str] = (), follows_samples: bool = False
) -> dict[str, Any]:
    """The fields that every `Result` has.

    follows_samples: a sample that was measured under several conditions still counts once.
    """
    notes = [*study_notes(study, follows_samples), *more_notes]
    facts = study.processed, study.spectra.shift, study.left_out, notes
    return recorded(study.contents, study.settings, *facts)


def recorded(
    contents: Contents,
    settings: Settings,
    processed: Processed,
    shift: np.ndarray,
    left_out: Mapping[int, str],
    notes: Sequence[str],
) -> dict[str, Any]:
    """As `provenance`, for a question that has no target, and so no `Study`."""
    return {
        "settings": settings,
        "recipe": processed.recipe,
        "idle_steps": idle_steps(contents),
        "time": timestamp(),
        "versions": versions(),
        "fingerprint": fingerprint(contents, settings),
        "simulated": contents.simulated,
        "notes": tuple(notes),
        "shift": shift.tolist(),
        "left_out": left_out,
        "unjudged": processed.unjudged,
    }


def idle_steps(contents: Contents) -> tuple[str, ...]:
    """The steps that have nothing to do, for want of a blank, a standard or a calibration."""
    roles = set(contents.origin["role"].unique())
    lacking = {"background": BLANK not in roles, "calibrate": roles.isdisjoint(STANDARDS)}
    lacking["response"] = responses_in(contents.origin).empty
    return tuple(step for step, is_idle in lacking.items() if is_idle)


def versions() -> dict[str, str]:
    """Of this program and of the libraries that its numbers depend on."""
    return {name: version(name) for name in _LIBRARIES}


def study_notes(study: Study, follows_samples: bool = False) -> list[str]:
    """Sentences on what was left out, and on whatever else is unusual in the design."""
    contents, roles, labels = study.contents, study.settings.roles, study.spectra.labels
    targets, names = column(labels, roles.target), batch_names(labels, roles.batch)
    notes = [*study.processed.notes, *left_out_notes(contents, study.left_out, roles.batch)]
    if study.settings.controls:
        notes.append(f"{count(len(study.controls))} of controls are not scored.")
    if isinstance(study.target, Classes) and not study.untestable:
        notes += _missing_classes(study.folds, targets, names, roles)
    unit = column(labels, roles.unit)
    mixed = targets[unit != ""].groupby([names, unit]).nunique().gt(1).sum()
    if mixed and not follows_samples:
        notes.append(f"{count(mixed, 'unit')} held more than one class, and counted once for each.")
    if len(labels) > MOST_LEARNED:
        notes.append(
            f"No model learned from more than {MOST_LEARNED:,} spectra. Where there were more, it "
            "was given a random subset, even over the units. Every spectrum was tested."
        )
    notes += _spelling_notes(labels, roles) + loss_warnings(study.excluded, contents.labels, roles)
    by_rules = study.processed.excluded(contents.decisions)[study.excluded.index]
    if ends := int((by_rules != study.excluded).sum()):
        notes.append(
            f"Kept, though flagged as outliers: {count(ends)} with the highest or lowest "
            f"{roles.target} of a batch. If one is truly bad, reject it in Review."
        )
    if study.overruled:
        notes.append(f"{count(len(study.overruled))} kept or rejected by hand, against the rules.")
    return notes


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
