"""Applying a saved model to a project's sample spectra."""

from ..base.wording import count
from ..calibration.standards import STANDARDS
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


def predict(model: SavedModel | NumberModel, contents: Contents, progress: Progress) -> Predictions:
    """The model's class or number for each sample spectrum of the project, each treated alone."""
    contents = facts_as_labels(contents, [model.about.settings.roles.batch]).apply(contents)
    about, notes, ids = model.about, list[str](), chosen_ids(contents, {})
    spectra, excluded = model.preparation.apply(
        contents, ids, progress, notes, about.settings.roles.batch
    )
    spectra = spectra.take((excluded[spectra.ids] == "").to_numpy())
    if about.calibrated and not contents.origin["role"].isin(STANDARDS).any():
        notes.append("It learned from calibrated spectra, and these have no standard. Import one.")
    if about.simulated and not contents.simulated:
        notes.append("This model learned from simulated spectra, so it says nothing of real ones.")
    labels, seen = contents.sample_labels, contents.checksums()[ids].isin(about.checksums)
    if isinstance(model, NumberModel):
        numbers = numbers_for(model, spectra, excluded)
        return Estimates(model, labels, excluded, numbers, seen, notes, contents)
    predicted, scores, spectra = classes_for(model, spectra, excluded, contents)
    if odd := _odd_ones(model, spectra, contents, progress):
        notes.append(f"Predicted, though unlike their neighbours: {count(odd)}. See Review.")
    return Calls(model, labels, excluded, predicted, seen, notes, contents, scores)


def _odd_ones(model: SavedModel, spectra: Spectra, contents: Contents, progress: Progress) -> int:
    """Rules that need neighbours exclude nothing, since a call must rest on its spectrum alone."""
    rules = [step for _, step in model.preparation.recipe.active if isinstance(step, Outlier)]
    if not (rules and len(spectra)):
        return 0
    sources = contents.origin["source"][spectra.ids]
    roles = model.about.settings.roles
    groups = neighbours(spectra.labels, sources, roles), batch_numbers(spectra.labels, roles)
    context = Context(*groups, pictured(contents), progress=progress)
    return int(rules[-1].judge(spectra, context)[0].sum())
