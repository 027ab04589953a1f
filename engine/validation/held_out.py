"""One model fitted on everything, and again without each batch."""

from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from ..base.errors import UserError
from ..base.parallel import reported
from ..correction.controls import Controls
from ..models.model import Fitted, Lesson, Model
from ..progress import Progress
from ..project.contents import Contents
from ..roles import Roles
from .analysis import Settings
from .design import Design
from .folds import can_run
from .nuisances import caveats
from .rivals import rival_text, rivals
from .splits import Fold
from .study import Study


@dataclass(frozen=True, eq=False)
class Fits:
    final: Fitted
    folds: list[tuple[Fold, Fitted]]


def lesson_of(design: Design, settings: Settings, progress: Progress) -> Lesson:
    """With each batch moved by its own controls, if there are any."""
    intensity, batches = design.spectra.intensity, design.batch_of
    if settings.controls:
        if design.controls_declined:
            raise UserError(design.controls_declined)
        intensity = Controls(design.control_levels, intensity, batches).transform(
            intensity, batches
        )
    return Lesson(intensity, design.class_of, design.groups("held_out"), settings.seed, progress)


def held_out_folds(design: Design) -> list[Fold]:
    folds = [] if "held_out" in design.declined else design.folds["held_out"]
    return [fold for fold in folds if can_run(fold, design.class_of)]


def cautions(contents: Contents, study: Study, roles: Roles, score: float | None) -> list[str]:
    """The caveats as notes, if there is a held-out MCC for them to qualify."""
    if score is None:
        return []
    others = rivals(contents, study.design, roles, score)
    found = [rival_text(rival, roles.target or "") for rival in others]
    return [f"Caution: {each}." for each in found + caveats(contents, study, roles)]


def fit_all(pool: Executor, model: Model, final: Lesson, lesson: Lesson, folds: list[Fold]) -> Fits:
    """`final` differs from `lesson` at most in how it is tuned."""
    rows = [(final, np.arange(len(final.classes))), *((lesson, fold.train) for fold in folds)]
    futures = [pool.submit(fit_on, model, each, r) for each, r in rows]
    fitted = reported(futures, lesson.progress, f"Fitting {model.title}")
    return Fits(fitted[0], list(zip(folds, fitted[1:], strict=True)))


def fit_on(model: Model, lesson: Lesson, rows: np.ndarray) -> Fitted:
    return model.fit(lesson.take(lesson.affordable(rows)))
