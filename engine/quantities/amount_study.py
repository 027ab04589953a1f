"""A study of a number. Its spectra keep their brightness, which is often the amount itself."""

from dataclasses import replace

from ..data.plan import BLANK
from ..preparation import Preparation
from ..preprocessing.aligning import Align
from ..preprocessing.despike import Despike
from ..preprocessing.quality.rules import Dim, Saturated
from ..preprocessing.ranges import Background, Calibrate, Crop, Cut
from ..preprocessing.recipe import Recipe
from ..preprocessing.response import Intensity
from ..preprocessing.whitaker_hayes import WhitakerHayes
from ..progress import Progress
from ..project.contents import Contents
from ..validation.analysis import Settings
from ..validation.study import Study, make_study
from .regressor import Regressor

_CLEANING = (Despike, WhitakerHayes, Saturated, Calibrate, Align, Intensity, Crop, Cut, Dim)


def steps_before(regressor: Regressor, recipe: Recipe) -> Recipe:
    """The part of the recipe that the regressor's spectra go through."""
    if regressor.takes_whole_recipe:
        return recipe
    return recipe.with_steps(step for step in recipe.steps if isinstance(step, _CLEANING))


def amount_study(
    contents: Contents, settings: Settings, regressor: Regressor, progress: Progress
) -> tuple[Study, Preparation]:
    """The study, and what treats new spectra as its own were. All the quality rules apply.

    The blank is not subtracted, or a sample with none of the substance would count as dim.
    Controls are scored like any sample, since they are the zeros.
    """
    recipe = judging = settings.recipe or contents.recipe
    if not regressor.takes_whole_recipe and len(contents.ids(BLANK)):
        judging = recipe.with_steps(s for s in recipe.steps if not isinstance(s, Background))
    asked = settings.model_copy(update={"recipe": judging, "controls": None})
    study = make_study(contents, asked, progress, numeric=True)
    processed, used, spectra = study.processed, steps_before(regressor, recipe), study.spectra
    grid = processed.grid
    if not regressor.takes_whole_recipe:
        cleaned = processed.after_only(used.steps, progress)
        spectra = cleaned.take(cleaned.labels.index.get_indexer(spectra.ids))
        grid = spectra.shift
    study = replace(
        study,
        settings=study.settings.model_copy(update={"recipe": settings.recipe}),
        processed=replace(processed, recipe=recipe),
        spectra=spectra,
    )
    return study, Preparation(used, grid, processed.context, processed.references)
