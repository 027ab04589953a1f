"""Validating a model on held-out batches, and then fitting it on everything."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..base.errors import UserError
from ..base.parallel import processes, threads
from ..base.wording import timestamp
from ..data.labels import column, require_label
from ..models import MODELS
from ..models.linear import Linear
from ..models.metrics import mcc
from ..models.model import Lesson
from ..models.tuning import Groups, cross_entropy
from ..processing import Pipeline
from ..progress import Progress
from ..project.contents import Contents
from ..validation import inputs
from ..validation.analysis import UNTESTED, Settings
from ..validation.design import Design
from ..validation.held_out import Fits, cautions, fit_all, held_out_folds, lesson_of
from ..validation.study import Study, make_study
from .familiarity import Familiarity
from .model import About, HeldOut, SavedModel
from .preparation import Preparation


def train(
    contents: Contents, settings: Settings, progress: Progress, tuning_label: str | None = None
) -> SavedModel:
    """The first of the settings' models. `tuning_label` gives the folds of the final fit."""
    settings = inputs.checked(settings, contents)
    preparation, study = _prepared(contents, settings, progress)
    design = study.design
    model, folds = MODELS[settings.models[0]], held_out_folds(design)
    final = lesson = lesson_of(design, settings, progress)
    if tuning_label:
        values = column(design.spectra.labels, require_label(contents.labels.columns, tuning_label))
        if values.nunique() < 3 or (values == "").any():
            raise UserError(f"To give folds, {tuning_label} needs three values, and none missing.")
        final = replace(lesson, groups=Groups(pd.factorize(values)[0], design.unit_of, given=True))
    with processes() if model.needs_processes else threads() as pool:
        fits = fit_all(pool, model, final, lesson, folds)
    tuning = fits.final.tuning if isinstance(fits.final, Linear) else None
    held_out = _scores(fits, lesson, design)
    about = About(
        model=settings.models[0],
        settings=settings,
        classes=tuple(design.classes),
        held_out=held_out,
        penalty=tuning.lambdas[tuning.chosen] if tuning else None,
        simulated=contents.simulated,
        time=timestamp(),
        versions=inputs.versions(),
        notes=(*study.notes, *cautions(contents, study, settings.roles, held_out.pooled_mcc)),
        left_out=study.left_out,
        calibrated=preparation.recipe.calibrates and "calibrate" not in inputs.idle_steps(contents),
        checksums=tuple(contents.checksums()[design.spectra.ids]),
    )
    shift = design.spectra.shift
    familiarity = Familiarity.learned(shift, design.spectra.intensity, lesson.classes, folds)
    level = design.control_levels.mean(axis=0) if settings.controls else np.empty(0)
    return SavedModel(about, preparation, shift, level, familiarity, fits.final)


def _prepared(
    contents: Contents, settings: Settings, progress: Progress
) -> tuple[Preparation, Study]:
    """The spectra that the project keeps, with the values that the saved model will give them."""
    recipe = settings.recipe or contents.recipe
    pipeline = Pipeline(contents, settings.roles, settings.where, recipe.calibrates)
    processed = pipeline.run(recipe, progress, keep=False)
    survey = pipeline.surveyor.survey(recipe)
    context, analysed = survey.context, survey.context.analysed
    # Steps before a cut see what it cuts out, but none sees a region without bands.
    needed = analysed if recipe.finds_regions else replace(analysed, cuts=())
    preparation = Preparation(
        recipe=recipe,
        grid=survey.grid[needed.holds(survey.grid)],
        cuts=analysed.cuts,
        blank=context.blank,
        references=pipeline.references,
        sharp_bands=context.sharp_bands,
        shared_bands=context.shared_bands,
    )
    excluded = processed.excluded(contents.decisions)
    kept = inputs.kept_of(processed.spectra, excluded, recipe)
    spectra, reasons = preparation.apply(contents, kept.ids, progress, [])
    excluded[kept.ids] = reasons[kept.ids]
    return preparation, make_study(contents, settings, processed, spectra, excluded)


def _scores(fits: Fits, lesson: Lesson, design: Design) -> HeldOut:
    true, predicted = lesson.classes, np.full(len(lesson.classes), UNTESTED)
    scores = np.zeros((len(true), len(design.classes)))
    for fold, fitted in fits.folds:
        predicted[fold.test] = fitted.predict(lesson.intensity[fold.test])
        scores[np.ix_(fold.test, fitted.classes)] = fitted.scores(lesson.intensity[fold.test])
    tested, pooled = predicted != UNTESTED, mcc(true, predicted)
    if pooled is None:
        return HeldOut(declined=design.declined.get("held_out", "Too few folds have two classes."))
    loss = cross_entropy(scores[tested], true[tested]) if fits.final.gives_probabilities else None
    return HeldOut(
        pooled_mcc=pooled,
        cross_entropy=loss,
        accuracy=(predicted == true)[tested].mean(),
        folds=tuple(mcc(true[fold.test], predicted[fold.test]) for fold, _ in fits.folds),
    )
