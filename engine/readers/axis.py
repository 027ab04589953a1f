"""Telling what an axis is."""

import re

import numpy as np

from ramanplate.engine.errors import UserError
from ramanplate.engine.preprocessing.step import FEWEST_POINTS
from ramanplate.engine.readers.reading import AxisKind, Reading

_SHIFT = re.compile(r"raman|shift|wave[ _]?number|cm ?\^?[-−⁻][1¹]|1/cm|#wave\b", re.IGNORECASE)
_WAVELENGTH = re.compile(r"\D*(wave[ _]?length|\bnm\b)\D*", re.IGNORECASE)
_HIGHEST_SHIFT = 10_000


def declared_by(heading: str) -> AxisKind | None:
    """What a heading says. "Pixel" says nothing: some programs write it over Raman shifts."""
    if _WAVELENGTH.fullmatch(heading):
        return "nm"
    return "shift" if _SHIFT.search(heading) else None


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
