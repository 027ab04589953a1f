"""Making a `Reading` of the arrays and settings that a vendor's file holds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ..base.errors import UserError
from ..base.limits import MOST_SPECTRA, check_points
from ..data.labels import clean_text
from .axis import with_units
from .headers import with_settings
from .reading import Reading

# Pass this as the axis's unit where a file says that it has no calibration.
PIXELS = "pixels"
# A note, for formats that do not say which pixels their calibration counts.
CROPPED = "it was cropped or binned along its axis. Check a known band's position"
# The factors to the units in which facts are kept.
MICROMETRES = {"nm": 1e-3, "µm": 1.0, "μm": 1.0, "um": 1.0, "mm": 1e3}
SECONDS = {"ms": 1e-3, "s": 1.0, "sec": 1.0, "min": 60.0, "h": 3600.0}
# More rows than this in an uncalibrated frame are a picture, and not the tracks of fibres.
_MOST_TRACKS = 32


def assemble(
    axis: ArrayLike,
    intensity: ArrayLike,
    settings: Mapping[str, object],
    axis_unit: str,
    intensity_unit: str = "",
) -> Reading:
    """Spectra that share an axis and their settings.

    axis: (points,). intensity: any shape that ends in points.
    settings: all are kept. "Laser" (nm), "Exposure" (ms), "Accumulations", "Temperature" (°C),
    "Date" and "Instrument" also become facts of their own.
    axis_unit, intensity_unit: in the file's words, which `axis.with_units` interprets.
    """
    points, shape = np.array(axis, float).ravel(), np.shape(intensity)
    check_points(len(points))
    if not len(points) or shape[-1] != len(points):
        raise ValueError("its axis and its values differ in length")
    check_count(int(np.prod(shape[:-1])))
    values = np.array(intensity, float, order="C").reshape(-1, len(points))
    # The settings are interpreted once, since a map has the same for thousands of spectra.
    first = with_settings(Reading(points, values[:1]), [dict(settings)])
    facts = {name: column * len(values) for name, column in first.facts.items()}
    reading = replace(first, intensity=values, facts=facts)
    if axis_unit == PIXELS:
        return replace(reading, declared="pixel")
    return with_units(reading, axis_unit, intensity_unit)


def check_count(spectra: int) -> None:
    """Refuses a file with more spectra than a project holds."""
    if spectra > MOST_SPECTRA:
        raise UserError(
            f"it has {spectra:,} spectra, and a project holds up to {MOST_SPECTRA:,}. Export it "
            "in parts."
        )


def with_facts(reading: Reading, **numbers: ArrayLike) -> Reading:
    """Adds facts such as `x_um` and `time_s`, each given as one number for each spectrum."""
    facts = {
        name: [f"{value:.12g}" for value in np.ravel(values).tolist()]
        for name, values in numbers.items()
    }
    if any(len(column) != len(reading.intensity) for column in facts.values()):
        raise ValueError("its positions or times do not match its spectra")
    return replace(reading, facts=reading.facts | facts)


def with_names(readings: list[Reading], names: Sequence[str]) -> list[Reading]:
    """Gives each reading's spectra the label `name`, if the names tell the readings apart."""
    if len(set(names)) < 2:
        return readings
    return [
        replace(each, labels=each.labels | {"name": [clean_text(name)] * len(each.intensity)})
        for each, name in zip(readings, names, strict=True)
    ]


def with_detector_rows(reading: Reading, rows: int) -> Reading:
    """Label each spectrum with its row in a frame of `rows` rows. Refuses a camera picture."""
    if rows == 1:
        return reading
    if rows > _MOST_TRACKS and reading.declared == "pixel":
        raise UserError(
            f"it holds no spectra, but a camera picture of {len(reading.axis)} × {rows} pixels. "
            "Bin its rows into a spectrum, and save that."
        )
    numbers = [str(at % rows + 1) for at in range(len(reading.intensity))]
    note = f"each of the {rows} rows of the detector was read as a spectrum"
    return replace(reading, labels=reading.labels | {"detector row": numbers}).with_notes(note)


def infrared(declaration: str) -> UserError:
    """The error for a file that says that it is infrared, in the words of `declaration`."""
    return UserError(
        f"it holds no Raman spectrum, but an infrared or absorbance spectrum ({declaration}). If "
        "that is wrong, export it as text."
    )
