"""Predicting a numeric label on held-out batches."""

from typing import ClassVar

import numpy as np

from ..base.errors import UserError
from ..progress import Progress
from ..project.contents import Contents
from ..validation.analysis import Result, Settings
from ..validation.cross_validation import cross_validate
from ..validation.provenance import provenance
from ..validation.study import make_study
from .pls import Pls


class Quantity(Result):
    """`true` and `predicted` have an entry for each of the `ids`, in the label's unit."""

    kind: ClassVar[str] = "quantities"

    question: Pls
    ids: tuple[int, ...]
    true: tuple[float, ...]
    predicted: tuple[float, ...]
    r_squared: float

    @property
    def rmse(self) -> float:
        """The root mean squared error, in the label's unit."""
        return float(np.sqrt(np.mean(np.subtract(self.predicted, self.true) ** 2)))


def quantify(contents: Contents, settings: Settings, learner: Pls, progress: Progress) -> Quantity:
    """Predict the target's number in each batch, from a model of the other batches.

    Store the result with `project.record(result.as_edit())`.
    """
    study = make_study(contents, settings, progress, numeric=True)
    with learner.pool() as pool:
        lesson, folds = study.lesson(progress), study.usable_folds
        outcome = cross_validate(pool, learner, lesson, folds, study.by_controls()).wait(progress)
    if outcome.score is None:
        raise UserError(study.untestable or "Too few batches have two values to learn from.")
    tested = study.target.is_tested(outcome.predicted)
    return Quantity(
        **provenance(study),
        question=learner,
        ids=study.spectra.ids[tested].tolist(),
        true=study.target.values[tested].tolist(),
        predicted=outcome.predicted[tested].tolist(),
        r_squared=outcome.score,
    )
