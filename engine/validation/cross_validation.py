"""Fitting on some spectra and predicting the others. Every question is validated here."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..base.parallel import reported, results
from ..correction import Fit
from ..correction.fitted import Correction
from ..models.model import Learner, Lesson
from ..models.target import Target
from ..progress import Progress
from .splits import Fold

# Given a fold's fitted model and its test spectra, it returns whatever else is wanted of that fold.
Inspect = Callable[[Any, np.ndarray], Any]


@dataclass(frozen=True, eq=False)
class OutOfFold:
    """predicted: (spectra,) each by the fold that tested it, or the target's `untested`.

    details: for each fold, what `inspect` returned. It is None for a fold that could not run.
    """

    target: Target
    folds: Sequence[Fold]
    predicted: np.ndarray
    details: Sequence[Any] = ()

    @classmethod
    def gather(
        cls, target: Target, folds: Sequence[Fold], calls: Iterable[np.ndarray | None]
    ) -> "OutOfFold":
        """From each fold's predictions of its own test spectra, or None where it has none."""
        predicted = np.full(len(target.values), target.untested)
        for fold, called in zip(folds, calls, strict=True):
            if called is not None:
                predicted[fold.test] = called
        return cls(target, folds, predicted)

    @property
    def score(self) -> float | None:
        """The target's score over all folds together."""
        return self.target.score(self.predicted)

    @property
    def fold_scores(self) -> tuple[float | None, ...]:
        """The target's score in each fold."""
        return tuple(self.target.take(f.test).score(self.predicted[f.test]) for f in self.folds)


@dataclass(frozen=True, eq=False)
class Running:
    """A cross-validation whose folds are under way."""

    target: Target
    folds: Sequence[Fold]
    futures: Sequence[Future[tuple[np.ndarray | None, Any]]]

    def wait(self, progress: Progress, text: str = "") -> OutOfFold:
        """Its outcome. Given a `text`, it also reports how many folds are done."""
        done = reported(self.futures, progress, text) if text else results(self.futures, progress)
        gathered = OutOfFold.gather(self.target, self.folds, (called for called, _ in done))
        return replace(gathered, details=[detail for _, detail in done])


def cross_validate(
    pool: Executor,
    learner: Learner,
    lesson: Lesson,
    folds: Sequence[Fold],
    correction: Fit | None = None,
    inspect: Inspect | None = None,
    one_seed: bool = False,
) -> Running:
    """Start every fold in the pool. Each fits the correction and the learner, and then predicts.

    Each fold draws a seed of its own from the lesson's, unless `one_seed` is set.
    """
    seeds = np.random.SeedSequence(lesson.seed).generate_state(len(folds)).tolist()
    lessons = [lesson if one_seed else replace(lesson, seed=seed) for seed in seeds]
    tasks = (_FoldTask(learner, own, fold) for own, fold in zip(lessons, folds, strict=True))
    futures = [pool.submit(_run_fold, task, correction, inspect) for task in tasks]
    return Running(lesson.target, folds, futures)


def start_fit(
    pool: Executor, learner: Learner, lesson: Lesson, correction: Fit | None = None
) -> Future[tuple[Any, Correction | None]]:
    """Start `fit` on the whole lesson. The pool is sent only the spectra that it learns from."""
    rows = lesson.affordable(np.arange(len(lesson.intensity)), learner.most_learned)
    return pool.submit(fit, learner, lesson.take(rows), np.arange(len(rows)), correction)


def can_run(fold: Fold, target: Target) -> bool:
    """Whether a fold has something to test, and two or more values to learn from."""
    return len(fold.test) > 0 and len(set(target.values[fold.train])) > 1


def fit(
    learner: Learner, lesson: Lesson, rows: np.ndarray, correction: Fit | None = None
) -> tuple[Any, Correction | None]:
    """The learner and the correction, fitted. Neither sees any but these rows, so none can leak."""
    lesson = lesson.take(lesson.affordable(rows, learner.most_learned))
    lesson, fitted = corrected_lesson(lesson, correction) if correction else (lesson, None)
    return learner.fit(lesson), fitted


def corrected_lesson(lesson: Lesson, correction: Fit) -> tuple[Lesson, Correction]:
    """The lesson with its batches corrected, and the correction as fitted on all of it."""
    fitted = correction(lesson.intensity, lesson.batches)
    return replace(lesson, intensity=fitted.transform(lesson.intensity, lesson.batches)), fitted


@dataclass(frozen=True, eq=False)
class _FoldTask:
    learner: Learner
    lesson: Lesson
    fold: Fold

    def __reduce__(self) -> tuple[type, tuple[Learner, Lesson, Fold]]:
        """Another process gets only the spectra that the fold learns from or tests."""
        train = self.lesson.affordable(self.fold.train, self.learner.most_learned)
        used = np.concatenate([train, self.fold.test])
        fold = Fold(*np.split(np.arange(len(used)), [len(train)]))
        return _FoldTask, (self.learner, self.lesson.take(used), fold)


def _run_fold(
    task: _FoldTask, correction: Fit | None, inspect: Inspect | None
) -> tuple[np.ndarray | None, Any]:
    learner, lesson, fold = task.learner, task.lesson, task.fold
    if not can_run(fold, lesson.target):
        return None, None
    model, corrector = fit(learner, lesson, fold.train, correction)
    new = lesson.intensity[fold.test]
    if corrector:
        new = corrector.transform(new, lesson.batches[fold.test])
    return model.predict(new), inspect(model, new) if inspect else None
