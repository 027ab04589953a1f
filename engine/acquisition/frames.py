"""From frames to a spectrum, and what a single look at a site shows."""

from dataclasses import dataclass

import numpy as np

from ramanplate.engine.preprocessing.despike import despiked_alone
from ramanplate.engine.preprocessing.noise import local_noise
from ramanplate.engine.quality.rules import Dim, signal_to_noise
from ramanplate.engine.spectra import ascending
from ramanplate.hardware.devices import Detector

_RAY_SDS = 6
# A real band may differ from frame to frame by this share of its height.
_BAND_FLICKER = 0.2
# Quality is judged where biological bands are, since many probes clip near the laser line.
_FINGERPRINT = (400, 1800)
_TARGET_FILL = 0.7


def average(frames: np.ndarray, full_scale: float) -> np.ndarray:
    """The mean of (frames, pixels), without cosmic rays.

    A ray is a pixel at which one frame stands far above the next highest. A pixel that any other
    frame has clipped is given full scale, so that averaging cannot hide saturation.
    """
    keep = np.ones(frames.shape, bool)
    if len(frames) > 1:
        # Fluorescence fades from frame to frame, so each is compared by its fine detail.
        padded = np.pad(frames, ((0, 0), (4, 4)), "reflect")
        detail = frames - np.minimum(padded[:, :-8], padded[:, 8:])
        highest, pixels = detail.argmax(axis=0), np.arange(frames.shape[1])
        top = np.sort(detail, axis=0)
        noise = np.maximum(local_noise(frames[:2]).max(axis=0), top[:-1].std(axis=0))
        keep[highest, pixels] = top[-1] - top[-2] <= (
            _RAY_SDS * np.sqrt(2) * noise + _BAND_FLICKER * np.abs(top[-2])
        )
    clipped = ((frames >= full_scale) & keep).any(axis=0)
    return np.where(clipped, full_scale, frames.mean(axis=0, where=keep))


@dataclass(frozen=True)
class Glimpse:
    """score: the dim rule's. level, lowest, highest, noise: counts, without cosmic rays."""

    score: float
    level: float
    lowest: float
    highest: float
    noise: float
    saturated: bool

    @property
    def has_bands(self) -> bool:
        return not self.score < Dim().threshold

    @property
    def quality(self) -> str:
        return "saturated" if self.saturated else "good" if self.has_bands else "dim"

    def highest_at(self, times: float, dark_level: float) -> float:
        """The highest count of an exposure this many times as long."""
        return dark_level + (self.highest - dark_level) * times


def glimpse(counts: np.ndarray, detector: Detector, blank: np.ndarray | float = 0) -> Glimpse:
    """`blank` is what an empty site would give, which may have bands of its own."""
    shift, rows = ascending(detector.shift, np.array([counts, counts - blank]))
    inside = (shift >= _FINGERPRINT[0]) & (shift <= _FINGERPRINT[1])
    if inside.sum() > len(shift) / 10:
        shift, rows = shift[inside], rows[:, inside]
    raw, signal = despiked_alone(rows)
    return Glimpse(
        float(signal_to_noise(shift, signal[None])[0]),
        raw.mean(),
        raw.min(),
        raw.max(),
        local_noise(raw[None]).mean() / np.sqrt(len(raw)),
        bool(raw.max() >= detector.full_scale),
    )


def suggested_ms(seen: Glimpse, exposure_ms: float, detector: Detector, dark_level: float) -> float:
    """The exposure that would fill about 70% of the detector's range, to two figures."""
    room = _TARGET_FILL * detector.full_scale - dark_level
    times = 0.25 if seen.saturated else min(room / max(seen.highest - dark_level, 1), 50)
    rounded = float(f"{exposure_ms * times:.2g}")
    return float(np.clip(rounded, detector.shortest_ms, min(detector.longest_ms, 60_000)))
