"""The permutation test of a held-out score, on fixed folds."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, replace
from itertools import chain
from math import isqrt

import numpy as np
import pandas as pd

from ..base.parallel import reported, threads
from ..data.spectra import rows_by_group
from ..models.model import Learner, Lesson
from ..models.svm import FoldKernels, RidgeKernels, Svm
from ..models.target import Classes, Numbers
from ..progress import Progress
from .arrangements import Arrangements, smallest_p
from .audit_result import Test
from .cross_validation import OutOfFold, cross_validate
from .splits import Fold
from .study import Study

FEWEST_PERMUTATIONS = 19
# The work of 1,000 spectra on three plates. Beyond it, the test runs on mean spectra.
_MOST_WORK = 3 * 667**2
# That of 600 unit means in each of ten folds, which takes a few minutes.
_MOST_UNIT_WORK = 10 * 600**2
_FEWEST_A_CLASS = 5
# The SVM has a contest for each pair of classes. With more, the test takes its least-squares form.
_MOST_CLASSES = 24
_AT_A_TIME = 25
_TIED = 1e-9
_TESTING = "Testing against chance"


class SvmScorer:
    """The held-out MCC that `cross_validate` gives an SVM, for any labels, but far faster.

    The kernel of each fold is computed once, and reused for every permutation of the labels.
    """

    def __init__(
        self, svm: Svm, intensity: np.ndarray, folds: list[Fold], by_ridge: bool = False
    ) -> None:
        self._cost, self._folds = svm.cost, folds
        pairs = ((intensity[fold.train], intensity[fold.test]) for fold in folds)
        self._kernels = [RidgeKernels(*p, svm.cost) if by_ridge else FoldKernels(*p) for p in pairs]

    def scores(self, labellings: list[np.ndarray], progress: Progress) -> list[float]:
        """The score of each labelling, which gives a class for each spectrum."""
        for fold, kernels in zip(self._folds, self._kernels, strict=True):
            kernels.expect([each[fold.train] for each in labellings])
        # Labels that differ only in their names are one arrangement, and the first is scored.
        keys = [pd.factorize(each)[0].astype(np.uint8).tobytes() for each in labellings]
        firsts: dict[bytes, np.ndarray] = {}
        for key, each in zip(keys, labellings, strict=True):
            firsts.setdefault(key, each)
        todo = list(firsts.values())
        parts = [todo[at : at + _AT_A_TIME] for at in range(0, len(todo), _AT_A_TIME)]
        with threads() as pool:
            futures: list[Future[list[float]]] = [pool.submit(list, map(self, p)) for p in parts]
            done = chain.from_iterable(reported(futures, progress, _TESTING))
        score_of = dict(zip(firsts, done, strict=True))
        return [score_of[key] for key in keys]

    def __call__(self, classes: np.ndarray) -> float:
        calls = (
            kernels.predict(classes[f.train], self._cost) if np.ptp(classes[f.train]) else None
            for f, kernels in zip(self._folds, self._kernels, strict=True)
        )
        return OutOfFold.gather(Classes(classes), self._folds, calls).score or 0.0


@dataclass(frozen=True, eq=False)
class _Rows:
    """What the test treats as spectra. `firsts` has a real spectrum for each row."""

    level: str
    intensity: np.ndarray
    firsts: np.ndarray
    folds: list[Fold]
    learned_from: int | None = None


def permutation_test(study: Study, learner: Learner, progress: Progress) -> Test:
    """How often the target, moved among whole units, scores as well on held-out batches."""
    rows = _affordable(study, study.settings.seed)
    lesson = replace(study.lesson(Progress()).take(rows.firsts), intensity=rows.intensity)
    by_ridge = type(learner) is Svm and len(study.classes) > _MOST_CLASSES

    def scores(labellings: list[np.ndarray]) -> Iterable[float]:
        if type(learner) is Svm:
            return SvmScorer(learner, rows.intensity, rows.folds, by_ridge).scores(
                labellings, progress
            )
        return _scores(learner, lesson, rows.folds, labellings, progress)

    test = among_arrangements(study, rows.firsts, scores)
    return test.model_copy(
        update={"level": rows.level, "learned_from": rows.learned_from, "by_ridge": by_ridge}
    )


def among_arrangements(
    study: Study, rows: np.ndarray, scores: Callable[[list[np.ndarray]], Iterable[float]]
) -> Test:
    """Where the real target's score ranks among those of the target moved between whole units.

    `scores` gives a score for each labelling, which has a value for each of the study's `rows`.
    """
    permutations = max(study.settings.permutations, FEWEST_PERMUTATIONS)
    values, codes = np.unique(study.target.values[rows], return_inverse=True)
    arrangements = Arrangements(codes, study.batch_of[rows], study.unit_of[rows])
    exact, rng = arrangements.total <= permutations + 1, np.random.default_rng(study.settings.seed)
    drawn = (
        arrangements.every() if exact else (arrangements.random(rng) for _ in range(permutations))
    )
    observed, *null = scores([values[each] for each in (codes, *drawn)])
    as_good = sum(each >= observed - _TIED for each in null)
    if isinstance(study.target, Numbers):
        # Evenly spaced amounts score the same when they are turned upside down.
        is_even = np.allclose(np.diff(values), np.diff(values)[::-1], atol=0)
        ties = 2 if is_even and arrangements.includes(codes.max() - codes) else 1
        least = ties / arrangements.total
    else:
        least = smallest_p(arrangements.counts)
    return Test(
        level="spectrum",
        observed=observed,
        null=tuple(null),
        exact=exact,
        p=as_good / len(null) if exact else max((1 + as_good) / (1 + len(null)), least),
        smallest_p=least if exact else max(least, 1 / (1 + len(null))),
    )


def _scores(
    learner: Learner,
    lesson: Lesson,
    folds: list[Fold],
    labellings: list[np.ndarray],
    progress: Progress,
) -> Iterator[float]:
    with learner.pool() as pool:
        for done, values in enumerate(labellings):
            progress.update(done / len(labellings), _TESTING)
            relabelled = replace(lesson, target=replace(lesson.target, values=values))
            yield cross_validate(pool, learner, relabelled, folds).wait(progress).score or 0.0


def _affordable(study: Study, seed: int) -> _Rows:
    """Spectra if there are few enough, else the means of wells, else those of units.

    If even those are too many, each fold learns from a subset. It is drawn with no regard to the
    labels and serves every arrangement, so the test stays exact.
    """
    intensity, folds = study.spectra.intensity, study.folds
    rows = _Rows("spectrum", intensity, np.arange(len(intensity)), folds)
    for level, groups in (("well", study.well_of), ("unit", study.unit_of)):
        if sum(len(fold.train) ** 2 for fold in rows.folds) > _MOST_WORK and groups is not None:
            members = rows_by_group(groups)
            firsts = np.array([each[0] for each in members])
            tested = [np.isin(firsts, fold.test) for fold in folds]
            means = np.array([intensity[each].mean(axis=0) for each in members])
            rows = _Rows(
                level, means, firsts, [Fold(np.flatnonzero(~t), np.flatnonzero(t)) for t in tested]
            )
    most = max(isqrt(_MOST_UNIT_WORK // len(folds)), _FEWEST_A_CLASS * len(study.classes))
    if rows.level != "unit" or all(len(fold.train) <= most for fold in rows.folds):
        return rows
    rng = np.random.default_rng(seed)
    some = [Fold(np.sort(rng.permutation(f.train)[:most]), f.test) for f in rows.folds]
    return replace(rows, folds=some, learned_from=most)
