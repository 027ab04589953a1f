"""The result of an audit, as it is stored."""

from typing import ClassVar, Literal

import numpy as np
from pydantic import Field

from ..correction import NONE
from ..declared import Declared
from .analysis import Result

Scheme = Literal["held_out", "shuffled", "batch_probe"]
Code = Literal["confounded", "too_few_replicates", "generalises", "no_evidence"]
SCHEMES: tuple[Scheme, ...] = ("held_out", "shuffled", "batch_probe")
# The analysis that speaks for the audit is fixed before any score is seen.
HEADLINE_MODEL = "svm"


class Cell(Declared):
    """One model, correction and scheme: its scores, or the reason why it has none.

    predicted: for each spectrum of the analysis, the number of a class (of a batch, for the
    probe), or UNTESTED. importances: the forest's, by point, averaged over the folds.
    weights: the replicate LDA's, by class and point, averaged likewise.
    """

    model: str
    correction: str
    scheme: Scheme
    descriptive: bool = False
    declined: str | None = None
    folds: tuple[float | None, ...] = ()
    pooled_mcc: float | None = None
    predicted: tuple[int, ...] = ()
    importances: tuple[float, ...] = ()
    weights: tuple[tuple[float, ...], ...] = ()

    @property
    def fold_scores(self) -> list[float]:
        """The MCC of each fold that has one."""
        return [score for score in self.folds if score is not None]

    @property
    def median_mcc(self) -> float | None:
        """The median of the folds' scores."""
        return float(np.median(self.fold_scores)) if self.fold_scores else None


class Test(Declared):
    """The permutation test. level: what it treated as a spectrum. exact: all arrangements ran.

    learned_from: the size of the subset that each fold was fitted on, if it was one.
    """

    level: str
    observed: float
    null: tuple[float, ...]
    exact: bool
    p: float
    smallest_p: float
    learned_from: int | None = None
    by_ridge: bool = False

    @property
    def basis(self) -> str:
        """Such as " on the mean of each well", or "" where it ran on the spectra themselves."""
        subset = f", learning from {self.learned_from:,} at a time" if self.learned_from else ""
        means = "" if self.level == "spectrum" else f" on the mean of each {self.level}{subset}"
        return f" by the SVM's least-squares form{means}" if self.by_ridge else means


class Rival(Declared):
    """A label, date or setting that is constant within batches, and its held-out score by itself.

    mcc: that score, which is R² where the target is a number.
    is_tied: each of its values has one class, or each class one value.
    """

    name: str
    mcc: float
    is_label: bool
    can_be_held_out: bool
    is_tied: bool


class Verdict(Declared):
    """The audit's answer: a code for programs, a sentence for people, and what to do next.

    difference_p: of the rotation test, which asks only whether the classes differ.
    """

    code: Code
    text: str
    next_step: str
    caveats: tuple[str, ...] = ()
    test: Test | None = None
    rival: Rival | None = None
    difference_p: float | None = None


class Analysis(Result):
    """An audit. `ids` and the fields that end in `_of` have an entry for each scored spectrum."""

    kind: ClassVar[str] = "analyses"

    model_texts: dict[str, str]
    spectra: int
    kept: int
    classes: tuple[str, ...]
    batches: tuple[str, ...]
    ids: tuple[int, ...]
    class_of: tuple[int, ...]
    batch_of: tuple[int, ...]
    unit_of: tuple[int, ...]
    # Each well has one vote or, where there are no wells, each unit.
    voter: str
    voter_of: tuple[int, ...]
    losses: tuple[tuple[str, ...], ...]
    class_means: tuple[tuple[float, ...], ...]
    # Over the spectra of each class. Empty in results that were stored without it.
    class_sds: tuple[tuple[float, ...], ...] = ()
    # By class, the mean and the SD of the means of its units. It may be empty too.
    over_units: tuple[tuple[tuple[float, ...], tuple[float, ...]], ...] = ()
    variance: tuple[tuple[float, ...], ...]
    cells: tuple[Cell, ...] = ()
    verdict: Verdict | None = None
    probes: dict[str, float | None] = Field(default_factory=dict)
    complete: bool = False

    @property
    def topic(self) -> object:
        return self.settings.topic if self.verdict else None

    @property
    def methods(self) -> list[tuple[str, str]]:
        """The pairs of model and correction that have cells."""
        return list(dict.fromkeys((cell.model, cell.correction) for cell in self.cells))

    def cell(
        self, scheme: Scheme, model: str = HEADLINE_MODEL, correction: str = NONE
    ) -> Cell | None:
        """The cell of this scheme, model and correction, if it has been run."""
        wanted = (scheme, model, correction)
        return next((c for c in self.cells if (c.scheme, c.model, c.correction) == wanted), None)

    def truth(self, scheme: Scheme) -> tuple[tuple[str, ...], np.ndarray]:
        """The names of what this scheme predicts, and each spectrum's number among them."""
        if scheme == "batch_probe":
            return self.batches, np.array(self.batch_of)
        return self.classes, np.array(self.class_of)
