"""The random forest of the yeast paper."""

from typing import ClassVar

import numpy as np
from pydantic import Field

from ramanplate.engine.models.model import Fitted, Model
from ramanplate.engine.progress import Progress

_TREES_BETWEEN_CHECKS = 30


class Forest(Model):
    """scikit-learn's random forest with balanced classes."""

    title: ClassVar[str] = "Forest"

    trees: int = Field(300, ge=1, le=5000, description="Number of trees")

    def fit(
        self, intensity: np.ndarray, classes: np.ndarray, seed: int, progress: Progress
    ) -> Fitted:
        from sklearn.ensemble import RandomForestClassifier

        # The trees treat values within 1e-7 as equal. Scaling by a power of two loses no digit.
        scale = 2.0 ** -np.round(np.log2(intensity.std(axis=0).mean() or 1))
        scaled = (intensity * scale).astype(np.float32)
        names, sizes = np.unique(classes, return_counts=True)
        weights = dict(zip(names, len(classes) / (len(names) * sizes), strict=True))
        # Grown in instalments so that it can be cancelled. The trees are those of a single fit.
        forest = RandomForestClassifier(class_weight=weights, random_state=seed, warm_start=True)
        for grown in range(0, self.trees, _TREES_BETWEEN_CHECKS):
            progress.check()
            forest.set_params(n_estimators=min(grown + _TREES_BETWEEN_CHECKS, self.trees))
            forest.fit(scaled, classes)
        return Fitted(lambda new: forest.predict(new * scale), forest.feature_importances_)
