"""The journal: checksummed edits in files beside the project, until a save takes them in."""

import json
import os
import struct
import uuid
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import Field

from ..base.errors import UserError
from ..base.files import cannot_write, sync_folder
from ..declared import Declared
from . import packing
from .edits import Edit
from .migrations import FORMAT_VERSION, migrated_record

# Before each record: the length of what follows, and its CRC-32.
_HEAD = struct.Struct("<QI")
# A segment starts with a tally: a magic, its writer, the number of its last edit, and a CRC-32.
_TALLY = struct.Struct("<8s16sQ")
_TALLY_MAGIC = b"RPtally\0"
TALLY_BYTES = _TALLY.size + 4
MARK = ".journal-"


class Record(Declared):
    """One edit as the journal stores it.

    project: the id of the project, which ties the record to its file.
    sequence: counts that project's edits from 1.
    writer, follows: the ids of the writers of this edit and of the one before it.
    """

    format_version: int = Field(FORMAT_VERSION, le=FORMAT_VERSION)
    project: str
    sequence: int
    writer: str
    follows: str
    edit: Edit


@dataclass(frozen=True)
class Tally:
    """The last edit that is known to have reached a segment whole, and who wrote it."""

    writer: str
    sequence: int

    def packed(self) -> bytes:
        """The bytes that a segment starts with, checksum included."""
        fields = _TALLY.pack(_TALLY_MAGIC, self.writer.encode(), self.sequence)
        return fields + zlib.crc32(fields).to_bytes(4, "little")


def tally_of(data: bytes) -> Tally | None:
    """The tally in a segment's first bytes. None if it is damaged, or in format 1."""
    if len(data) < TALLY_BYTES or not data.startswith(_TALLY_MAGIC):
        return None
    _, writer, sequence = _TALLY.unpack_from(data)
    tally = Tally(writer.rstrip(b"\0").decode(errors="replace"), sequence)
    return tally if data.startswith(tally.packed()) else None


def new_writer() -> str:
    """An id for the edits of one opening of a project."""
    return uuid.uuid4().hex[:16]


def segments(project: Path) -> list[Path]:
    """The journal's files, oldest first. Empty if the folder is gone."""
    prefix, names = project.name + MARK, []
    with suppress(OSError):
        names = os.listdir(project.parent)  # noqa: PTH208
    numbers = [name.removeprefix(prefix) for name in names if name.startswith(prefix)]
    return [project.with_name(prefix + n) for n in sorted(filter(str.isdecimal, numbers), key=int)]


def new_segment(project: Path, sequence: int) -> Path:
    """The path of the journal file that starts with the edit of this number."""
    return project.with_name(f"{project.name}{MARK}{sequence:08d}")


def set_aside(segment: Path) -> Path:
    """Keep a segment that cannot be replayed, under a name that no save removes."""
    try:
        return segment.rename(segment.with_name(f"{segment.name}.{uuid.uuid4().hex[:6]}.unread"))
    except OSError as error:
        raise cannot_write(segment, error) from error


def append(segment: Path, offset: int, record: Record) -> tuple[int, bytes]:
    """Put the record on disk at `offset`, the end of the last good one, or at 0 in a new file.

    Returns the segment's new size and its tally, as bytes.
    """
    arrays: list[np.ndarray] = []
    text = record.model_dump_json(context=arrays)
    body = packing.packed([np.frombuffer(text.encode(), np.uint8), *arrays])
    length, checksum = sum(part.nbytes for part in body), 0
    for part in body:
        checksum = zlib.crc32(part, checksum)
    tally = Tally(record.writer, record.sequence).packed()
    try:
        file = segment.open("r+b" if offset else "xb")
    except OSError as error:
        raise cannot_write(segment, error) from error
    try:
        with file:
            file.seek(offset)
            if not offset:
                file.write(Tally(record.writer, 0).packed())
            file.write(_HEAD.pack(length, checksum))
            file.writelines(body)
            end = file.truncate()
            file.flush()
            os.fsync(file.fileno())
            # Only now, so that it never claims an edit that a crash cut short. It needs no sync.
            file.seek(0)
            file.write(tally)
    except OSError as error:
        with suppress(OSError):
            if offset:
                os.truncate(segment, offset)
            else:
                segment.unlink()
        raise cannot_write(segment, error) from error
    if not offset:
        sync_folder(segment.parent)
    return end, tally


def records(data: bytes) -> Iterator[Record | None]:
    """The records of one segment, in today's format, with None for each damaged stretch.

    A crash can cut the last record short, so only the tally can tell whether that is a loss.
    """
    offset = _first_offset(data)
    while offset + _HEAD.size <= len(data):
        if body := _body_at(data, offset):
            yield _parsed(body)
            offset += _HEAD.size + len(body)
            continue
        following, start = _next_record(data, offset), offset + _HEAD.size
        overruns = start + _HEAD.unpack_from(data, offset)[0] > len(data)
        starts_well = packing.START.startswith(data[start : start + len(packing.START)])
        if following or not (overruns and starts_well):
            yield None
        offset = following or len(data)


def _first_offset(data: bytes) -> int:
    """Where the first record starts: after the tally, even a damaged one, or at 0 in format 1."""
    after_tally = data.startswith(packing.START, TALLY_BYTES + _HEAD.size)
    return TALLY_BYTES if after_tally or data.startswith(_TALLY_MAGIC) else 0


def _body_at(data: bytes, offset: int) -> memoryview | None:
    length, checksum = _HEAD.unpack_from(data, offset)
    body = memoryview(data)[offset + _HEAD.size :][:length]
    return body if body and zlib.crc32(body) == checksum else None


def _next_record(data: bytes, offset: int) -> int | None:
    at = offset + _HEAD.size
    while (at := data.find(packing.START, at + 1)) > 0:
        # The arrays inside a record start the same way, but follow no length that fits.
        start = at - _HEAD.size
        if at + _HEAD.unpack_from(data, start)[0] <= len(data) and _body_at(data, start):
            return start
    return None


def _parsed(body: memoryview) -> Record:
    text, *arrays = packing.unpacked(body)
    try:
        return Record.model_validate(migrated_record(json.loads(text.tobytes())), context=arrays)
    except (ValueError, LookupError) as error:  # Its checksum fits, so it is not damaged.
        raise UserError(
            "Its journal was written by a newer RamanPlate, and was left as it is. "
            "Update RamanPlate to open it."
        ) from error
