"""Wasatch ENLIGHTEN's JSON, and its CSV with a row for each spectrum ("Dash Output").

Its CSV with a column for each spectrum is an ordinary table.
"""

import csv
import io
import json
import re
from typing import Any

import numpy as np

from ..base.errors import UserError
from ..base.limits import check_points
from .assembly import PIXELS, assemble, with_names
from .binary import foreign, head
from .numbers import to_numbers
from .reading import Reading, Source

# What a row's Note calls it, if it is not the processed spectrum. The best axis is first.
_AXIS_ROWS = {"wavenumbers": "Raman shift", "wavelengths": "nm", "pixels": PIXELS}
_PART_ROWS = ("raw", "dark", "reference")
_COEFFICIENTS = ("CCD C0", "CCD C1", "CCD C2", "CCD C3")
_ROW_HEADING = re.compile(r'^"?line number"?\s*([,;\t|])', re.IGNORECASE | re.MULTILINE)


def recognises_json(source: Source) -> bool:
    """Whether it is JSON of any kind, so that other JSON is refused in the right words."""
    is_named_json = source.path.suffix.lower() == ".json" and head(source).startswith(("{", "["))
    return is_named_json or bool(re.match(r'\{\s*["}]|\[\s*[\[{]', head(source)))


def recognises_rows(source: Source) -> bool:
    """Whether it is ENLIGHTEN's CSV with a row for each spectrum."""
    start = head(source)
    return "dash output" in start and bool(re.search(r'(^|[\r\n])"?dash output', start))


def read_json(source: Source) -> list[Reading]:
    """One measurement, a list of them, or a session: a reading for each."""
    with foreign("JSON file"):
        whole = json.loads(source.text)
        measurements = whole if isinstance(whole, list) else _get(whole, "measurements") or [whole]
        if not isinstance(measurements, list) or not any(map(_arrays, measurements)):
            raise UserError("this JSON file holds no ENLIGHTEN spectrum.")
        names = [str(_get(_get(each, "metadata"), "label") or "") for each in measurements]
        return with_names([_measurement(each) for each in measurements], names)


def _get(mapping: object, name: str) -> Any:
    """The value of a key in any letter case, which differs between versions. Else None."""
    if not isinstance(mapping, dict):
        return None
    return next((value for key, value in mapping.items() if key.lower() == name), None)


def _arrays(measurement: object) -> dict | None:
    """The part of a measurement that has its processed values."""
    found = _get(measurement, "spectrum") or _get(measurement, "processedreading")
    return found if isinstance(_get(found, "processed"), list) else None


def _measurement(measurement: object) -> Reading:
    arrays, spectrometer = _arrays(measurement), _get(measurement, "spectrometersettings")
    if arrays is None:
        raise ValueError("a measurement has no processed values")
    settings = _get(measurement, "metadata") or {}
    for name in ("wavenumbers", "wavelengths"):
        if axis := _get(arrays, name) or _get(spectrometer, name):
            technique = str(_get(settings, "technique"))
            return assemble(axis, _get(arrays, "processed"), settings, _AXIS_ROWS[name], technique)
    raise ValueError("a measurement has no axis")


def read_rows(source: Source) -> list[Reading]:
    """A reading for each processed spectrum. Its raw, dark and reference rows are skipped.

    Rows of an axis stand above a spectrum, and hold for the later ones of that calibration.
    """
    readings, names = [], []
    axes: dict[tuple[str, ...], dict[str, np.ndarray]] = {}
    new_axes: dict[str, np.ndarray] = {}
    skipped: dict[str, None] = {}
    last_number = None
    with foreign("ENLIGHTEN file"):
        for line, settings, values in _rows(source.text):
            note, number = settings["Note"], settings["Line Number"]
            if note.lower() in _AXIS_ROWS:
                new_axes[note.lower()] = values
                continue
            if note.lower() in _PART_ROWS and number in (last_number, ""):
                skipped[note.lower()] = None
                continue
            # The column headed Blank has the serial number.
            keys = ("Blank", "Laser Wavelength", *_COEFFICIENTS)
            own_axes = axes.setdefault(tuple(settings.get(key, "") for key in keys), {})
            own_axes.update(new_axes)
            axis, unit = _row_axis(settings, own_axes)
            if len(axis) != len(values):
                raise UserError(
                    f"line {line} has {len(values)} values, and its axis has {len(axis)}. It may "
                    "be cut short."
                )
            readings.append(assemble(axis, values, settings, unit))
            names.append(note)
            new_axes, last_number = {}, number
    if not readings:
        raise UserError("it holds no spectra.")
    if skipped:
        readings[0] = readings[0].with_notes(f"its {' and '.join(skipped)} rows were skipped")
    return with_names(readings, names)


def _rows(text: str) -> list[tuple[int, dict[str, str], np.ndarray]]:
    """Each row as its line, its settings, which have headings, and its values, which have none."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    heading = _ROW_HEADING.search(text)
    if heading is None:
        raise ValueError("it has no heading that starts with Line Number")
    separator, lines_above = heading[1], text.count("\n", 0, heading.start())
    table = csv.reader(io.StringIO(text[heading.start() :], newline=""), delimiter=separator)
    names = [name.strip() for name in next(table) if name.strip()]
    rows = []
    for cells in table:
        line = lines_above + table.line_num
        is_heading = cells and cells[0].lower().startswith(("dash output", "line number"))
        if is_heading or not any(map(str.strip, cells)):
            continue
        settings = dict(zip(names, map(str.strip, cells), strict=False))
        numbers = cells[len(names) :]
        while numbers and not numbers[-1].strip():
            numbers.pop()
        if not numbers:
            raise UserError(f"line {line} has no values. Remove it, or export the file again.")
        mark = "," if any("," in cell for cell in numbers) and separator != "," else "."
        rows.append((line, settings, to_numbers(numbers, mark, line)))
    return rows


def _row_axis(settings: dict[str, str], axes: dict[str, np.ndarray]) -> tuple[np.ndarray, str]:
    """A row's axis and its unit: one that the file lists, or else that of its calibration."""
    for name in ("wavenumbers", "wavelengths"):
        if name in axes:
            return axes[name], _AXIS_ROWS[name]
    count, *coefficients = (
        float(settings.get(key, "").replace(",", ".") or 0)
        for key in ("Pixel Count", *_COEFFICIENTS)
    )
    check_points(int(count))
    pixels = axes.get("pixels", np.arange(int(count)))
    if not coefficients[0]:
        return pixels, PIXELS
    return np.polynomial.polynomial.polyval(pixels, coefficients), "nm"
