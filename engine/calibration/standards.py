"""Fitting one spectrum of a standard."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..base.bundled import NEON_NM, STANDARD_BANDS
from ..base.errors import UserError
from ..data.spectra import ascending
from ..project.contents import Block
from . import peaks
from .matching import Fit, Search, match

NEON = "neon"
REFERENCE = "reference"
STANDARDS = (*STANDARD_BANDS, NEON, REFERENCE)
# These have no exact list, so days are aligned on one measured spectrum of them.
MEASURED = ("ethanol", REFERENCE)
NEON_LASER_NM = 532.0

_RAMAN = Search(slopes=(0.97, 1.03), most_offset=40, tolerance=2.5)
# The lamp and the standard are not measured at the same moment, and things get knocked.
_AFTER_NEON = replace(_RAMAN, slopes=(0.95, 1.05), most_offset=150)
_LAMP = Search(slopes=(0.01, 0.4), most_offset=np.inf, tolerance=0.15, order=2)
# The strongest band of polystyrene, cyclohexane and toluene (cm⁻¹). A match without it is chance.
_STRONGEST = (1001.4, 801.3, 1003.6)
# Below this, peaks are the laser line and the filter's edge.
_LOWEST_SHIFT = 150


def raman_peaks(shift: np.ndarray, counts: np.ndarray) -> peaks.Peaks:
    """The peaks above 150 cm⁻¹ of `counts` on `shift` (cm⁻¹), both (points,)."""
    found = peaks.find(shift, counts)
    return found.take(found.at > _LOWEST_SHIFT)


def fit_raman(
    shift: np.ndarray,
    counts: np.ndarray,
    bands: np.ndarray,
    by_hand: Mapping[float, float | None],
    after_neon: bool = False,
    rough: bool = False,
) -> Fit:
    """Match a spectrum (points,) on `shift` to the listed `bands`, both in cm⁻¹, as `match` does.

    The tolerance grows for a coarse instrument, and for a list that is only `rough`. `after_neon`
    allows the larger offset of an axis that came from a neon lamp.
    """
    found, search = raman_peaks(shift, counts), _AFTER_NEON if after_neon else _RAMAN
    width = np.median(found.widths) if len(found.at) else 0
    tolerance = max(6 if rough else 0, search.tolerance, np.median(np.diff(shift)), width / 5)
    fit = match(found, bands, shift, replace(search, tolerance=tolerance), by_hand)
    for band in set(bands[np.isnan(fit.measured)]) & set(_STRONGEST) - set(by_hand):
        if shift[0] < band < shift[-1]:
            raise UserError(f"its strongest band, at {band:g} cm⁻¹, is missing")
    return fit


def fit_neon(pixels: np.ndarray, counts: np.ndarray, by_hand: Mapping[float, float | None]) -> Fit:
    """The fit from pixels to wavelengths (nm), from a neon lamp's `counts` (points,)."""
    return match(peaks.find(pixels, counts), np.array(NEON_NM), pixels, _LAMP, by_hand)


def check_material(block: Block, role: str) -> None:
    """Refuse spectra that are not of the standard that they are said to be, where that shows."""
    if role not in STANDARDS or role == REFERENCE or (block.pixels and role != NEON):
        return
    if role == NEON and not block.pixels:
        raise UserError("a neon lamp is for an axis in pixels, and this one is not.")
    axis, intensity = ascending(block.shift, block.intensity.astype(float))
    counts = np.mean(intensity, axis=0)
    try:
        if role == NEON:
            fit_neon(axis, counts, {})
        else:
            fit_raman(axis, counts, np.array(STANDARD_BANDS[role]), {}, rough=role in MEASURED)
    except UserError as error:
        raise UserError(f"it does not look like {role}: {error}. Check the material.") from error
