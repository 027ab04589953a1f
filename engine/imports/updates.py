"""Labels that a file gives differently for a spectrum that the project has already."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from ..base.text import printable
from ..data.labels import label_value
from ..readers.tables.applying import EXCLUDED_BEFORE
from .entries import FilePlan
from .repeats import Repeats, Spectrum

# Which of the changes to make: none, those to labels not changed in the project, or all.
Updating = Literal["none", "unedited", "all"]


@dataclass(frozen=True)
class LabelChange:
    """One label of one spectrum, with its `old` value in the project and `new` one in a file.

    edited: the project's value is no longer the one that the spectrum was imported with.
    where: the file, and the spectrum's number in it, for messages.
    """

    spectrum: Spectrum
    name: str
    old: str
    new: str
    edited: bool
    where: str

    def is_made_by(self, updating: Updating) -> bool:
        """Whether this change is made under the user's choice of which labels to update."""
        return updating == "all" or (updating == "unedited" and not self.edited)


def label_changes(files: Sequence[FilePlan], repeats: Sequence[Repeats]) -> list[LabelChange]:
    """A change for each label that a file gives differently. Of two files, the later wins."""
    changes: dict[tuple[Spectrum, str], LabelChange] = {}
    for file, found in zip(files, repeats, strict=True):
        for at, held in sorted(found.partners.items()):
            where = printable(file.file.path.name)
            if len(file.entries) > 1:
                where += f", spectrum {at + 1}"
            for name, new in file.entries[at].labels.items():
                old = label_value(held.labels, name)
                imported = label_value(held.imported or {}, name)
                # An empty cell clears only what an earlier import had put there.
                if new != old and (new or imported) and name != EXCLUDED_BEFORE:
                    edited = held.imported is not None and old != imported
                    change = LabelChange(held, name, old, new, edited, where)
                    changes[held, name.casefold()] = change
    return list(changes.values())


def changes_table(changes: Sequence[LabelChange], updating: Updating) -> pd.DataFrame:
    """A row for each kind of change, with the first place that has it."""
    alike: dict[tuple[str, str, str, bool], list[LabelChange]] = {}
    for each in changes:
        alike.setdefault((each.name, each.old, each.new, each.edited), []).append(each)
    rows = []
    for first, *others in alike.values():
        outcome = "update" if first.is_made_by(updating) else "no update"
        if first.edited:
            outcome += " (changed in the project since import)"
        rows.append([first.name, first.old, first.new, 1 + len(others), first.where, outcome])
    names = ["label", "in the project", "in the files", "spectra", "first in", "outcome"]
    return pd.DataFrame(rows, columns=names)
