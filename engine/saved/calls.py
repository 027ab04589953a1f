"""A saved model's classes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..base.errors import UserError
from ..base.wording import listing
from ..correction.controls import control_levels
from ..data.labels import column, distinct
from ..data.spectra import Spectra
from ..models.metrics import mcc
from ..models.target import vote
from ..project.contents import Contents
from ..roles import batch_names
from ..validation.sentences import score_text
from .model import SavedModel
from .predictions import UNFAMILIAR, Predictions

NO_CONTROLS, NO_CALL = "no controls", "no call"


@dataclass(frozen=True, eq=False)
class Calls(Predictions):
    """`predicted` holds the names of classes. scores: by id, a column for each class.

    odd: by id, whether it was predicted though it is unlike its neighbours.
    """

    model: SavedModel
    scores: pd.DataFrame
    odd: pd.Series

    def told(self, ids: np.ndarray) -> str:
        calls = (self.predicted + self.excluded)[ids].value_counts()
        return listing(f"{number} {call}" for call, number in calls.items())

    def _more_by_spectrum(self) -> pd.DataFrame:
        return self.scores.add_prefix("score ")

    def _one_call(self, ids: np.ndarray) -> dict[str, object]:
        calls, about = self.predicted[ids], self.model.about
        made, winner = calls[calls != ""].value_counts(), majority(calls.to_numpy())
        true, check = column(self.labels, about.settings.roles.target)[ids[0]], ""
        if self.seen[ids].any():
            check = "trained on it"
        elif winner and true in about.classes:
            check = "right" if winner == true else "WRONG"
        if made.empty:
            return {"vote": "", "check": check, "agree": ""}
        return {"vote": winner or "tie", "check": check, "agree": f"{made.max() / made.sum():.0%}"}

    def _against_truth(self, made: pd.Series, akin: pd.Series) -> list[str]:
        said, about = [], self.model.about
        true = column(self.labels, about.settings.roles.target)
        known, names = made & true.isin(about.classes), pd.Index(about.classes)
        if (new := known & ~self.seen & ~akin).any():
            codes = (names.get_indexer(each[new]) for each in (true, self.predicted))
            score = score_text(mcc(*codes))
            said.append(
                f"On {new.sum():,} labelled ones that it has not seen, it is right for "
                f"{(true == self.predicted)[new].mean():.0%} (MCC {score})."
            )
        if (old := made & self.seen).any():
            said.append(
                f"{old.sum():,} were in its training data, so being right for "
                f"{(true == self.predicted)[old].mean():.0%} of those proves nothing."
            )
        if (known & akin).any():
            said.append(f"Not scored: {(known & akin).sum():,} from batches that it learned from.")
        if strangers := distinct(true[made & ~true.isin(about.classes)]):
            named = listing(f'"{name}"' for name in strangers)
            said.append(f"It never learned {named}, and calls those by its nearest class.")
        return said


def majority(calls: np.ndarray) -> str:
    """The name that wins the vote among these calls, or "" if there is none or a tie."""
    names, codes = np.unique(calls[calls != ""], return_inverse=True)
    return names[voted.winner] if len(codes) and not (voted := vote(codes)).is_tie else ""


def classes_for(
    model: SavedModel, spectra: Spectra, excluded: pd.Series, contents: Contents
) -> tuple[pd.Series, pd.DataFrame, Spectra]:
    """By id, the class and the scores of each prepared spectrum, and the spectra that got them.

    The others are marked in `excluded`.
    """
    about = model.about
    strange = model.familiarity.declines(model.shift, spectra.intensity)
    excluded[spectra.ids[strange]] = UNFAMILIAR
    spectra = spectra.take(~strange)
    if about.settings.controls and len(spectra):
        spectra = _on_controls(model, spectra, excluded, contents)
    predicted = pd.Series("", excluded.index, object)
    scores = pd.DataFrame(np.nan, excluded.index, list(about.classes))
    if len(spectra):
        predicted[spectra.ids] = np.array(about.classes)[model.fitted.predict(spectra.intensity)]
        scores.loc[spectra.ids] = model.fitted.scores(spectra.intensity)
    return predicted, scores, spectra


def _on_controls(
    model: SavedModel, spectra: Spectra, excluded: pd.Series, contents: Contents
) -> Spectra:
    """Each batch moved as in training. Those with no control are marked in `excluded`."""
    settings = model.about.settings
    assert settings.controls is not None
    name, value = settings.controls
    if not (column(contents.sample_labels, name) == value).any():
        raise UserError(f"This model needs controls in each batch, labelled {name} = {value}.")
    batches = batch_names(spectra.labels, settings.roles.batch)
    names = list(batches.unique())
    controls = spectra.take((column(spectra.labels, name) == value).to_numpy())
    levels, without = control_levels(controls, settings.roles, names)
    lacking = batches.isin(without).to_numpy()
    excluded[spectra.ids[lacking]] = NO_CONTROLS
    moved = spectra.intensity - levels[pd.Index(names).get_indexer(batches)] + model.control_level
    return spectra.with_intensity(moved).take(~lacking)
