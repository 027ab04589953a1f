"""One cell of the audit's grid: starting its folds, and scoring what they give back."""

from concurrent.futures import Executor, Future
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from ..correction import CONTROLS, CORRECTIONS, Fit
from ..correction.controls import Controls
from ..models import MODELS
from ..models.metrics import mcc
from ..models.model import Lesson
from ..models.tuning import Groups
from . import splits
from .analysis import HEADLINE_MODEL, UNTESTED, Cell, Scheme, Settings
from .design import Design
from .folds import run_fold

Outcome = tuple[np.ndarray, np.ndarray | None]


def start_cell(
    pool: Executor, design: Design, settings: Settings, model: str, correction: str, scheme: Scheme
) -> tuple[Cell, list[Future[Outcome]]]:
    """The cell without its scores, and a future for each fold unless it is declined."""
    fit: Fit | None = CORRECTIONS.get(correction)
    declined = design.correction_declined if fit else None
    if correction == CONTROLS:
        levels, declined = design.control_levels, design.controls_declined
        fit = partial(Controls, levels)
    cell = Cell(
        model=model,
        correction=correction,
        scheme=scheme,
        descriptive=settings.as_published and correction in CORRECTIONS,
        declined=design.declined.get(scheme) or declined,
    )
    if cell.declined:
        return cell, []
    intensity, batches = design.spectra.intensity, design.batch_of
    if fit and cell.descriptive:
        intensity, fit = fit(intensity, batches).transform(intensity, batches), None
    folds, lesson = (
        design.folds[scheme],
        Lesson(intensity, design.truth(scheme), design.groups(scheme)),
    )
    seeds = np.random.SeedSequence(settings.seed).generate_state(len(folds)).tolist()
    return cell, [
        pool.submit(run_fold, MODELS[model], fit, replace(lesson, seed=seed), batches, fold)
        for fold, seed in zip(folds, seeds, strict=True)
    ]


def scored(cell: Cell, design: Design, outcomes: list[Outcome]) -> Cell:
    if cell.declined:
        return cell
    folds, true = design.folds[cell.scheme], design.truth(cell.scheme)
    predicted = np.full(len(true), UNTESTED)
    for fold, (called, _) in zip(folds, outcomes, strict=True):
        predicted[fold.test] = called
    pooled = mcc(true, predicted)
    if pooled is None:
        return cell.model_copy(update={"declined": "Too few folds have two classes to learn from."})
    importances = [each for _, each in outcomes if each is not None]
    return cell.model_copy(
        update={
            "folds": tuple(mcc(true[fold.test], predicted[fold.test]) for fold in folds),
            "pooled_mcc": pooled,
            "predicted": tuple(predicted.tolist()),
            "importances": tuple(np.mean(importances, axis=0).tolist()) if importances else (),
        }
    )


def probe(design: Design, values: pd.Series) -> float | None:
    """How well the SVM predicts any label, with one class left out as in the batch probe."""
    rows = np.flatnonzero(values != "")
    true, predicted = pd.factorize(values.iloc[rows])[0], np.full(len(rows), UNTESTED)
    lesson = Lesson(design.spectra.intensity[rows], true, Groups.none(len(rows)))
    for fold in splits.batch_probe(design.class_of[rows], true) if len(rows) else ():
        predicted[fold.test] = run_fold(MODELS[HEADLINE_MODEL], None, lesson, true, fold)[0]
    return mcc(true, predicted)
