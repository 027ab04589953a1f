"""Learning curves: would more spectra help, or more independent samples?"""

from collections.abc import Sequence
from concurrent.futures import Executor

import numpy as np

from ..models.linear import Linear
from ..models.model import MOST_LEARNED, Lesson, Model
from ..models.tuning import cross_entropy
from ..validation.cross_validation import cross_validate
from ..validation.splits import Fold
from .contrast import Curve

REPEATS = 10
_SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)
_FEWEST = {"spectra": 12, "units": 2}


def learning_curve(
    pool: Executor, model: Model, lesson: Lesson, folds: Sequence[Fold], by: str, units: np.ndarray
) -> Curve:
    """A model's held-out loss as it learns from ever more "spectra" or "units", as `by` says.

    Each repeat holds out the next of the folds, and draws its subsets from the rest.
    """
    groups = units if by == "units" else np.arange(len(units))
    most = min(len(set(groups[fold.train])) for fold in folds)
    most = min(most, MOST_LEARNED)
    sizes = sorted({min(max(round(most * share), _FEWEST[by]), most) for share in _SHARES})
    rng, subsets = np.random.default_rng(lesson.seed), []
    for repeat in range(REPEATS):
        fold = folds[repeat % len(folds)]
        order = _mixed(groups[fold.train], lesson.classes[fold.train], rng)
        for size in sizes:
            subsets.append(Fold(fold.train[np.isin(groups[fold.train], order[:size])], fold.test))
    running = cross_validate(pool, model, lesson, subsets, inspect=_scores_and_size, one_seed=True)
    outcome = running.wait(lesson.progress, f"Learning curve of {model.title}, by {by}")
    scores = [
        (cross_entropy(probabilities, lesson.classes[fold.test]), variables)
        for fold, (probabilities, variables) in zip(subsets, outcome.details, strict=True)
    ]
    losses, used = np.reshape(scores, (REPEATS, len(sizes), 2)).T
    return Curve(
        by=by,
        sizes=tuple(sizes),
        cross_entropy=(losses.mean(axis=1).tolist(), losses.std(axis=1, ddof=1).tolist()),
        variables=(used.mean(axis=1).tolist(), used.std(axis=1, ddof=1).tolist()),
    )


def _mixed(groups: np.ndarray, classes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The groups in a random order, every start of which has both classes in proportion."""
    own = [rng.permutation(np.unique(groups[classes == each])) for each in (0, 1)]
    places = np.concatenate([np.arange(len(each)) / len(each) for each in own])
    return np.concatenate(own)[np.argsort(places, kind="stable")]


def _scores_and_size(fitted: Linear, tested: np.ndarray) -> tuple[np.ndarray, int]:
    return fitted.scores(tested), fitted.variables
