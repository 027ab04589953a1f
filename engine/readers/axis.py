"""Telling what an axis is."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ..base.errors import UserError
from ..data.spectra import FEWEST_POINTS
from .reading import AxisKind, Reading

_SHIFT = re.compile(
    r"raman|shift|wave[ _]?number|\bwn(?![a-z])|cm ?\^?[-−⁻][1¹]|1/cm|#wave\b", re.IGNORECASE
)
# "nM" is a concentration, and "785 nm" is a laser.
_NM = r"(?<![a-z\d])(?<!\d[ _])(?-i:nm|NM|Nm)(?![a-z])|nanomet(er|re)"
_WAVELENGTH = re.compile(
    r"\D*(wave[ _]?length|wellenl)\D*|lambda|λ|wl"
    rf"|(?!.*(laser|excit|cm|[:=] *\d)).*({_NM}).*",
    re.IGNORECASE,
)
# A number with its unit, as in "after 10 min", names a sample and not an axis.
_AMOUNT = re.compile(r"\d[ _]?(?!.?theta|θ)[^\s\d(\[/_]+[)\]]?\s*$", re.IGNORECASE)
_NO_RAMAN = {
    name: re.compile(rf"(^|[\s(\[/_])({words})[)\]]?\s*$", re.IGNORECASE)
    for name, words in {
        "minutes": "min|mins|minutes?",
        "seconds": "s|ms|secs?|seconds?",
        "hours": "h|hrs?|hours?",
        "micrometres": "[uµμ]m|microns?|micromet(er|re)s?",
        "degrees": "deg|degrees?|°|(2|two).?(theta|θ)",
        "degrees of temperature": "[°º] ?[cf]|℃|deg ?c|kelvin|^temp(erature)?( ?[(\\[/][ck])?",
        "units of time": "^time|days",
        "units of concentration": "(?-i:[pnuµμm]M)|[nuµμm]?g/m?l",
        "mass to charge": "m/z",
        "hertz": "[km]?hz|hertz",
        "parts per million": "ppm",
    }.items()
}
_NOT_SCATTERED = re.compile("absorbance|transmittance|transmission|reflectance", re.IGNORECASE)
_ENERGY = re.compile(r"\b(m)?eV\b", re.IGNORECASE)
_NM_EV, _SHIFT_A_MEV = 1239.841984, 8.065543937
# In cm⁻¹: what no axis passes, what no band passes, and what every spectrum reaches.
_HIGHEST_SHIFT, _BANDS_END, _LOWEST_TOP = 10_000, 4500, 100
# An uneven axis with longer steps than this, in cm⁻¹, lists chosen places and is no measurement.
_COARSEST_UNEVEN = 8
# In nm: the usual lasers, and more than a Raman spectrum spans with any of them.
_LASERS, _WIDEST_NM = (488, 532, 633, 785, 830), 600
_IF_SHIFT = "If it is Raman shift, say so under Axis, or with --axis shift."


class OtherAxis(UserError):
    """Numbers over time, temperature or the like, which are no spectra."""


@lru_cache(maxsize=256)
def other_quantity(heading: str) -> str | None:
    """The unit that a heading names, such as "minutes", if no Raman axis has it."""
    if not heading or _AMOUNT.search(heading):
        return None
    return next((name for name, words in _NO_RAMAN.items() if words.search(heading)), None)


@lru_cache(maxsize=256)
def declared_by(heading: str) -> AxisKind | None:
    """The kind of axis that a heading names, "shift" or "nm", or None.

    "Pixel" gives None, since some programs write it over Raman shifts.
    """
    if _WAVELENGTH.fullmatch(heading[:200]):
        return "nm"
    return "shift" if _SHIFT.search(heading) else None


def with_units(reading: Reading, axis_unit: str, intensity_unit: str = "") -> Reading:
    """The reading with its axis declared by the file's own words, such as "nm" and "counts".

    An axis in eV is converted to cm⁻¹ or nm. Raises OtherAxis for an axis of time, distance or the
    like. Unknown words declare nothing.
    """
    if other := other_quantity(axis_unit):
        raise OtherAxis(
            f'it holds no spectra: its axis is in {other} ("{axis_unit.strip()[:40]}"), and not '
            "a Raman shift or a wavelength."
        )
    if word := _NOT_SCATTERED.search(intensity_unit):
        note = f"its values are declared as {word[0].lower()}. Check that it is a Raman spectrum"
        reading = reading.with_notes(note)
    if unit := _ENERGY.search(axis_unit):
        if unit[1]:  # Only a shift is so small.
            return replace(reading, axis=reading.axis * _SHIFT_A_MEV, declared="shift")
        if "shift" in axis_unit.lower() or not (reading.axis > 0).all():
            return replace(reading, axis=reading.axis * 1000 * _SHIFT_A_MEV, declared="shift")
        return replace(reading, axis=_NM_EV / reading.axis, declared="nm")
    return replace(reading, declared=declared_by(axis_unit) or reading.declared)


def runs_one_way(values: np.ndarray) -> bool:
    """Whether these could be an axis: rising or falling, but for repeats and a few seams."""
    steps = np.diff(values)
    up, down = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    if up + down < FEWEST_POINTS - 1:
        return False
    return bool(abs(up - down) >= 0.9 * (up + down)) or is_sorted_as_text(values)


def is_sorted_as_text(values: np.ndarray) -> bool:
    """Whether they run 1000, 1001, …, 400, 401, as a program sorts what it takes for words."""
    return any(all(a < b for a, b in pairwise(map(str, each))) for each in (values, values[::-1]))


def is_regular(values: np.ndarray) -> bool:
    """Whether nearly all steps go one way and are of about one size, as no spectrum's values do."""
    steps = np.diff(values)
    if len(values) < FEWEST_POINTS or not (usual := np.median(steps)):
        return False
    return bool((np.abs(steps / usual - 1.25) <= 0.75).mean() >= 0.95)


def counts_up(values: np.ndarray) -> bool:
    """Whether the values are 0, 1, 2… or 1, 2, 3…, as pixels and row numbers are."""
    return values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def is_even(values: np.ndarray, within: float = 0.5) -> bool:
    """Whether each step is about as long as the last, as on a detector, allowing for rounding."""
    steps = np.abs(np.diff(values))
    return len(steps) > 2 and bool((np.abs(np.diff(steps)) <= within * steps[1:] + 1).mean() >= 0.8)


def is_peak_list(axis: np.ndarray) -> bool:
    """Whether shifts (cm⁻¹) are too far apart and uneven to be the axis of a spectrum."""
    places = np.unique(axis)
    return not is_even(places) and bool(np.median(np.diff(places)) > _COARSEST_UNEVEN)


def axis_of(
    reading: Reading, chosen: AxisKind | None, laser_nm: float | None
) -> tuple[float | None, bool]:
    """How to take a reading's axis: the laser in nm if it is wavelengths, and if it is pixels.

    `chosen` and `laser_nm` are the user's. Raises UserError for what can be no Raman axis.
    """
    axis, laser_nm = reading.axis, laser_nm or reading.laser_nm
    kind = chosen or reading.declared or _undeclared_kind(axis, laser_nm)
    if kind == "shift" and np.abs(axis).max() > _HIGHEST_SHIFT:
        raise UserError(
            f"its axis reaches {np.abs(axis).max():g}, which is no Raman shift in cm⁻¹."
        )
    if kind != "nm":
        return None, kind == "pixel"
    if axis.min() <= 0:
        raise UserError(f"its axis goes down to zero or below, so it is no wavelength. {_IF_SHIFT}")
    if not laser_nm:
        raise UserError(
            "its axis is wavelength in nm, and it names no laser. If it is a Raman spectrum, give "
            f"the laser's wavelength. {_IF_SHIFT}"
        )
    low, high = _shifts(axis, laser_nm)
    if low < -_BANDS_END or low > _BANDS_END or high < 0:
        raise UserError(
            f"as wavelengths with a laser of {laser_nm:g} nm, its axis runs from {low:,.0f} to "
            f"{high:,.0f} cm⁻¹, which is far outside any Raman range. Check the laser. {_IF_SHIFT}"
        )
    return laser_nm, False


def _undeclared_kind(axis: np.ndarray, laser_nm: float | None) -> AxisKind:
    """Guess the kind of an axis with no unit. Raises UserError if its values leave doubt."""
    if counts_up(axis):
        return "pixel"
    ends = f"its axis has no unit, and runs from {axis.min():g} to {axis.max():g}"
    if np.abs(axis).max() < _LOWEST_TOP:
        raise UserError(f"{ends}, where no Raman spectrum ends. {_IF_SHIFT}")
    if laser_nm and _fits_laser(axis, laser_nm) and np.ptp(axis) < _WIDEST_NM:
        return "nm"
    is_narrow_and_fine = len(axis) >= 100 and 50 < np.ptp(axis) < _WIDEST_NM / 2
    usual_lasers = _LASERS if is_narrow_and_fine else ()
    if any(_fits_laser(axis, each) for each in ((laser_nm,) if laser_nm else usual_lasers)):
        raise UserError(
            f"{ends}, which could be wavelengths in nm. If so, say so and give the laser's "
            f"wavelength. {_IF_SHIFT}"
        )
    return "shift"


def _fits_laser(axis: np.ndarray, laser_nm: float) -> bool:
    """Whether these could be the wavelengths of a Raman spectrum, which starts near its laser."""
    if axis.min() <= 0:
        return False
    low, high = _shifts(axis, laser_nm)
    return -1500 < low < 2800 and 0 < high < _BANDS_END + 1000


def _shifts(wavelengths: np.ndarray, laser_nm: float) -> tuple[float, float]:
    return 1e7 / laser_nm - 1e7 / wavelengths.min(), 1e7 / laser_nm - 1e7 / wavelengths.max()
