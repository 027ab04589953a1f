"""Validating a model on held-out batches, and then fitting it on everything."""

from dataclasses import replace

import numpy as np

from ..base.parallel import results
from ..base.wording import timestamp
from ..models.linear import Linear
from ..models.model import Fitted
from ..models.tuning import cross_entropy
from ..preparation import Preparation
from ..progress import Progress
from ..project.contents import Contents
from ..validation.analysis import Settings
from ..validation.cross_validation import OutOfFold, cross_validate, start_fit
from ..validation.nuisances import cautions
from ..validation.provenance import idle_steps, study_notes, versions
from ..validation.study import Study, make_study
from .familiarity import Familiarity
from .model import About, HeldOut, SavedModel
from .tuning_label import given_groups


def train(
    contents: Contents, settings: Settings, progress: Progress, tuning_label: str | None = None
) -> SavedModel:
    """Fit the first of the settings' models, ready for `save_model` or `predict`.

    Its held-out scores are those that an audit gives the same model. The values of `tuning_label`
    are the folds on which the final fit is tuned.
    """
    study = make_study(contents, settings, progress)
    settings, processed, spectra = study.settings, study.processed, study.spectra
    model, correction = study.model(settings.models[0]), study.by_controls()
    final = lesson = study.lesson(progress)
    if tuning_label:
        final = replace(lesson, groups=given_groups(study, tuning_label))
    with model.pool() as pool:
        whole = start_fit(pool, model, final, correction)
        folds = [] if study.untestable else study.folds
        running = cross_validate(pool, model, lesson, folds, correction, _class_scores)
        outcome = running.wait(progress, f"Fitting {model.title}")
        fitted, corrector = results([whole], progress)[0]
    tuning = fitted.tuning if isinstance(fitted, Linear) else None
    about = About(
        model=settings.models[0],
        settings=settings,
        classes=tuple(study.classes),
        held_out=_held_out(outcome, study, fitted.gives_probabilities),
        penalty=tuning.lambdas[tuning.chosen] if tuning else None,
        simulated=contents.simulated,
        time=timestamp(),
        versions=versions(),
        notes=(
            *study_notes(study),
            *study.quicker_notes(settings.models[:1]),
            *cautions(study, outcome.score),
        ),
        left_out=study.left_out,
        calibrated=processed.recipe.calibrates and "calibrate" not in idle_steps(contents),
        checksums=tuple(contents.checksums()[spectra.ids]),
    )
    return SavedModel(
        about,
        Preparation(processed.recipe, processed.grid, processed.context, processed.references),
        spectra.shift,
        corrector.centre if corrector else np.empty(0),
        Familiarity.learned(spectra.shift, spectra.intensity, study.class_of, study.usable_folds),
        fitted,
    )


def _class_scores(fitted: Fitted, tested: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return fitted.classes, fitted.scores(tested)


def _held_out(outcome: OutOfFold, study: Study, gives_probabilities: bool) -> HeldOut:
    if outcome.score is None:
        return HeldOut(declined=study.untestable or "Too few folds have two classes.")
    true, tested = study.class_of, study.target.is_tested(outcome.predicted)
    scores = np.zeros((len(true), len(study.classes)))
    for fold, detail in zip(outcome.folds, outcome.details, strict=True):
        if detail:
            scores[np.ix_(fold.test, detail[0])] = detail[1]
    return HeldOut(
        pooled_mcc=outcome.score,
        cross_entropy=cross_entropy(scores[tested], true[tested]) if gives_probabilities else None,
        accuracy=(outcome.predicted == true)[tested].mean(),
        folds=outcome.fold_scores,
    )
