"""Renishaw WiRE's WDF files, through renishawWiRE."""

import struct
from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np

from .assembly import PIXELS, assemble, with_facts
from .binary import as_file, foreign
from .reading import Reading, Source

# The header, the values, the two axes, and the positions and times.
_NEEDED_BLOCKS = (b"WDF1", b"DATA", b"XLST", b"YLST", b"ORGN")
_BLOCK_HEADER = struct.Struct("<4s4xQ")
_MOST_ORIGIN_LISTS = 1000
_AXIS_UNITS = {
    "RamanShift": "Raman shift",
    "Nanometre": "nm",
    "ElectronVolt": "eV",
    "Pixels": PIXELS,
}
_POSITIONS = {"Spatial_X": "x_um", "Spatial_Y": "y_um", "Spatial_Z": "z_um"}
_MICROMETRES = {"Nanometre": 1e-3, "Micron": 1.0, "Millimetres": 1e3, "Metres": 1e6}


def read(source: Source) -> list[Reading]:
    """A single spectrum, a series or a map, with its positions and times."""
    from renishawWiRE import WDFReader

    with foreign("Renishaw WDF file"):
        with as_file(_needed_blocks(source.data)) as path:
            file = WDFReader(path)
            file.close()
        settings = {
            "Title": file.title,
            "Laser": file.laser_length,
            "Accumulations": file.accumulation_count,
            "Instrument": f"Renishaw {file.application_name}",
            "Date": _start_time(source.data),
        }
        values = np.reshape(file.spectra, (file.count, file.point_per_spectrum))
        unit = _AXIS_UNITS.get(file.xlist_unit.name, file.xlist_unit.name)
        reading = with_facts(assemble(file.xdata, values, settings, unit), **_origins(file))
        if file.count < file.capacity:
            note = f"its measurement was stopped after {file.count} of {file.capacity} spectra"
            reading = reading.with_notes(note)
        return [reading]


def _needed_blocks(data: bytes) -> bytes:
    """The file without its pictures and the like, checked for sizes that the library trusts."""
    blocks: dict[bytes, memoryview] = {}
    at = 0
    while at + _BLOCK_HEADER.size <= len(data):
        name, size = _BLOCK_HEADER.unpack_from(data, at)
        if size < _BLOCK_HEADER.size or at + size > len(data):
            break
        if name in _NEEDED_BLOCKS:
            blocks[name] = memoryview(data)[at : at + size]
        at += size
    points, _, spectra, _, _, _, origin_lists = struct.unpack_from("<IQQIIII", data, 60)
    if len(blocks.get(b"DATA", b"")) < 4 * points * spectra or b"XLST" not in blocks:
        raise ValueError("it ends before its values do")
    if origin_lists > _MOST_ORIGIN_LISTS or (origin_lists and b"ORGN" not in blocks):
        raise ValueError("it lacks its positions and times")
    return b"".join(blocks.values())


def _start_time(data: bytes) -> str:
    """The header has it as Windows counts time: in tenths of microseconds since 1601."""
    (ticks,) = struct.unpack_from("<Q", data, 136)
    start = datetime(1601, 1, 1, tzinfo=UTC) + timedelta(seconds=ticks // 10**7)
    return start.isoformat(" ") if ticks else ""


def _origins(file: Any) -> dict[str, np.ndarray]:
    """Each spectrum's position in µm and seconds since the first, as far as they were recorded."""
    facts = {}
    for _, kind, unit, _, values in getattr(file, "origin_list_header", []):
        if kind.name in _POSITIONS and unit.name in _MICROMETRES:
            facts[_POSITIONS[kind.name]] = values * _MICROMETRES[unit.name]
        elif kind.name == "Time" and file.count > 1:
            facts["time_s"] = values.round(3)
    return facts
