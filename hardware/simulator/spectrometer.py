"""A 785 nm spectrometer with a cooled 2,048-pixel detector, as it is on one day."""

import numpy as np

PIXELS = 2048
FULL_SCALE = 65535
LASER_NM = 785.0
_WAVELENGTH_NM = np.polyval([-6e-6, 0.1225, 799.5], np.arange(PIXELS))
# What the instrument reports as its axis, in cm⁻¹.
SHIFT = 1e7 / LASER_NM - 1e7 / _WAVELENGTH_NM

_OFFSET = 800
_READ_NOISE = 12
_ELECTRONS_PER_COUNT = 2.0
_RAYS_PER_SECOND = 0.004


class Spectrometer:
    """From day to day the laser line drifts, and so do the alignment and the throughput."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.true_shift = SHIFT + rng.normal(0, 0.4)
        across = np.linspace(-1, 1, PIXELS)
        # Silicon goes blind towards 1,050 nm.
        efficiency = 1 / (1 + np.exp((_WAVELENGTH_NM - 960) / 30))
        self._response = efficiency * rng.lognormal(0, 0.08) * np.exp(rng.normal(0, 0.06) * across)

    def frame(self, light: np.ndarray, exposure_s: float, rng: np.random.Generator) -> np.ndarray:
        """One read-out, in counts. `light` is counts a second at full efficiency, by pixel."""
        electrons = rng.poisson(light * self._response * exposure_s * _ELECTRONS_PER_COUNT)
        counts = electrons / _ELECTRONS_PER_COUNT + rng.normal(_OFFSET, _READ_NOISE, PIXELS)
        for _ in range(rng.poisson(_RAYS_PER_SECOND * exposure_s)):
            pixel, energy = rng.integers(PIXELS - 1), rng.lognormal(9, 0.8)
            spilled = rng.uniform(0, 0.5)
            if rng.random() >= 0.5:  # Half of all rays hit one pixel only.
                spilled = 0.0
            counts[pixel : pixel + 2] += energy * np.array([1 - spilled, spilled])
        return np.clip(np.round(counts), 0, FULL_SCALE)
