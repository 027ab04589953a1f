"""What a saved model makes of a project's spectra, be it classes or numbers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from natsort import natsorted

from ..base.wording import count
from ..data.labels import EXCLUDED, column, making_room
from ..data.spectra import spans
from ..metadata.provenance import origin_table
from ..preprocessing.summary import tally
from ..project.contents import Contents
from ..roles import batch_names
from .model import SavedModel
from .number_model import NumberModel

UNFAMILIAR, PREDICTED = "unfamiliar", "predicted"


@dataclass(frozen=True, eq=False)
class Predictions(ABC):
    """All are by id. predicted: "" or NaN where `excluded` has a reason.

    seen: the spectrum was in the training data.
    """

    model: SavedModel | NumberModel
    labels: pd.DataFrame
    excluded: pd.Series
    predicted: pd.Series
    seen: pd.Series
    notes: list[str]
    contents: Contents

    def by_spectrum(self, provenance: bool = False) -> pd.DataFrame:
        """Labels, the source file, and the call. `provenance` adds time, position and settings."""
        origin = origin_table(self.contents, self.labels.index.to_numpy(), self.labels, provenance)
        ours = pd.DataFrame({EXCLUDED: self.excluded, PREDICTED: self.predicted})
        ours = ours.join(self._more_by_spectrum())
        return making_room(self.labels, ours).join(origin).join(ours)

    def by_well(self) -> tuple[pd.DataFrame, list[np.ndarray]]:
        """The call for each well, or else each sample, and the ids in each. New ones first."""
        return self._wells

    @cached_property
    def _wells(self) -> tuple[pd.DataFrame, list[np.ndarray]]:
        roles = self.model.about.settings.roles
        has_wells = (column(self.labels, "well") != "").any()
        wanted = (roles.batch, "plate", "well" if has_wells else roles.unit, roles.target)
        keys = {n: values for n in wanted if n and ((values := column(self.labels, n)) != "").any()}
        keys = keys or {"samples": pd.Series("all", self.labels.index)}
        rows, members, ranks = [], [], []
        for key, reasons in self.excluded.groupby(list(keys.values()), sort=False):
            ids, made = reasons.index.to_numpy(), int((reasons == "").sum())
            call = self._one_call(ids) | {"spectra": made, "left out": len(ids) - made}
            rows.append((*key, *call.values()))
            members.append(ids)
            ranks.append((bool(self.seen[ids].any()), key))
        order = natsorted(range(len(rows)), lambda at: ranks[at])
        table = pd.DataFrame([rows[at] for at in order], columns=[*keys, *call])
        return table, [members[at] for at in order]

    def summary(self) -> str:
        """How many were predicted and, where the truth is known, how well."""
        made = self.excluded == ""
        said = [self.model.warning] if self.model.warning else []
        said += [f"Predicted {made.sum():,} of {count(len(made))}, over {spans(self.model.shift)}."]
        if not made.all():
            said.append(f"Left out: {tally(self.excluded)}.")
        batches = batch_names(self.labels, self.model.about.settings.roles.batch)
        akin = ~self.seen & (batches != "") & batches.isin(batches[self.seen])
        return " ".join([*said, *self._against_truth(made, akin)])

    def ids_on(self, plate: str) -> dict[str, np.ndarray]:
        """For each well of this plate, the ids of its spectra in the order of measuring."""
        wells = column(self.labels, "well")[column(self.labels, "plate") == plate]
        return {well: own.index.to_numpy() for well, own in wells.groupby(wells)}

    @abstractmethod
    def told(self, ids: np.ndarray) -> str:
        """These spectra's calls in a few words, such as "5 wt, 1 ko" or "8.4 mM (6.1 to 10.7)"."""

    @abstractmethod
    def _more_by_spectrum(self) -> pd.DataFrame:
        """By id, the columns that follow `predicted`."""

    @abstractmethod
    def _one_call(self, ids: np.ndarray) -> dict[str, object]:
        """The columns of one well, whose spectra these are."""

    @abstractmethod
    def _against_truth(self, made: pd.Series, akin: pd.Series) -> list[str]:
        """Sentences. `akin` marks new spectra of batches that the model learned from."""
