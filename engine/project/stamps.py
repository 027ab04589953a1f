"""Telling cheaply whether a file has changed."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from ..base.hdf5_seal import HEAD_BYTES


@dataclass(frozen=True)
class Stamp:
    """A file's size, first bytes, inode and times (modified and changed, in ns).

    The first bytes are included because clocks can be coarse and times can be restored.
    """

    size: int
    head: bytes
    inode: int
    times: tuple[int, int]


def stamp_of(stream: BinaryIO) -> Stamp:
    """The stamp of an open file."""
    status = os.fstat(stream.fileno())
    stream.seek(0)
    times = status.st_mtime_ns, status.st_ctime_ns
    return Stamp(status.st_size, stream.read(HEAD_BYTES), status.st_ino, times)


def stamp_at(path: Path) -> Stamp | None:
    """The stamp of the file at this path, or None if it is gone or cannot be read."""
    try:
        with path.open("rb") as stream:
            return stamp_of(stream)
    except OSError:
        return None
