"""Finding the regions of the axis that hold Raman bands. It sees spectra, never labels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..data.spectra import FEWEST_POINTS, Spectra, pieces
from .baseline import polynomial_basis
from .noise import local_noise
from .quality.rules import has_plateau
from .step import Range

FINGERPRINT_END = 1800
# In cm⁻¹.
REGIONS = (
    (-math.inf, FINGERPRINT_END),
    (1900, 2400),  # C-D stretches, nitriles and alkynes.
    (2400, 2620),  # O-D and S-H stretches.
    (2700, 3150),  # C-H stretches.
    (3150, math.inf),  # N-H and O-H stretches.
)
# The two strips between the regions, with a margin. They hold almost no biological band and part
# the baselines, so only a strong band, such as a metal carbonyl's or graphene's, keeps one.
_STRIPS = ((1760, 1940), (2580, 2740))
# In cm⁻¹: the bands that are looked for, at half height; the shortest stretch in which a band can
# be told from its baseline; and the distance in which a baseline may bend once.
_BAND_WIDTHS, _SHORTEST, _BASELINE_BEND = (12, 40, 120), 100, 150
# A band stands this many noise SDs high, and reaches this share of the tallest band. Without the
# share, the ripples of a filter would pass for bands in any spectrum with little noise.
_VISIBLE, _STRONG = (6, 0.01), (30, 0.1)
# A band counts if the mean spectrum has it, or this share of the spectra and at least five.
_RARE_SHARE, _RARE_SPECTRA = 0.005, 5
_MANY_CLIPPED = 0.1


@dataclass(frozen=True)
class _Bands:
    """Each is (spectra + 1, places and widths tried). The last row is the mean spectrum's."""

    heights: np.ndarray
    noise: np.ndarray


def regions_with_bands(sample: Spectra, within: Range) -> Range:
    """`within`, less the regions where these despiked spectra show no band.

    If none shows a band, the first region that was measured stays.
    """
    inside = within.of(sample)
    tried = [
        (region, _bands(part.shift[at], part.intensity[:, at]))
        for region in REGIONS + _STRIPS
        if len((part := inside.between(*region)).shift) >= 2 * FEWEST_POINTS
        for at in pieces(part.shift)
        if at.stop - at.start >= 2 * FEWEST_POINTS and np.ptp(part.shift[at]) >= _SHORTEST
    ]
    if not tried:
        return within
    tallest = np.max([bands.heights.max(axis=1) for _, bands in tried], axis=0)[:, None]
    found = []
    for region, bands in tried:
        noise_sds, share = _STRONG if region in _STRIPS else _VISIBLE
        shows = bands.heights > np.maximum(noise_sds * bands.noise, share * tallest)
        if shows[-1].any() or shows[:-1].sum(axis=0).max() >= _enough(len(sample)):
            found.append(region)
    return within.only(sorted(found) or [tried[0][0]])


def clipped_regions(raw: Sequence[Spectra], within: Range) -> list[tuple[float, float]]:
    """The regions above the fingerprint that would cost many spectra their place as saturated.

    The C-H stretch is often the tallest band, and the first to reach the detector's ceiling.
    """
    upper = REGIONS[1:]
    spoiled, total = np.zeros(len(upper)), sum(map(len, raw))
    for part in raw:
        clipped = part.intensity == part.intensity.max(axis=1, keepdims=True)
        clipped &= has_plateau(part.intensity)[:, None] & within.holds(part.shift)
        fingerprint = within.holds(part.shift) & (part.shift <= FINGERPRINT_END)
        if fingerprint.sum() >= 2 * FEWEST_POINTS:
            clipped = clipped[~clipped[:, fingerprint].any(axis=1)]
            spoiled += [clipped[:, Range(*at).holds(part.shift)].any(axis=1).sum() for at in upper]
    return [at for at, n in zip(upper, spoiled, strict=True) if n > _MANY_CLIPPED * total]


def _enough(spectra: int) -> int:
    return max(_RARE_SPECTRA, round(_RARE_SHARE * spectra))


def _bands(shift: np.ndarray, intensity: np.ndarray) -> _Bands:
    """A Gaussian band is fitted, beside a polynomial baseline, at every place and width."""
    shapes = np.hstack([_gaussians(shift, width) for width in _BAND_WIDTHS])
    order = np.clip(round(np.ptp(shift) / _BASELINE_BEND), 3, len(shift) // 4)
    basis = polynomial_basis(shift, order)
    filters = shapes - basis @ (basis.T @ shapes)
    filters /= np.linalg.norm(filters, axis=0) * np.linalg.norm(shapes, axis=0)
    heights = intensity @ filters
    # The highest few stay out of the mean, so that what is left of a cosmic ray makes no band.
    rare = min(_enough(len(heights)) - 1, len(heights) // 10)
    mean = np.sort(heights, axis=0)[: len(heights) - rare].mean(axis=0)
    # The mean spectrum's own noise includes the detector's fixed pattern, which never averages out.
    noise = local_noise(np.vstack([intensity, intensity.mean(axis=0)]))
    return _Bands(np.vstack([heights, mean]), np.sqrt(noise**2 @ filters**2))


def _gaussians(shift: np.ndarray, width: float) -> np.ndarray:
    """(points, places): bands of height 1, half a width apart and clear of the ends."""
    width = max(width, np.median(np.diff(shift)))
    centres = np.arange(shift[0] + width, shift[-1] - width, width / 2)
    return np.exp2(-((2 * (shift[:, None] - centres) / width) ** 2))
