"""The noise of each spectrum, estimated from that spectrum alone."""

import numpy as np

_STRETCH = 128
_QUIET_SHARE = 0.75
# The mean of the smallest three quarters of |x| for standard normal x.
_QUIET_MEAN = 0.5149


def local_noise(intensity: np.ndarray) -> np.ndarray:
    """The noise SD at each point: same shape and units as `intensity`.

    It is read from second differences in stretches of the axis, because shot noise follows the
    fluorescence. Leaving out the largest quarter keeps bands and spikes out of it.
    """
    bends = np.abs(np.diff(intensity, 2))
    stretches = np.array_split(bends, max(1, bends.shape[1] // _STRETCH), axis=1)
    levels = np.column_stack([_quiet_level(stretch) for stretch in stretches])
    widths = np.array([stretch.shape[1] for stretch in stretches])
    widths[0] += 1
    widths[-1] += 1
    # Clipped or computed data can have no noise at all, and rounding must not pass for signal.
    floor = 1e-7 * np.ptp(intensity, axis=1, keepdims=True) + np.finfo(float).tiny
    return np.repeat(np.maximum(levels, floor), widths, axis=1)


def _quiet_level(bends: np.ndarray) -> np.ndarray:
    quiet = np.sort(bends, axis=1)[:, : max(1, int(_QUIET_SHARE * bends.shape[1]))]
    return quiet.mean(axis=1) / (_QUIET_MEAN * np.sqrt(6))
