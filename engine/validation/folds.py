"""One fold: the only place where corrections and models are fitted."""

from dataclasses import dataclass

import numpy as np

from ramanplate.engine.correction import Fit
from ramanplate.engine.correction.fitted import Correction
from ramanplate.engine.models.model import Fitted, Model
from ramanplate.engine.validation.analysis import UNTESTED
from ramanplate.engine.validation.splits import Fold


@dataclass(frozen=True)
class Trained:
    correction: Correction | None
    model: Fitted

    def predict(self, intensity: np.ndarray, batches: np.ndarray) -> np.ndarray:
        if self.correction:
            intensity = self.correction.transform(intensity, batches)
        return self.model.predict(intensity)


def train(
    model: Model,
    correction: Fit | None,
    intensity: np.ndarray,
    classes: np.ndarray,
    batches: np.ndarray,
    seed: int,
) -> Trained:
    """Fit on the training spectra. Nothing of the test spectra is passed in, so none can leak."""
    fitted = correction(intensity, batches) if correction else None
    if fitted:
        intensity = fitted.transform(intensity, batches)
    return Trained(fitted, model.fit(intensity, classes, seed))


def run_fold(
    model: Model,
    correction: Fit | None,
    intensity: np.ndarray,
    classes: np.ndarray,
    batches: np.ndarray,
    fold: Fold,
    seed: int,
) -> tuple[np.ndarray, np.ndarray | None]:
    """What the test spectra are taken for, and the model's importances if it has any."""
    learn, test = fold.train, fold.test
    if not len(test) or len(set(classes[learn])) < 2:
        return np.full(len(test), UNTESTED), None
    trained = train(model, correction, intensity[learn], classes[learn], batches[learn], seed)
    return trained.predict(intensity[test], batches[test]), trained.model.importances
