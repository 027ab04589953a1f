"""What every step of a recipe is, and what it may know."""

import math
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import ClassVar

import numpy as np
import pandas as pd
from pydantic import ConfigDict

from ..base.errors import UserError
from ..base.parallel import CHUNK_VALUES, by_chunks
from ..data.spectra import FEWEST_POINTS, Spectra, piece_ends, pieces, rows_by_group
from ..declared import Declared
from ..progress import Progress


@dataclass(frozen=True)
class Range:
    """The Raman shifts from `low` to `high`, in cm⁻¹, without the `cuts` and their ends."""

    low: float = -math.inf
    high: float = math.inf
    cuts: tuple[tuple[float, float], ...] = ()

    def holds(self, shift: np.ndarray) -> np.ndarray:
        """(points,): whether each shift lies in the range."""
        held = (shift >= self.low) & (shift <= self.high)
        for low, high in self.cuts:
            held &= (shift < low) | (shift > high)
        return held

    def of(self, spectra: Spectra) -> Spectra:
        """The spectra over this range."""
        spectra = spectra.between(self.low, self.high)
        held = self.holds(spectra.shift)
        if held.all():
            return spectra
        return Spectra(spectra.shift[held], spectra.intensity.compress(held, 1), spectra.labels)

    def only(self, spans: Sequence[tuple[float, float]]) -> "Range":
        """The part of the range that lies in these spans, which are in ascending order."""
        between = [
            (math.nextafter(end, math.inf), math.nextafter(start, -math.inf))
            for (_, end), (start, _) in pairwise(spans)
            if end < start
        ]
        low, high = max(self.low, spans[0][0]), min(self.high, spans[-1][1])
        return Range(low, high, (*self.cuts, *between))

    def on(self, axis: np.ndarray) -> "Range":
        """The part of the range that this axis measured."""
        return self.only(piece_ends(axis))


@dataclass(frozen=True, eq=False)
class Context:
    """What a step may know beside its own spectra. It holds no label.

    neighbours, batches: by id, the number of each spectrum's group.
    pixels: by id, the x and y of those spectra that are part of a picture.
    responses: by id, the intensity calibration of those that came with one.
    analysed: the range that the recipe ends on. blank: the one that is subtracted.
    sharp_bands: the shifts of real bands that look like cosmic rays, in ascending order.
    shared_bands: one spectrum, of the bands that the study's spectra have in common.
    learned: by its place in the recipe, the reference of each step that is not to learn its own.
    """

    neighbours: pd.Series = field(default_factory=pd.Series)
    batches: pd.Series = field(default_factory=pd.Series)
    pixels: pd.DataFrame = field(default_factory=pd.DataFrame)
    responses: pd.Series = field(default_factory=pd.Series)
    analysed: Range = field(default_factory=Range)
    blank: Spectra | None = None
    sharp_bands: np.ndarray = field(default_factory=lambda: np.empty(0))
    shared_bands: Spectra | None = None
    learned: Mapping[int, Spectra] = field(default_factory=dict)
    progress: Progress = field(default_factory=Progress)

    def inside(self, spectra: Spectra) -> Spectra:
        """The spectra over the analysed range."""
        return self.analysed.of(spectra)

    def groups(self, spectra: Spectra) -> list[np.ndarray]:
        """For each set of neighbours among these spectra, their rows."""
        return rows_by_group(self.neighbours.loc[spectra.ids].to_numpy())


class Step(Declared):
    """One entry of a recipe. It sees no missing values, and leaves its input as it was."""

    step: str
    enabled: bool = True
    title: ClassVar[str]
    # The name of the values after a transform, or the reason that a rule gives.
    stage: ClassVar[str]
    # Steps that look at detector pixels run before interpolation can smear them.
    on_own_axis: ClassVar[bool] = False


class StepFailed(UserError):
    """A step could not run. `at` is its place in the recipe."""

    def __init__(self, at: int, step: Step, cause: object) -> None:
        super().__init__(f"{step.title}: {cause}")
        self.at = at


class Transform(Step):
    """A step that changes the values or the axis."""

    @abstractmethod
    def apply(self, spectra: Spectra, context: Context) -> Spectra:
        """The same spectra in the same order, with new values."""


class UnknownStep(Transform):
    """This installation does not know this step, or one of its settings. It is kept as stored."""

    model_config = ConfigDict(extra="allow")
    title: ClassVar[str] = "Unknown step"
    stage: ClassVar[str] = "unknown"

    def apply(self, spectra: Spectra, context: Context) -> Spectra:
        raise UserError(
            f'This RamanPlate does not know "{self.step}" with these settings. Update RamanPlate, '
            "or switch that step off in the recipe."
        )


class Referenced(Transform):
    """A transform that holds each spectrum against a reference, which a saved model keeps."""

    def apply(self, spectra: Spectra, context: Context) -> Spectra:
        return self.against(self.learn(spectra, context), spectra, context)

    @abstractmethod
    def learn(self, spectra: Spectra, context: Context) -> Spectra:
        """The reference: one spectrum, made from all these and from none of their labels."""

    @abstractmethod
    def against(self, reference: Spectra, spectra: Spectra, context: Context) -> Spectra:
        """The same spectra with new values, each of which rests on it and the reference alone."""


class Piecewise(Transform):
    """A transform that works along the axis, and so is given each piece between gaps alone."""

    # About how many values it is given at a time.
    chunk_values: ClassVar[int] = CHUNK_VALUES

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

        return spectra.with_intensity(
            by_chunks(work, spectra.intensity, context.progress, self.chunk_values)
        )

    @abstractmethod
    def piece(self, shift: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """New values for `rows`, which is (spectra, points) on `shift`, in cm⁻¹."""


class Rule(Step):
    """A step that flags spectra, and changes no value."""

    # The setting that the score is held against, if there is one, and which side of it is bad.
    limit_setting: ClassVar[str | None] = None
    flags_low: ClassVar[bool] = False
    # Whether it can judge a spectrum with no others at hand, as a saved model must.
    works_alone: ClassVar[bool] = False

    @property
    def limit(self) -> float | None:
        """The threshold that scores are held against, if the rule has one."""
        return getattr(self, self.limit_setting) if self.limit_setting else None

    @abstractmethod
    def judge(self, spectra: Spectra, context: Context) -> tuple[np.ndarray, np.ndarray]:
        """Two arrays of (spectra,): whether each is flagged, and its score.

        It is given only the spectra that no earlier rule flagged.
        """
