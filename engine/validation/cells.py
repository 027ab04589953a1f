"""One cell of the audit's grid: starting its folds, and scoring what they give back."""

from concurrent.futures import Executor
from dataclasses import replace

import numpy as np
import pandas as pd

from ..base.errors import UserError
from ..base.parallel import threads
from ..correction import CONTROLS, CORRECTIONS, NONE, Fit
from ..models import MODELS, WEIGHED
from ..models.forest import Trees
from ..models.linear import Linear
from ..models.model import Fitted, Lesson
from ..models.target import Classes
from ..models.tuning import Groups
from ..progress import Progress
from . import splits
from .audit_result import HEADLINE_MODEL, Cell, Scheme
from .cross_validation import OutOfFold, Running, corrected_lesson, cross_validate
from .splits import Fold
from .study import Study


def start_cell(
    pool: Executor, study: Study, model: str, correction: str, scheme: Scheme, progress: Progress
) -> tuple[Cell, Running | None]:
    """The cell without its scores, and its cross-validation unless it is declined."""
    descriptive = study.settings.as_published and correction in CORRECTIONS
    cell = Cell(model=model, correction=correction, scheme=scheme, descriptive=descriptive)
    try:
        lesson, folds = _lesson_and_folds(study, scheme, progress)
        fit = _correction(study, correction)
    except UserError as error:
        return cell.model_copy(update={"declined": str(error)}), None
    if fit and descriptive:
        lesson, fit = corrected_lesson(lesson, fit)[0], None
    inspect = _weights if _keeps_weights(cell) else _importances
    learner = study.model(model) if scheme == "held_out" else study.model(model).for_comparison()
    return cell, cross_validate(pool, learner, lesson, folds, fit, inspect)


def scored(cell: Cell, outcome: OutOfFold) -> Cell:
    """The cell with its scores, or declined if too few of its folds could run."""
    if outcome.score is None:
        return cell.model_copy(update={"declined": "Too few folds have two classes to learn from."})
    details = [each for each in outcome.details if each is not None]
    kept: dict[str, object] = {}
    if _keeps_weights(cell):
        kept["weights"] = _mean_weights(details, outcome.target.values.max() + 1)
    elif details:
        kept["importances"] = tuple(np.mean(details, axis=0).tolist())
    return cell.model_copy(
        update={
            "folds": outcome.fold_scores,
            "pooled_mcc": outcome.score,
            "predicted": tuple(outcome.predicted.tolist()),
            **kept,
        }
    )


def probe(study: Study, values: pd.Series, progress: Progress) -> float | None:
    """The SVM's MCC for any label, with one class left out as in the batch probe."""
    rows = np.flatnonzero(values != "")
    true = pd.factorize(values.iloc[rows])[0]
    lesson = Lesson.ungrouped(study.spectra.intensity[rows], Classes(true))
    lesson = replace(lesson, most=study.most_for_comparison)
    folds = splits.batch_probe(study.class_of[rows], true) if len(rows) else []
    with threads() as pool:
        running = cross_validate(pool, MODELS[HEADLINE_MODEL], lesson, folds, one_seed=True)
        return running.wait(progress).score


def _lesson_and_folds(
    study: Study, scheme: Scheme, progress: Progress
) -> tuple[Lesson, list[Fold]]:
    """A model is tuned on the same kind of split as it is tested on."""
    lesson = study.lesson(progress)
    if scheme != "held_out":
        lesson = replace(lesson, most=study.most_for_comparison)
    if scheme == "shuffled":
        folds = splits.shuffled(study.class_of, lesson.seed)
        return replace(lesson, groups=Groups.none(len(study.spectra))), folds
    if scheme == "held_out":
        if study.untestable:
            raise UserError(study.untestable)
        return lesson, study.folds
    folds = splits.batch_probe(study.class_of, study.batch_of)
    if not any(len(set(study.batch_of[fold.test])) > 1 for fold in folds):
        raise UserError(study.untestable or "No class shares two batches with other classes.")
    groups = Groups(study.class_of, study.unit_of)
    return replace(lesson, target=Classes(study.batch_of), groups=groups), folds


def _correction(study: Study, name: str) -> Fit | None:
    """Raises UserError where it would remove real differences, or lacks controls."""
    if name not in CORRECTIONS:
        return study.by_controls() if name == CONTROLS else None
    if study.uncorrectable:
        raise UserError(study.uncorrectable)
    return CORRECTIONS[name]


def _importances(fitted: Fitted, tested: np.ndarray) -> np.ndarray | None:
    return fitted.importances if isinstance(fitted, Trees) else None


def _keeps_weights(cell: Cell) -> bool:
    return (cell.model, cell.correction, cell.scheme) == (WEIGHED, NONE, "held_out")


def _weights(fitted: Linear, tested: np.ndarray) -> Linear:
    return fitted


def _mean_weights(fits: list[Linear], classes: int) -> tuple[tuple[float, ...], ...]:
    """By class, its mean over the folds that learned it. The largest is 1, to keep it short."""
    total, folds = np.zeros((classes, len(fits[0].weights))), np.zeros((classes, 1))
    for fitted in fits:
        total[fitted.classes] += fitted.weights.T / (np.abs(fitted.weights).max() or 1)
        folds[fitted.classes] += 1
    mean = total / np.maximum(folds, 1)
    return tuple(map(tuple, (mean / (np.abs(mean).max() or 1)).round(4).tolist()))
