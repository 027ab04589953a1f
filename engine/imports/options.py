"""What the user has said about an import."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..data.plan import SAMPLE
from ..readers.reading import AxisKind
from .batches import Rename
from .names import NamePart
from .updates import Updating


@dataclass(frozen=True)
class Options:
    """The user's choices for an import.

    labels: given to every spectrum.
    roles, role: the roles of single files, and the role of all the others.
    with_exports: import files even though they seem to be the project's own exports.
    join: the labels that `table` is joined on. If empty, they are worked out.
    encoding: that of `table` and `plate_map`, where their bytes do not show it.
    """

    pattern: str = ""
    labels: dict[str, str] = field(default_factory=dict)
    axis: AxisKind | None = None
    laser_nm: float | None = None
    role: str = SAMPLE
    roles: Mapping[Path, str] = field(default_factory=dict)
    name_parts: Sequence[NamePart] = ()
    table: Path | None = None
    plate_map: Path | None = None
    updating: Updating = "none"
    with_exports: bool = False
    join: Sequence[str] = ()
    renames: Sequence[Rename] = ()
    encoding: str | None = None
