"""Labelling spectra from a table that has a row for each file, or for each value of a label."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..base.errors import UserError
from ..base.wording import listing
from ..data.labels import SOURCE_FILE, find_label, require_label
from ..data.plan import SAMPLE
from .entries import Entry, unmatched
from .plate_parts import plate_named_in
from .sheets import Sheet, is_comment, label_columns, naming_sheet
from .spellings import is_numbered
from .table_keys import Key, KeyFinder

_RowKey = tuple[str, ...]


@dataclass(frozen=True)
class _Joined:
    """One sheet. `rows` has the labels of each key, and `spelled` the key as it was typed."""

    sheet: str
    keys: list[Key]
    rows: dict[_RowKey, dict[str, str]]
    spelled: dict[_RowKey, str]

    @property
    def labels(self) -> set[str]:
        return {name.casefold() for labels in self.rows.values() for name in labels}

    def key_of(self, spectrum: int) -> _RowKey:
        return tuple(key.cells[spectrum] for key in self.keys)


def from_sample_table(
    entries: Sequence[Entry], name: str, sheets: list[Sheet], join: Sequence[str] = ()
) -> list[str]:
    """Label `entries` from every sheet that fits. Returns notes on the file, called `name`.

    join: the labels to join on. With none, the file names, or else the one label that fits.
    """
    finder = KeyFinder(entries)
    join = [_join_label(finder.labels, label) for label in join]
    tables = []
    for sheet in sheets:
        with naming_sheet(sheet, sheets):
            if keys := finder.named(sheet.rows, join) if join else finder.found(sheet.rows):
                tables.append(_joined(sheet, keys))
    if not tables:
        wanted = " and ".join(join) or "file name, or a label,"
        raise UserError(f"none of its columns has the {wanted} of any of the spectra.")
    given: list[dict[str, str]] = [{} for _ in entries]
    found, spare, used = set[int](), [], []
    for table, spectra in zip(tables, _spectra_by_sheet(tables, entries), strict=True):
        hits = {at: key for at in spectra if (key := table.key_of(at)) in table.rows}
        for at, key in hits.items():
            _merge(given[at], table, key)
        if spectra:
            used.append(table)
            found |= hits.keys()
            taken = set(hits.values())
            spare += [text for key, text in table.spelled.items() if key not in taken]
    lacking = [e for at, e in enumerate(entries) if at not in found and e.role == SAMPLE]
    missing = [_name_in_table(entry, tables[0].keys) for entry in lacking]
    for entry, labels in zip(entries, given, strict=True):
        entry.set(labels)
    return _notes(name, sheets, used) + unmatched(name, missing, spare)


def _join_label(labels: list[str], wanted: str) -> str:
    means_files = wanted.strip().casefold() in (SOURCE_FILE, "source", "file")
    if means_files and not find_label(labels, wanted):
        return SOURCE_FILE
    return require_label(labels, wanted)


def _joined(sheet: Sheet, keys: list[Key]) -> _Joined:
    top = keys[0].heading_row(sheet.rows)
    heading = sheet.rows[top]
    names = label_columns(heading, [key.column for key in keys])
    table = _Joined(sheet.name, keys, {}, {})
    for cells in sheet.rows[top + 1 :]:
        typed = [cells[key.column] for key in keys]
        if not all(typed) or is_comment(cells) or cells == heading:
            continue
        row_key = tuple(key.folded(cells[key.column]) for key in keys)
        labels = {name: cells[at] for at, name in names.items() if cells[at]}
        if table.rows.setdefault(row_key, labels) != labels:
            raise UserError(
                f'"{" ".join(typed)}" has two rows with different labels. Remove one, or join on '
                "a label that tells them apart."
            )
        table.spelled[row_key] = " ".join(typed)
    return table


def _spectra_by_sheet(tables: list[_Joined], entries: Sequence[Entry]) -> list[Sequence[int]]:
    """For each sheet, the positions of the spectra that it may label.

    A sheet that is named after a plate, or else a folder, is for that alone. A sheet with another
    name that gives the same labels is then for a plate that is not here.
    """
    everyone = range(len(entries))
    places: dict[str, list[int]] = {}
    for at, entry in enumerate(entries):
        places.setdefault((entry.get("plate") or entry.path.parent.name).casefold(), []).append(at)
    if len(tables) == 1 and not _repeats_across(tables[0], places):
        return [everyone]
    are_numbered = any(is_numbered(entry.get("plate")) for entry in entries)
    named = [plate_named_in(table.sheet, places)[0] for table in tables]
    placed = [table for table, place in zip(tables, named, strict=True) if place in places]
    reach: list[Sequence[int]] = []
    for table, place in zip(tables, named, strict=True):
        if place in places:
            reach.append(places[place])
        elif (place and are_numbered) or any(table.labels & each.labels for each in placed):
            reach.append([])
        else:
            reach.append(everyone)
    return reach


def _repeats_across(table: _Joined, places: dict[str, list[int]]) -> bool:
    """Whether one of its rows fits spectra of several plates, as a well's name does."""
    keys = [{table.key_of(at) for at in spectra} & table.rows.keys() for spectra in places.values()]
    return sum(map(len, keys)) > len(set().union(*keys))


def _merge(labels: dict[str, str], table: _Joined, key: _RowKey) -> None:
    for name, value in table.rows[key].items():
        earlier = labels.setdefault(find_label(labels, name) or name, value)
        if earlier != value:
            raise UserError(
                f'its sheet "{table.sheet}" gives "{table.spelled[key]}" the {name} "{value}", and '
                f'an earlier sheet gives it "{earlier}". Remove one, or name each sheet after its '
                "plate."
            )


def _name_in_table(entry: Entry, keys: list[Key]) -> str:
    """A spectrum as the table would have had to name it."""
    return " ".join(
        entry.path.name if key.label == SOURCE_FILE else entry.get(key.label) or entry.path.name
        for key in keys
    )


def _notes(name: str, sheets: list[Sheet], used: list[_Joined]) -> list[str]:
    notes = []
    for table in used:
        labels = " and ".join(key.label for key in table.keys)
        if len(sheets) > 1:
            notes.append(f'Sheet "{table.sheet}" of {name} was joined on {labels}.')
        elif labels != SOURCE_FILE:
            notes.append(f"{name} was joined on {labels}.")
    names = {table.sheet for table in used}
    if skipped := [f'"{sheet.name}"' for sheet in sheets if sheet.name not in names]:
        notes.append(
            f"Skipped in {name}, as of none of these spectra: sheet {listing(skipped, 20)}."
        )
    return notes
