"""The random forest of the yeast paper."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from math import isqrt
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from pydantic import Field

from .model import Fitted, Lesson, Model

if TYPE_CHECKING:  # It is imported at the first fit, since numba is slow to load.
    from .tree import Nodes

# In a study of more spectra than this, a tree draws only this many, or so many a class.
_DRAWS, _DRAWS_A_CLASS = 1000, 50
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
    """Breiman's random forest with balanced classes. `draws` is scikit-learn's `max_samples`."""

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
        trees = list(self._grown(values * scale, codes, lesson))
        sizes = [len(tree.points) for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        children, points, thresholds, counts = map(np.concatenate, zip(*trees, strict=True))
        children = np.where(children < 0, -1, children + np.repeat(roots, sizes)[:, None])
        gains = _gains(children, counts)
        # Each tree has the same say.
        gains /= np.repeat(np.add.reduceat(gains, roots), sizes).clip(1e-12)
        importances = np.bincount(points, gains, values.shape[1])
        return Trees(
            classes=names,
            scale=scale,
            roots=roots,
            children=children,
            points=points,
            thresholds=thresholds,
            shares=counts / counts.sum(axis=1, keepdims=True),
            importances=importances / (importances.sum() or 1),
        )

    def _grown(self, values: np.ndarray, codes: np.ndarray, lesson: Lesson) -> Iterator[Nodes]:
        """Spectra and seeds are drawn as `RandomForestClassifier` draws them."""
        from .tree import grow, ranked

        data, (spectra, points), sizes = ranked(values, codes), values.shape, np.bincount(codes)
        balanced, most = (spectra / (len(sizes) * sizes))[codes], np.iinfo(np.int32).max
        random = np.random.RandomState(lesson.seed)
        draws, chances = min(self.draws or spectra, spectra), balanced / balanced.sum()
        for seed in random.randint(most, size=self.trees):
            lesson.progress.check()
            random.seed(seed)
            drawn = np.bincount(random.choice(spectra, draws, p=chances), minlength=spectra)
            random.seed(seed)
            yield grow(data, drawn, isqrt(points), int(random.randint(most)))


def _gains(children: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """(nodes,): by how much each node's cut lowers the Gini impurity of its draws."""
    draws = counts.sum(axis=1)
    impurity = draws - (counts**2).sum(axis=1) / draws
    return np.where(children[:, 0] < 0, 0, impurity - impurity[children].sum(axis=1)).clip(0)
