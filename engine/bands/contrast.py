"""A comparison of two classes, as it is stored. Positive always means the second class."""

from pydantic import Field

from ..declared import Declared
from ..preprocessing.recipe import Recipe
from ..validation.analysis import Settings

Numbers = tuple[float, ...]


class Question(Declared):
    """shuffled_tuning: tune on folds of shuffled spectra, as published."""

    classes: tuple[str, str]
    shuffled_tuning: bool = False
    learning_curves: bool = False


class TTest(Declared):
    """|t| by point, and where p is 0.001 and false discoveries are 5%, if any point passes."""

    t: Numbers
    strict: float
    discovery: float | None


class PathScores(Declared):
    """By lambda: the tuning of the final fit, and the held-out cross-entropy of each fold."""

    lambdas: Numbers
    variables: tuple[int, ...]
    deviance: Numbers
    error: Numbers
    chosen: int
    held_out: dict[str, tuple[Numbers, Numbers]]


class Curve(Declared):
    """Mean and SD over random subsets, by size. by: "spectra" or "units"."""

    by: str
    sizes: tuple[int, ...]
    cross_entropy: tuple[Numbers, Numbers]
    variables: tuple[Numbers, Numbers]


class Outcome(Declared):
    """One model. weights: fitted on everything. log_odds: held out, or None if never tested."""

    weights: Numbers
    variables: int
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


class Contrast(Declared):
    settings: Settings
    question: Question
    recipe: Recipe
    idle_steps: tuple[str, ...]
    time: str
    versions: dict[str, str]
    fingerprint: str
    simulated: bool
    notes: tuple[str, ...]
    declined: str | None
    class_of: tuple[int, ...]
    fold_of: tuple[int, ...]
    folds: tuple[str, ...]
    shift: Numbers
    means: tuple[Numbers, Numbers]
    sds: tuple[Numbers, Numbers]
    difference: Numbers
    normalised_at: float | None
    by_unit: TTest | None
    by_spectrum: TTest | None
    outcomes: dict[str, Outcome]
    bands: tuple[Band, ...]
    # As an `Analysis` has them.
    left_out: dict[int, str] = Field(default_factory=dict)
    unjudged: dict[str, tuple[int, int]] = Field(default_factory=dict)

    @property
    def title(self) -> str:
        first, second = self.question.classes
        return f"{second} against {first}"
