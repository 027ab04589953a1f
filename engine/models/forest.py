"""The random forest of the yeast paper."""

from typing import ClassVar

import numpy as np
from pydantic import Field

from ramanplate.engine.models.model import Fitted, Model


class Forest(Model):
    """scikit-learn's random forest with balanced classes."""

    title: ClassVar[str] = "Forest"
    needs_processes: ClassVar[bool] = True

    trees: int = Field(300, ge=1, le=5000, description="Number of trees")

    @property
    def described(self) -> str:
        return f"a random forest ({self.trees} trees, balanced classes)"

    def fit(self, intensity: np.ndarray, classes: np.ndarray, seed: int) -> Fitted:
        from sklearn.ensemble import RandomForestClassifier

        # The trees treat values within 1e-7 as equal. Scaling by a power of two loses no digit.
        scale = 2.0 ** -np.round(np.log2(intensity.std(axis=0).mean() or 1))
        forest = RandomForestClassifier(self.trees, class_weight="balanced", random_state=seed)
        forest.fit(intensity * scale, classes)
        return Fitted(lambda new: forest.predict(new * scale), forest.feature_importances_)
