"""What every classifier offers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
import pandas as pd

from ..declared import Declared
from ..progress import Progress
from .tuning import Groups

# An SVM's kernel for this many takes 0.5 GB. More spectra of the same samples teach little more.
MOST_LEARNED = 8000


@dataclass(frozen=True, eq=False)
class Lesson:
    """All that a model is given to learn from. There are two or more classes."""

    intensity: np.ndarray
    classes: np.ndarray
    groups: Groups
    seed: int = 0
    progress: Progress = field(default_factory=Progress)

    def affordable(self, rows: np.ndarray) -> np.ndarray:
        """These rows or, of too many, a random subset: the same number of each unit."""
        if len(rows) <= MOST_LEARNED:
            return rows
        rows = np.random.default_rng(self.seed).permutation(rows)
        turn = pd.Series(rows).groupby(self.groups.units[rows]).cumcount()
        # Where there is no room for a whole turn, classes take turns too.
        among_class = turn.groupby([turn, self.classes[rows]]).cumcount()
        return np.sort(rows[np.lexsort((among_class, turn))[:MOST_LEARNED]])

    def take(self, rows: np.ndarray) -> "Lesson":
        taken = self.intensity[rows], self.classes[rows], self.groups.take(rows)
        return Lesson(*taken, self.seed, self.progress)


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


class Model(Declared):
    title: ClassVar[str]
    # One line for a tooltip.
    about: ClassVar[str]
    # Whether fitting is mostly Python, which threads cannot share out.
    needs_processes: ClassVar[bool] = False

    @property
    @abstractmethod
    def described(self) -> str:
        """For the methods paragraph."""

    @abstractmethod
    def fit(self, lesson: Lesson) -> Fitted:
        """scikit-learn is imported only here: that takes a second."""
