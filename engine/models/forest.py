"""The random forest of the yeast paper."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import isqrt
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from .model import Fitted, Lesson, Model

# In a study of over twice the paper's size, a tree draws this many spectra, or so many a class.
_DRAWS, _DRAWS_A_CLASS = 500, 50
_TREES_FOR_COMPARISON = 40
_SCORED_AT_A_TIME = 500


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
        parts = np.array_split(values, len(values) // _SCORED_AT_A_TIME + 1)
        leaves = np.hstack([self._leaves(part) for part in parts])
        return sum(self.shares[own] for own in leaves) / np.array(len(self.roots))

    def _leaves(self, values: np.ndarray) -> np.ndarray:
        """(trees, spectra). A child always follows its parent, so even a damaged file ends."""
        nodes, children = np.repeat(self.roots, len(values)), self.children.ravel()
        starts = np.tile(np.arange(len(values)) * values.shape[1], len(self.roots))
        going, at = np.arange(len(nodes)), nodes.copy()
        while len(going):
            right = values.take(starts + self.points[at], mode="clip") > self.thresholds[at]
            child = children[2 * at + right]
            if not (goes_on := child > at).all():
                nodes[going] = at
                going, starts, child = going[goes_on], starts[goes_on], child[goes_on]
            at = child
        return nodes.reshape(len(self.roots), -1)


class Forest(Model):
    """scikit-learn's random forest with balanced classes. `draws` is its `max_samples`."""

    title: ClassVar[str] = "Forest"
    about: ClassVar[str] = "A random forest. Slower, and shows which bands it used."
    effort: ClassVar[int] = 5

    trees: int = Field(300, ge=1, le=5000, description="Number of trees")
    draws: int | None = None

    @property
    def described(self) -> str:
        each = f", each from at most {self.draws:,} spectra" if self.draws else ""
        return f"a random forest ({self.trees} trees{each}, balanced classes)"

    def suited(self, spectra: int, points: int, classes: int) -> Model:
        draws = max(_DRAWS, _DRAWS_A_CLASS * classes)
        return Forest(trees=self.trees, draws=draws) if spectra > draws else self

    def for_comparison(self) -> Model:
        fewer = min(self.trees, _TREES_FOR_COMPARISON)
        return Forest(trees=fewer, draws=self.draws) if self.draws else self

    def fit(self, lesson: Lesson) -> Trees:
        values = lesson.intensity
        # The trees treat values within 1e-7 as equal. Scaling by a power of two loses no digit.
        scale = 2.0 ** -np.round(np.log2(values.std(axis=0).mean() or 1))
        names, codes = np.unique(lesson.classes, return_inverse=True)
        trees = list(self._grown(np.asfortranarray(values * scale, np.float32), codes, lesson))
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        children = np.vstack([np.column_stack([t.children_left, t.children_right]) for t in trees])
        importances = np.sum([tree.compute_feature_importances() for tree in trees], axis=0)
        return Trees(
            classes=names,
            scale=scale,
            roots=roots,
            children=np.where(children < 0, -1, children + np.repeat(roots, sizes)[:, None]),
            points=np.concatenate([tree.feature for tree in trees]),
            thresholds=np.concatenate([tree.threshold for tree in trees]),
            shares=np.vstack([tree.value[:, 0] for tree in trees]),
            importances=importances / (importances.sum() or 1),
        )

    def _grown(self, values: np.ndarray, codes: np.ndarray, lesson: Lesson) -> Iterator[Any]:
        """The very trees of `RandomForestClassifier`.

        Its builder is called directly. The estimator spends a third of its time on checks, holds
        the interpreter meanwhile, and cannot be cancelled.
        """
        from sklearn.tree._criterion import Gini
        from sklearn.tree._splitter import BestSplitter
        from sklearn.tree._tree import DepthFirstTreeBuilder, Tree

        (spectra, points), sizes, most = values.shape, np.bincount(codes), np.iinfo(np.int32).max
        balanced, classes = (spectra / (len(sizes) * sizes))[codes], np.array([len(sizes)], np.intp)
        truth, random = codes[:, None].astype(float), np.random.RandomState(lesson.seed)
        draws, chances = min(self.draws or spectra, spectra), balanced / balanced.sum()
        for seed in random.randint(most, size=self.trees):
            lesson.progress.check()
            random.seed(seed)
            drawn = random.choice(spectra, draws, p=chances)
            weights = np.bincount(drawn, minlength=spectra).astype(float)
            random.seed(seed)
            splitter = BestSplitter(Gini(1, classes), isqrt(points), 1, 0, random, None)
            tree = Tree(points, classes, 1)
            DepthFirstTreeBuilder(splitter, 2, 1, 0, most, 0).build(tree, values, truth, weights)
            yield tree
