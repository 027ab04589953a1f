"""Finding real gaps among spectra. Any method can cut a cloud in two, but a cloud has no gap.

Along a line, one population has a single hump, however skewed or long its tails. So no stretch of
the line holds fewer spectra than a stretch on its left and another on its right.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from ..base.parallel import one_openmp_thread
from ..data.spectra import group_means
from ..progress import Progress

# In standard errors. It is high because the deepest of many gaps is taken.
DEEP = 4.0
MOST_CLUSTERS = 12
# A line is cut into steps, and a stretch is as long as one of these numbers of them.
_STEPS, _LENGTHS = 48, (2, 4, 6, 10)
# The first step and the length of every stretch that has room for one as long on each side.
_STARTS, _SPANS = np.array(
    [(at, size) for size in _LENGTHS for at in range(size, _STEPS - 2 * size + 1, size // 2)]
).T


@dataclass(frozen=True, eq=False)
class Cloud:
    """scores: (spectra, components). batch_of, sample_of: (spectra,) numbers from 0."""

    scores: np.ndarray
    batch_of: np.ndarray
    sample_of: np.ndarray

    @cached_property
    def batch_of_sample(self) -> np.ndarray:
        found = np.zeros(self.sample_of.max() + 1, int)
        found[self.sample_of] = self.batch_of
        return found

    def take(self, rows: np.ndarray) -> "Cloud":
        """These spectra, with each of their batches centred anew."""
        batch_of, sample_of = (
            np.unique(each[rows], return_inverse=True)[1]
            for each in (self.batch_of, self.sample_of)
        )
        scores = self.scores[rows]
        return Cloud(scores - group_means(scores, batch_of)[batch_of], batch_of, sample_of)


def k_means(
    rows: np.ndarray, number: int, seed: int, start: np.ndarray | None = None
) -> np.ndarray:
    """The centres (number, columns), from `start` or from the best of three random starts."""
    from sklearn.cluster import KMeans

    how = {"n_init": 3} if start is None else {"init": start, "n_init": 1}
    with one_openmp_thread():
        return KMeans(number, random_state=seed, **how).fit(rows).cluster_centers_


def parted(cloud: Cloud, seed: int, progress: Progress) -> np.ndarray:
    """Each spectrum's part, from 0, once the cloud has been cut at every deep gap."""
    part_of, waiting = np.zeros(len(cloud.scores), int), [0]
    while waiting and part_of.max() + 1 < MOST_CLUSTERS:
        progress.check()
        rows = np.flatnonzero(part_of == (part := waiting.pop(0)))
        depth, is_beyond = deepest_gap(cloud.take(rows), seed)
        if depth >= DEEP:
            part_of[rows[is_beyond]] = part_of.max() + 1
            waiting += [part, part_of.max()]
    return part_of


def deepest_gap(cloud: Cloud, seed: int) -> tuple[float, np.ndarray]:
    """Its depth in standard errors, and which spectra lie beyond it."""
    best = 0.0, np.zeros(len(cloud.scores), bool)
    if len(cloud.scores) < 2 * DEEP**2:  # Even an empty gap could not be deep enough.
        return best
    for line in _lines(cloud.scores, seed):
        for places in _centrings(cloud.scores @ line, cloud.batch_of):
            best = max(best, _deepest_along(cloud, places), key=lambda gap: gap[0])
    return best


def _lines(scores: np.ndarray, seed: int) -> list[np.ndarray]:
    """The directions to try: the main axes, and those to and between rough clusters.

    Clusters are also sought with all axes at one scale, or a wide spread would hide a narrow gap.
    """
    _, sizes, axes = np.linalg.svd(scores, full_matrices=False)
    real = sizes > 1e-6 * sizes[0]
    lines = list(axes[real][:6])
    if len(np.unique(scores @ axes[0])) < 4:
        return lines
    for scaling in (axes[real].T, axes[real].T / sizes[real]):
        centres = k_means(scores @ scaling, 4, seed)
        lines += [
            scaling @ way for way in (*centres, *(a - b for a, b in combinations(centres, 2)))
        ]
    return lines


def _centrings(places: np.ndarray, batch_of: np.ndarray) -> list[np.ndarray]:
    """The places with each batch at its mean, at its median, and between its two halves.

    Where batches hold the kinds in different shares, only one of these lines their gaps up.
    """
    if not batch_of.any():
        return [places]
    median, between = pd.Series(places).groupby(batch_of).transform("median").to_numpy(), places
    for _ in range(5):
        halves = 2 * batch_of + (between > 0)
        sums, sizes = (np.bincount(halves, w, 2 * batch_of.max() + 2) for w in (between, None))
        between = between - (sums / sizes.clip(1)).reshape(-1, 2).mean(axis=1)[batch_of]
    return [places, places - median, between]


def _deepest_along(cloud: Cloud, places: np.ndarray) -> tuple[float, np.ndarray]:
    low, high = np.quantile(places, [0.002, 0.998])
    steps = ((places - low) / ((high - low) or 1) * _STEPS).clip(0, _STEPS - 1e-9)
    samples = cloud.sample_of.max() + 1
    counts = np.bincount(
        cloud.sample_of * (_STEPS + 1) + steps.astype(int) + 1, None, samples * (_STEPS + 1)
    )
    below = counts.reshape(samples, -1).cumsum(axis=1)
    depths, middles = _depths(cloud, below), _STARTS + _SPANS / 2
    # A wide and empty gap has many stretches that are as deep. The cut goes through the middle one.
    deepest = np.sort(middles[depths == depths.max()])
    return float(depths.max()), steps > deepest[len(deepest) // 2]


def _depths(cloud: Cloud, below: np.ndarray) -> np.ndarray:
    """For each stretch: by how many standard errors it is emptier than the humps on both sides.

    `below` is (samples, steps + 1): how many spectra of each lie before a step. Each batch offers
    only the lower of its two humps, so a gap between batches is none. Spectra count singly only as
    far as their sample has as many in the other hump. The rest share its luck, and count as one.
    """

    def held(starts: np.ndarray) -> np.ndarray:
        return below[:, starts + _SPANS] - below[:, starts]

    at, spans, before = np.arange(_STEPS), _SPANS[:, None], below.sum(axis=0)
    totals = np.where(at + spans <= _STEPS, before[(at + spans).clip(max=_STEPS)] - before[at], -1)
    left = held(np.where(at <= _STARTS[:, None] - spans, totals, -1).argmax(axis=1))
    right = held(np.where(at >= _STARTS[:, None] + spans, totals, -1).argmax(axis=1))
    by_batch = np.zeros((cloud.batch_of.max() + 1, len(_STARTS)), int)
    np.add.at(by_batch, cloud.batch_of_sample, left - right)
    is_left_lower = by_batch < 0
    hump, gap = np.where(is_left_lower[cloud.batch_of_sample], left, right), held(_STARTS)
    matched = np.minimum(left, right)
    unmatched = (hump - matched) - (gap - matched).clip(0)
    variance = (matched + np.minimum(gap, matched) + unmatched**2).sum(axis=0)
    return (hump - gap).sum(axis=0) / np.sqrt(variance.clip(1))
