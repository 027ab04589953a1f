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
from pydantic import ValidationError

from ramanplate.engine.declared import Declared
from ramanplate.engine.errors import UserError
from ramanplate.engine.files import cannot_write, sync_folder
from ramanplate.engine.project.edits import Edit

# The length of what follows, and its CRC-32.
_HEAD = struct.Struct("<QI")
# Every record's body starts as a .npy file does.
_BODY = b"\x93NUMPY"
MARK = ".journal-"


class Record(Declared):
    """`project` ties the record to its file. `sequence` counts that project's edits from 1."""

    project: str
    sequence: int
    edit: Edit


def segments(project: Path) -> list[Path]:
    """The journal's files, oldest first. None where the folder is gone."""
    prefix, names = project.name + MARK, []
    with suppress(OSError):
        names = os.listdir(project.parent)  # noqa: PTH208
    numbers = [name.removeprefix(prefix) for name in names if name.startswith(prefix)]
    return [project.with_name(prefix + n) for n in sorted(filter(str.isdecimal, numbers), key=int)]


def new_segment(project: Path, sequence: int) -> Path:
    return project.with_name(f"{project.name}{MARK}{sequence:08d}")


def set_aside(segment: Path) -> Path:
    """Keep a segment that cannot be replayed, under a name that no save removes."""
    try:
        return segment.rename(segment.with_name(f"{segment.name}.{uuid.uuid4().hex[:6]}.unread"))
    except OSError as error:
        raise cannot_write(segment, error) from error


def append(segment: Path, offset: int, record: Record) -> int:
    """Put the record on disk at `offset`, the end of the last good one. Returns the new end."""
    arrays: list[np.ndarray] = []
    text = record.model_dump_json(context=arrays)
    arrays.insert(0, np.frombuffer(text.encode(), np.uint8))
    body = [part for array in arrays for part in _as_npy(array)]
    length, checksum = sum(part.nbytes for part in body), 0
    for part in body:
        checksum = zlib.crc32(part, checksum)
    try:
        with segment.open("r+b" if offset else "wb") as file:
            file.seek(offset)
            file.write(_HEAD.pack(length, checksum))
            file.writelines(body)
            file.truncate()
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        with suppress(OSError):
            os.truncate(segment, offset)
        raise cannot_write(segment, error) from error
    if not offset:
        sync_folder(segment.parent)
    return offset + _HEAD.size + length


def _as_npy(array: np.ndarray) -> tuple[memoryview, memoryview]:
    """What `np.save` would write, without its copy of a whole import in memory."""
    array, head = np.asarray(array, order="C"), io.BytesIO()
    np.lib.format.write_array_header_1_0(head, np.lib.format.header_data_from_array_1_0(array))
    return head.getbuffer(), array.reshape(-1).view(np.uint8).data  # Refuses Python objects.


def records(data: bytes) -> Iterator[Record | None]:
    """The records of one segment, with None for each damaged stretch.

    A last record that is cut short was never shown as saved, so it is no damage.
    """
    offset = 0
    while offset + _HEAD.size <= len(data):
        if body := _body_at(data, offset):
            yield _parsed(body)
            offset += _HEAD.size + len(body)
            continue
        following, start = _next_record(data, offset), offset + _HEAD.size
        overruns = start + _HEAD.unpack_from(data, offset)[0] > len(data)
        if following or not (overruns and _BODY.startswith(data[start : start + len(_BODY)])):
            yield None
        offset = following or len(data)


def _body_at(data: bytes, offset: int) -> memoryview | None:
    length, checksum = _HEAD.unpack_from(data, offset)
    body = memoryview(data)[offset + _HEAD.size :][:length]
    return body if body and zlib.crc32(body) == checksum else None


def _next_record(data: bytes, offset: int) -> int | None:
    at = offset + _HEAD.size
    while (at := data.find(_BODY, at + 1)) > 0:
        # The arrays inside a record start the same way, but follow no length that fits.
        start = at - _HEAD.size
        if at + _HEAD.unpack_from(data, start)[0] <= len(data) and _body_at(data, start):
            return start
    return None


def _parsed(body: memoryview) -> Record:
    payload, arrays = io.BytesIO(body), []
    while payload.tell() < len(body):
        arrays.append(np.load(payload, allow_pickle=False))
    try:
        return Record.model_validate_json(arrays[0].tobytes(), context=arrays[1:])
    except ValidationError as error:
        raise UserError(
            "Its journal was written by a newer RamanPlate, and was left as it is. "
            "Update RamanPlate to open it."
        ) from error
