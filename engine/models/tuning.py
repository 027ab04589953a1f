"""Choosing the Lasso's lambda by cross-validation, as cv.glmnet does."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np

from ..base.parallel import results, threads
from ..progress import Progress
from .lasso_path import Path

FOLDS = 10
_FEWEST_GROUPS = 3
_AT_A_TIME = 5
# The path is left once the deviance is a standard error above a minimum this far back.
_PAST_MINIMUM = 15
# A hasty path is left sooner once it uses many points, since each step then is slow.
_MANY_POINTS, _PAST_MINIMUM_IN_HASTE = 100, 3
_LEAST_PROBABILITY = 1e-5
# A fold gives only a deviance. This leaves that within a quarter of a standard error of its limit.
# glmnet's is about a tenth away.
_FOLD_TOLERANCE = 1e-2

Solution = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True, eq=False)
class Groups:
    """What tuning keeps whole: batches if there are three, else units, else nothing."""

    batches: np.ndarray
    units: np.ndarray
    # The batches are the folds, however many there are.
    given: bool = False

    @classmethod
    def none(cls, spectra: int) -> Groups:
        """The groups of so many spectra that are all independent."""
        return cls(np.zeros(spectra, int), np.arange(spectra))

    def take(self, rows: np.ndarray) -> Groups:
        """The groups of these spectra."""
        return Groups(self.batches[rows], self.units[rows], self.given)

    def folds(self, classes: np.ndarray, seed: int) -> np.ndarray:
        """Each spectrum's fold. Groups are dealt out class by class, so that folds are mixed."""
        if self.given:
            return self.batches
        choices = (self.batches, self.units)
        groups = next((g for g in choices if len(set(g)) >= _FEWEST_GROUPS), range(len(classes)))
        _, firsts, group_of = np.unique(groups, return_index=True, return_inverse=True)
        order = np.random.default_rng(seed).permutation(len(firsts))
        order = order[np.argsort(classes[firsts][order], kind="stable")]
        return (np.argsort(order) % FOLDS)[group_of]


@dataclass(frozen=True, eq=False)
class Tuning:
    """For each lambda: the solution on all the data, and the folds' deviance with its error."""

    lambdas: np.ndarray
    solutions: list[Solution]
    variables: list[int]
    deviance: np.ndarray
    error: np.ndarray

    @property
    def chosen(self) -> int:
        """The largest lambda within one standard error of the minimum."""
        best = self.deviance.argmin()
        return int(np.argmax(self.deviance <= self.deviance[best] + self.error[best]))


def cross_entropy(probabilities: np.ndarray, classes: np.ndarray) -> float:
    """The mean natural-log loss, with probabilities clipped as in glmnet."""
    given = probabilities[np.arange(len(classes)), classes]
    return float(-np.log(given.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)).mean())


def probabilities_of(values: np.ndarray, solution: Solution) -> np.ndarray:
    """(spectra, classes), from (spectra, points) and a solution's weights and intercepts."""
    return _softmax(values @ solution[0] + solution[1])


def _softmax(logits: np.ndarray) -> np.ndarray:
    from scipy.special import softmax

    return softmax(logits, axis=-1)


class _Fold:
    """A class that its training part lacks is not scored: no lambda could do better on it."""

    def __init__(self, values: np.ndarray, classes: np.ndarray, tested: np.ndarray) -> None:
        known, codes = np.unique(classes[~tested], return_inverse=True)
        scored = tested & np.isin(classes, known)
        self.size = int(scored.sum()) if len(known) > 1 else 0
        self._values, self._classes = values[scored], known.searchsorted(classes[scored])
        self._path = Path(values[~tested], codes, _FOLD_TOLERANCE) if self.size else None

    def deviances(self, lambdas: np.ndarray) -> list[float]:
        assert self._path is not None
        weights, intercepts = zip(*map(self._path.solve, lambdas), strict=True)
        logits = self._values @ np.hstack(weights) + np.hstack(intercepts)
        found = _softmax(logits.reshape(self.size, len(lambdas), -1))
        return [2 * cross_entropy(each, self._classes) for each in found.swapaxes(0, 1)]


def tune(
    values: np.ndarray,
    classes: np.ndarray,
    fold_of: np.ndarray,
    progress: Progress,
    whole_path: bool = False,
    hasty: bool = False,
) -> Tuning:
    """The Lasso's path on (spectra, points) `values`, with each lambda's deviance in the folds.

    `classes` counts from 0 with none missing. The path stops well past the least deviance, unless
    `whole_path` is set. If `hasty`, it may stop just past it.
    """
    path, solutions = Path(values, classes), list[Solution]()
    lambdas = path.lambdas()

    def advance(some: np.ndarray) -> list[Solution]:
        return [path.solve(each) for each in some if not path.ended]

    with threads() as pool:
        tested = (fold_of == each for each in np.unique(fold_of))
        folds = [fold for fold in pool.map(partial(_Fold, values, classes), tested) if fold.size]
        if len(folds) < 2:
            return Tuning(lambdas[:1], advance(lambdas[:1]), [0], np.zeros(1), np.zeros(1))
        sizes, table = [fold.size for fold in folds], np.empty((len(folds), 0))
        in_haste = False
        while len(some := lambdas[len(solutions) :][: 1 if in_haste else _AT_A_TIME]):
            whole = pool.submit(advance, some)
            found = results([pool.submit(fold.deviances, some) for fold in folds], progress)
            solutions += whole.result()
            table = np.hstack([table, found])[:, : len(solutions)]
            mean = np.average(table, 0, sizes)
            error = np.sqrt(np.average((table - mean) ** 2, 0, sizes) / (len(folds) - 1))
            best = mean.argmin()
            past = len(mean) - best > _PAST_MINIMUM and mean[-1] > mean[best] + error[best]
            if in_haste := hasty and solutions[-1][0].any(axis=1).sum() > _MANY_POINTS:
                past = len(mean) - best > _PAST_MINIMUM_IN_HASTE
            progress.check()
            if path.ended or (past and not whole_path):
                break
    variables = [int(weights.any(axis=1).sum()) for weights, _ in solutions]
    return Tuning(lambdas[: len(solutions)], solutions, variables, mean, error)
