"""Telling what an axis is."""

import re
from dataclasses import replace

import numpy as np

from ramanplate.engine.errors import UserError
from ramanplate.engine.preprocessing.step import FEWEST_POINTS
from ramanplate.engine.readers.reading import AxisKind, Reading

_SHIFT = re.compile(r"raman|shift|wave[ _]?number|cm ?\^?[-−⁻][1¹]|1/cm|#wave\b", re.IGNORECASE)
_WAVELENGTH = re.compile(r"\D*(wave[ _]?length|\bnm\b)\D*", re.IGNORECASE)
_NO_RAMAN = {
    name: re.compile(rf"(^|[\s(\[/_])({words})[)\]]?\s*$", re.IGNORECASE)
    for name, words in {
        "minutes": "min|mins|minutes?",
        "seconds": "s|ms|secs?|seconds?",
        "hours": "h|hrs?|hours?",
        "micrometres": "[uµμ]m|microns?|micromet(er|re)s?",
        "degrees": "deg|degrees?|2.?theta",
        "mass to charge": "m/z",
        "hertz": "[km]?hz|hertz",
        "parts per million": "ppm",
    }.items()
}
_NOT_SCATTERED = re.compile("absorbance|transmittance|transmission|reflectance", re.IGNORECASE)
_ENERGY = re.compile(r"\b(m)?eV\b", re.IGNORECASE)
_NM_EV, _SHIFT_A_MEV = 1239.841984, 8.065543937
_HIGHEST_SHIFT = 10_000


def declared_by(heading: str) -> AxisKind | None:
    """What a heading says. "Pixel" says nothing: some programs write it over Raman shifts."""
    if _WAVELENGTH.fullmatch(heading):
        return "nm"
    return "shift" if _SHIFT.search(heading) else None


def with_units(reading: Reading, axis_unit: str, intensity_unit: str = "") -> Reading:
    """Believe the words that a file has for its axis and its values, such as "nm" and "counts".

    Raises UserError for an axis of time, distance or the like. Unknown words declare nothing.
    """
    if other := next((name for name, words in _NO_RAMAN.items() if words.search(axis_unit)), None):
        raise UserError(
            f'it holds no spectra: its axis is in {other} ("{axis_unit.strip()[:40]}"), and not '
            "a Raman shift or a wavelength."
        )
    if word := _NOT_SCATTERED.search(intensity_unit):
        note = f"its values are declared as {word[0].lower()}. Check that it is a Raman spectrum"
        reading = replace(reading, notes=(*reading.notes, note))
    if unit := _ENERGY.search(axis_unit):
        if unit[1]:  # Only a shift is so small.
            return replace(reading, axis=reading.axis * _SHIFT_A_MEV, declared="shift")
        if not (reading.axis > 0).all():
            return replace(reading, axis=reading.axis * 1000 * _SHIFT_A_MEV, declared="shift")
        return replace(reading, axis=_NM_EV / reading.axis, declared="nm")
    return replace(reading, declared=declared_by(axis_unit) or reading.declared)


def runs_one_way(values: np.ndarray) -> bool:
    """Whether these could be an axis: rising or falling, but for repeats and a few seams."""
    steps = np.diff(values)
    up, down = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(up + down >= FEWEST_POINTS - 1 and abs(up - down) >= 0.9 * (up + down))


def counts_up(values: np.ndarray) -> bool:
    return values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def axis_of(
    reading: Reading, chosen: AxisKind | None, laser_nm: float | None
) -> tuple[float | None, bool]:
    """The laser line that turns this axis into Raman shift if it needs one, and if it is pixels."""
    kind = chosen or reading.declared or ("pixel" if counts_up(reading.axis) else "shift")
    if kind == "shift" and np.abs(reading.axis).max() > _HIGHEST_SHIFT:
        raise UserError(
            f"its axis reaches {np.abs(reading.axis).max():g}, which is no Raman shift in cm⁻¹."
        )
    if kind != "nm":
        return None, kind == "pixel"
    if not (laser_nm or reading.laser_nm):
        raise UserError(
            "its axis is wavelength in nm, and it names no laser. If it is a Raman spectrum, give "
            "the laser's wavelength."
        )
    if reading.axis.min() <= 0:
        raise UserError("its axis goes down to zero or below, so it cannot be wavelength in nm.")
    return laser_nm or reading.laser_nm, False
