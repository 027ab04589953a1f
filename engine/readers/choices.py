"""What the user may say about how files are read, where recognising them is not enough."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

Kind = Literal["rows", "columns", "pairs", "long"]
KINDS: dict[Kind, str] = {
    "rows": "A row for each spectrum",
    "columns": "A column for each spectrum",
    "pairs": "Pairs of columns: axis, values",
    "long": "Long: a row for each point",
}
# Equal for tables that look alike: the width of a row, and which of its first cells are numbers.
Shape = tuple[int, tuple[int, ...]]


class Role(StrEnum):
    """What a column or a line of a table is."""

    AXIS = "axis"
    SPECTRA = "spectra"
    LABEL = "label"
    POSITION = "position or time"
    HEADING = "heading"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Corrections:
    """The user's corrections to tables of one shape. Columns count from 0, and lines from 1."""

    kind: Kind | None = None
    columns: Mapping[int, Role] = field(default_factory=dict)
    lines: Mapping[int, Role] = field(default_factory=dict)


@dataclass(frozen=True)
class Choices:
    """How the user wants files to be read.

    layout, encoding: for all files, or None to work them out.
    keep_all: take columns such as Dark and Mean for samples too.
    """

    layout: Kind | None = None
    encoding: str | None = None
    keep_all: bool = False
    corrections: Mapping[Shape, Corrections] = field(default_factory=dict)
