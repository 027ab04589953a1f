"""Partial least squares regression."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..declared import setting
from ..models.model import Learner, Lesson


@dataclass(frozen=True, eq=False)
class Line:
    """weights: (points,). A prediction is the spectrum times the weights, plus the intercept."""

    weights: np.ndarray
    intercept: float

    def predict(self, intensity: np.ndarray) -> np.ndarray:
        """(spectra,): the number for each row of (spectra, points)."""
        return intensity @ self.weights + self.intercept


class Pls(Learner):
    """PLS with a fixed number of components, or as many as the spectra allow."""

    title: ClassVar[str] = "PLS"
    about: ClassVar[str] = "Partial least squares, the usual model for a concentration."

    components: int = setting(10, "Components", "More follow the data more closely", 1, 50)

    @property
    def described(self) -> str:
        return f"partial least squares regression (PLS; up to {self.components} components)"

    def fit(self, lesson: Lesson) -> Line:
        from sklearn.cross_decomposition import PLSRegression

        values = lesson.intensity
        pls = PLSRegression(min(self.components, len(values) - 1, values.shape[1]), scale=False)
        weights = pls.fit(values, lesson.target.values).coef_[0]
        return Line(weights, pls.intercept_[0] - values.mean(axis=0) @ weights)
