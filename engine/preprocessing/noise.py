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
    count, points = intensity.shape
    stretches = max(1, (points - 2) // _STRETCH)
    width = (points - 2) // stretches
    bends = np.diff(intensity[:, : stretches * width + 2], 2).reshape(count, stretches, width)
    np.abs(bends, out=bends).sort(axis=2)
    quiet = bends[:, :, : max(1, int(_QUIET_SHARE * width))].mean(axis=2)
    # Clipped or computed data can have no noise at all, and rounding must not pass for signal.
    floor = 1e-7 * np.ptp(intensity, axis=1, keepdims=True) + 1e-12 * np.abs(intensity[:, :1])
    floor += np.finfo(float).tiny
    widths = np.full(stretches, width)
    widths[-1] += points - widths.sum()
    return np.repeat(np.maximum(quiet / (_QUIET_MEAN * np.sqrt(6)), floor), widths, axis=1)
