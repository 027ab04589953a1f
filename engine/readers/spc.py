"""Galactic (Thermo GRAMS) SPC files, in the new format and the old one.

A header is followed by an optional axis, by subfiles of one spectrum each, and by a log. The
offsets and codes are those of Galactic's SPC.H.
"""

import struct
from dataclasses import dataclass, replace

import numpy as np

from ..base.errors import UserError
from ..base.limits import check_points
from .assembly import assemble, check_count, infrared, with_facts
from .binary import foreign, is_binary, numbers_at, text_at
from .reading import Reading, Source

_NEW, _NEW_BIG_ENDIAN, _OLD = b"\x4b", b"\x4c", b"\x4d"
# The header's flags.
_16_BITS, _MULTIFILE, _UNEVEN_Z, _OWN_UNITS, _AXIS_EACH, _HAS_AXIS = 1, 4, 8 | 16, 32, 64, 128
# The exponent that marks values as floating point.
_FLOATS = -128
_SUBHEADER_BYTES = 32
_X_UNITS = {
    1: "cm-1",
    2: "um",
    3: "nm",
    4: "seconds",
    5: "minutes",
    6: "Hz",
    7: "kHz",
    8: "MHz",
    9: "m/z",
    10: "ppm",
    13: "Raman shift",
    14: "eV",
    18: "degrees",
    23: "ms",
    30: "hours",
}
_Y_UNITS = {2: "absorbance", 128: "transmission", 129: "reflectance"}
_Z_FACTS = {2: ("z_um", 1.0), 4: ("time_s", 1.0), 5: ("time_s", 60.0), 23: ("time_s", 1e-3)}
_INFRARED_TECHNIQUES = {4: "FT-IR", 5: "near infrared"}
_OTHER_TECHNIQUES = {8: "an X-ray diffractogram", 9: "a mass spectrum", 10: "an NMR spectrum"}


@dataclass(frozen=True)
class _Header:
    """What both formats say. `end` is where the axis or the first subfile starts."""

    flags: int
    exponent: int
    points: int
    first_x: float
    last_x: float
    subfiles: int
    x_unit: str
    y_unit: str
    settings: dict[str, object]
    end: int
    byte_order: str = "<"
    is_old: bool = False
    technique: int = 0
    z_code: int = 0
    z_step: float = 0.0


@dataclass(frozen=True)
class _Subfile:
    axis: np.ndarray
    values: np.ndarray
    z: float
    next_z: float


def recognises(source: Source) -> bool:
    """Whether it is a binary file named .spc. The format has no signature."""
    return source.path.suffix.lower() == ".spc" and is_binary(source)


def read(source: Source) -> list[Reading]:
    """One reading for all subfiles, or one for each if each has its own axis."""
    version = source.data[1:2]
    if version not in (_NEW, _NEW_BIG_ENDIAN, _OLD):
        raise UserError(
            "it is damaged, or is not a Galactic SPC file: Shimadzu and others use the same "
            "ending. Export it as text from the program that wrote it."
        )
    with foreign("SPC file"):
        header = _old_header(source.data) if version == _OLD else _new_header(source.data)
        _check_technique(header)
        subfiles = _subfiles(source.data, header)
        facts = _z_facts(header, subfiles)
        step = 1 if header.flags & _AXIS_EACH else len(subfiles)
        readings = []
        for at in range(0, len(subfiles), step):
            values = np.array([each.values for each in subfiles[at : at + step]])
            axis = subfiles[at].axis
            reading = assemble(axis, values, header.settings, header.x_unit, header.y_unit)
            own_facts = {name: column[at : at + step] for name, column in facts.items()}
            readings.append(with_facts(reading, **own_facts))
        return readings


def _new_header(data: bytes) -> _Header:
    order = ">" if data[1:2] == _NEW_BIG_ENDIAN else "<"
    flags, technique, exponent, points, first, last, subfiles, x_code, y_code, z_code, date = (
        struct.unpack_from(f"{order}BxBbIddIBBBxI", data)
    )
    (log_at,) = struct.unpack_from(f"{order}I", data, 248)
    (z_step,) = struct.unpack_from(f"{order}f", data, 312)
    when = _date(date >> 20, date >> 16 & 15, date >> 11 & 31, date >> 6 & 31, date & 63)
    settings = {"Comment": text_at(data, 88, 130)} | _log(data, log_at, order) | when
    x_unit, y_unit = _units(flags, x_code, y_code, data[218:248])
    header = _Header(
        flags, exponent, points, first, last, max(subfiles, 1), x_unit, y_unit, settings, end=512
    )
    return replace(header, byte_order=order, technique=technique, z_code=z_code, z_step=z_step)


def _old_header(data: bytes) -> _Header:
    flags, exponent, points, first, last, x_code, y_code, year, month, day, hour, minute = (
        struct.unpack_from("<BxhfffBBHBBBB", data)
    )
    end, points = 224, int(points)
    # It does not count its subfiles, and has no log after them.
    size = _SUBHEADER_BYTES + points * (2 if flags & _16_BITS else 4)
    subfiles, rest = divmod(len(data) - end, size) if flags & _MULTIFILE else (1, 0)
    if rest or flags & (_HAS_AXIS | _AXIS_EACH):
        raise ValueError("its length does not match its header")
    # The top four bits of the year are the unit of z.
    settings = {"Comment": text_at(data, 64, 130)} | _date(year & 4095, month, day, hour, minute)
    x_unit, y_unit = _units(flags, x_code, y_code, data[194:224])
    header = _Header(flags, exponent, points, first, last, subfiles, x_unit, y_unit, settings, end)
    return replace(header, is_old=True, z_code=year >> 12)


def _date(year: int, month: int, day: int, hour: int, minute: int) -> dict[str, object]:
    """The setting "Date", unless the file's date was never set."""
    if year <= 1970 or not month or not day:
        return {}
    return {"Date": f"{year}-{month:02}-{day:02} {hour:02}:{minute:02}:00"}


def _units(flags: int, x_code: int, y_code: int, own_units: bytes) -> tuple[str, str]:
    """The units of x and y. A file may spell them out, each ended by a zero byte."""
    x_text, y_text, *_ = (own_units.decode("latin-1") + "\0").split("\0")
    if not flags & _OWN_UNITS:
        x_text = y_text = ""
    return x_text or _X_UNITS.get(x_code, ""), y_text or _Y_UNITS.get(y_code, "")


def _log(data: bytes, at: int, order: str) -> dict[str, object]:
    """The log's lines of `key=value`. The spectra are good without them."""
    if not 0 < at <= len(data) - 12:
        return {}
    (text_offset,) = struct.unpack_from(f"{order}I", data, at + 8)
    lines = text_at(data, at + text_offset, len(data)).splitlines()
    pairs = (line.split("=", 1) for line in lines if "=" in line)
    return {key.strip(): value.strip() for key, value in pairs}


def _check_technique(header: _Header) -> None:
    # FT-Raman has the same code of technique as FT-IR, and differs in its units.
    if "raman" in f"{header.x_unit} {header.y_unit}".lower():
        return
    if header.technique in _INFRARED_TECHNIQUES:
        raise infrared(f"its technique is {_INFRARED_TECHNIQUES[header.technique]}")
    if header.technique in _OTHER_TECHNIQUES:
        raise UserError(f"it holds no Raman spectrum, but {_OTHER_TECHNIQUES[header.technique]}.")


def _subfiles(data: bytes, header: _Header) -> list[_Subfile]:
    order, at = header.byte_order, header.end
    if header.subfiles * _SUBHEADER_BYTES > len(data):
        raise ValueError("it ends before its values do")
    check_count(header.subfiles)
    starts = None
    if header.flags & _AXIS_EACH:
        if header.points:  # Then it is the offset of a directory of the subfiles.
            starts = numbers_at(data, header.points, f"{order}u4", 3 * header.subfiles)[::3]
    elif header.flags & _HAS_AXIS:
        axis = numbers_at(data, at, f"{order}f4", header.points)
        at += axis.nbytes
    else:
        check_points(header.points)
        axis = np.linspace(header.first_x, header.last_x, header.points)
    subfiles = []
    for number in range(header.subfiles):
        if starts is not None:
            at = int(starts[number])
        exponent, z, next_z, points = struct.unpack_from(f"{order}xb2xff4xI", data, at)
        at += _SUBHEADER_BYTES
        if header.flags & _AXIS_EACH:
            axis = numbers_at(data, at, f"{order}f4", points)
            at += axis.nbytes
        has_own_exponent = header.flags & _MULTIFILE and (exponent or not header.is_old)
        if header.exponent == _FLOATS or not has_own_exponent:
            exponent = header.exponent
        values, at = _values(data, at, len(axis), exponent, header)
        subfiles.append(_Subfile(axis, values, z, next_z))
    return subfiles


def _values(
    data: bytes, at: int, points: int, exponent: int, header: _Header
) -> tuple[np.ndarray, int]:
    """A subfile's values, and where they end. Whole numbers are fractions of 2 ** exponent."""
    order = header.byte_order
    if exponent == _FLOATS:
        return numbers_at(data, at, f"{order}f4", points), at + 4 * points
    if header.flags & _16_BITS:
        return numbers_at(data, at, f"{order}i2", points) * 2.0 ** (exponent - 16), at + 2 * points
    whole = numbers_at(data, at, f"{order}i4", points)
    if header.is_old:  # It has the more significant half of each number first.
        whole = whole.view("<u2").reshape(-1, 2)[:, ::-1].copy().view("<i4").ravel()
    return whole * 2.0 ** (exponent - 32), at + 4 * points


def _z_facts(header: _Header, subfiles: list[_Subfile]) -> dict[str, np.ndarray]:
    """The time or depth of each subfile. If they are evenly spaced, only the first need say."""
    if len(subfiles) < 2 or header.z_code not in _Z_FACTS:
        return {}
    name, factor = _Z_FACTS[header.z_code]
    first = subfiles[0]
    if header.flags & _UNEVEN_Z:
        return {name: factor * np.array([each.z for each in subfiles])}
    step = header.z_step or first.next_z - first.z
    return {name: factor * (first.z + step * np.arange(len(subfiles)))}
