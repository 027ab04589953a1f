"""What goes into a reader, and what comes out."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from ..base.text import encoding_of
from ..progress import Progress
from .cells import Cells, sheets
from .choices import Choices

AxisKind = Literal["shift", "nm", "pixel"]


@dataclass(frozen=True, eq=False)
class Source:
    """A file, which is decoded and split into cells only once, however many readers look."""

    path: Path
    data: bytes
    choices: Choices = field(default_factory=Choices)
    progress: Progress = field(default_factory=Progress)
    # From a file of its own, for a table that has none.
    axis: np.ndarray | None = None

    @property
    def is_workbook(self) -> bool:
        """Whether it is an Excel or OpenDocument workbook, by its name and first bytes."""
        is_container = self.data.startswith((b"PK", b"\xd0\xcf\x11\xe0"))
        return is_container and self.path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods")

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of its bytes, in hexadecimal."""
        return hashlib.sha256(self.data).hexdigest()

    @cached_property
    def encoding(self) -> str:
        """The name of its text's encoding. Raises UserError if it is no text."""
        return encoding_of(self.data, self.choices.encoding)

    @cached_property
    def text(self) -> str:
        """Its whole text, without a byte order mark. Raises UserError if it is no text."""
        return self.data.decode(self.encoding).removeprefix("\ufeff")

    @cached_property
    def tables(self) -> list[Cells]:
        """Each sheet of a workbook that has anything in it, or the text as one table."""
        return sheets(self.data) if self.is_workbook else [Cells(self.data, self.encoding)]


@dataclass(frozen=True, eq=False)
class Reading:
    """Spectra on one axis, as the file has them.

    axis: (points,). intensity: (spectra, points), NaN where a value is missing.
    declared: what the file says that its axis is, if it says.
    labels, facts: a value for each spectrum. Facts are settings, times and positions.
    places: where each spectrum stands in its file, if a table has several axes.
    skipped: the parts of a table that are neither axis, spectra nor labels, each with the reason.
    """

    axis: np.ndarray
    intensity: np.ndarray
    declared: AxisKind | None = None
    labels: dict[str, list[str]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    places: np.ndarray | None = None
    facts: dict[str, list[str]] = field(default_factory=dict)
    laser_nm: float | None = None
    kind: str = ""
    skipped: tuple[str, ...] = ()
    from_table: bool = False

    def with_notes(self, *notes: str) -> "Reading":
        """A copy with more notes for the user, each worded to follow the file's name."""
        return replace(self, notes=(*self.notes, *notes))
