"""Writing files so that a crash or a full disk leaves the old one whole."""

import errno
import os
import re
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from .errors import UserError
from .places import own_folder, resolved

_NO_ROOM = "Free some space, or use another disk."
_REMEDIES = {
    errno.ENOSPC: _NO_ROOM,
    errno.EDQUOT: _NO_ROOM,
    errno.ENOENT: "Its folder is not there. Reconnect the drive, or save in another folder.",
    errno.EACCES: "Close any program that has it open, such as Excel or a viewer, and check that "
    "it is not read-only.",
}
# A project takes these names for its journal and its lock whenever it needs them.
_JOURNAL_OR_LOCK = re.compile(r".+\.journal-\d+(\.\w+\.unread)?|\..+\.lock", re.IGNORECASE)


def cannot_write(path: Path, error: OSError) -> UserError:
    """The error to raise when writing `path` failed, with a remedy that suits the cause."""
    remedy = _REMEDIES.get(error.errno or 0, "Use a folder that you can write to, with free space.")
    return UserError(f"Cannot write {path}: {error.strerror or error}. {remedy}")


def with_folder(path: Path) -> Path:
    """Make the folder of `path` if it is missing, and return `path`."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cannot_write(path, error) from error
    return path


def data_file(name: str) -> Path:
    """The path of a file in the user's RamanPlate data folder, which is made if need be."""
    return with_folder(own_folder("data") / name)


def sync_folder(folder: Path) -> None:
    """Make a new or renamed file's name survive a power cut, where the system offers that."""
    with suppress(OSError):  # Windows and some network drives cannot sync a folder.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def file_type(path: Path, types: Sequence[str]) -> str:
    """The extension, in lower case and without its dot. One that is not in `types` is refused."""
    found = path.suffix.lower().removeprefix(".")
    if found not in types:
        *others, last = (f".{each}" for each in types)
        choices = f"{', '.join(others)} or {last}" if others else last
        raise UserError(f"Cannot write {path}: end its name in {choices}.")
    return found


def check_writable(path: Path) -> None:
    """Refuses a name that no file of any kind can be saved under."""
    if any(_JOURNAL_OR_LOCK.fullmatch(each.name) for each in (path, resolved(path))):
        raise UserError(
            f"{path} is the name of a project's journal or lock, and was left as it is. "
            "Choose another name."
        )
    try:
        path.parent.stat()
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise UserError(f"Cannot write {path}: it is read-only, or is not a file.")
    except OSError as error:
        raise cannot_write(path, error) from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write to, which takes the place of `path` only once it is whole and on disk."""
    check_writable(path)
    temporary = path.parent / f".{path.name}.saving"
    try:
        with temporary.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # There may be no old file, or no modes on this drive.
            shutil.copymode(path, temporary)
        _replace(temporary, path)
        sync_folder(path.parent)
    except OSError as error:
        raise cannot_write(path, error) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def _replace(temporary: Path, path: Path) -> None:
    # Windows refuses while a virus scanner or a reader has the old file open.
    for _ in range(15):
        with suppress(PermissionError):
            temporary.replace(path)
            return
        time.sleep(0.2)
    temporary.replace(path)
