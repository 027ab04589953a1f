"""Comparing two classes with the three models, on held-out batches."""

from concurrent.futures import Executor
from dataclasses import replace

import numpy as np

from ..base.parallel import processes, results
from ..base.wording import listing
from ..data.labels import distinct
from ..models import COMPARED, MODELS
from ..models.linear import Linear
from ..models.metrics import UNTESTED
from ..models.model import Lesson, Model
from ..models.tuning import Groups, cross_entropy, probabilities_of
from ..progress import Progress
from ..project.contents import Contents
from ..project.store import Project
from ..validation.analysis import Settings
from ..validation.cross_validation import OutOfFold, corrected_lesson, cross_validate, start_fit
from ..validation.nuisances import cautions
from ..validation.provenance import provenance
from ..validation.rotation import rotation_p
from ..validation.splits import Fold
from ..validation.study import make_study
from .across_replicates import effects_of
from .bands import bands_of
from .contrast import Contrast, Outcome, Pair, PathScores
from .differences import difference, t_test
from .learning import learning_curve


def run_comparison(
    project: Project, settings: Settings, question: Pair, progress: Progress
) -> Contrast:
    """Compare two classes of the project, and store the result in it."""
    contrast = compare(project.contents, settings, question, progress)
    project.record(contrast.as_edit())
    return contrast


def compare(contents: Contents, settings: Settings, question: Pair, progress: Progress) -> Contrast:
    """Fit the three models on the two classes, and test each on held-out batches."""
    study = make_study(contents, settings, progress, only=question.classes)
    lesson, folds = study.lesson(progress), study.usable_folds
    if by_controls := study.by_controls():
        lesson = corrected_lesson(lesson, by_controls)[0]
    if question.shuffled_tuning:
        lesson = replace(lesson, groups=Groups.none(len(lesson.classes)))
    intensity, classes, shift = lesson.intensity, lesson.classes, study.spectra.shift
    names = [listing(distinct(np.array(study.batches)[study.batch_of[f.test]]), 2) for f in folds]
    fold_of = np.full(len(classes), UNTESTED)
    for number, fold in enumerate(folds):
        fold_of[fold.test] = number
    with processes() as pool:
        fits = {name: _fits(pool, study.model(name), lesson, folds) for name in COMPARED}
        outcomes = {name: _outcome(*fits[name], lesson, names) for name in COMPARED}
        for name in (name for name in COMPARED if study.model(name) != MODELS[name]):
            said = {"quicker": study.model(name).described}
            outcomes[name] = outcomes[name].model_copy(update=said)
        for name in COMPARED if question.learning_curves and folds else ():
            curves = tuple(
                learning_curve(pool, study.model(name), lesson, folds, by, study.unit_of)
                for by in ("spectra", "units")
            )
            outcomes[name] = outcomes[name].model_copy(update={"curves": curves})
    means = np.array([intensity[classes == each].mean(axis=0) for each in (0, 1)])
    first, second = (intensity[classes == each].std(axis=0).tolist() for each in (0, 1))
    apart, normalised_at = difference(shift, means)
    lasso, lasso_folds = fits["lasso"]
    effects = _separation(lasso) * intensity.std(axis=0)
    groups = classes, study.batch_of, study.unit_of
    return Contrast(
        **provenance(study, [*study.quicker_notes(COMPARED), *cautions(study, lasso_folds.score)]),
        question=question,
        declined=None if folds else study.untestable or "No fold has both classes.",
        class_of=classes.tolist(),
        fold_of=fold_of.tolist(),
        folds=tuple(names),
        means=means.tolist(),
        sds=(first, second),
        difference=apart.tolist(),
        normalised_at=normalised_at,
        by_unit=t_test(intensity, classes, study.unit_of),
        by_spectrum=t_test(intensity, classes, np.arange(len(classes))),
        outcomes=outcomes,
        effects=effects_of(shift, intensity, *groups),
        difference_p=rotation_p(intensity, *groups, study.settings.seed),
        bands=tuple(bands_of(shift, effects, [_separation(each) for each in lasso_folds.details])),
    )


def _fits(
    pool: Executor, model: Model, lesson: Lesson, folds: list[Fold]
) -> tuple[Linear, OutOfFold]:
    """The model fitted on everything, and its cross-validation with the fit of each fold."""
    whole = start_fit(pool, model, lesson)
    running = cross_validate(pool, model, lesson, folds, inspect=_the_fit, one_seed=True)
    outcome = running.wait(lesson.progress, f"Fitting {model.title}")
    return results([whole], lesson.progress)[0][0], outcome


def _the_fit(fitted: Linear, tested: np.ndarray) -> Linear:
    return fitted


def _separation(fitted: Linear) -> np.ndarray:
    return fitted.weights[:, 1] - fitted.weights[:, 0]


def _outcome(final: Linear, outcome: OutOfFold, lesson: Lesson, names: list[str]) -> Outcome:
    log_odds, held_out = np.full(len(lesson.classes), None), {}
    for name, fold, fitted in zip(names, outcome.folds, outcome.details, strict=True):
        new, true = lesson.intensity[fold.test], lesson.classes[fold.test]
        log_odds[fold.test] = new @ _separation(fitted) + np.diff(fitted.intercepts)
        if tuning := fitted.tuning:
            losses = (cross_entropy(probabilities_of(new, s), true) for s in tuning.solutions)
            held_out[name] = tuple(tuning.lambdas), tuple(losses)
    path = None
    if tuning := final.tuning:
        path = PathScores(
            lambdas=tuning.lambdas.tolist(),
            variables=tuple(tuning.variables),
            deviance=tuning.deviance.tolist(),
            error=tuning.error.tolist(),
            chosen=tuning.chosen,
            held_out=held_out,
        )
    return Outcome(
        weights=_separation(final).tolist(),
        variables=final.variables,
        log_odds=log_odds.tolist(),
        path=path,
    )
