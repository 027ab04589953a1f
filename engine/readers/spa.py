"""Thermo OMNIC's SPA files: a directory of blocks, of which one describes the spectrum."""

import struct
from datetime import UTC, datetime, timedelta

import numpy as np

from ..base.errors import UserError
from .assembly import assemble, infrared
from .binary import foreign, numbers_at, text_at
from .reading import Reading, Source

_DIRECTORY_AT, _ENTRY_BYTES = 304, 16
# The keys of the blocks.
_DESCRIPTION, _VALUES, _HISTORY = 2, 3, 27
_INTERFEROGRAM = 2
_X_UNITS = {1: "cm-1", 3: "nm", 4: "um", 32: "Raman shift"}
_Y_UNITS = {11: "reflectance", 16: "transmittance", 17: "absorbance", 31: "Raman intensity"}


def read(source: Source) -> list[Reading]:
    """The file's one spectrum."""
    data = source.data
    with foreign("OMNIC file"):
        blocks = _blocks(data)
        description = blocks[_DESCRIPTION]
        points, x_code, y_code, first_x, last_x, interferogram_points, scans = struct.unpack_from(
            "<4xIB3xB3xff4xI4xI", description
        )
        x_unit, y_unit = _X_UNITS.get(x_code, ""), _Y_UNITS.get(y_code, "")
        is_raman = "Raman" in x_unit + y_unit
        if x_code == _INTERFEROGRAM:
            raise UserError("it holds no spectra, but an interferogram. Reprocess it in OMNIC.")
        if interferogram_points and not is_raman:
            raise infrared("OMNIC recorded it as FT-IR")
        values = numbers_at(blocks[_VALUES], 0, "<f4", points)
        (laser_wavenumber,) = struct.unpack_from("<f", description, 96)
        (seconds,) = struct.unpack_from("<I", data, 296)
        measured = datetime(1899, 12, 31, tzinfo=UTC) + timedelta(seconds=seconds)
        history = blocks.get(_HISTORY, b"")
        settings = {
            "Title": text_at(data, 30, 256),
            "Laser": 1e7 / laser_wavenumber if is_raman and laser_wavenumber > 0 else None,
            "Accumulations": scans or None,
            "Date": measured.isoformat(" ") if seconds else None,
            "History": text_at(history, 0, len(history)),
        }
        return [assemble(np.linspace(first_x, last_x, points), values, settings, x_unit, y_unit)]


def _blocks(data: bytes) -> dict[int, bytes]:
    """The description, the values and the history, by their keys."""
    blocks: dict[int, bytes] = {}
    (entries,) = struct.unpack_from("<H", data, 294)
    for entry in range(entries):
        key, at, size = struct.unpack_from("<BxII", data, _DIRECTORY_AT + entry * _ENTRY_BYTES)
        if key == _VALUES and key in blocks:
            raise UserError(
                "it is an OMNIC group of spectra, which cannot be read. In OMNIC, save each "
                "spectrum as SPA or CSV."
            )
        if key in (_DESCRIPTION, _VALUES, _HISTORY) and key not in blocks:
            blocks[key] = data[at : at + size]
    if _DESCRIPTION not in blocks or _VALUES not in blocks:
        raise ValueError("it lists no spectrum")
    return blocks
