"""The result of comparing a measure, as it is stored."""

from typing import ClassVar, Literal

import numpy as np
import pandas as pd

from ..declared import Declared
from ..measures.definitions import Measure, Measures
from ..project.contents import Contents
from ..validation.analysis import Result
from ..validation.arrangements import LEVEL

Fit = Literal["auto", "groups", "line", "curve"]


class Asked(Declared):
    """fit: "auto" takes amounts as a line or a curve, and anything else as groups.

    against: the group that every other is compared with. With none, each is compared with each.
    """

    fit: Fit = "auto"
    against: str | None = None


class Effect(Declared):
    """A difference or a slope, with its 95% interval. `corrected` is p after Holm's correction.

    Where there are too few replicates for a test, only the size is given.
    replicates: how many independent values it rests on.
    followed: how many of those are samples that were compared with themselves.
    unused: how many samples the test leaves out.
    """

    size: float
    replicates: int
    followed: int = 0
    unused: int = 0
    low: float | None = None
    high: float | None = None
    degrees: float | None = None
    p: float | None = None
    corrected: float | None = None

    @property
    def is_significant(self) -> bool:
        return self.corrected is not None and self.corrected <= LEVEL


class Difference(Effect):
    """The mean of `group`, less that of `against`."""

    group: str
    against: str


class Curve(Declared):
    """The fitted course at the amounts `x`, with its 95% band, for the mean of the batches.

    halfway: the amount at which a four-parameter curve is half way (EC50), then its interval.
    parameters: by name.
    The course of one followed sample has no interval, and its `low` and `high` are empty.
    """

    x: tuple[float, ...]
    y: tuple[float, ...]
    low: tuple[float, ...]
    high: tuple[float, ...]
    parameters: dict[str, float]
    halfway: tuple[float, float | None, float | None] | None = None


class Response(Result):
    """`ids`, `values` and the fields that end in `_of` have an entry for each spectrum.

    measures: the one that was compared, last, and its parts. amounts: of each group, if fitted.
    samples: fewer than the units, if some were measured under several conditions.
    comparisons: how many tests the correction allowed for.
    """

    kind: ClassVar[str] = "responses"

    holds_out: bool = False
    question: Asked
    measures: Measures
    spectra: int
    ids: tuple[int, ...]
    values: tuple[float, ...]
    groups: tuple[str, ...]
    group_of: tuple[int, ...]
    batches: tuple[str, ...]
    batch_of: tuple[int, ...]
    unit_of: tuple[int, ...]
    samples: int | None = None
    amounts: tuple[float, ...] = ()
    unit: str = ""
    differences: tuple[Difference, ...] = ()
    slope: Effect | None = None
    curve: Curve | None = None
    comparisons: int = 0
    cautions: tuple[str, ...] = ()

    @property
    def measure(self) -> Measure:
        return self.measures.items[-1]

    @property
    def effects(self) -> tuple[Effect, ...]:
        """The slope, or else the differences."""
        return (self.slope,) if self.slope else self.differences

    @property
    def topic(self) -> object:
        return self.settings.topic, self.measure.name

    def is_superseded(self, contents: Contents) -> bool:
        return Measures.of(contents).behind(self.measure.name) != self.measures

    def table(self) -> pd.DataFrame:
        """By id: each spectrum's group, batch, unit (from 1) and value."""
        columns = {
            "group": np.array(self.groups)[list(self.group_of)],
            "batch": np.array(self.batches)[list(self.batch_of)],
            "unit": np.add(self.unit_of, 1),
            "value": self.values,
        }
        return pd.DataFrame(columns, list(self.ids))
