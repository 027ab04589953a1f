"""Labels from a table or plate map for the spectra that a project has already."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ..base.errors import UserError
from ..data.labels import find_label
from ..metadata.relabel import set_cells
from ..project.contents import Contents
from ..project.edits import Several
from .encodings import beyond_ascii, doubtful_encoding
from .entries import Entry
from .labelling import from_chosen_tables
from .scan import open_source


@dataclass(frozen=True)
class TableLabels:
    """The changes that a table would make to the labels of stored spectra.

    cells: the old and the new text, by id and label, wherever they differ.
    doubtful: the new words that rest on a guess at the table's encoding.
    """

    cells: dict[tuple[int, str], tuple[str, str]]
    notes: list[str]
    doubtful: list[str]

    @property
    def replaced(self) -> int:
        """How many of the cells are not empty now."""
        return sum(bool(old) for old, _ in self.cells.values())

    def edit(self, replacing: bool) -> Several:
        """Fills the empty cells, and with `replacing` changes the others too."""
        changed = {cell: new for cell, (old, new) in self.cells.items() if replacing or not old}
        return set_cells(changed)

    def table(self) -> pd.DataFrame:
        """A row for each kind of change."""
        kinds = Counter((name, *texts) for (_, name), texts in self.cells.items())
        rows = [[*kind, spectra] for kind, spectra in kinds.items()]
        return pd.DataFrame(rows, columns=["label", "in the project", "in the table", "spectra"])


def table_labels(
    contents: Contents,
    table: Path | None,
    plate_map: Path | None,
    join: Sequence[str] = (),
    encoding: str | None = None,
) -> TableLabels:
    """What a sample table, joined on the labels `join`, and a plate map would change."""
    if not contents.blocks:
        raise UserError("The project has no spectra to label. Import some first.")
    names, origin = list(contents.labels), contents.origin
    before = [dict(zip(names, row, strict=True)) for row in contents.labels.to_numpy().tolist()]
    entries = [
        Entry(Path(source), role, dict(labels))
        for source, role, labels in zip(origin["source"], origin["role"], before, strict=True)
    ]
    notes, _ = from_chosen_tables(entries, table, plate_map, join, encoding)
    cells = {}
    for key, old, entry in zip(origin.index.tolist(), before, entries, strict=True):
        for name, new in entry.labels.items():
            if new != old.get(name, ""):
                cells[key, find_label(names, name) or name] = old.get(name, ""), new
    words = (word for (_, name), (_, new) in cells.items() for word in (name, new))
    is_in_doubt = any(doubtful_encoding(open_source(path)) for path in (table, plate_map) if path)
    return TableLabels(cells, notes, beyond_ascii(words) if is_in_doubt else [])
