"""What goes into a reader, and what comes out."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from ramanplate.engine.readers.cells import Cells
from ramanplate.engine.text import decode

AxisKind = Literal["shift", "nm", "pixel"]


@dataclass(frozen=True)
class Source:
    """A file, which is decoded and split into cells only once, however many readers look."""

    path: Path
    data: bytes

    @cached_property
    def cells(self) -> Cells:
        return Cells(decode(self.data))


@dataclass(frozen=True, eq=False)
class Reading:
    """Spectra on one axis, as the file has them.

    axis: (points,). intensity: (spectra, points), NaN where a value is missing.
    declared: what the file says that its axis is, if it says.
    places: the position of each spectrum in its file, where the file has several axes.
    """

    axis: np.ndarray
    intensity: np.ndarray
    declared: AxisKind | None = None
    labels: dict[str, list[str]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    places: np.ndarray | None = None
