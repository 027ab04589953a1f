"""What every step of a recipe is, and what it may know."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from ramanplate.engine.declared import Declared
from ramanplate.engine.parallel import by_chunks
from ramanplate.engine.progress import Progress
from ramanplate.engine.spectra import Spectra, pieces, rows_by_group

# No step works on fewer points than this.
FEWEST_POINTS = 8


@dataclass(frozen=True)
class Context:
    """neighbours: group by spectrum id. analysed, cuts: what the recipe ends on, in cm⁻¹."""

    neighbours: pd.Series
    analysed: tuple[float, float]
    cuts: tuple[tuple[float, float], ...]
    blank: Spectra | None
    progress: Progress

    def inside(self, spectra: Spectra) -> Spectra:
        spectra = spectra.between(*self.analysed)
        for cut in self.cuts:
            spectra = spectra.without(*cut)
        return spectra

    def groups(self, spectra: Spectra) -> list[np.ndarray]:
        return rows_by_group(self.neighbours.loc[spectra.ids].to_numpy())


class Step(Declared):
    """A step sees no missing values, and leaves its input as it was."""

    step: str
    enabled: bool = True
    title: ClassVar[str]
    # The name of the values after a transform, or the reason that a rule gives.
    stage: ClassVar[str]
    # Steps that look at detector pixels run before interpolation can smear them.
    on_own_axis: ClassVar[bool] = False


class Transform(Step):
    @abstractmethod
    def apply(self, spectra: Spectra, context: Context) -> Spectra: ...


class Piecewise(Transform):
    """Works along the axis, so it must not reach across a region that was cut out."""

    def apply(self, spectra: Spectra, context: Context) -> Spectra:
        stretches = pieces(spectra.shift)

        def work(rows: np.ndarray) -> np.ndarray:
            # A few stray points between two gaps are left as they are.
            done = [
                self.piece(spectra.shift[at], rows[:, at])
                if at.stop - at.start >= FEWEST_POINTS
                else rows[:, at]
                for at in stretches
            ]
            return done[0] if len(done) == 1 else np.hstack(done)

        return spectra.with_intensity(by_chunks(work, spectra.intensity, context.progress))

    @abstractmethod
    def piece(self, shift: np.ndarray, rows: np.ndarray) -> np.ndarray: ...


class Rule(Step):
    # The setting that the score is held against, if there is one, and which side of it is bad.
    limit_setting: ClassVar[str | None] = None
    flags_low: ClassVar[bool] = False
    # Whether it can judge a spectrum with no others at hand, as a saved model must.
    works_alone: ClassVar[bool] = False

    @property
    def limit(self) -> float | None:
        return getattr(self, self.limit_setting) if self.limit_setting else None

    @abstractmethod
    def judge(self, spectra: Spectra, context: Context) -> tuple[np.ndarray, np.ndarray]:
        """Whether each spectrum is flagged, and its score. Given only those not yet flagged."""
