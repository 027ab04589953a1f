"""One cell of the audit's grid: starting its folds, and scoring what they give back."""

from concurrent.futures import Executor, Future

import numpy as np

from ramanplate.engine.correction import CORRECTIONS, NONE
from ramanplate.engine.models import MODELS
from ramanplate.engine.validation.analysis import UNTESTED, Cell, Scheme, Settings
from ramanplate.engine.validation.design import Design
from ramanplate.engine.validation.folds import run_fold
from ramanplate.engine.validation.metrics import mcc

Outcome = tuple[np.ndarray, np.ndarray | None]


def start_cell(
    pool: Executor, design: Design, settings: Settings, model: str, correction: str, scheme: Scheme
) -> tuple[Cell, list[Future[Outcome]]]:
    """The cell without its scores, and a future for each fold unless it is declined."""
    corrects = correction != NONE
    cell = Cell(
        model=model,
        correction=correction,
        scheme=scheme,
        descriptive=settings.as_published and corrects,
        declined=design.declined.get(scheme) or (design.correction_declined if corrects else None),
    )
    if cell.declined:
        return cell, []
    intensity, batches = design.spectra.intensity, design.batch_of
    if cell.descriptive:
        intensity = CORRECTIONS[correction](intensity, batches).transform(intensity, batches)
        correction = NONE
    folds, true = design.folds[scheme], design.truth(scheme)
    seeds = np.random.SeedSequence(settings.seed).generate_state(len(folds)).tolist()
    return cell, [
        pool.submit(run_fold, MODELS[model], correction, intensity, true, batches, fold, seed)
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
