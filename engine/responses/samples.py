"""Which units are of one sample, and what each can fairly be compared with.

`units` is a table with a row for each unit: its mean `y`, its `x`, its `batch` and its `sample`.
A sample is followed if it has several units, as a well has in a time course.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..data.labels import column
from ..roles import group_codes
from ..validation.study import Study

# Of the usual span of `x`. The slope of a sample that was followed for less is mostly noise.
_LEAST_SPAN = 0.5


@dataclass(frozen=True, eq=False)
class Comparison:
    """`rows` have an `x` and a `y`, and are compared only with those of their own `block`.

    samples: how many are behind the rows. is_followed: each block is one sample.
    """

    rows: pd.DataFrame
    samples: int
    is_followed: bool = False


def sample_numbers(study: Study) -> np.ndarray:
    """Each spectrum's sample, which the unit's label names.

    Without one, a batch's units are one sample if they return to the same wells.
    """
    labels = study.spectra.labels
    batches, classes, units = (
        pd.Series(each, labels.index) for each in (study.batch_of, study.class_of, study.unit_of)
    )
    named, wells = column(labels, study.settings.roles.unit), column(labels, "well")
    places = group_codes(batches, column(labels, "plate"), wells)
    is_revisited = (wells != "") & (classes.groupby(places).transform("nunique") > 1)
    may_be_followed = (named != "") | is_revisited.groupby(units).transform("any")
    return group_codes(batches, named, units.mask(may_be_followed, -1))


def comparisons_of(units: pd.DataFrame) -> list[Comparison]:
    """The ways in which these units show an effect of `x`. No sample is in two of them.

    Followed samples are compared with themselves, and other samples within their batch.
    A batch that holds only one `x` is compared with other such batches, by its mean.
    """
    spans = _spans(units, "sample")
    usual_span = spans.groupby(units["sample"]).first().loc[lambda each: each > 0].median()
    followed, once = units[spans >= _LEAST_SPAN * usual_span], units[spans == 0]
    within, of_one_kind = once[_spans(once, "batch") > 0], units[_spans(units, "batch") == 0]
    means = of_one_kind.groupby("batch").agg({"x": "first", "y": "mean"})
    found = [
        Comparison(followed.assign(block=followed["sample"]), followed["sample"].nunique(), True),
        Comparison(within.assign(block=within["batch"]), len(within)),
        Comparison(means.assign(block=0), len(of_one_kind)),
    ]
    return [each for each in found if each.rows["x"].nunique() > 1]


def _spans(units: pd.DataFrame, by: str) -> pd.Series:
    x = units.groupby(by)["x"]
    return x.transform("max") - x.transform("min")


def own_squares(rows: pd.DataFrame) -> pd.Series:
    """For each row, the sum of the squares of `x` about its mean, in the row's block."""
    x = rows.groupby("block")["x"]
    return x.transform("var") * (x.transform("size") - 1)
