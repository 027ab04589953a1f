"""A record of the tables that RamanPlate wrote on this computer.

A CSV file has no room for a mark of its maker, so each leaves a small file in the user's data
folder, named by its SHA-256. This identifies the table wherever it is moved, until it is edited. A
second file, named after the table's path, shows that it was edited.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from .places import own_folder, resolved

_EXPORTS = "exports"


def _folder() -> Path:
    return own_folder("data") / _EXPORTS


def remember(path: Path, note: str = "") -> None:
    """Record that this file is an export.

    For a table of spectra, `note` is the checksum of a raw spectrum that it was made from.
    """
    with suppress(OSError):  # The export is good without it, as in a read-only home folder.
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        _folder().mkdir(parents=True, exist_ok=True)
        (_folder() / digest).write_text(note, "ascii")
        _record_of_path(path).touch()


def was_written_at(path: Path) -> bool:
    """Whether a table was ever exported under this name."""
    return os.access(_record_of_path(path), os.F_OK)


def _record_of_path(path: Path) -> Path:
    return _folder() / f"at-{hashlib.sha256(os.fsencode(resolved(path))).hexdigest()}"


def recall(digest: str) -> str | None:
    """The note on the file with this SHA-256, or None if there is no record of it."""
    try:
        # An import asks for each file, and making a Path takes longer than the question.
        with open(f"{own_folder('data')}/{_EXPORTS}/{digest}", "rb") as file:  # noqa: PTH123
            return file.read().decode("ascii", "replace")
    except OSError:
        return None
