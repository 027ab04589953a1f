"""The random forest of the yeast paper, and a quicker one for larger studies."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import isqrt
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from .bins import MOST_BINS, bin_width, binned, unbinned
from .model import Fitted, Lesson, Model

# Up to this many spectra, twice the paper's, a study gets the paper's own forest.
_MOST_FOR_EXACT = 500
_SCORED_AT_A_TIME = 500


@dataclass(frozen=True, eq=False)
class Trees(Fitted):
    """The nodes of all trees in one list. A leaf has children of -1, and a share for each class.

    `points` are bins, where their `width` is more than 1.
    """

    scale: float
    roots: np.ndarray
    children: np.ndarray
    points: np.ndarray
    thresholds: np.ndarray
    shares: np.ndarray
    importances: np.ndarray
    width: int = 1

    def scores(self, intensity: np.ndarray) -> np.ndarray:
        values = (binned(intensity, self.width) * self.scale).astype(np.float32)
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
    """scikit-learn's random forest with balanced classes. If `quick`, its extra trees on bins."""

    title: ClassVar[str] = "Forest"
    about: ClassVar[str] = "A random forest. Slower, and shows which bands it used."
    effort: ClassVar[int] = 5

    trees: int = Field(300, ge=1, le=5000, description="Number of trees")
    quick: bool = False

    @property
    def described(self) -> str:
        if self.quick:
            return (
                f"a forest of {self.trees} extremely randomised trees (balanced classes, on up to "
                f"{MOST_BINS} bins of neighbouring points)"
            )
        return f"a random forest ({self.trees} trees, balanced classes)"

    def suited(self, spectra: int, points: int, classes: int) -> Model:
        return (
            self if spectra <= _MOST_FOR_EXACT else Forest(trees=self.trees // 2 or 1, quick=True)
        )

    def fit(self, lesson: Lesson) -> Trees:
        points = lesson.intensity.shape[1]
        width = bin_width(points) if self.quick else 1
        values = binned(lesson.intensity, width)
        # The trees treat values within 1e-7 as equal. Scaling by a power of two loses no digit.
        scale = 2.0 ** -np.round(np.log2(values.std(axis=0).mean() or 1))
        names, codes = np.unique(lesson.classes, return_inverse=True)
        trees = list(self._grown(np.asfortranarray(values * scale, np.float32), codes, lesson))
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        children = np.vstack([np.column_stack([t.children_left, t.children_right]) for t in trees])
        importances = unbinned(
            np.sum([t.compute_feature_importances() for t in trees], 0), width, points
        )
        return Trees(
            classes=names,
            scale=scale,
            roots=roots,
            children=np.where(children < 0, -1, children + np.repeat(roots, sizes)[:, None]),
            points=np.concatenate([tree.feature for tree in trees]),
            thresholds=np.concatenate([tree.threshold for tree in trees]),
            shares=np.vstack([tree.value[:, 0] for tree in trees]),
            importances=importances / (importances.sum() or 1),
            width=width,
        )

    def _grown(self, values: np.ndarray, codes: np.ndarray, lesson: Lesson) -> Iterator[Any]:
        """The very trees of `RandomForestClassifier`, or of `ExtraTreesClassifier`.

        Its builder is called directly. The estimators spend a third of their time on checks, hold
        the interpreter meanwhile, and cannot be cancelled.
        """
        from sklearn.tree._criterion import Gini
        from sklearn.tree._splitter import BestSplitter, RandomSplitter
        from sklearn.tree._tree import DepthFirstTreeBuilder, Tree

        (spectra, points), sizes, most = values.shape, np.bincount(codes), np.iinfo(np.int32).max
        balanced, classes = (spectra / (len(sizes) * sizes))[codes], np.array([len(sizes)], np.intp)
        truth, random = codes[:, None].astype(float), np.random.RandomState(lesson.seed)
        for seed in random.randint(most, size=self.trees):
            lesson.progress.check()
            weights, kind = balanced, RandomSplitter
            if not self.quick:
                random.seed(seed)
                drawn = random.choice(spectra, spectra, p=balanced / balanced.sum())
                weights, kind = np.bincount(drawn, minlength=spectra).astype(float), BestSplitter
            random.seed(seed)
            splitter = kind(Gini(1, classes), isqrt(points), 1, 0, random, None)
            tree = Tree(points, classes, 1)
            DepthFirstTreeBuilder(splitter, 2, 1, 0, most, 0).build(tree, values, truth, weights)
            yield tree
