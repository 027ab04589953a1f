"""Applying a saved model to a project's sample spectra."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from natsort import natsorted

from ..base.errors import UserError
from ..base.wording import count, listing
from ..calibration.standards import STANDARDS
from ..correction.controls import control_levels
from ..data.labels import EXCLUDED, column, distinct
from ..data.spectra import Spectra, spans
from ..metadata.provenance import facts_as_labels, origin_table
from ..models.metrics import mcc
from ..models.target import vote
from ..preprocessing.quality.outliers import Outlier
from ..preprocessing.step import Context
from ..preprocessing.summary import tally
from ..processing import chosen_ids
from ..progress import Progress
from ..project.contents import Contents
from ..roles import batch_names, batch_numbers, neighbours
from ..validation.sentences import score_text
from .model import SavedModel

UNFAMILIAR, NO_CONTROLS, PREDICTED = "unfamiliar", "no controls", "predicted"
NO_CALL = "no call"


@dataclass(frozen=True, eq=False)
class Predictions:
    """A model's calls, all by id. predicted: "" where `excluded` has a reason.

    scores: a column for each class. seen: the spectrum was in the training data.
    """

    model: SavedModel
    labels: pd.DataFrame
    excluded: pd.Series
    predicted: pd.Series
    scores: pd.DataFrame
    seen: pd.Series
    notes: list[str]
    contents: Contents

    def by_spectrum(self, provenance: bool = False) -> pd.DataFrame:
        """Labels, the source file, and the call. `provenance` adds time, position and settings."""
        origin = origin_table(self.contents, self.labels.index.to_numpy(), self.labels, provenance)
        ours = pd.DataFrame({EXCLUDED: self.excluded, PREDICTED: self.predicted})
        ours = ours.join(self.scores.add_prefix("score "))
        clash = {name: f"{name} (label)" for name in self.labels if name.casefold() in ours}
        return self.labels.rename(columns=clash).join(origin).join(ours)

    def by_well(self) -> tuple[pd.DataFrame, list[np.ndarray]]:
        """The vote of each well, or else of each sample, and the ids in each. New ones first."""
        roles = self.model.about.settings.roles
        has_wells = (column(self.labels, "well") != "").any()
        wanted = (roles.batch, "plate", "well" if has_wells else roles.unit, roles.target)
        keys = {n: values for n in wanted if n and ((values := column(self.labels, n)) != "").any()}
        keys = keys or {"samples": pd.Series("all", self.labels.index)}
        true, classes = column(self.labels, roles.target), self.model.about.classes
        rows, members, ranks = [], [], []
        for key, calls in self.predicted.groupby(list(keys.values()), sort=False):
            made = calls[calls != ""].value_counts()
            winner, total = majority(calls.to_numpy()), int(made.sum())
            if seen := bool(self.seen[calls.index].any()):
                outcome = "trained on it"
            elif winner and (truth := true[calls.index[0]]) in classes:
                outcome = "right" if winner == truth else "WRONG"
            else:
                outcome = ""
            agree = f"{made.max() / total:.0%}" if total else ""
            if total and not winner:
                winner = "tie"
            rows.append((*key, winner, outcome, agree, total, len(calls) - total))
            members.append(calls.index.to_numpy())
            ranks.append((seen, key))
        order = natsorted(range(len(rows)), lambda at: ranks[at])
        names = (*keys, "vote", "check", "agree", "spectra", "left out")
        return pd.DataFrame([rows[n] for n in order], columns=names), [members[n] for n in order]

    def calls_on(self, plate: str) -> dict[str, list[str]]:
        """For each well of this plate, the call at each of its sites."""
        calls = self.predicted[column(self.labels, "plate") == plate].replace("", NO_CALL)
        return {well: own.tolist() for well, own in calls.groupby(column(self.labels, "well"))}

    def summary(self) -> str:
        """How many were predicted and, where their classes are known, how many rightly."""
        made, about = self.predicted != "", self.model.about
        said = [self.model.warning] if self.model.warning else []
        said += [f"Predicted {made.sum():,} of {count(len(made))}, over {spans(self.model.shift)}."]
        if not made.all():
            said.append(f"Left out: {tally(self.excluded)}.")
        true = column(self.labels, about.settings.roles.target)
        known, names = made & true.isin(about.classes), pd.Index(about.classes)
        batches = batch_names(self.labels, about.settings.roles.batch)
        akin = ~self.seen & (batches != "") & batches.isin(batches[self.seen])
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
        return " ".join(said)


def majority(calls: np.ndarray) -> str:
    """The name that wins the vote among these calls, or "" if there is none or a tie."""
    names, codes = np.unique(calls[calls != ""], return_inverse=True)
    return names[voted.winner] if len(codes) and not (voted := vote(codes)).is_tie else ""


def predict(model: SavedModel, contents: Contents, progress: Progress) -> Predictions:
    """The model's call for each sample spectrum of the project, each treated alone."""
    contents = facts_as_labels(contents, [model.about.settings.roles.batch]).apply(contents)
    about, notes, ids = model.about, list[str](), chosen_ids(contents, {})
    spectra, excluded = model.preparation.apply(contents, ids, progress, notes)
    spectra = spectra.take((excluded[spectra.ids] == "").to_numpy())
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
    if odd := _odd_ones(model, spectra, contents, progress):
        notes.append(f"Predicted, though unlike their neighbours: {count(odd)}. See Review.")
    if about.calibrated and not contents.origin["role"].isin(STANDARDS).any():
        notes.append("It learned from calibrated spectra, and these have no standard. Import one.")
    if about.simulated and not contents.simulated:
        notes.append("This model learned from simulated spectra, so it says nothing of real ones.")
    seen = contents.checksums()[ids].isin(about.checksums)
    return Predictions(
        model, contents.sample_labels, excluded, predicted, scores, seen, notes, contents
    )


def _odd_ones(model: SavedModel, spectra: Spectra, contents: Contents, progress: Progress) -> int:
    """Rules that need neighbours exclude nothing, since a call must rest on its spectrum alone."""
    rules = [step for _, step in model.preparation.recipe.active if isinstance(step, Outlier)]
    if not (rules and len(spectra)):
        return 0
    sources = contents.origin["source"][spectra.ids]
    roles = model.about.settings.roles
    groups = neighbours(spectra.labels, sources, roles), batch_numbers(spectra.labels, roles)
    context = Context(*groups, progress=progress)
    return int(rules[-1].judge(spectra, context)[0].sum())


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
