"""The default despiker, which tells cosmic rays from bands by their shape and by neighbours."""

from typing import ClassVar, Literal

import numpy as np
from pydantic import Field

from ramanplate.engine.parallel import fan_out
from ramanplate.engine.preprocessing.noise import local_noise
from ramanplate.engine.preprocessing.step import Context, Transform
from ramanplate.engine.spectra import Spectra

# Points on each side that are looked at around a candidate.
_MARGIN = 6
# How many times taller than its shoulders a spike is, by its width in points. Optics give every
# real band shoulders; a Gaussian of 2.2 points at half height stays under the first two figures.
_STEEPNESS = {1: 3.0, 2: 3.0, 3: 10.0}
_MOST_NEIGHBOURS = 50


class Despike(Transform):
    """Remove cosmic rays and spare real bands."""

    step: Literal["despike"] = "despike"
    stage: ClassVar[str] = "despike"
    on_own_axis: ClassVar[bool] = True

    threshold: float = Field(6, ge=3, le=100, description="Smallest spike, in SDs of the noise")

    def apply(self, spectra: Spectra, context: Context) -> Spectra:
        cleaned = np.empty(spectra.intensity.shape)

        def clean(rows: np.ndarray) -> None:
            context.progress.check()
            cleaned[rows] = _despike(spectra.intensity[rows], self.threshold)

        fan_out(
            clean,
            [
                rows
                for group in context.groups(spectra)
                for rows in np.array_split(group, -(-len(group) // _MOST_NEIGHBOURS))
            ],
        )
        return spectra.with_intensity(cleaned)


def _despike(group: np.ndarray, threshold: float) -> np.ndarray:
    """Clean a (spectra, points) group of neighbours, in place."""
    noise = local_noise(group)
    widest = 3 if len(group) >= 3 else 2
    # A second look finds the spike that stood on another's shoulder.
    for _ in range(2):
        padded = np.pad(group, ((0, 0), (_MARGIN, _MARGIN)), constant_values=np.nan)
        tops = _tops(padded)
        rows, points = np.nonzero(tops > threshold * noise)
        alone = tops[rows, points] > 3 * _shared_height(tops, points)
        rows, points = rows[alone], points[alone]
        windows = padded[rows[:, None], points[:, None] + np.arange(2 * _MARGIN + 1)]
        spikes = [
            (rows[found], points[found] + start, width)
            for width in range(widest, 0, -1)
            for start in range(1 - width, 1)
            for found in [
                _is_spike(windows, _MARGIN + start, width, noise[rows, points], threshold)
            ]
        ]
        hit = np.zeros(group.shape, bool)
        for spike_rows, first, width in spikes:
            hit[spike_rows[:, None], first[:, None] + np.arange(width)] = True
        if not hit.any():
            break
        axis = np.arange(group.shape[1])
        for row in np.flatnonzero(hit.any(axis=1)):
            bad = hit[row]
            group[row, bad] = np.interp(axis[bad], axis[~bad], group[row, ~bad])
    return group


def _tops(padded: np.ndarray) -> np.ndarray:
    """How far each local maximum stands above the points three to either side; 0 elsewhere."""

    def moved(by: int) -> np.ndarray:
        return padded[:, _MARGIN + by : padded.shape[1] - _MARGIN + by]

    height = moved(0) - _mean_of_sides(moved(-3), moved(3))
    return np.where(moved(0) >= np.fmax(moved(-1), moved(1)), height, 0)


def _shared_height(tops: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The height that a fifth of the group, and at least two spectra, reach at these points.

    A band comes back in the neighbours, however narrow it is, and a cosmic ray does not.
    """
    if len(tops) == 1:
        return np.zeros(len(points))
    near = np.clip(points[:, None] + np.arange(-1, 2), 0, tops.shape[1] - 1)
    return np.sort(tops[:, near].max(axis=2), axis=0)[-max(2, len(tops) // 5)]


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
