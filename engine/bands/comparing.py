"""Comparing two classes with the three models, on held-out batches."""

from dataclasses import replace

import numpy as np

from ..base.errors import UserError
from ..base.parallel import processes
from ..base.wording import listing, timestamp
from ..data.labels import column, distinct, matching
from ..models import COMPARED, MODELS
from ..models.linear import Linear
from ..models.model import Fitted, Lesson
from ..models.tuning import Groups, cross_entropy, probabilities_of
from ..preprocessing.quality.summary import tally
from ..processing import Processed, process
from ..progress import Progress
from ..project.contents import Contents
from ..project.edits import AddContrast
from ..project.store import Project
from ..validation import inputs
from ..validation.analysis import UNTESTED, Settings
from ..validation.fingerprint import fingerprint
from ..validation.held_out import Fits, cautions, fit_all, held_out_folds, lesson_of
from ..validation.study import Study, make_study
from .bands import bands_of
from .contrast import Contrast, Outcome, PathScores, Question
from .differences import difference, t_test
from .learning import learning_curve
from .summary import scores


def run_comparison(
    project: Project, settings: Settings, question: Question, progress: Progress
) -> Contrast:
    contrast = compare(project.contents, settings, question, progress)
    project.record(AddContrast(contrast=contrast))
    return contrast


def compare(
    contents: Contents, settings: Settings, question: Question, progress: Progress
) -> Contrast:
    settings = inputs.checked(settings, contents, every_class=False)
    study, processed = _study(contents, settings, question, progress)
    design = study.design
    if design.classes[0] != question.classes[0]:
        design = replace(design, classes=design.classes[::-1], class_of=1 - design.class_of)
    lesson, folds = lesson_of(design, settings, progress), held_out_folds(design)
    if question.shuffled_tuning:
        lesson = replace(lesson, groups=Groups.none(len(lesson.classes)))
    intensity, classes, shift = lesson.intensity, lesson.classes, design.spectra.shift
    names = [listing(distinct(np.array(design.batches)[design.batch_of[f.test]]), 2) for f in folds]
    fold_of = np.full(len(classes), UNTESTED)
    for number, fold in enumerate(folds):
        fold_of[fold.test] = number
    with processes() as pool:
        fits = {name: fit_all(pool, MODELS[name], lesson, lesson, folds) for name in COMPARED}
        outcomes = {name: _outcome(fits[name], lesson, names) for name in COMPARED}
        for name in COMPARED if question.learning_curves and folds else ():
            curves = tuple(
                learning_curve(pool, MODELS[name], lesson, folds, by, design.unit_of)
                for by in ("spectra", "units")
            )
            outcomes[name] = outcomes[name].model_copy(update={"curves": curves})
    means = np.array([intensity[classes == each].mean(axis=0) for each in (0, 1)])
    first, second = (intensity[classes == each].std(axis=0).tolist() for each in (0, 1))
    apart, normalised_at = difference(shift, means)
    effects = _separation(fits["lasso"].final) * intensity.std(axis=0)
    contrast = Contrast(
        settings=settings,
        question=question,
        recipe=settings.recipe or contents.recipe,
        idle_steps=inputs.idle_steps(contents),
        time=timestamp(),
        versions=inputs.versions(),
        fingerprint=fingerprint(contents, settings),
        simulated=contents.simulated,
        notes=tuple(study.notes),
        left_out=study.left_out,
        unjudged=processed.unjudged,
        declined=None if folds else design.declined.get("held_out", "No fold has both classes."),
        class_of=classes.tolist(),
        fold_of=fold_of.tolist(),
        folds=tuple(names),
        shift=shift.tolist(),
        means=means.tolist(),
        sds=(first, second),
        difference=apart.tolist(),
        normalised_at=normalised_at,
        by_unit=t_test(intensity, classes, design.unit_of),
        by_spectrum=t_test(intensity, classes, np.arange(len(classes))),
        outcomes=outcomes,
        bands=tuple(bands_of(shift, effects, [_separation(f) for _, f in fits["lasso"].folds])),
    )
    warned = cautions(contents, study, settings.roles, scores(contrast, "lasso")["pooled_mcc"])
    return contrast.model_copy(update={"notes": (*contrast.notes, *warned)})


def _study(
    contents: Contents, settings: Settings, question: Question, progress: Progress
) -> tuple[Study, Processed]:
    recipe, target = settings.recipe or contents.recipe, settings.roles.target or ""
    if len(set(question.classes)) < 2:
        raise UserError("Choose two different classes to compare.")
    for name in question.classes:
        matching(contents.sample_labels, {target: [name]})
    processed = process(contents, recipe, settings.roles, progress, settings.where)
    labels, excluded = processed.spectra.labels, processed.excluded(contents.decisions)
    wanted = column(labels, target).isin(question.classes)
    if settings.controls:
        wanted |= column(labels, settings.controls[0]) == settings.controls[1]
    if lacking := set(question.classes) - set(column(labels, target)[excluded == ""]):
        lost = tally(excluded[column(labels, target).isin(lacking)]) or "none was chosen"
        raise UserError(f"No spectrum of {listing(sorted(lacking))} is kept ({lost}).")
    spectra = processed.spectra.take(wanted.to_numpy())
    return make_study(contents, settings, processed, spectra, excluded[wanted]), processed


def _separation(fitted: Fitted) -> np.ndarray:
    assert isinstance(fitted, Linear)
    return fitted.weights[:, 1] - fitted.weights[:, 0]


def _outcome(fits: Fits, lesson: Lesson, names: list[str]) -> Outcome:
    assert isinstance(fits.final, Linear)
    log_odds, held_out = np.full(len(lesson.classes), None), {}
    for name, (fold, fitted) in zip(names, fits.folds, strict=True):
        assert isinstance(fitted, Linear)
        new, true = lesson.intensity[fold.test], lesson.classes[fold.test]
        log_odds[fold.test] = new @ _separation(fitted) + np.diff(fitted.intercepts)
        if tuning := fitted.tuning:
            losses = (cross_entropy(probabilities_of(new, s), true) for s in tuning.solutions)
            held_out[name] = tuple(tuning.lambdas), tuple(losses)
    path = None
    if tuning := fits.final.tuning:
        path = PathScores(
            lambdas=tuning.lambdas.tolist(),
            variables=tuple(tuning.variables),
            deviance=tuning.deviance.tolist(),
            error=tuning.error.tolist(),
            chosen=tuning.chosen,
            held_out=held_out,
        )
    return Outcome(
        weights=_separation(fits.final).tolist(),
        variables=fits.final.variables,
        log_odds=log_odds.tolist(),
        path=path,
    )
