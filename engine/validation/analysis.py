"""An audit as it is stored: its settings, its inputs and its results."""

from typing import Literal

import numpy as np

from ramanplate.engine.correction import CORRECTIONS, NONE
from ramanplate.engine.declared import Declared
from ramanplate.engine.models import MODELS
from ramanplate.engine.preprocessing.recipe import Recipe
from ramanplate.engine.roles import Roles

Scheme = Literal["held_out", "shuffled", "batch_probe"]
SCHEMES: tuple[Scheme, ...] = ("held_out", "shuffled", "batch_probe")
# The analysis that speaks for the audit is fixed before any score is seen.
HEADLINE_MODEL = "svm"
UNTESTED = -1


class Settings(Declared):
    """`recipe` is None where the project's own is used."""

    roles: Roles
    recipe: Recipe | None = None
    where: dict[str, tuple[str, ...]] = {}  # noqa: RUF012 (pydantic copies it)
    models: tuple[str, ...] = tuple(MODELS)
    corrections: tuple[str, ...] = (NONE, *CORRECTIONS)
    as_published: bool = False
    seed: int = 0


class Cell(Declared):
    """One model, correction and scheme: its scores, or the reason why it has none.

    predicted: for each spectrum of the analysis, the number of a class (of a batch, for the
    probe), or UNTESTED. importances: the forest's, by point, averaged over the folds.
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

    @property
    def fold_scores(self) -> list[float]:
        return [score for score in self.folds if score is not None]

    @property
    def median_mcc(self) -> float | None:
        return float(np.median(self.fold_scores)) if self.fold_scores else None


class Analysis(Declared):
    """`ids`, `class_of` and `batch_of` have one entry for each spectrum that was scored."""

    settings: Settings
    recipe: Recipe
    model_settings: dict[str, dict[str, float]]
    time: str
    versions: dict[str, str]
    fingerprint: str
    simulated: bool
    spectra: int
    kept: int
    notes: tuple[str, ...]
    classes: tuple[str, ...]
    batches: tuple[str, ...]
    ids: tuple[int, ...]
    class_of: tuple[int, ...]
    batch_of: tuple[int, ...]
    shift: tuple[float, ...]
    class_means: tuple[tuple[float, ...], ...]
    cells: tuple[Cell, ...] = ()
    complete: bool = False

    @property
    def methods(self) -> list[tuple[str, str]]:
        """The pairs of model and correction that have cells."""
        return list(dict.fromkeys((cell.model, cell.correction) for cell in self.cells))

    def cell(
        self, scheme: Scheme, model: str = HEADLINE_MODEL, correction: str = NONE
    ) -> Cell | None:
        wanted = (scheme, model, correction)
        return next((c for c in self.cells if (c.scheme, c.model, c.correction) == wanted), None)

    def truth(self, scheme: Scheme) -> tuple[tuple[str, ...], np.ndarray]:
        """The names of what this scheme predicts, and each spectrum's number among them."""
        if scheme == "batch_probe":
            return self.batches, np.array(self.batch_of)
        return self.classes, np.array(self.class_of)
