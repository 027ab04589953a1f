"""What else the predictions and the spectra say, beside the verdict."""

import numpy as np
import pandas as pd

from ..base.wording import count
from ..data.labels import distinct
from ..data.spectra import rows_by_group
from ..models.metrics import row_shares
from ..models.target import Classes
from .audit_result import Analysis, Cell

SOURCES = ("class", "batch", "unit", "noise")


def vote_mcc(analysis: Analysis, cell: Cell) -> float | None:
    """The pooled MCC when each well, or else each unit, has one vote: its commonest prediction."""
    if cell.declined or cell.scheme == "batch_probe":
        return None
    target = Classes(np.array(analysis.class_of))
    return target.score_by_group(np.array(cell.predicted), np.array(analysis.voter_of))


def confused_shares(counts: np.ndarray) -> np.ndarray:
    """(classes, classes): for each pair, the mean of its two shares in the confusion matrix.

    That is the share of the first's spectra that were called the second, and the other way round.
    NaN on the diagonal, and for a class that was never tested.
    """
    shares, tested = row_shares(counts), counts.any(axis=1)
    both = np.where(np.outer(tested, tested), (shares + shares.T) / 2, np.nan)
    np.fill_diagonal(both, np.nan)
    return both


def variance_shares(
    intensity: np.ndarray, classes: np.ndarray, batches: np.ndarray, units: np.ndarray
) -> np.ndarray:
    """(sources, points): shares of the sum of squares. The batch is taken out first, so the class
    gets only what the batches cannot explain, and the unit what is left between units."""
    members = rows_by_group(units)
    firsts, sizes = [rows[0] for rows in members], np.array([len(rows) for rows in members])
    means = np.array([intensity[rows].mean(axis=0) for rows in members]) - intensity.mean(axis=0)
    weighted = np.sqrt(sizes)[:, None] * means

    def explained(*factors: np.ndarray) -> np.ndarray:
        terms = np.hstack([pd.get_dummies(each[firsts]).to_numpy(float) for each in factors])
        terms *= np.sqrt(sizes)[:, None]
        return ((terms @ np.linalg.lstsq(terms, weighted)[0]) ** 2).sum(axis=0)

    batch, both, unit = explained(batches), explained(batches, classes), (weighted**2).sum(axis=0)
    total = len(intensity) * intensity.var(axis=0)
    return np.clip(
        [both - batch, batch, unit - both, total - unit] / np.where(total, total, 1), 0, 1
    )


def design_table(classes: pd.Series, batches: pd.Series, units: np.ndarray) -> pd.DataFrame:
    """A row for each class and a column for each batch, with cells such as "60 from 1 sample"."""
    cells = (
        pd.Series(units).groupby([classes.to_numpy(), batches.to_numpy()]).agg(["size", "nunique"])
    )
    texts = (
        cells["size"].astype(str) + " from " + cells["nunique"].map(lambda n: count(n, "sample"))
    )
    table = texts.unstack(fill_value="–").reindex(
        distinct(classes), columns=distinct(batches) or [""]
    )
    return table.fillna("–").rename(columns={"": "all"})
