"""Applying a saved model to a project's sample spectra."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..base.wording import count
from ..calibration.standards import STANDARDS
from ..data.labels import column
from ..data.spectra import Spectra
from ..metadata.places import pictured
from ..metadata.provenance import facts_as_labels
from ..preprocessing.quality.outliers import Outlier
from ..preprocessing.step import Context
from ..processing import chosen_ids
from ..progress import Progress
from ..project.contents import Contents
from ..roles import batch_numbers, neighbours
from .calls import Calls, classes_for
from .estimates import Estimates, numbers_for
from .model import SavedModel
from .number_model import NumberModel
from .predictions import Predictions

_ODD = "Predicted, though unlike their neighbours"


def predict(
    model: SavedModel | NumberModel,
    contents: Contents,
    progress: Progress,
    earlier: Predictions | None = None,
) -> Predictions:
    """The model's class or number for each sample spectrum of the project, each treated alone.

    If a run has only added spectra since its `earlier` predictions, just their wells are predicted.
    """
    contents = facts_as_labels(contents, [model.about.settings.roles.batch]).apply(contents)
    ids = chosen_ids(contents, {})
    if earlier and earlier.model is model and len(fresh := _fresh(earlier, contents)):
        found = _joined(earlier, _predicted(model, contents, fresh, progress))
    else:
        found = _predicted(model, contents, ids, progress)
    if isinstance(found, Calls) and (odd := int(found.odd.sum())):
        found.notes.append(f"{_ODD}: {count(odd)}. See Review.")
    return found


def _predicted(
    model: SavedModel | NumberModel, contents: Contents, ids: np.ndarray, progress: Progress
) -> Predictions:
    about, notes = model.about, list[str]()
    spectra, excluded = model.preparation.apply(
        contents, ids, progress, notes, about.settings.roles.batch
    )
    spectra = spectra.take((excluded[spectra.ids] == "").to_numpy())
    if about.calibrated and not contents.origin["role"].isin(STANDARDS).any():
        notes.append("It learned from calibrated spectra, and these have no standard. Import one.")
    if about.simulated and not contents.simulated:
        notes.append("This model learned from simulated spectra, so it says nothing of real ones.")
    labels, seen = contents.sample_labels, contents.checksums(ids)[ids].isin(about.checksums)
    if isinstance(model, NumberModel):
        numbers = numbers_for(model, spectra, excluded)
        return Estimates(model, labels, excluded, numbers, seen, notes, contents)
    predicted, scores, spectra = classes_for(model, spectra, excluded, contents)
    odd = pd.Series(
        excluded.index.isin(_odd_ones(model, spectra, contents, progress)), excluded.index
    )
    return Calls(model, labels, excluded, predicted, seen, notes, contents, scores, odd)


def _fresh(earlier: Predictions, contents: Contents) -> np.ndarray:
    """The ids in the wells that a run has added to. None of them, if anything else has changed.

    Controls and alignment go by whole batches, so with those each new spectrum moves the others.
    """
    before, model, old = earlier.contents, earlier.model, earlier.contents.origin.index
    new = contents.origin.iloc[len(old) :]
    has_only_grown = (
        contents.origin.index[: len(old)].equals(old)
        and not new["role"].isin(STANDARDS).any()
        and (column(new, "run") != "").all()
        and (contents.decisions, contents.matches) == (before.decisions, before.matches)
        and contents.labels.iloc[: len(old)].equals(before.labels)
    )
    if not has_only_grown or model.about.settings.controls or model.preparation.recipe.aligns:
        return np.empty(0, int)
    labels = contents.sample_labels
    places = contents.origin["source"][labels.index] + " " + column(labels, "well")
    return labels.index[places.isin(places[places.index.isin(new.index)])].to_numpy()


def _joined(earlier: Predictions, fresh: Predictions) -> Predictions:
    """The fresh predictions, with the earlier ones of all other spectra."""
    by_id: dict[str, Any] = {}
    for name in ("excluded", "predicted", "seen", *["scores", "odd"] * isinstance(fresh, Calls)):
        old, new = getattr(earlier, name), getattr(fresh, name)
        by_id[name] = pd.concat([old.drop(new.index, errors="ignore"), new]).sort_index()
    notes = [note for note in (*earlier.notes, *fresh.notes) if not note.startswith(_ODD)]
    return replace(fresh, notes=list(dict.fromkeys(notes)), **by_id)


def _odd_ones(
    model: SavedModel, spectra: Spectra, contents: Contents, progress: Progress
) -> np.ndarray:
    """Their ids. They are not excluded, since a call must rest on its spectrum alone."""
    rules = [step for _, step in model.preparation.recipe.active if isinstance(step, Outlier)]
    if not (rules and len(spectra)):
        return spectra.ids[:0]
    sources = contents.origin["source"][spectra.ids]
    roles = model.about.settings.roles
    groups = neighbours(spectra.labels, sources, roles), batch_numbers(spectra.labels, roles)
    context = Context(*groups, pictured(contents), progress=progress)
    return spectra.ids[rules[-1].judge(spectra, context)[0]]
