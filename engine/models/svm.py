"""The support vector machine of the yeast paper."""

from typing import ClassVar

import numpy as np
from pydantic import Field

from ramanplate.engine.models.model import Fitted, Model

# A kernel matrix of this many spectra takes 0.5 GB. Beyond it, libsvm works out rows as it goes.
_MOST_PRECOMPUTED = 8000


class Svm(Model):
    """RBF kernel with scikit-learn's gamma="scale", balanced classes, features not standardised."""

    title: ClassVar[str] = "SVM"

    cost: float = Field(100, gt=0, description="Penalty C on training errors")

    def fit(self, intensity: np.ndarray, classes: np.ndarray, seed: int) -> Fitted:
        from sklearn.metrics.pairwise import rbf_kernel
        from sklearn.svm import SVC

        if len(intensity) > _MOST_PRECOMPUTED:
            return Fitted(SVC(C=self.cost, class_weight="balanced").fit(intensity, classes).predict)
        # One matrix product is several times faster than libsvm's own kernel. Centring changes
        # no distance, and keeps that product from losing digits.
        gamma = 1 / (intensity.shape[1] * (intensity.var() or 1))
        centre = intensity.mean(axis=0)
        known = intensity - centre
        machine = SVC(C=self.cost, class_weight="balanced", kernel="precomputed")
        machine.fit(rbf_kernel(known, gamma=gamma), classes)
        return Fitted(lambda new: machine.predict(rbf_kernel(new - centre, known, gamma=gamma)))
