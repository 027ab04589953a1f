"""The permutation test of the headline score, on fixed folds."""

from concurrent.futures import Future
from dataclasses import dataclass, replace
from math import isqrt

import numpy as np
import pandas as pd

from ..base.parallel import reported, threads
from ..data.spectra import rows_by_group
from ..models.metrics import mcc
from ..models.svm import Kernels, Svm
from ..progress import Progress
from .analysis import UNTESTED, Test
from .arrangements import Arrangements, smallest_p
from .design import Design
from .splits import Fold

FEWEST_PERMUTATIONS = 19
# The work of 1,000 spectra on three plates. Beyond it, the test runs on mean spectra.
_MOST_WORK = 3 * 667**2
# That of 600 unit means in each of ten folds, which takes a few minutes.
_MOST_UNIT_WORK = 10 * 600**2
_FEWEST_A_CLASS = 5
_AT_A_TIME = 25
_TIED = 1e-9


class Scorer:
    """The pooled held-out MCC of the SVM for any labels. Each fold's kernel is worked out once."""

    def __init__(self, intensity: np.ndarray, folds: list[Fold]) -> None:
        self._folds = [(f, Kernels(intensity[f.train], intensity[f.test])) for f in folds]
        self._known: dict[bytes, float] = {}

    def expect(self, labellings: list[np.ndarray]) -> None:
        for fold, kernels in self._folds:
            kernels.expect([each[fold.train] for each in labellings])

    def __call__(self, classes: np.ndarray) -> float:
        # Labels that differ only in their names are one arrangement, with one score.
        key = pd.factorize(classes)[0].astype(np.uint8).tobytes()
        if key not in self._known:
            predicted = np.full(len(classes), UNTESTED)
            for fold, kernels in self._folds:
                if np.ptp(classes[fold.train]):
                    predicted[fold.test] = kernels.predict(classes[fold.train], Svm().cost)
            self._known[key] = mcc(classes, predicted) or 0.0
        return self._known[key]


@dataclass(frozen=True, eq=False)
class _Rows:
    """What the test treats as spectra. `firsts` has a real spectrum for each row."""

    level: str
    intensity: np.ndarray
    firsts: np.ndarray
    folds: list[Fold]
    learned_from: int | None = None


def permutation_test(design: Design, permutations: int, seed: int, progress: Progress) -> Test:
    rows, permutations = _affordable(design, seed), max(permutations, FEWEST_PERMUTATIONS)
    classes, batches, units = (
        each[rows.firsts] for each in (design.class_of, design.batch_of, design.unit_of)
    )
    arrangements, score = Arrangements(classes, batches, units), Scorer(rows.intensity, rows.folds)
    observed, exact = score(classes), arrangements.total <= permutations + 1
    rng = np.random.default_rng(seed)
    drawn = (
        list(arrangements.every())
        if exact
        else [arrangements.random(rng) for _ in range(permutations)]
    )
    score.expect(drawn)
    null: list[float] = []
    with threads() as pool:
        parts = [drawn[at : at + _AT_A_TIME] for at in range(0, len(drawn), _AT_A_TIME)]
        futures: list[Future[list[float]]] = [pool.submit(list, map(score, part)) for part in parts]
        for scores in reported(futures, progress, "Testing against chance"):
            null += scores
    as_good = sum(each >= observed - _TIED for each in null)
    least = smallest_p(arrangements.counts)
    return Test(
        level=rows.level,
        learned_from=rows.learned_from,
        observed=observed,
        null=tuple(null),
        exact=exact,
        p=as_good / len(null) if exact else max((1 + as_good) / (1 + len(null)), least),
        smallest_p=least if exact else max(least, 1 / (1 + len(null))),
    )


def _affordable(design: Design, seed: int) -> _Rows:
    """Spectra if there are few enough, else the means of wells, else those of units.

    If even those are too many, each fold learns from a subset. It is drawn with no regard to the
    labels and serves every arrangement, so the test stays exact.
    """
    intensity, folds = design.spectra.intensity, design.folds["held_out"]
    rows = _Rows("spectrum", intensity, np.arange(len(intensity)), folds)
    for level, groups in (("well", design.well_of), ("unit", design.unit_of)):
        if sum(len(fold.train) ** 2 for fold in rows.folds) > _MOST_WORK and groups is not None:
            members = rows_by_group(groups)
            firsts = np.array([each[0] for each in members])
            tested = [np.isin(firsts, fold.test) for fold in folds]
            means = np.array([intensity[each].mean(axis=0) for each in members])
            rows = _Rows(
                level, means, firsts, [Fold(np.flatnonzero(~t), np.flatnonzero(t)) for t in tested]
            )
    most = max(isqrt(_MOST_UNIT_WORK // len(folds)), _FEWEST_A_CLASS * len(design.classes))
    if rows.level != "unit" or all(len(fold.train) <= most for fold in rows.folds):
        return rows
    rng = np.random.default_rng(seed)
    some = [Fold(np.sort(rng.permutation(f.train)[:most]), f.test) for f in rows.folds]
    return replace(rows, folds=some, learned_from=most)
