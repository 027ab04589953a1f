"""A record of the tables that RamanPlate wrote on this computer.

A CSV file has no room for a mark of its maker, so each leaves a small file in the user's data
folder, named by its SHA-256. That knows it again wherever it is moved, until it is edited.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path


def _folder() -> Path:
    return user_data_path("RamanPlate", appauthor=False) / "exports"


def remember(path: Path, note: str = "") -> None:
    """Record this file. For spectra, `note` is the checksum of one that they were made of."""
    with suppress(OSError):  # The export is good without it, as in a read-only home folder.
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        _folder().mkdir(parents=True, exist_ok=True)
        (_folder() / digest).write_text(note, "ascii")


def recall(digest: str) -> str | None:
    """The note on the file with this SHA-256, or None if there is no record of it."""
    try:
        return (_folder() / digest).read_text("ascii", errors="replace")
    except OSError:
        return None
