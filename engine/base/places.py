"""Where the program keeps the user's settings and records, and how a path reaches the system."""

import os
import sys
from functools import cache
from pathlib import Path
from typing import Literal

import platformdirs

# The environment variable that names a folder to use in place of all the user's own.
HOME = "RAMANPLATE_HOME"
_LONG_FORM = "\\\\?\\"
# Windows takes 259 characters. This leaves room for the name of a journal or a conflict copy.
_LONGEST_PLAIN = 200


def own_folder(kind: Literal["data", "config", "log"]) -> Path:
    """RamanPlate's folder for this user's files of this kind. It may not exist yet."""
    return _own_folder(kind, os.environ.get(HOME))


@cache  # An import asks once for each file, and the system is slow to answer.
def _own_folder(kind: str, home: str | None) -> Path:
    if home:
        return Path(home, "RamanPlate")
    return getattr(platformdirs.PlatformDirs("RamanPlate", appauthor=False), f"user_{kind}_path")


def documents() -> Path:
    """The folder in which a new project is suggested."""
    folder = Path(os.environ.get(HOME) or platformdirs.user_documents_path())
    return folder if folder.is_dir() else Path.home()


def in_long_form(path: Path) -> Path:
    """On Windows, the same path in the form that may have any length. Elsewhere, the path."""
    if sys.platform != "win32" or str(path).startswith(_LONG_FORM):
        return path
    full = os.path.abspath(path)  # noqa: PTH100 (this form must have no ".." in it)
    return Path(_LONG_FORM + (f"UNC{full[1:]}" if full.startswith("\\\\") else full))


def reachable(path: Path) -> Path:
    """The path, in the long form only if it may need that, since messages show it."""
    is_long = len(os.path.abspath(path)) > _LONGEST_PLAIN  # noqa: PTH100
    return in_long_form(path) if is_long else path


def resolved(path: Path) -> Path:
    """The full path, with its links followed where the system can tell where they lead."""
    try:
        return reachable(path).resolve()
    except (OSError, RuntimeError):  # A loop of links, or a long path under Wine.
        return reachable(path).absolute()
