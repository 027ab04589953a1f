"""Which labels are the target, the batch and the unit, and the groups that follow from that."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from .data.labels import (
    COUNTING_NAMES,
    amount_labels,
    column,
    distinct,
    find_label,
    is_amount,
    is_from_spectra,
    require_label,
)
from .declared import Declared

BATCH_NAMES = (
    *("plate", "batch", "replicate", "rep", "day", "date", "run", "experiment"),
    *("patient", "donor", "subject", "animal", "mouse", "session", "instrument", "fold"),
)
_PLACE_NAMES = ("well", "culture", "control", "file", "name", "id")


class Roles(Declared):
    """target: what is predicted. batch: a whole replicate. unit: an independent sample."""

    target: str | None = None
    batch: str | None = None
    unit: str | None = None
    # The user has said that a class's wells in one batch come from one culture.
    wells_share_a_culture: bool = False

    def resolved(self, labels: pd.DataFrame) -> Roles:
        """A copy in the project's spelling, with the default batch and unit if none is named."""

        def spelling(name: str | None, default: str | None) -> str | None:
            if name is None:
                return find_label(labels.columns, default)
            return require_label(labels.columns, name)

        return Roles(
            target=spelling(self.target, None),
            batch=spelling(self.batch, "plate"),
            unit=spelling(self.unit, "culture"),
            wells_share_a_culture=self.wells_share_a_culture,
        )

    def present(self, labels: pd.DataFrame) -> Roles:
        """A copy without the roles whose labels are gone."""
        return self.renamed(lambda name: find_label(labels.columns, name))

    def renamed(self, new_name: Callable[[str | None], str | None]) -> Roles:
        """A copy in which each role has the label that `new_name` gives for its old one."""
        names = {role: new_name(getattr(self, role)) for role in ("target", "batch", "unit")}
        return self.model_copy(update=names)

    def needs_asking(self, labels: pd.DataFrame) -> bool:
        """Whether some class has several wells in a batch, with no word on how they were grown."""
        roles = self.resolved(labels)
        if roles.unit or self.wells_share_a_culture:
            return False
        labels = labels[column(labels, roles.target) != ""]
        return bool(column(labels, "well").groupby(units(labels, roles)).nunique().max() > 1)

    def completed(self, labels: pd.DataFrame) -> Roles:
        """A copy with a proposal for a target or batch that is not chosen yet."""
        chosen = self.present(labels)
        target, batch = chosen.target, chosen.batch
        amounts = [
            n for n in amount_labels(labels, plainly=True) if n.casefold() not in BATCH_NAMES
        ]
        # Where amounts are measured, each sample has its own, and is no class.
        for_batches = (*BATCH_NAMES, "sample") if amounts else BATCH_NAMES
        likely_batches = [find_label(labels.columns, name) for name in for_batches]
        named = [name for name in likely_batches if name and name != target]
        batch = batch or max(named, key=lambda name: labels[name].nunique() > 1, default=None)
        likely_targets = (
            name
            for name in labels.columns
            if not labels[name].equals(column(labels, batch))
            and name.casefold() not in for_batches + _PLACE_NAMES + COUNTING_NAMES
            and not is_from_spectra(name)
            and 1 < labels[name].nunique() <= len(labels) / 2
            and not is_amount(labels[name], column(labels, batch))
        )
        target = target or next(likely_targets, None)
        # A label of 0 and 1 beside amounts is more often a note on them than the question.
        if not chosen.target and amounts and column(labels, target).isin(["", "0", "1"]).all():
            target = amounts[0]
        return chosen.model_copy(update={"target": target, "batch": batch})


def batch_names(labels: pd.DataFrame, batch: str | None) -> pd.Series:
    """Each spectrum's batch.

    Spellings that differ only in letter case are one batch. Were "Rep1" held out while "rep1"
    trained the model, nothing would be held out.
    """
    values = column(labels, batch)
    names = values.unique()
    spelling = {name.casefold(): name for name in distinct(names)}
    return values.map({name: spelling.get(name.casefold(), "") for name in names}).astype(str)


def batch_numbers(labels: pd.DataFrame, roles: Roles) -> pd.Series:
    """A number for each spectrum's batch, by id."""
    return pd.Series(group_codes(batch_names(labels, roles.batch)), labels.index)


def group_codes(*columns: pd.Series) -> np.ndarray:
    """One number for each combination of values."""
    table = pd.DataFrame(dict(enumerate(columns)))
    return table.groupby(list(table.columns), sort=False).ngroup().to_numpy()


def units(labels: pd.DataFrame, roles: Roles) -> np.ndarray:
    """Each spectrum's unit. A unit never spans batches or classes."""
    return group_codes(
        batch_names(labels, roles.batch), column(labels, roles.target), column(labels, roles.unit)
    )


def neighbours(labels: pd.DataFrame, sources: pd.Series, roles: Roles) -> pd.Series:
    """The groups that the despiker and the rules compare within, never chosen by the target.

    The same well of the same plate and run; else the same unit label; else the same file, if it
    holds several spectra; else the same folder. Always within one batch.
    """

    def usable(name: str | None) -> pd.Series:
        return column(labels, None if find_label([roles.target or ""], name) else name)

    folders = {source: str(PurePosixPath(source).parent) for source in sources.unique()}
    key = sources.where(sources.duplicated(keep=False), sources.map(folders))
    unit, well = usable(roles.unit), usable("well")
    key = key.where(unit == "", "unit " + unit)
    # A well that was measured again, as in a time course, holds another sample by then.
    run = sources.where(sources.str.fullmatch(r"(.*: )?run \d+(, round \d+)?"), "")
    key = key.where(well == "", "well " + well + " of " + usable("plate") + run)
    return pd.Series(group_codes(batch_names(labels, roles.batch), key), index=labels.index)
