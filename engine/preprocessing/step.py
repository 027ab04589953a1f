"""What every step of a recipe is, and what it may know."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from ramanplate.engine.declared import Declared
from ramanplate.engine.progress import Progress
from ramanplate.engine.spectra import Spectra, rows_by_group

# No step works on fewer points than this.
FEWEST_POINTS = 8


@dataclass(frozen=True)
class Context:
    """neighbours: group by spectrum id. analysed: the range, in cm⁻¹, that the recipe ends on."""

    neighbours: pd.Series
    analysed: tuple[float, float]
    blank: Spectra | None
    progress: Progress

    def groups(self, spectra: Spectra) -> list[np.ndarray]:
        return rows_by_group(self.neighbours.loc[spectra.ids].to_numpy())


class Step(Declared):
    """A step sees no missing values, and leaves its input as it was."""

    step: str
    # The name of the values after a transform, or the reason that a rule gives.
    stage: ClassVar[str]
    # Steps that look at detector pixels run before interpolation can smear them.
    on_own_axis: ClassVar[bool] = False


class Transform(Step):
    @abstractmethod
    def apply(self, spectra: Spectra, context: Context) -> Spectra: ...


class Rule(Step):
    @abstractmethod
    def judge(self, spectra: Spectra, context: Context) -> tuple[np.ndarray, np.ndarray]:
        """Whether each spectrum is flagged, and its score. Given only those not yet flagged."""
