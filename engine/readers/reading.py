"""What goes into a reader, and what comes out."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from ramanplate.engine.readers.cells import Cells, sheets
from ramanplate.engine.text import decode

AxisKind = Literal["shift", "nm", "pixel"]


@dataclass(frozen=True)
class Source:
    """A file, which is decoded and split into cells only once, however many readers look."""

    path: Path
    data: bytes

    @property
    def is_workbook(self) -> bool:
        is_container = self.data.startswith((b"PK", b"\xd0\xcf\x11\xe0"))
        return is_container and self.path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods")

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @cached_property
    def text(self) -> str:
        return decode(self.data)

    def opens_with(self, start: str) -> bool:
        return self.text[:200].lstrip().lower().startswith(start)

    @cached_property
    def tables(self) -> list[Cells]:
        return sheets(self.data) if self.is_workbook else [Cells(self.text)]


@dataclass(frozen=True, eq=False)
class Reading:
    """Spectra on one axis, as the file has them.

    axis: (points,). intensity: (spectra, points), NaN where a value is missing.
    declared: what the file says that its axis is, if it says.
    labels, facts: a value for each spectrum. Facts are settings, times and positions.
    places: where each spectrum stands in its file, if a table has several axes.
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
