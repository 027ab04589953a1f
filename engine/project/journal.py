"""The journal: checksummed edits in files beside the project, until a save takes them in."""

import io
import os
import struct
import uuid
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from ramanplate.engine.declared import Declared
from ramanplate.engine.files import cannot_write, sync_folder
from ramanplate.engine.project.edits import Edit

# The length of what follows, and its CRC-32.
_HEAD = struct.Struct("<QI")
_MARK = ".journal-"


class Record(Declared):
    """`project` ties the record to its file. `sequence` counts that project's edits from 1."""

    project: str
    sequence: int
    edit: Edit


class DamagedRecord(Exception):
    """A record whose bytes are not those that were written."""


def segments(project: Path) -> dict[int, Path]:
    """The journal's files by the sequence number of their first record, oldest first."""
    prefix = project.name + _MARK
    found = {
        int(name.removeprefix(prefix)): project.with_name(name)
        for name in os.listdir(project.parent)  # noqa: PTH208
        if name.startswith(prefix) and name.removeprefix(prefix).isdecimal()
    }
    return dict(sorted(found.items()))


def new_segment(project: Path, sequence: int) -> Path:
    return project.with_name(f"{project.name}{_MARK}{sequence:08d}")


def set_aside(segment: Path) -> Path:
    """Keep a segment that cannot be replayed, under a name that no save removes."""
    return segment.rename(segment.with_name(f"{segment.name}.{uuid.uuid4().hex[:6]}.unread"))


def append(segment: Path, offset: int, record: Record) -> int:
    """Put the record on disk at `offset`, the end of the last good one. Returns the new end."""
    arrays: list[np.ndarray] = []
    text = record.model_dump_json(context=arrays)
    payload = io.BytesIO()
    for array in [np.frombuffer(text.encode(), np.uint8), *arrays]:
        np.save(payload, array, allow_pickle=False)
    body = payload.getbuffer()
    try:
        with segment.open("r+b" if offset else "wb") as file:
            file.seek(offset)
            file.write(_HEAD.pack(len(body), zlib.crc32(body)))
            file.write(body)
            file.truncate()
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        with suppress(OSError):
            os.truncate(segment, offset)
        raise cannot_write(segment, error) from error
    if not offset:
        sync_folder(segment.parent)
    return offset + _HEAD.size + len(body)


def records(data: bytes) -> Iterator[Record]:
    """The records of one segment. One that is cut short was never shown as saved, and ends it."""
    view, offset = memoryview(data), 0
    while offset + _HEAD.size <= len(view):
        length, checksum = _HEAD.unpack_from(view, offset)
        offset += _HEAD.size + length
        if offset > len(view):
            return
        body = view[offset - length : offset]
        if not length or zlib.crc32(body) != checksum:
            raise DamagedRecord
        payload, arrays = io.BytesIO(body), []
        while payload.tell() < length:
            arrays.append(np.load(payload, allow_pickle=False))
        yield Record.model_validate_json(arrays[0].tobytes(), context=arrays[1:])
