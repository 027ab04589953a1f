"""Plates and other batches that arrive under a name that the project uses already."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..base.errors import UserError
from ..base.text import printable
from ..base.wording import listing
from ..data.labels import clean_text, column, distinct, find_label, label_value
from ..data.plan import SAMPLE
from ..project.contents import Contents
from ..roles import BATCH_NAMES
from .entries import Entry, FilePlan
from .repeats import Repeats

# One date or one instrument is the same in any project.
_NEVER_RENAMED = ("date", "instrument", "day of measuring", "month of measuring")


@dataclass(frozen=True)
class Rename:
    """The user's new name for an incoming value of a batch label.

    To give a value its own name says that it is the same batch as the project's.
    old: None for every value of the label, each of which then keeps its name.
    source: the project that the value comes from, or None for any source.
    """

    label: str
    old: str | None
    new: str = ""
    source: Path | None = None


@dataclass(frozen=True)
class BatchName:
    """A value that comes in, and what it will be called.

    source: the project that it comes from, or else the first of the plain files.
    is_in_use: spectra that are here, or a plate of the design, have the old name.
    joins: spectra that are here have the new name, so they and these become one batch.
    free: a name under which it would stay apart.
    """

    source: Path
    is_of_project: bool
    label: str
    old: str
    new: str
    is_in_use: bool
    joins: bool
    free: str


def name_batches(
    files: Sequence[FilePlan],
    repeats: Sequence[Repeats],
    contents: Contents,
    renames: Sequence[Rename],
) -> list[BatchName]:
    """Rename the entries' batches in place. Returns the names of those with new spectra.

    A batch of plain files joins the project's batch of that name, since a plate's files may come
    bit by bit. A batch from another project stays apart, unless it shares spectra with one here.
    """
    pairs = list(zip(files, repeats, strict=True))
    plain = [(file, found) for file, found in pairs if file.entries and not file.file.project]
    projects = [[(file, found)] for file, found in pairs if file.entries and file.file.project]
    if not (projects or renames or contents.blocks):
        return []
    _check_renames(renames, [entry for file in files for entry in file.entries])
    labels = _batch_labels([contents, *(f.file.project for f in files if f.file.project)], renames)
    present = {name for file in files for entry in file.entries for name in entry.labels}
    labels = [label for label in labels if find_label(present, label)]
    held, names = _InUse(contents, labels), []
    for source in filter(None, [plain, *projects]):
        for label in labels:
            names += _rename_values(source, label, held, renames)
        held.add([entry for file, _ in source for entry in file.entries])
    return names


class _InUse:
    """The values of each batch label, in lower case, and the plates that each occurs on."""

    def __init__(self, contents: Contents, labels: list[str]) -> None:
        self.plates: dict[str, dict[str, set[str]]] = {label: defaultdict(set) for label in labels}
        self.spelled: dict[tuple[str, str], str] = {}
        plates = column(contents.labels, "plate").tolist()
        for label in labels:
            for value, plate in set(zip(column(contents.labels, label), plates, strict=True)):
                self.note(label, value, plate)
        if "plate" in labels:
            for layout in contents.design.plates:
                self.note("plate", layout.name, layout.name)

    def add(self, entries: list[Entry]) -> None:
        for label in self.plates:
            for value, plate in {(entry.get(label), entry.get("plate")) for entry in entries}:
                self.note(label, value, plate)

    def note(self, label: str, value: str, plate: str) -> None:
        if value:
            self.plates[label][value.casefold()].add(plate.casefold())
            self.spelled.setdefault((label, value.casefold()), value)


def _batch_labels(projects: list[Contents], renames: Sequence[Rename]) -> list[str]:
    """The names of the labels that stand for batches, in lower case and with plate first."""
    chosen = [each.roles.batch.casefold() for each in projects if each.roles.batch]
    targets = [each.roles.target.casefold() for each in projects if each.roles.target]
    no_batches = (*_NEVER_RENAMED, *targets)
    usual = [name for name in (*BATCH_NAMES, *chosen) if name not in no_batches]
    return list(dict.fromkeys([*usual, *(each.label.strip().casefold() for each in renames)]))


def _check_renames(renames: Sequence[Rename], entries: list[Entry]) -> None:
    for rename in (each for each in renames if each.source is None and entries):
        values = distinct(entry.get(rename.label) for entry in entries)
        if not values:
            raise UserError(f'None of these spectra has a label called "{rename.label}".')
        if rename.old is not None and not find_label(values, rename.old):
            raise UserError(
                f'None of these spectra has {rename.label} = "{rename.old}". '
                f"Its values are: {listing(values, 20)}."
            )
        if rename.old is not None and not clean_text(rename.new):
            raise UserError(f'{rename.label} "{rename.old}" needs a new name.')


def _rename_values(
    source: list[tuple[FilePlan, Repeats]], label: str, held: _InUse, renames: Sequence[Rename]
) -> list[BatchName]:
    """Rename one label's values in one project, or in all the plain files."""
    first = source[0][0].file
    members: dict[str, list[Entry]] = defaultdict(list)
    # The names that the batch's spectra have here already, and the batches with new spectra.
    known_as: dict[str, set[str]] = defaultdict(set)
    growing = set()
    for file, found in source:
        for at, entry in enumerate(file.entries):
            if key := entry.get(label).casefold():
                members[key].append(entry)
                if at not in found.twins:
                    growing.add(key)
                elif entry.role == SAMPLE:
                    known_as[key].add(label_value(found.twins[at].labels, label))
    names, here = [], held.plates[label]
    taken = {*here, *members}
    for key in distinct(members):
        entries = members[key]
        old = entries[0].get(label)
        free = _free_name(old, first.path.stem if first.project else "new", taken)
        on_same_plate = label != "plate" and any(
            (plate := entry.get("plate").casefold()) and plate in here.get(key, ())
            for entry in entries
        )
        if chosen := _chosen(renames, first.path, label, old):
            new = held.spelled.get((label, chosen.casefold()), chosen)
        elif first.project and len(known := known_as[key] - {""}) == 1:
            (new,) = known
        elif first.project and key in here and not on_same_plate:
            new = free
        else:
            new = old
        if new != old:
            for entry in entries:
                entry.set({label: new})
        if key in growing:
            in_use, joins = key in here, new.casefold() in here
            names.append(
                BatchName(first.path, bool(first.project), label, old, new, in_use, joins, free)
            )
    return names


def _chosen(renames: Sequence[Rename], source: Path, label: str, old: str) -> str:
    """The name that the user gave this value, or ""."""
    own = [r for r in renames if find_label([label], r.label) and r.source in (None, source)]
    for rename in reversed(own):
        if rename.old is not None and find_label([old], rename.old):
            return clean_text(rename.new)
    return old if any(rename.old is None for rename in own) else ""


def _free_name(old: str, suffix: str, taken: Collection[str]) -> str:
    suffix = printable(suffix)
    name, number = f"{old} ({suffix})", 1
    while name.casefold() in taken:
        number += 1
        name = f"{old} ({suffix} {number})"
    return name


def batch_notes(names: Sequence[BatchName]) -> list[str]:
    """Sentences on which batches were renamed, and which join a batch of the project."""
    apart = [f'{n.label} {n.old} as "{n.new}"' for n in names if n.new != n.old and not n.joins]
    joined = dict.fromkeys(f"{each.label} {each.new}" for each in names if each.joins)
    notes = [f"Kept apart: {listing(apart, 10)}."] if apart else []
    if joined:
        notes.append(f"Added to what the project has of {listing(joined, 10)}.")
    return notes
