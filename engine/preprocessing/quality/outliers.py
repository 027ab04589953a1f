"""The default outlier rule, which holds each spectrum against those measured beside it."""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from ...base.parallel import by_chunks
from ...data.spectra import Spectra, rows_by_group
from ...declared import setting
from ..noise import local_noise
from ..step import Context, Rule
from .published import from_median

FEWEST_NEIGHBOURS = 5
_MAD_TO_SD = 1.4826
# A score of 2.5 is at least 2.5 times the typical distance, and 5 robust SDs above it.
_SDS_AT, _SCORE_AT = 5, 2.5
# The pixels that touch one on a grid, and the correlation at which two share half their variance.
_AROUND, _SAME_WAY = 8, 0.7


class Outlier(Rule):
    """Flag spectra unlike their neighbours. A typical spectrum scores 1 or less."""

    step: Literal["outlier"] = "outlier"
    title: ClassVar[str] = "Flag: outliers"
    stage: ClassVar[str] = "outlier"

    limit_setting: ClassVar[str] = "threshold"

    threshold: float = setting(2.5, "Threshold", "The highest score that is kept", 1, 1e6)
    small_wells: bool = setting(
        True,
        "Small wells by their batch",
        "Judge wells of fewer than five spectra too, by what is usual in their batch",
    )
    maps: bool = setting(
        True, "Keep a map's features", "In a map, keep what differs as a spectrum beside it does"
    )

    def judge(self, spectra: Spectra, context: Context) -> tuple[np.ndarray, np.ndarray]:
        values = spectra.intensity
        flagged, score = np.zeros(len(spectra), bool), np.full(len(spectra), np.nan)
        noise = by_chunks(lambda rows: local_noise(rows).mean(1), values, context.progress)
        small = []
        for rows in context.groups(spectra):
            context.progress.check()
            if len(rows) < FEWEST_NEIGHBOURS:
                small.append(rows)
            elif found := _from_median(values[rows], noise[rows]):
                score[rows], far = found.scores, found.scores > self.threshold
                flagged[rows[far]] = ~_second_kind(values[rows], far, found.radius[far])
        if self.small_wells and small:
            batches = context.batches.loc[spectra.ids].to_numpy(copy=True)
            for batch, wells in _with_wider_group(small, batches):
                context.progress.check()
                own = np.concatenate(wells)
                flags, scores = self._judge_small_wells(values, noise, batch, wells)
                flagged[own], score[own] = flags[own], scores[own]
        if self.maps and len(context.pixels):
            places = context.pixels.reindex(spectra.ids).to_numpy()
            for rows in context.groups(spectra):
                if flagged[rows].any() and np.isfinite(places[rows]).all():
                    far = flagged[rows]
                    flagged[rows[far]] = ~_shared_nearby(values[rows], places[rows], far)
        return flagged, score

    def _judge_small_wells(
        self, values: np.ndarray, noise: np.ndarray, batch: np.ndarray, wells: list[np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Flags and scores as long as `values`. `batch` and each of `wells` are rows of it.

        A spectrum is held against the nearest in its own well, so a strain that is unlike the rest
        of its plate stays. Only where no two of a well agree is it held against the whole batch.
        """
        flagged, score = np.zeros(len(values), bool), np.full(len(values), np.nan)
        radius, unsettled = np.zeros(len(values)), wells
        shared = [rows for rows in wells if len(rows) > 1]
        if sum(map(len, shared)) >= FEWEST_NEIGHBOURS:
            rows = np.concatenate(shared)
            nearest = np.concatenate([_to_nearest(values[each]) for each in shared])
            if found := _Distances.of(nearest, noise[rows]):
                score[rows], radius[rows] = found.scores, found.radius
                unsettled = [rows for rows in wells if not (score[rows] <= self.threshold).any()]
        alone = np.zeros(len(values), bool)
        if unsettled and (found := _from_median(values[batch], noise[batch])):
            rows = np.concatenate(unsettled)
            places = batch.searchsorted(rows)
            score[rows], radius[rows] = found.scores[places], found.radius[places]
            for rows in unsettled:
                alone[rows] = (score[rows] > self.threshold).all()
        far = score > self.threshold
        flagged[far] = ~_second_kind(values[batch], far[batch], radius[far])
        # With no ordinary spectrum in its well it may be a rare strain, and one like it shows that.
        if (doubtful := flagged & alone).any():
            flagged[doubtful] = _look_alikes(values, doubtful, radius[doubtful]) == 1
        return flagged, score


@dataclass(frozen=True)
class _Distances:
    """For each spectrum: its score, and the distance within which another one resembles it."""

    scores: np.ndarray
    radius: np.ndarray

    @classmethod
    def of(cls, distance: np.ndarray, noise: np.ndarray) -> "_Distances | None":
        """None where most spectra are copies, so that nothing is typical."""
        # Normalising magnifies a weak spectrum's noise, which does not make it another material.
        allowance = np.maximum(noise, np.median(noise)) / np.median(noise)
        distance = distance / allowance
        typical = np.median(distance)
        if typical == 0:
            return None
        spread = _MAD_TO_SD * np.median(np.abs(distance - typical))
        return cls(
            distance / max(typical, (typical + _SDS_AT * spread) / _SCORE_AT),
            np.maximum(_SCORE_AT * typical, distance / 3) * allowance,
        )


def _from_median(group: np.ndarray, noise: np.ndarray) -> _Distances | None:
    if len(group) < FEWEST_NEIGHBOURS:
        return None
    return _Distances.of(from_median(group).std(axis=1), noise)


def _to_nearest(well: np.ndarray) -> np.ndarray:
    apart = (well[:, None] - well).std(axis=2)
    np.fill_diagonal(apart, np.inf)
    return apart.min(axis=1)


def _second_kind(group: np.ndarray, far: np.ndarray, radius: np.ndarray) -> np.ndarray:
    """For each far spectrum: whether several are as like it as ordinary neighbours are.

    Contaminated spectra are not, since each has its own amount of the contaminant.
    """
    return _look_alikes(group, far, radius) >= np.clip(len(group) // 10, 3, 8)


def _shared_nearby(picture: np.ndarray, places: np.ndarray, far: np.ndarray) -> np.ndarray:
    """For each far pixel: whether one of those around it differs from the usual in the same way.

    A cell covers several pixels, each with more or less of it. A ray or a speck hits one.
    """
    from scipy.spatial import KDTree

    around = KDTree(places).query(places[far], min(_AROUND + 1, len(places)))[1]
    usual = np.median(picture[:: len(picture) // 1000 + 1], axis=0)

    def ways(rows: np.ndarray) -> np.ndarray:
        apart = _centred(picture[rows] - usual)
        return apart / np.linalg.norm(apart, axis=1, keepdims=True).clip(1e-30)

    rows = np.flatnonzero(far)
    own = ways(rows)
    alike = [(others != rows) & ((own * ways(others)).sum(1) >= _SAME_WAY) for others in around.T]
    return np.any(alike, axis=0)


def _look_alikes(group: np.ndarray, far: np.ndarray, radius: np.ndarray) -> np.ndarray:
    """For each far spectrum: how many of the group lie within its radius, itself included."""
    counts = np.zeros(len(radius), int)
    if len(radius):
        origin = group[0]  # Differences keep the precision that large counts would lose.
        suspects = _centred(group[far] - origin)
        for some in np.array_split(group, len(group) // 1000 + 1):
            others = _centred(some - origin)
            apart = (suspects**2).sum(1)[:, None] + (others**2).sum(1) - 2 * suspects @ others.T
            counts += (apart / group.shape[1] <= radius[:, None] ** 2).sum(axis=1)
    return counts


def _centred(rows: np.ndarray) -> np.ndarray:
    return rows - rows.mean(axis=1, keepdims=True)


def _with_wider_group(
    wells: list[np.ndarray], batches: np.ndarray
) -> list[tuple[np.ndarray, list[np.ndarray]]]:
    """The rows of each batch with its small wells. A small batch gives way to the whole study."""
    sizes = np.bincount(batches)
    wider = np.array([batches[rows[0]] for rows in wells])
    wider[sizes[wider] < FEWEST_NEIGHBOURS] = -1
    return [
        (
            np.flatnonzero((batches == wider[same[0]]) | (wider[same[0]] == -1)),
            [wells[at] for at in same],
        )
        for same in rows_by_group(wider)
    ]
