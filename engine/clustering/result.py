"""A search for clusters, as it is stored."""

from typing import ClassVar, Literal

import numpy as np
import pandas as pd
from pydantic import Field

from ..declared import Declared
from ..validation.analysis import Result
from .gaps import MOST_CLUSTERS

Method = Literal["k-means", "hierarchical"]


class Asked(Declared):
    """number: of clusters, or None for as many as gaps part."""

    number: int | None = Field(None, ge=1, le=MOST_CLUSTERS)
    method: Method = "k-means"


class Clustering(Result):
    """`ids`, both `scores` and the fields that end in `_of` have an entry a kept spectrum.

    Clusters are counted from 0, the largest first. scores: on the two directions in which
    the spectra spread most, as they were clustered.
    suggested: how many groups the gaps part. lumps: whether whole samples lie apart all the same.
    batch_share: of the variance, which was taken out. means: of each cluster.
    tree: Ward's joins of small groups, as scipy gives them. leaves: the cluster of each group.
    """

    kind: ClassVar[str] = "clusterings"

    holds_out: bool = False
    question: Asked
    spectra: int
    ids: tuple[int, ...]
    cluster_of: tuple[int, ...]
    scores: tuple[tuple[float, ...], tuple[float, ...]]
    batches: tuple[str, ...]
    batch_of: tuple[int, ...]
    classes: tuple[str, ...]
    class_of: tuple[int, ...]
    components: int
    suggested: int
    lumps: bool
    batch_share: float
    means: tuple[tuple[float, ...], ...]
    tree: tuple[tuple[float, float, float, float], ...]
    leaves: tuple[int, ...]

    @property
    def names(self) -> list[str]:
        """Of the clusters. They are no numbers, or a label of them would be taken for amounts."""
        return [f"c{number + 1}" for number in range(len(self.means))]

    @property
    def topic(self) -> object:
        return self.settings.topic[1:]

    def table(self) -> pd.DataFrame:
        """By id: each spectrum's cluster, batch and class."""
        columns = {
            "cluster": np.array(self.names)[list(self.cluster_of)],
            "batch": np.array(self.batches)[list(self.batch_of)],
            "class": np.array(self.classes)[list(self.class_of)],
        }
        return pd.DataFrame(columns, list(self.ids))

    def found_in(self) -> list[list[str]]:
        """For each cluster, the batches that hold it at a fifth of its overall share or more."""
        counts = pd.crosstab(np.array(self.cluster_of), np.array(self.batch_of))
        usual = counts.sum(axis=1) / len(self.ids)
        holds = (counts / counts.sum()).ge(usual / 5, axis=0)
        return [[self.batches[at] for at in row.index[row]] for _, row in holds.iterrows()]
