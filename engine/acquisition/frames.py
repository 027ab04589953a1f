"""From frames to a spectrum, and what a single look at a site shows."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...hardware.devices import Detector
from ..data.spectra import ascending
from ..preprocessing.despike import despiked_alone
from ..preprocessing.noise import local_noise
from ..preprocessing.quality.rules import Dim
from ..preprocessing.quality.signal import signal_to_noise

_RAY_SDS = 6
# A real band may differ from frame to frame by this share of its height.
_BAND_FLICKER = 0.2
# Frames are compared over stretches of 8 pixels. One got more light than another if it is 4 SDs
# above it in more than 4 stretches, which is more than cosmic rays can hit.
_STRETCH, _BRIGHTER_SDS, _MOST_STRETCHES_HIT = 8, 4, 4
# A ray's track rises by this share of its height from one pixel to the next, somewhere within this
# many pixels. A band is smoother.
_CLIFF, _CLIFF_REACH = 0.6, 8
# Quality is judged where biological bands are, since many probes clip near the laser line.
_FINGERPRINT = (400, 1800)
_TARGET_FILL = 0.7


def average(frames: np.ndarray, full_scale: float) -> np.ndarray:
    """The mean counts (pixels,) of `frames` (frames, pixels), without cosmic rays.

    A ray is a pixel at which one frame stands far above the next highest, and which has the shape
    of a ray. Standing out is not enough: so does every band, if the other frames had less light. A
    pixel that is clipped in any frame, other than by a ray, is set to `full_scale`, so that
    averaging cannot hide saturation.
    """
    rays = _standing_out(frames)
    for at in np.flatnonzero(rays.any(axis=1)):
        rays[at] &= _looks_like_a_ray(frames[at], np.delete(frames, at, axis=0))
    clipped = ((frames >= full_scale) & ~rays).any(axis=0)
    return np.where(clipped, full_scale, frames.mean(axis=0, where=~rays))


def binned(rows: np.ndarray, width: int) -> np.ndarray:
    """(rows, pixels // width): the mean of each stretch of this many pixels."""
    width = min(width, rows.shape[1])
    whole = rows.shape[1] // width * width
    return rows[:, :whole].reshape(len(rows), -1, width).mean(axis=2)


def _standing_out(frames: np.ndarray) -> np.ndarray:
    """(frames, pixels): true where that frame is far above all the others."""
    found = np.zeros(frames.shape, bool)
    if len(frames) > 1:
        # Fluorescence fades from frame to frame, so each is compared by its fine detail.
        padded = np.pad(frames, ((0, 0), (4, 4)), "reflect")
        detail = frames - np.minimum(padded[:, :-8], padded[:, 8:])
        highest, pixels = detail.argmax(axis=0), np.arange(frames.shape[1])
        top = np.sort(detail, axis=0)
        noise = np.maximum(local_noise(frames[:2]).max(axis=0), top[:-1].std(axis=0))
        allowed = _RAY_SDS * np.sqrt(2) * noise + _BAND_FLICKER * np.abs(top[-2])
        found[highest, pixels] = top[-1] - top[-2] > allowed
    return found


def _looks_like_a_ray(frame: np.ndarray, others: np.ndarray) -> np.ndarray:
    """By pixel: a spike, or a wider track if another frame was as bright and yet lacks it."""
    excess = frame - others.mean(axis=0)
    spike = despiked_alone(excess[None])[0] < excess
    if _outshines(frame, others):
        return spike
    around = sliding_window_view(np.pad(excess, _CLIFF_REACH, "reflect"), 2 * _CLIFF_REACH + 1)
    return spike | (np.abs(np.diff(around)).max(axis=1) >= _CLIFF * np.ptp(around, axis=1))


def _outshines(frame: np.ndarray, others: np.ndarray) -> bool:
    """Whether `frame` got more light than each of `others`, over more pixels than rays can hit."""
    gaps = frame - others
    noise = binned(local_noise(gaps), _STRETCH) / np.sqrt(_STRETCH)
    brighter = binned(gaps, _STRETCH) > _BRIGHTER_SDS * noise
    return bool(brighter.sum(axis=1).min() > _MOST_STRETCHES_HIT)


@dataclass(frozen=True)
class FrameSummary:
    """The brightness and the signal of one frame, in the fingerprint region.

    `score` is the signal-to-noise ratio that the dim rule uses. `level` (the mean), `lowest`,
    `highest` and `noise` (the standard error of the mean) are in counts, without cosmic rays.
    """

    score: float
    level: float
    lowest: float
    highest: float
    noise: float
    saturated: bool

    @property
    def has_bands(self) -> bool:
        """Whether the Raman signal is strong enough to pass the dim rule."""
        return not self.score < Dim().threshold

    @property
    def quality(self) -> str:
        """One of "saturated", "good" and "dim"."""
        return "saturated" if self.saturated else "good" if self.has_bands else "dim"

    def highest_at(self, times: float, dark_level: float) -> float:
        """The highest count of an exposure this many times as long."""
        return dark_level + (self.highest - dark_level) * times


def fingerprint_pixels(shift: np.ndarray) -> np.ndarray:
    """The pixels at which quality is judged, by rising shift. All of them, if few lie there."""
    order = np.argsort(shift, kind="stable")
    inside = (shift[order] >= _FINGERPRINT[0]) & (shift[order] <= _FINGERPRINT[1])
    return order[inside] if inside.sum() > len(shift) / 10 else order


def summarise_frame(
    counts: np.ndarray, detector: Detector, blank: np.ndarray | float = 0
) -> FrameSummary:
    """Summarise `counts` (pixels,).

    `blank` is the counts of an empty site, which may have bands of its own. It is subtracted for
    the score only.
    """
    pixels = fingerprint_pixels(detector.shift)
    shift, rows = ascending(detector.shift[pixels], np.array([counts, counts - blank])[:, pixels])
    raw, signal = despiked_alone(rows)
    return FrameSummary(
        float(signal_to_noise(shift, signal[None])[0]),
        raw.mean(),
        raw.min(),
        raw.max(),
        local_noise(raw[None]).mean() / np.sqrt(len(raw)),
        bool(raw.max() >= detector.full_scale),
    )


def suggested_ms(
    seen: FrameSummary, exposure_ms: float, detector: Detector, dark_level: float
) -> float:
    """The exposure in ms, to two figures, that would fill about 70% of the detector's range.

    `seen` is of a frame exposed for `exposure_ms`. `dark_level` is the counts with no light.
    """
    room = _TARGET_FILL * detector.full_scale - dark_level
    times = 0.25 if seen.saturated else min(room / max(seen.highest - dark_level, 1), 50)
    rounded = float(f"{exposure_ms * times:.2g}")
    return float(np.clip(rounded, detector.shortest_ms, min(detector.longest_ms, 60_000)))
