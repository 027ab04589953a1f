"""What every model is given, and what it offers."""

from abc import ABC, abstractmethod
from concurrent.futures import Executor
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import ClassVar, Protocol

import numpy as np
import pandas as pd

from ..base.parallel import processes, threads
from ..declared import Declared
from ..progress import Progress
from .target import Target
from .tuning import Groups

# An SVM's kernel for this many takes 0.5 GB. More spectra of the same samples teach little more.
MOST_LEARNED = 8000
# Shuffled folds and probes are only there for comparison, and learn from at most this many.
MOST_FOR_COMPARISON = 1000


@dataclass(frozen=True, eq=False)
class Lesson:
    """All that a model is given to learn from. The target has two or more values.

    intensity: (spectra, points). groups: what its tuning keeps whole. batches: (spectra,) numbers.
    """

    intensity: np.ndarray
    target: Target
    groups: Groups
    batches: np.ndarray
    seed: int = 0
    progress: Progress = field(default_factory=Progress)
    # The most spectra that one fit learns from.
    most: int = MOST_LEARNED

    @classmethod
    def ungrouped(cls, intensity: np.ndarray, target: Target, seed: int = 0) -> "Lesson":
        """For spectra that are independent, and of one batch."""
        groups = Groups.none(len(intensity))
        return cls(intensity, target, groups, groups.batches, seed)

    @property
    def classes(self) -> np.ndarray:
        """(spectra,): the number of each spectrum's class."""
        return self.target.values

    def affordable(self, rows: np.ndarray, most: int = MOST_LEARNED) -> np.ndarray:
        """These rows or, where they are too many, a random subset that is even over the units."""
        if len(rows) <= (most := min(most, self.most)):
            return rows
        rows = np.random.default_rng(self.seed).permutation(rows)
        turn = pd.Series(rows).groupby(self.groups.units[rows]).cumcount()
        # Where there is no room for a whole turn, classes take turns too.
        among_class = turn.groupby([turn, self.classes[rows]]).cumcount()
        return np.sort(rows[np.lexsort((among_class, turn))[:most]])

    def take(self, rows: np.ndarray) -> "Lesson":
        """The lesson of these spectra alone."""
        taken = self.intensity[rows], self.target.take(rows), self.groups.take(rows)
        return Lesson(*taken, self.batches[rows], self.seed, self.progress, self.most)


class Predictor(Protocol):
    """A model that has been fitted, to classes or to numbers."""

    def predict(self, intensity: np.ndarray) -> np.ndarray:
        """(spectra,): a value of the target for each row of (spectra, points)."""


@dataclass(frozen=True, eq=False)
class Fitted(ABC):
    """What was learned. It is plain arrays, so a file can hold it without holding code."""

    classes: np.ndarray
    gives_probabilities: ClassVar[bool] = True

    @abstractmethod
    def scores(self, intensity: np.ndarray) -> np.ndarray:
        """(spectra, classes): higher is more likely."""

    def predict(self, intensity: np.ndarray) -> np.ndarray:
        return self.classes[self.scores(intensity).argmax(axis=1)]


class Learner(Declared):
    """A way to learn a target, declared with its settings. It may tune or average others."""

    title: ClassVar[str]
    # One line for a tooltip.
    about: ClassVar[str]
    # Whether fitting is mostly Python, which threads cannot share out.
    needs_processes: ClassVar[bool] = False
    # About how long a fit takes, against other learners. It only steers the progress bar.
    effort: ClassVar[int] = 1

    @property
    def most_learned(self) -> int:
        """The most spectra that it is given to learn from."""
        return MOST_LEARNED

    @property
    @abstractmethod
    def described(self) -> str:
        """For the methods paragraph."""

    @abstractmethod
    def fit(self, lesson: Lesson) -> Predictor:
        """Learn from the lesson. Import scikit-learn only here, since that takes a second."""

    def pool(self) -> AbstractContextManager[Executor]:
        """The workers that suit its fits."""
        return processes() if self.needs_processes else threads()


class Model(Learner):
    """A classifier that can be audited and saved."""

    @abstractmethod
    def fit(self, lesson: Lesson) -> Fitted:
        """Learn the lesson's classes."""

    def suited(self, spectra: int, points: int, classes: int) -> "Model":
        """Itself or, for a study of this size, a quicker kind of itself."""
        return self

    def for_comparison(self) -> "Model":
        """Itself or a still quicker kind, for shuffled folds and the batch probe."""
        return self
