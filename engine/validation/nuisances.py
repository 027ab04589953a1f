"""What else follows the class in every batch, where held-out batches cannot expose it."""

import re

import numpy as np
import pandas as pd

from ..base.errors import UserError
from ..base.wording import count, listing
from ..data.labels import column, distinct, find_label, require_label
from ..metadata.circumstances import SETTINGS, as_set, axis_numbers, times
from ..models.metrics import UNTESTED
from ..models.target import Numbers
from ..project.contents import Contents
from ..roles import batch_names
from .cross_validation import OutOfFold
from .rivals import held_out_guesses, rival_text, rivals
from .splits import Fold
from .study import Study

ROW, COLUMN, ORDER = "well row", "well column", "run order"
# A nuisance follows a class if, learned from the other batches, it picks out this much of it.
_FOLLOWS = 0.8
# It follows an amount if it predicts this share of its variance.
_EXPLAINS = 0.5
_MOST_RUN_PARTS = 12
# Tables often bring the instrument's settings as columns, which then are labels.
_SETTING_LABEL = re.compile(
    r"(exposure|integration|acquisition[\W_]?time|laser|power|instrument|spectrometer|device"
    r"|grating|objective|accumulations|averages)",
    re.IGNORECASE,
)


def cautions(study: Study, score: float | None) -> list[str]:
    """The rivals and the caveats as notes, if there is a held-out MCC for them to qualify."""
    if score is None:
        return []
    found = [rival_text(rival, study.settings.roles.target or "") for rival in rivals(study, score)]
    return [f"Caution: {each}." for each in found + caveats(study)]


def caveats(study: Study, outcome: str = "the score") -> list[str]:
    """What could explain a held-out score, apart from the classes and from rivals."""
    contents, roles = study.contents, study.settings.roles
    target, found = roles.target, []
    labels, origin = study.spectra.labels, contents.origin.loc[study.spectra.ids]
    wells, axes = column(labels, "well"), axis_numbers(contents, study.spectra.ids)
    settings = _settings(origin, labels.drop(columns=[target, roles.batch], errors="ignore"))
    is_amount = isinstance(study.target, Numbers)
    run_parts = min(len(study.classes), _MOST_RUN_PARTS) if is_amount else len(study.classes)
    together = sum((values + " " for values in settings.values()), column(origin, None))
    for candidates, what in (
        (
            [wells, *_row_and_column(wells)],
            "kept the same wells in every batch, so position on the plate",
        ),
        (
            [_order(origin, study.batch_of, run_parts)],
            "kept the same place in every run, so drift",
        ),
        ([axes], "came with its own Raman-shift axis in every batch, so the axis"),
        ([together.str.strip()], "had instrument settings of its own in every batch, so those"),
    ):
        if names := next(filter(None, (_followed(values, study) for values in candidates)), None):
            who = f"each {target}" if len(names) == len(study.classes) else listing(names)
            found.append(f"{who} {what} could explain {outcome}")
    lost = distinct(column(contents.labels, target)[list(study.left_out)])
    if not is_amount and (untested := [name for name in lost if name not in study.classes]):
        found.append(f"{target} {listing(untested)} could not be tested, and had no part in this")
    by_batch = _differing_settings(settings, batch_names(labels, roles.batch), roles.batch or "")
    found += by_batch or _differing_settings(settings, column(labels, "plate"), "plate")
    if study.settings.rule:
        found.append("a measure chose the spectra, which flatters if it has to do with the answer")
    elif study.settings.ids is not None:
        found.append("the spectra were selected by hand, which flatters if their look had a say")
    if seen := sum(not made.blind for made in study.overruled):
        found.append(f"{count(seen)} kept or rejected by hand with the class in view")
    return found


def _settings(origin: pd.DataFrame, labels: pd.DataFrame) -> dict[str, pd.Series]:
    """By name, with their units: the settings that the files give, and labels named like one."""
    found = {name: labels[name] for name in labels if _SETTING_LABEL.match(name)}
    for key, (name, unit) in SETTINGS.items():
        values = as_set(origin, key)
        if key == "laser_nm":  # Calibrating moves it by a fraction of a nanometre.
            values = values.map({each: each and f"{float(each):.0f}" for each in values.unique()})
        if (values != "").any():
            found[name] = values.where(values == "", values + unit)
    return found


def _differing_settings(settings: dict[str, pd.Series], groups: pd.Series, noun: str) -> list[str]:
    """Each setting whose usual value is not the same in all groups, with where it was what."""
    found = []
    for name, values in settings.items():
        known = (values != "") & (groups != "")
        if values[known].nunique() > 1:
            usual = values[known].groupby(groups[known]).agg(lambda own: own.mode()[0])
            told = [
                f"{value} in {noun} {listing(distinct(usual.index[usual == value]), 3)}"
                for value in distinct(usual)
            ]
            if len(told) > 1:
                found.append(f"the {name} was not the same throughout ({' / '.join(told[:4])})")
    return found


def probe_choices(contents: Contents) -> list[str]:
    """What can be probed: place on the plate, order of measuring, and every label."""
    labels = contents.sample_labels
    places = [ROW, COLUMN] if find_label(labels.columns, "well") else []
    timed = [ORDER] if (column(contents.origin, "time") != "").any() else []
    return [*places, *timed, *labels.columns]


def probe_values(study: Study, name: str) -> pd.Series:
    """For each spectrum of the study, its value of one of the `probe_choices`."""
    contents, labels = study.contents, study.spectra.labels
    if name in (ROW, COLUMN):
        return _row_and_column(labels[require_label(labels.columns, "well")])[name == COLUMN]
    if name == ORDER:
        values = _order(contents.origin.loc[study.spectra.ids], study.batch_of, 3)
        if (values == "").all():
            raise UserError("These spectra have no times, so their order is not known.")
        return values
    return labels[require_label(contents.sample_labels.columns, name)]


def _row_and_column(wells: pd.Series) -> list[pd.Series]:
    return [wells.str[:1], wells.str[1:]]


def _order(origin: pd.DataFrame, batches: np.ndarray, parts: int) -> pd.Series:
    """Which part of its batch's run each spectrum was measured in, or "" if that is not known."""
    when = times(origin)
    if when.isna().all():
        return column(origin, None)
    by_batch = when.groupby(batches)
    place = np.floor(parts * (by_batch.rank() - 0.5) / by_batch.transform("count"))
    return place.astype("Int64").astype(str).where(place.notna(), "")


def _followed(values: pd.Series, study: Study) -> list[str]:
    codes, names = pd.factorize(values.to_numpy())
    if len(names) < 2:
        return []
    if isinstance(study.target, Numbers):
        return study.classes if (held_out_guesses(values, study).score or 0) >= _EXPLAINS else []
    classes = study.class_of

    def guess(fold: Fold) -> np.ndarray:
        tally = np.zeros((len(names), len(study.classes)), int)
        np.add.at(tally, (codes[fold.train], classes[fold.train]), 1)
        sure = (tally.max(axis=1) > tally.sum(axis=1) / 2) & (names != "")
        return np.where(sure, tally.argmax(axis=1), UNTESTED)[codes[fold.test]]

    guessed = OutOfFold.gather(study.target, study.folds, map(guess, study.folds)).predicted
    return [
        name
        for number, name in enumerate(study.classes)
        if ((guessed == number) & (classes == number)).sum()
        >= _FOLLOWS * max((classes == number).sum(), (guessed == number).sum())
        and (guessed == number).mean() < 0.98
    ]
