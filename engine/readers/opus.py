"""Bruker OPUS files, through brukeropus."""

import re
import struct

from ..base.errors import UserError
from .assembly import assemble, infrared
from .binary import as_file, foreign
from .reading import Reading, Source

# The library's keys for the results of an infrared measurement.
_INFRARED = {"a": "absorbance", "t": "transmittance", "r": "reflectance", "atr": "ATR"}
_PARAMETER = re.compile(rb"(?!END)[A-Z][A-Z0-9]{2}\0")


def read(source: Source) -> list[Reading]:
    """The file's Raman block."""
    import brukeropus

    with foreign("OPUS file"), as_file(source.data) as path:
        _check_parameters(source.data)
        file = brukeropus.read_opus(path)
        if "ra" not in file.all_data_keys:
            if found := [name for key, name in _INFRARED.items() if key in file.all_data_keys]:
                raise infrared(f"its OPUS block is {found[0]}")
            raise UserError("this OPUS file holds no Raman spectrum, or is cut short.")
        settings = {key: file.params[key] for key in file.params.keys()}  # noqa: SIM118
        settings |= {
            "Instrument": settings.get("ins"),
            "Accumulations": settings.get("nss"),
            "Laser": 1e7 / settings["rlw"] if settings.get("rlw") else None,
            "Date": file.datetime,
        }
        return [assemble(file.ra.x, file.ra.y, settings, "Raman shift")]


def _check_parameters(data: bytes) -> None:
    """A parameter of negative size would send the library round in circles."""
    directory_at, _, blocks = struct.unpack_from("<III", data, 12)
    for block in range(blocks):
        (at,) = struct.unpack_from("<8xI", data, directory_at + 12 * block)
        while _PARAMETER.match(data, at):
            (words,) = struct.unpack_from("<6xh", data, at)
            if words < 0:
                raise ValueError("a parameter has a negative size")
            at += 8 + 2 * words
