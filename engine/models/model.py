"""What every classifier offers."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ramanplate.engine.declared import Declared


@dataclass(frozen=True)
class Fitted:
    """predict: (spectra, points) to classes. importances: (points,), where the model has them."""

    predict: Callable[[np.ndarray], np.ndarray]
    importances: np.ndarray | None = None


class Model(Declared):
    title: ClassVar[str]
    # Whether fitting is mostly Python, which threads cannot share out.
    needs_processes: ClassVar[bool] = False

    @property
    @abstractmethod
    def described(self) -> str:
        """For the methods paragraph."""

    @abstractmethod
    def fit(self, intensity: np.ndarray, classes: np.ndarray, seed: int) -> Fitted:
        """Learn two or more classes. scikit-learn is imported only here: that takes a second."""
