"""The spare copy of everything but the intensities, which can be found and read without HDF5.

A project file holds it twice, before and after its other parts. It says where the intensities lie.
"""

import json
import mmap
import struct
import zlib
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ..base.hdf5_files import Rows
from .packing import packed, unpacked
from .parts import Parts, raw_groups, texts

_MAGIC = b"RamanPlate project\0spare"
# The magic, then the length of what follows, and its CRC-32.
_HEAD = struct.Struct(f"<{len(_MAGIC)}sQI")


class Spare:
    """The spare copy of these parts. Its size is known before the intensities have a place."""

    def __init__(self, parts: Parts, intensities: dict[str, Rows]) -> None:
        index: dict = {"values": {}, "texts": {}, "numbers": []}
        index["intensities"] = [rows[0].dtype.str for rows in intensities.values()]
        for name, value in parts.items():
            if not isinstance(value, np.ndarray):
                index["values"][name] = value
            elif value.dtype == object:
                index["texts"][name] = value.shape, value.ravel().tolist()
            else:
                index["numbers"].append(name)
        # In pieces, since `json.dumps` would hold up the window's thread until it is done.
        text = "".join(json.JSONEncoder().iterencode(index))
        compressed = np.frombuffer(zlib.compress(text.encode(), level=1), np.uint8)
        self._body = b"".join(packed([compressed, *(parts[name] for name in index["numbers"])]))
        self.size = len(self.stored([0] * len(intensities)))

    def stored(self, offsets: list[int]) -> np.ndarray:
        """The copy's bytes, given the offset in the file of each table of intensities."""
        body = self._body + b"".join(packed([np.array(offsets, "<u8")]))
        return np.frombuffer(_HEAD.pack(_MAGIC, len(body), zlib.crc32(body)) + body, np.uint8)


def read_spare(stream: BinaryIO) -> Parts | None:
    """The parts in a file's first whole spare copy, if it has one, without the intensities."""
    found = _find(stream)
    return None if found is None else found[0]


def read_by_spare(path: Path) -> Parts | None:
    """As `read_spare`, with the intensities as they now are, and zeros where the file is cut."""
    with path.open("rb") as stream:
        found = _find(stream)
        if found is None:
            return None
        parts, places = found
        for group, (offset, dtype) in zip(raw_groups(parts), places, strict=True):
            shape = len(parts[f"{group}/id"]), len(parts[f"{group}/axis"])
            parts[f"{group}/intensity"] = intensity = np.zeros(shape, dtype)
            stream.seek(offset)
            stream.readinto(intensity.reshape(-1).view(np.uint8).data)
    return parts


def _find(stream: BinaryIO) -> tuple[Parts, list[tuple[int, str]]] | None:
    """The parts, and the offset and type of each table of intensities."""
    with mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
        at = -1
        while 0 <= (at := data.find(_MAGIC, at + 1)) <= len(data) - _HEAD.size:
            _, length, checksum = _HEAD.unpack_from(data, at)
            start = at + _HEAD.size
            if 0 < length <= len(data) - start:
                body = data[start : start + length]
                if zlib.crc32(body) == checksum:
                    return _parsed(body)
    return None


def _parsed(body: bytes) -> tuple[Parts, list[tuple[int, str]]]:
    compressed, *numbers, offsets = unpacked(body)
    index = json.loads(zlib.decompress(compressed.tobytes()))
    parts = index["values"] | dict(zip(index["numbers"], numbers, strict=True))
    for name, (shape, values) in index["texts"].items():
        parts[name] = texts(values).reshape(shape)
    return parts, list(zip(offsets.tolist(), index["intensities"], strict=True))
