"""Counts, lists and times as they appear in messages and records."""

from collections.abc import Iterable
from datetime import datetime

_PLURALS = {"spectrum": "spectra", "batch": "batches", "class": "classes"}


class Note(str):
    """A sentence for the user. Its `kind` says what it is about, so that a view can pick notes."""

    kind: str

    def __new__(cls, text: str, kind: str = "") -> "Note":
        note = super().__new__(cls, text)
        note.kind = kind
        return note


def count(number: int, noun: str = "spectrum") -> str:
    """A number with its noun, such as "1 spectrum" or "1,200 spectra"."""
    return f"{number:,} {noun if number == 1 else _PLURALS.get(noun, noun + 's')}"


def listing(names: Iterable[str], most: int = 5) -> str:
    """The first `most` names with commas between, as in "a, b and 3 more"."""
    names = list(names)
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def timestamp() -> str:
    """The local time now in ISO 8601, to the millisecond and with its offset from UTC."""
    return datetime.now().astimezone().isoformat(timespec="milliseconds")


def duration(seconds: float) -> str:
    """A time in round words, such as "45 s", "12 min" or "2 h 5 min"."""
    if seconds < 90:
        return f"{seconds:.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


def versions_text(versions: dict[str, str]) -> str:
    """Packages with their versions, as in "numpy 2.1, scipy 1.14"."""
    return ", ".join(f"{name} {number}" for name, number in versions.items())
