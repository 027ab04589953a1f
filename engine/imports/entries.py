"""Spectra and files on their way into a project."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..base.text import printable
from ..base.wording import listing
from ..data.labels import clean_value, find_label, label_value
from ..project.contents import Block, Decision, Matches
from .one_file import ScannedFile


@dataclass
class Entry:
    """One spectrum's role, labels and facts on their way into the project.

    A spectrum from another project may bring the user's `decision` and calibration `matches`.
    """

    path: Path
    role: str
    labels: dict[str, str] = field(default_factory=dict)
    facts: dict[str, str] = field(default_factory=dict)
    decision: Decision | None = None
    matches: Matches | None = None

    def get(self, name: str) -> str:
        """The value of a label, named in any letter case, or "" if the spectrum has none."""
        return self.labels[name] if name in self.labels else label_value(self.labels, name)

    def set(self, labels: dict[str, str]) -> None:
        """Add or replace labels, with their values cleaned. An existing name keeps its spelling."""
        for name, value in labels.items():
            self.labels[find_label(self.labels, name) or name] = clean_value(name, printable(value))


@dataclass(frozen=True)
class FilePlan:
    """The spectra that a file adds, in its own order, or the reason why it adds none.

    The ids in its blocks are positions in `entries`. `repeats` counts those that it leaves out.
    """

    file: ScannedFile
    blocks: Sequence[Block] = ()
    entries: Sequence[Entry] = ()
    problem: str = ""
    skipped: str = ""
    repeats: int = 0


def unmatched(table: str, spectra: list[str], rows: list[str]) -> list[str]:
    """Notes on the spectra that a table or map lacks, and on its rows that have no spectrum."""
    said = [f"Not in {table}: {listing(dict.fromkeys(spectra), 20)}."] if spectra else []
    if rows:
        said.append(f"In {table}, but with no spectrum: {listing(dict.fromkeys(rows), 20)}.")
    return said
