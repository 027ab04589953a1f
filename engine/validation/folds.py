"""One fold: the only place where corrections and models are fitted."""

from dataclasses import dataclass

import numpy as np

from ramanplate.engine.correction import CORRECTIONS, NONE
from ramanplate.engine.correction.fitted import Correction
from ramanplate.engine.models.model import Fitted, Model
from ramanplate.engine.progress import Progress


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
    correction: str,
    intensity: np.ndarray,
    classes: np.ndarray,
    batches: np.ndarray,
    seed: int,
    progress: Progress,
) -> Trained:
    """Fit on the training spectra. Nothing of the test spectra is passed in, so none can leak."""
    fitted = None if correction == NONE else CORRECTIONS[correction](intensity, batches)
    if fitted:
        intensity = fitted.transform(intensity, batches)
    return Trained(fitted, model.fit(intensity, classes, seed, progress))
