"""The random forest of the yeast paper."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from pydantic import Field

from .model import Fitted, Lesson, Model


@dataclass(frozen=True, eq=False)
class Trees(Fitted):
    """The nodes of all trees in one list. A leaf has children of -1, and a share for each class."""

    scale: float
    roots: np.ndarray
    children: np.ndarray
    points: np.ndarray
    thresholds: np.ndarray
    shares: np.ndarray
    importances: np.ndarray

    def scores(self, intensity: np.ndarray) -> np.ndarray:
        values = (intensity * self.scale).astype(np.float32)
        nodes = np.tile(self.roots, (len(values), 1))
        while (going := np.nonzero(self.children[nodes, 0] > nodes))[0].size:
            at = nodes[going]
            right = values[going[0], self.points[at]] > self.thresholds[at]
            nodes[going] = np.maximum(self.children[at, right.astype(int)], at + 1)
        return sum(self.shares[leaves] for leaves in nodes.T) / np.array(len(self.roots))


class Forest(Model):
    """scikit-learn's random forest with balanced classes."""

    title: ClassVar[str] = "Forest"
    about: ClassVar[str] = "A random forest. Slower, and shows which bands it used."
    needs_processes: ClassVar[bool] = True

    trees: int = Field(300, ge=1, le=5000, description="Number of trees")

    @property
    def described(self) -> str:
        return f"a random forest ({self.trees} trees, balanced classes)"

    def fit(self, lesson: Lesson) -> Trees:
        from sklearn.ensemble import RandomForestClassifier

        # The trees treat values within 1e-7 as equal. Scaling by a power of two loses no digit.
        scale = 2.0 ** -np.round(np.log2(lesson.intensity.std(axis=0).mean() or 1))
        forest = RandomForestClassifier(
            self.trees, class_weight="balanced", random_state=lesson.seed
        )
        forest.fit(lesson.intensity * scale, lesson.classes)
        trees = [each.tree_ for each in forest.estimators_]
        roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
        children = [np.column_stack([t.children_left, t.children_right]) for t in trees]
        return Trees(
            classes=forest.classes_,
            scale=scale,
            roots=roots,
            children=np.vstack(
                [np.where(c < 0, -1, c + r) for c, r in zip(children, roots, strict=True)]
            ),
            points=np.concatenate([tree.feature for tree in trees]),
            thresholds=np.concatenate([tree.threshold for tree in trees]),
            shares=np.vstack([tree.value[:, 0] for tree in trees]),
            importances=forest.feature_importances_,
        )
