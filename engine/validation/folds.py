"""One fold: the only place where corrections and models are fitted."""

from dataclasses import dataclass, replace

import numpy as np

from ..correction import Fit
from ..correction.fitted import Correction
from ..models.forest import Trees
from ..models.model import Fitted, Lesson, Model
from .analysis import UNTESTED
from .splits import Fold


@dataclass(frozen=True)
class Trained:
    correction: Correction | None
    model: Fitted

    def predict(self, intensity: np.ndarray, batches: np.ndarray) -> np.ndarray:
        if self.correction:
            intensity = self.correction.transform(intensity, batches)
        return self.model.predict(intensity)


def train(model: Model, correction: Fit | None, lesson: Lesson, batches: np.ndarray) -> Trained:
    """Fit on the training spectra. Nothing of the test spectra is passed in, so none can leak."""
    fitted = correction(lesson.intensity, batches) if correction else None
    if fitted:
        lesson = replace(lesson, intensity=fitted.transform(lesson.intensity, batches))
    return Trained(fitted, model.fit(lesson))


def can_run(fold: Fold, classes: np.ndarray) -> bool:
    return len(fold.test) > 0 and len(set(classes[fold.train])) > 1


def run_fold(
    model: Model, correction: Fit | None, lesson: Lesson, batches: np.ndarray, fold: Fold
) -> tuple[np.ndarray, np.ndarray | None]:
    """What the test spectra are taken for, and the model's importances if it has any."""
    if not can_run(fold, lesson.classes):
        return np.full(len(fold.test), UNTESTED), None
    rows = lesson.affordable(fold.train)
    trained = train(model, correction, lesson.take(rows), batches[rows])
    importances = trained.model.importances if isinstance(trained.model, Trees) else None
    return trained.predict(lesson.intensity[fold.test], batches[fold.test]), importances
