"""The seal of an HDF5 file: a checksum of all its bytes, which is found and tested without HDF5.

HDF5 can hang or crash on a damaged file, so it should only see bytes that are known to be right.
"""

from __future__ import annotations

import struct
import zlib
from dataclasses import dataclass
from typing import BinaryIO

# Every later format must keep this layout, so that this release can tell that it is newer.
_MAGIC = b"\x89RamanPlateSeal\0"
_FIELDS = struct.Struct("<16s32sIQQI")
_OWN_CHECKSUM = struct.Struct("<I")
SEAL_BYTES = _FIELDS.size + _OWN_CHECKSUM.size
# The seal is a file's first dataset, and lies within this many bytes of its start.
HEAD_BYTES = 4096
# HDF5 sets this byte for as long as any program has the file open for writing.
_OPEN_FLAG_AT = 20
_CHUNK_BYTES = 1 << 18


@dataclass(frozen=True)
class Seal:
    """`name` and `version` are the file's format, and `at` is the seal's own offset in the file.

    `mark_at` is the offset of one byte that may be written in place, or 0 if there is none.
    `checksum` is the CRC-32 of the file, with the seal and that byte taken as zeros.
    """

    name: str
    version: int
    at: int
    mark_at: int
    checksum: int

    def packed(self) -> bytes:
        """The seal as it is stored."""
        fields = _FIELDS.pack(
            _MAGIC, self.name.encode(), self.version, self.at, self.mark_at, self.checksum
        )
        return fields + _OWN_CHECKSUM.pack(zlib.crc32(fields))

    def fits(self, stream: BinaryIO) -> bool:
        """Whether the file is, byte for byte, the one that was sealed."""
        return checksum_of(stream, self.mark_at, self.at) == self.checksum


def find_seal(stream: BinaryIO) -> Seal | None:
    """The file's seal, or None if it has none or the seal itself is damaged."""
    stream.seek(0)
    head = stream.read(HEAD_BYTES)
    start = head.find(_MAGIC)
    if start < 0 or start + SEAL_BYTES > len(head):
        return None
    _, name, *numbers = _FIELDS.unpack_from(head, start)
    (own_checksum,) = _OWN_CHECKSUM.unpack_from(head, start + _FIELDS.size)
    if zlib.crc32(head[start : start + _FIELDS.size]) != own_checksum:
        return None
    return Seal(name.rstrip(b"\0").decode(), *numbers)


def checksum_of(stream: BinaryIO, mark_at: int, seal_at: int = 0) -> int:
    """The CRC-32 of a file, with its mark, its seal and HDF5's open flag taken as zeros.

    An offset of 0 means that the file has no mark, or no seal.
    """
    ignored = [_OPEN_FLAG_AT]
    if mark_at:
        ignored.append(mark_at)
    if seal_at:
        ignored += range(seal_at, seal_at + SEAL_BYTES)
    stream.seek(0)
    start = bytearray(stream.read(max(ignored) + 1))
    for offset in ignored:
        if offset < len(start):
            start[offset] = 0
    checksum = zlib.crc32(start)
    while chunk := stream.read(_CHUNK_BYTES):
        checksum = zlib.crc32(chunk, checksum)
    return checksum
