"""The default despiker, which tells cosmic rays from bands by their shape and by neighbours."""

from collections import defaultdict
from typing import ClassVar, Literal

import numpy as np

from ..base.parallel import by_chunks
from ..data.spectra import Spectra
from ..declared import setting
from ..progress import Progress
from .noise import local_noise
from .sharp_bands import near
from .step import Context, Transform

# Points on each side that are looked at around a candidate.
_MARGIN = 6
# How many times taller than its shoulders a spike is, by its width in points. Optics give every
# real band shoulders; a Gaussian of 2.2 points at half height stays under the first two figures.
_STEEPNESS = {1: 3.0, 2: 3.0, 3: 10.0}
_TRACK_MARGIN = 10
_MOST_NEIGHBOURS = 50
_TO_DOUBT_A_BAND = 4


class Despike(Transform):
    """Remove cosmic rays and spare real bands."""

    step: Literal["despike"] = "despike"
    title: ClassVar[str] = "Remove cosmic rays"
    stage: ClassVar[str] = "despike"
    on_own_axis: ClassVar[bool] = True

    threshold: float = setting(6, "Threshold", "The smallest spike", 3, 100, "noise SDs")
    study_bands: bool = setting(
        True,
        "Use the study's bands",
        "Spare a sharp peak that comes back across the study, and not one that a single neighbour "
        "happens to share",
    )

    def apply(self, spectra: Spectra, context: Context) -> Spectra:
        on_band = near(spectra.shift, context.sharp_bands) & self.study_bands
        groups = context.groups(spectra)
        return spectra.with_intensity(
            self.clean(spectra.intensity, groups, on_band, context.progress)
        )

    def clean(
        self,
        intensity: np.ndarray,
        groups: list[np.ndarray],
        on_band: np.ndarray,
        progress: Progress,
    ) -> np.ndarray:
        """`groups` has the rows of each set of neighbours. `on_band` marks known sharp bands."""
        raised = by_chunks(self._raised, intensity, progress)
        sharers = np.where(on_band | (not self.study_bands), 2, 3)
        suspects = [
            _unshared(intensity, rows, raised[rows], sharers)
            for group in groups
            if len(group) > 1
            for rows in np.array_split(group, -(-len(group) // _MOST_NEIGHBOURS))
        ]
        alone = np.array([group[0] for group in groups if len(group) == 1], int)
        at, points = np.nonzero(raised[alone])
        suspects.append(np.array([alone[at], points, np.zeros_like(at)]))
        rows, points, neighbours = np.concatenate(suspects, axis=1)
        # On a known band, only several neighbours that all lack the peak can make it a ray.
        judged = ~on_band[points] | (neighbours >= _TO_DOUBT_A_BAND)
        rows, points, neighbours = rows[judged], points[judged], neighbours[judged]
        if not len(rows):
            return intensity
        suspected, row_of = np.unique(rows, return_inverse=True)
        noise = by_chunks(local_noise, intensity[suspected], progress)[row_of, points]
        cleaned = intensity.copy()
        grouped = neighbours >= 2
        _remove_tracks(cleaned, rows[grouped], points[grouped], noise[grouped], self.threshold)
        # A second look finds the spike that stood on another's shoulder.
        for _ in range(2):
            self._remove(cleaned, rows, points, noise, np.where(grouped, 3, 2))
        return cleaned

    def _raised(self, intensity: np.ndarray) -> np.ndarray:
        """The local maxima that stand well above the points three to either side."""
        level = self.threshold * local_noise(intensity)
        level[:, 3:-3] += (intensity[:, :-6] + intensity[:, 6:]) / 2
        level[:, :3] += intensity[:, 3:6]
        level[:, -3:] += intensity[:, -6:-3]
        raised = intensity > level
        raised[:, 1:] &= intensity[:, 1:] >= intensity[:, :-1]
        raised[:, :-1] &= intensity[:, :-1] >= intensity[:, 1:]
        return raised

    def _remove(
        self,
        intensity: np.ndarray,
        rows: np.ndarray,
        points: np.ndarray,
        noise: np.ndarray,
        widest: np.ndarray,
    ) -> None:
        """Bridge, in place, each run around these points that is shaped like a spike."""
        windows = _windows(intensity, rows, points)
        hit: dict[int, list[int]] = defaultdict(list)
        for width in _STEEPNESS:
            for start in range(1 - width, 1):
                found = _is_spike(windows, _MARGIN + start, width, noise, self.threshold)
                found &= width <= widest
                for row, first in zip(rows[found], points[found] + start, strict=True):
                    hit[row] += range(first, first + width)
        for row, bad in hit.items():
            _bridge(intensity[row], bad)


def despiked_alone(intensity: np.ndarray) -> np.ndarray:
    """Each row by itself, with no neighbours."""
    groups = list(np.arange(len(intensity))[:, None])
    return Despike().clean(intensity, groups, np.zeros(intensity.shape[1], bool), Progress())


def _unshared(
    intensity: np.ndarray, group: np.ndarray, raised: np.ndarray, sharers: np.ndarray
) -> np.ndarray:
    """(3, suspects): the row, point and number of neighbours of each maximum that is its own.

    A band comes back in the neighbours, however narrow it is, and a cosmic ray does not. So a
    suspect is three times as tall as what a fifth of the group reach there, and at least as many
    spectra as `sharers` asks for that point. Two rays often meet by chance, and three hardly ever.
    """
    members, points = np.divmod(np.flatnonzero(raised), raised.shape[1])
    places, place_of = np.unique(points, return_inverse=True)
    windows = _windows(intensity, group[:, None], places, 3)
    top = np.fmax.reduce(windows[..., 2:5], axis=-1)
    heights = top - _mean_of_sides(windows[..., 0], windows[..., -1])
    rank = np.clip(sharers[places], len(group) // 5, len(group))
    shared = np.sort(heights, axis=0)[-rank, np.arange(len(places))]
    own = heights[members, place_of] > 3 * shared[place_of]
    own |= sharers[points] > max(len(group), 2)  # A pair is too few to vouch for a peak.
    members, points = members[own], points[own]
    return np.array([group[members], points, np.full(len(points), len(group) - 1)])


def _remove_tracks(
    intensity: np.ndarray, rows: np.ndarray, points: np.ndarray, noise: np.ndarray, threshold: float
) -> None:
    """Bridge, in place, the marks of rays that grazed the detector, three to seven points wide.

    Such a track lies on level ground and leaves it in a single step, which no band can do.
    """
    windows = _windows(intensity, rows, points, _TRACK_MARGIN)
    left, right = (np.median(side, axis=1) for side in (windows[:, :3], windows[:, -3:]))
    # At an end of the axis, the ground is level with the one side that there is.
    left, right = np.where(np.isnan(left), right, left), np.where(np.isnan(right), left, right)
    ground = np.linspace(left, right, windows.shape[1], axis=1)
    raised = np.nan_to_num(windows - ground) / noise[:, None]
    roughness = np.maximum(3, 0.04 * raised[:, _TRACK_MARGIN])
    level = (np.abs(raised) < roughness[:, None]).sum(axis=1) >= _TRACK_MARGIN
    for at in np.flatnonzero(level & (raised[:, _TRACK_MARGIN] > 1.5 * threshold)):
        low = np.flatnonzero(raised[at] < roughness[at])
        before, after = low[low < _TRACK_MARGIN], low[low > _TRACK_MARGIN]
        if len(before) and len(after) and 3 <= after[0] - before[-1] - 1 <= 7:
            track = raised[at, before[-1] + 1 : after[0]]
            cliff = max(track[0] - raised[at, before[-1]], track[-1] - raised[at, after[0]])
            # A dip inside it says the same: a band falls steadily from its top.
            dip = np.minimum(np.maximum.accumulate(track), np.maximum.accumulate(track[::-1])[::-1])
            jagged = (dip - track).max() > max(0.05 * track.max(), threshold)
            if cliff > max(0.45 * track.max(), 1.5 * threshold) or jagged:
                start = points[at] - _TRACK_MARGIN
                _bridge(intensity[rows[at]], list(start + np.arange(before[-1] + 1, after[0])))


def _bridge(values: np.ndarray, bad: list[int]) -> None:
    good = sorted({at + side for at in bad for side in (-1, 1)} - {*bad, -1, len(values)})
    values[bad] = np.interp(bad, good, values[good])


def _windows(
    intensity: np.ndarray, rows: np.ndarray, points: np.ndarray, margin: int = _MARGIN
) -> np.ndarray:
    """The values around each point, along a new last axis, with NaN past the ends."""
    reach = points[..., None] + np.arange(-margin, margin + 1)
    inside = reach.clip(0, intensity.shape[1] - 1)
    return np.where(inside == reach, intensity[rows[..., None], inside], np.nan)


def _is_spike(
    windows: np.ndarray, first: int, width: int, noise: np.ndarray, threshold: float
) -> np.ndarray:
    """Whether the run of `width` points from `first`, in each window, is a spike."""
    last = first + width - 1
    foot = _mean_of_sides(windows[:, first - 1], windows[:, last + 1])
    shoulder = foot - _mean_of_sides(windows[:, first - 3], windows[:, last + 3])
    heights = windows[:, first : last + 1] - foot[:, None]
    height = heights.max(axis=1)
    # Uneven feet mean that the run is part of something wider, or lies on a band's flank.
    uneven = np.nan_to_num(np.abs(windows[:, first - 1] - windows[:, last + 1]))
    return (
        (height > threshold * noise)
        & (heights.min(axis=1) > noise)
        & (height > _STEEPNESS[width] * (np.abs(shoulder) - noise))
        & (height > 2 * uneven)
    )


def _mean_of_sides(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The mean of the two, or the one that exists at an end of the axis."""
    return (np.fmin(left, right) + np.fmax(left, right)) / 2
