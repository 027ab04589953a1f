"""Finding a standard's peaks, to a fraction of a pixel."""

from dataclasses import dataclass

import numpy as np

from ..preprocessing.despike import despiked_alone
from ..preprocessing.noise import local_noise

_LEAST_SDS = 5
_MOST_PEAKS = 40


@dataclass(frozen=True, eq=False)
class Peaks:
    """Centres, full widths (in the axis's unit) and prominences, each (peaks,), by position."""

    at: np.ndarray
    widths: np.ndarray
    heights: np.ndarray

    def take(self, which: np.ndarray) -> "Peaks":
        """The peaks that a mask or an array of indices picks."""
        return Peaks(self.at[which], self.widths[which], self.heights[which])


def find(axis: np.ndarray, counts: np.ndarray) -> Peaks:
    """The 40 most prominent peaks, at most, of `counts` on `axis`, both (points,).

    A centre is the centroid of a peak's upper part, which also suits the flat tops of a lamp.
    """
    from scipy.ndimage import gaussian_filter1d
    from scipy.signal import find_peaks

    known = np.isfinite(counts)
    axis, counts = axis[known], counts[known]
    if len(axis) < 32:
        return Peaks(*np.empty((3, 0)))
    counts = despiked_alone(counts[None])[0]
    # This smoothing halves the noise, which is what the threshold below allows for.
    smooth, noise = gaussian_filter1d(counts, 1.1), local_noise(counts[None])[0] / 2
    tops, about = find_peaks(smooth, prominence=0, width=0, rel_height=0.5, wlen=101)
    heights = about["prominences"]
    real = (heights > (_LEAST_SDS + 1.5) * noise[tops]) & (heights > 0.003 * heights.max(initial=0))
    chosen = np.sort(np.flatnonzero(real)[np.argsort(-heights[real])[:_MOST_PEAKS]])
    centres, pixels = [], np.arange(len(axis))
    for at in chosen:
        near = slice(int(about["left_ips"][at]), int(about["right_ips"][at]) + 2)
        weights = np.maximum(smooth[near] - about["width_heights"][at], 0)
        centres.append(weights @ pixels[near] / weights.sum())
    edges = (np.interp(about[side][chosen], pixels, axis) for side in ("right_ips", "left_ips"))
    return Peaks(np.interp(centres, pixels, axis), np.subtract(*edges), heights[chosen])
