"""A comparison of two classes, as it is stored. Positive always means the second class."""

from typing import ClassVar

from ..declared import Declared
from ..validation.analysis import Result

Floats = tuple[float, ...]


class Pair(Declared):
    """The two classes to compare, and how. shuffled_tuning: on shuffled spectra, as published."""

    classes: tuple[str, str]
    shuffled_tuning: bool = False
    learning_curves: bool = False


class TTest(Declared):
    """|t| by point, and where p is 0.001 and false discoveries are 5%, if any point passes."""

    t: Floats
    strict: float
    discovery: float | None


class PathScores(Declared):
    """By lambda: the tuning of the final fit, and the held-out cross-entropy of each fold."""

    lambdas: Floats
    variables: tuple[int, ...]
    deviance: Floats
    error: Floats
    chosen: int
    held_out: dict[str, tuple[Floats, Floats]]


class Curve(Declared):
    """Mean and SD over random subsets, by size. by: "spectra" or "units"."""

    by: str
    sizes: tuple[int, ...]
    cross_entropy: tuple[Floats, Floats]
    variables: tuple[Floats, Floats]


class Outcome(Declared):
    """One model. weights: fitted on everything. log_odds: held out, or None if never tested.

    quicker: what the model was, if a large study got a quicker form of it.
    """

    weights: Floats
    variables: int
    quicker: str = ""
    log_odds: tuple[float | None, ...]
    path: PathScores | None = None
    curves: tuple[Curve, ...] = ()


class Band(Declared):
    """strength: the log-odds that one SD at its points adds. chosen: by this share of the folds."""

    low: float
    high: float
    peak: float
    strength: float
    chosen: float | None


class Difference(Declared):
    """A band that differs. effect: what holds across replicates, in SDs within units.

    q: the share of false discoveries among all points that are as clear as its peak.
    """

    low: float
    high: float
    peak: float
    effect: float
    q: float


class Effects(Declared):
    """By shift, the mean effect over the replicates with its standard error. Then its bands."""

    shift: Floats
    mean: Floats
    error: Floats
    bands: tuple[Difference, ...]


class Contrast(Result):
    """A comparison. `class_of` and `fold_of` go by spectrum, and means and weights by shift."""

    kind: ClassVar[str] = "contrasts"

    question: Pair
    declined: str | None
    class_of: tuple[int, ...]
    fold_of: tuple[int, ...]
    folds: tuple[str, ...]
    means: tuple[Floats, Floats]
    sds: tuple[Floats, Floats]
    difference: Floats
    normalised_at: float | None
    by_unit: TTest | None
    by_spectrum: TTest | None
    outcomes: dict[str, Outcome]
    bands: tuple[Band, ...]
    # Both are None where no replicate is left to show the scatter.
    effects: Effects | None = None
    difference_p: float | None = None

    @property
    def topic(self) -> object:
        return self.settings.topic, self.question.classes

    @property
    def differences(self) -> tuple[Difference, ...]:
        """The bands that differ across replicates, the strongest first."""
        return self.effects.bands if self.effects else ()

    @property
    def title(self) -> str:
        """Such as "LPS against control"."""
        first, second = self.question.classes
        return f"{second} against {first}"
