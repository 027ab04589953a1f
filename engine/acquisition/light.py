"""Whether the beam reached a site, and stayed on it, judged against frames with the laser off."""

import numpy as np

from ..preprocessing.despike import despiked_alone
from ..preprocessing.noise import local_noise
from .frames import binned

# Light is measured over stretches of this many pixels, which leaves a quarter of a pixel's noise.
_STRETCH = 32
# In units of a dark pixel's noise: the level below which there is no light, the level above which
# there plainly is, and the largest change between frames that may be chance.
_NO_LIGHT, _PLAIN_LIGHT, _CHANCE = 0.4, 3.0, 1.0
# From one frame to the next, steady light changes by less than this share.
_FLICKER = 0.15
# Fluorescence does not fade by more than this share in one frame.
_FASTEST_FADING = 0.75
_BAND_SDS = 4


class Darks:
    """What the detector gives with no light, and tests of lit frames against that.

    `frames` maps one or two exposures (ms) to a dark frame (pixels,). In the methods, `counts` is
    (pixels,) and `frames` is (frames, pixels), both with the dark still in them.
    """

    def __init__(self, frames: dict[float, np.ndarray]) -> None:
        self._exposures = sorted(frames)
        self._frames = despiked_alone(np.array([frames[ms] for ms in self._exposures]))
        self.noise = float(local_noise(self._frames).mean())

    @property
    def least_light(self) -> float:
        """The counts below which light cannot be told from none."""
        return _NO_LIGHT * self.noise

    def at(self, exposure_ms: float) -> np.ndarray:
        """The dark counts (pixels,) for this exposure, interpolated between the measured darks."""
        share = np.interp(exposure_ms, self._exposures, np.linspace(0, 1, len(self._exposures)))
        return (1 - share) * self._frames[0] + share * self._frames[-1]

    def is_unlit(self, counts: np.ndarray, exposure_ms: float) -> bool:
        """Whether this spectrum is just a dark. Even an empty site reflects some light."""
        return self._light_in(counts, exposure_ms) < self.least_light

    def is_bright(self, counts: np.ndarray, exposure_ms: float) -> bool:
        """Whether this spectrum has so much light that no frame of it could pass for a dark."""
        return self._light_in(counts, exposure_ms) > _PLAIN_LIGHT * self.noise

    def _light_in(self, counts: np.ndarray, exposure_ms: float) -> float:
        return float(_brightness(despiked_alone(counts[None] - self.at(exposure_ms)))[0])

    def has_changed(self, frames: np.ndarray, exposure_ms: float) -> bool:
        """Whether (frames, pixels) differ in their light by more than a flicker."""
        signal = frames - self.at(exposure_ms)
        # Despiking is slow, so it is done only to rule out a cosmic ray as the cause of a change.
        return self._differ(signal) and self._differ(despiked_alone(signal))

    def _differ(self, signal: np.ndarray) -> bool:
        light = _brightness(signal)
        return bool(np.ptp(light) > max(_FLICKER * light.max(), _CHANCE * self.noise))

    def is_steady(self, frames: np.ndarray, exposure_ms: float) -> bool:
        """False if some of (frames, pixels) lost light in a way that fading cannot explain.

        Fluorescence only falls, ever more slowly, and leaves the Raman bands as they are.
        """
        if not self.has_changed(frames, exposure_ms):
            return True
        signal = despiked_alone(frames - self.at(exposure_ms))
        light = _brightness(signal)
        before, after = light[:-1], light[1:]
        beyond_chance = np.abs(before - after) > _CHANCE * self.noise
        falls = np.where(beyond_chance, 1 - after / np.maximum(before, self.least_light), 0)
        rises = falls.min() < -_FLICKER
        collapses = falls.max() > _FASTEST_FADING
        falls_faster = (falls[1:] > np.maximum.accumulate(falls)[:-1] + _FLICKER).any()
        if rises or collapses or falls_faster:
            return False
        return not _bands_fell(signal[0], signal[-1], light[-1] / light[0])


def _brightness(signal: np.ndarray) -> np.ndarray:
    """The root mean square of each row, so that a few tall bands count as well as a broad glow."""
    return np.sqrt((binned(signal, _STRETCH).clip(min=0) ** 2).mean(axis=1))


def _bands_fell(first: np.ndarray, last: np.ndarray, light_left: float) -> bool:
    """Whether the Raman bands fell with the light, of which the share `light_left` remains."""
    # One half of the pixels shows where the bands are, and the other half measures them. With the
    # same pixels for both, the brighter frame's own noise would pass for bands.
    pairs = binned(np.array([first, last]), 2)
    whole_pairs = pairs.shape[1] // 2 * 2
    before, after = _bends(pairs[:, 0:whole_pairs:2])
    bands = _bends(pairs[:, 1:whole_pairs:2]).sum(axis=0)
    fall, whole = (before - after) @ bands, before @ bands
    scatter = (before - after) * bands - fall * bands**2 / (bands @ bands)
    error = np.linalg.norm(scatter) * np.sqrt(2)  # Neighbouring bends share their noise.
    return bool(fall > max(_BAND_SDS * error, whole * (1 - light_left) / 2))


def _bends(rows: np.ndarray) -> np.ndarray:
    """How far each stretch stands above those a band's width away. A smooth glow has none."""
    rows = binned(rows, 2)
    return 2 * rows[:, 2:-2] - rows[:, :-4] - rows[:, 4:]
