"""The three ways to split spectra into those that train a model and those that test it."""

from dataclasses import dataclass

import numpy as np

MOST_BATCHES = 10
SHUFFLED_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Fold:
    """The rows that a model learns from, and those that it is tested on."""

    train: np.ndarray
    test: np.ndarray


def held_out(batches: np.ndarray, seed: int) -> list[Fold]:
    """One fold a batch or, above ten, ten folds of whole batches. The classes play no part."""
    sizes = np.bincount(batches)
    fold_of = np.arange(len(sizes))
    if len(sizes) > MOST_BATCHES:
        shuffled_batches = np.random.default_rng(seed).permutation(len(sizes))
        filled = np.zeros(MOST_BATCHES)
        for batch in sorted(shuffled_batches, key=lambda batch: -sizes[batch]):
            fold_of[batch] = filled.argmin()
            filled[fold_of[batch]] += sizes[batch]
    return _leave_each_out(fold_of[batches])


def shuffled(classes: np.ndarray, seed: int) -> list[Fold]:
    """Five folds of spectra dealt out at random, each with a fifth of every class."""
    order = np.random.default_rng(seed).permutation(len(classes))
    fold_of = np.empty(len(classes), int)
    fold_of[order[np.argsort(classes[order], kind="stable")]] = np.arange(len(classes))
    return _leave_each_out(fold_of % SHUFFLED_FOLDS)


def batch_probe(classes: np.ndarray, batches: np.ndarray) -> list[Fold]:
    """For a model that predicts the batch, among the ten largest: a fold for each class.

    More than ten classes share ten folds.
    """
    largest = np.argsort(-np.bincount(batches), kind="stable")[:MOST_BATCHES]
    rows = np.flatnonzero(np.isin(batches, largest))
    fold_of = np.unique(classes[rows], return_inverse=True)[1] % MOST_BATCHES
    folds = [Fold(rows[fold.train], rows[fold.test]) for fold in _leave_each_out(fold_of)]
    # A batch that only this class has cannot be named by a model that never saw it.
    return [Fold(f.train, f.test[np.isin(batches[f.test], batches[f.train])]) for f in folds]


def _leave_each_out(groups: np.ndarray) -> list[Fold]:
    """Unlike scikit-learn's `LeaveOneGroupOut`, it takes a single group too."""
    return [
        Fold(np.flatnonzero(groups != group), np.flatnonzero(groups == group))
        for group in np.unique(groups)
    ]
