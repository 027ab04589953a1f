"""The support vector machine of the yeast paper."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import ClassVar

import numpy as np
from pydantic import Field

from ..data.spectra import means_by_number
from .model import Fitted, Lesson, Model

_SCORED_AT_A_TIME, _CONTESTS_AT_A_TIME = 2000, 1_000_000


@dataclass(frozen=True, eq=False)
class SupportVectors(Fitted):
    """In libsvm's layout: `vectors` class by class, `counts` of each, a contest for each pair."""

    vectors: np.ndarray
    counts: np.ndarray
    duals: np.ndarray
    intercepts: np.ndarray
    gamma: float
    gives_probabilities: ClassVar[bool] = False

    def scores(self, intensity: np.ndarray) -> np.ndarray:
        """The contests that each class wins, give or take up to a third for its margins."""
        votes, margins = self._contests(intensity)
        return votes + margins / (3 * (np.abs(margins) + 1))

    def predict(self, intensity: np.ndarray) -> np.ndarray:
        return self.classes[self._contests(intensity)[0].argmax(axis=1)]

    def _contests(self, intensity: np.ndarray) -> np.ndarray:
        at_a_time = min(_SCORED_AT_A_TIME, _CONTESTS_AT_A_TIME // len(self.classes) ** 2 + 1)
        parts = np.array_split(intensity, len(intensity) // at_a_time + 1)
        return np.concatenate([self._votes_and_margins(part) for part in parts], axis=1)

    def _votes_and_margins(self, intensity: np.ndarray) -> np.ndarray:
        kernel, edges = _kernel(intensity, self.vectors, self.gamma), np.cumsum([0, *self.counts])
        parts = [kernel[:, own] @ self.duals[:, own].T for own in map(slice, edges, edges[1:])]
        # By [a, :, b]: what the vectors of class a add to its contest with class b.
        by_rival = np.stack([np.insert(part, a, 0, axis=1) for a, part in enumerate(parts)])
        sums = (by_rival + by_rival.transpose(2, 1, 0)).transpose(1, 0, 2)
        pairs, intercepts = np.triu_indices(len(parts), 1), np.zeros((len(parts),) * 2)
        intercepts[pairs] = self.intercepts
        is_pair = np.triu(np.ones_like(intercepts, bool), 1)
        margins = (sums + intercepts) * is_pair
        wins = margins > 0
        votes = wins.sum(axis=2) + (is_pair & ~wins).sum(axis=1)
        return np.array([votes, margins.sum(axis=2) - margins.sum(axis=1)])


class Svm(Model):
    """RBF kernel with scikit-learn's gamma="scale", balanced classes, features not standardised."""

    title: ClassVar[str] = "SVM"
    about: ClassVar[str] = "A support vector machine. The answer rests on it, so it always runs."

    cost: float = Field(100, gt=0, description="Penalty C on training errors")

    @property
    def described(self) -> str:
        return f"a support vector machine (SVM; RBF kernel, C = {self.cost:g}, balanced classes)"

    def fit(self, lesson: Lesson) -> SupportVectors:
        from sklearn.svm import SVC

        known, gamma = lesson.intensity, _gamma(lesson.intensity)
        svc = SVC(C=self.cost, kernel="precomputed", class_weight="balanced")
        svc.fit(_kernel(known, known, gamma), lesson.classes)
        # With two classes, scikit-learn turns libsvm's signs round.
        sign = -1 if len(svc.classes_) == 2 else 1
        duals, intercepts = sign * svc.dual_coef_, sign * svc.intercept_
        return SupportVectors(
            svc.classes_, known[svc.support_], svc.n_support_, duals, intercepts, gamma
        )


def _gamma(known: np.ndarray) -> float:
    return float(1 / (known.shape[1] * (known.var() or 1)))


def _kernel(new: np.ndarray, known: np.ndarray, gamma: float) -> np.ndarray:
    from sklearn.metrics.pairwise import rbf_kernel

    # Centring changes no distance, and keeps the product from losing digits.
    centre = known.mean(axis=0)
    return rbf_kernel(new - centre, None if new is known else known - centre, gamma=gamma)


class FoldKernels:
    """The RBF kernels of one fold, computed once and reused for every permutation of the labels."""

    def __init__(self, known: np.ndarray, new: np.ndarray) -> None:
        gamma = _gamma(known)
        self._known, self._new = _kernel(known, known, gamma), _kernel(new, known, gamma)
        self._contests: dict[object, np.ndarray] | None = None

    def expect(self, labellings: Sequence[np.ndarray]) -> None:
        """Prepare for these labellings of the training spectra.

        Where classes have few units, the same two sets of spectra meet again and again. Each such
        contest is then solved once and remembered, which is several times as fast.
        """
        names = np.unique(labellings[0])
        sides = {(each == name).tobytes() for each in labellings for name in names}
        if 8 * len(sides) ** 2 <= len(labellings) * len(names) * (len(names) - 1):
            self._contests = {}

    def predict(self, classes: np.ndarray, cost: float) -> np.ndarray:
        """What SVC(class_weight="balanced") predicts."""
        names, codes, sizes = np.unique(classes, return_inverse=True, return_counts=True)
        weights = len(classes) / (len(names) * sizes)
        if self._contests is None:
            return names[_solved(self._known, self._new, codes, cost, weights)]
        sides = [np.flatnonzero(codes == code) for code in range(len(names))]
        keys, won = [side.tobytes() for side in sides], []
        # In the order of their spectra, so that a contest is the same whoever is named first.
        pairs = list(combinations(sorted(range(len(names)), key=keys.__getitem__), 2))
        for a, b in pairs:
            if (key := (keys[a], keys[b], len(names))) not in self._contests:
                rows = np.concatenate([sides[a], sides[b]])
                known, new = self._known.take(rows, 0).take(rows, 1), self._new.take(rows, 1)
                self._contests[key] = _solved(known, new, codes[rows] == b, cost, weights[[a, b]])
            won.append(self._contests[key])
        winners = np.take_along_axis(np.array(pairs), np.array(won), axis=1)
        return names[(winners[..., None] == np.arange(len(names))).sum(axis=0).argmax(axis=1)]


class RidgeKernels:
    """As `FoldKernels`, for the least-squares form of the SVM, whose time classes hardly add to."""

    def __init__(self, known: np.ndarray, new: np.ndarray, cost: float) -> None:
        from scipy.linalg import solve

        gamma = _gamma(known)
        square = _kernel(known, known, gamma) + 1 + np.eye(len(known)) / cost
        # (known, new): what each known spectrum's class counts for in each new one's score.
        self._weights = solve(square, _kernel(new, known, gamma).T + 1, assume_a="pos")

    def expect(self, labellings: Sequence[np.ndarray]) -> None:
        """It needs no preparing."""

    def predict(self, classes: np.ndarray, cost: float) -> np.ndarray:
        """The class with the highest score, where each class has the same weight."""
        names, codes = np.unique(classes, return_inverse=True)
        return names[means_by_number(self._weights, codes).argmax(axis=0)]


def _solved(
    known: np.ndarray, new: np.ndarray, codes: np.ndarray, cost: float, weights: np.ndarray
) -> np.ndarray:
    """By SVC's solver, called directly.

    SVC's own checks take longer than the fit and hold the interpreter, and the permutation test
    makes thousands of fits.
    """
    from sklearn.svm import _libsvm

    _libsvm.set_verbosity_wrap(0)
    fit = _libsvm.fit(
        known, codes.astype(float), kernel="precomputed", C=cost, class_weight=weights
    )
    return _libsvm.predict(new, *fit[:7], kernel="precomputed").astype(np.uint8)
