"""Which columns of a sample table say what spectra a row is for."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from ..base.errors import UserError
from ..base.wording import listing
from ..data.labels import SOURCE_FILE, clean_text, clean_value, find_label
from .entries import Entry
from .sheets import Rows, heading_row, is_comment
from .spellings import number_key, paired, plate_key

_NUMBER = re.compile(r"[-+]?[\d.,]+")
_FILE_HEADING = re.compile(r"file|name|spectr|path|sample|\bid\b", re.I)
_HEADING_ROWS = 20
_CHOOSE = "Choose the label to join on (--join)."


@dataclass(frozen=True)
class Key:
    """A column that is joined on a label, or on SOURCE_FILE.

    cells: for each spectrum, the cell that means it, as `folded` gives it, or "" for none.
    """

    label: str
    column: int
    cells: list[str]

    def folded(self, cell: str) -> str:
        """A cell of this column in the form in which it is compared."""
        return _file_key(cell) if self.label == SOURCE_FILE else clean_value(self.label, cell)

    def heading_row(self, rows: Rows) -> int:
        """The index of the row that heads this column."""
        known = set(self.cells) - {""}
        return heading_row(rows, self.column, lambda cell: self.folded(cell) in known)


class KeyFinder:
    """Finds the keys of any sheet for these spectra."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        names = (name for entry in entries for name in entry.labels)
        self.labels = list({name.casefold(): name for name in dict.fromkeys(names)}.values())

    def named(self, rows: Rows, labels: Sequence[str]) -> list[Key]:
        """The keys for labels that the user chose. Empty if the sheet lacks one of them."""
        keys = []
        for label in labels:
            if label == SOURCE_FILE:
                key = self._of_files(rows)
            elif (column := _headed(rows, label)) is not None:
                key = self._of_label(rows, label, column)
            else:
                key = _only(self._by_values(rows, label), rows)
            if key is None:
                return []
            keys.append(key)
        return keys

    def found(self, rows: Rows) -> list[Key]:
        """The keys that the sheet must mean. Empty if none fits; UserError if several could."""
        files = self._of_files(rows)
        columns = ((label, _headed(rows, label)) for label in self.labels)
        keys = (self._of_label(rows, label, at) for label, at in columns if at is not None)
        shared = [key for key in keys if key]
        # Files called 1.csv and 2.csv also fit a column of doses.
        if files and (not shared or _has_words(files) or _is_headed_as_files(files, rows)):
            if _tell_rows_apart([files], rows):
                return [files]
            return [files, *(key for key in shared if key.label.casefold() == "plate")]
        if not shared:
            alike = (key for label in self.labels for key in self._by_values(rows, label))
            shared = [key for key in alike if _has_words(key)]
            key = _only([key for key in shared if _tell_rows_apart([key], rows)], rows)
            return [key] if key else []
        if {"plate", "well"} <= {key.label.casefold() for key in shared}:
            places = [key for key in shared if key.label.casefold() in ("plate", "well")]
            if _tell_rows_apart(places, rows):
                return places
        key = _only([key for key in shared if _tell_rows_apart([key], rows)], rows)
        return [key] if key else shared

    @cached_property
    def _file_names(self) -> list[list[str]]:
        return [_names_of(entry) for entry in self._entries]

    def _of_files(self, rows: Rows) -> Key | None:
        """The key of the column that names the most files, or None if no column names any."""
        wanted = {name for names in self._file_names for name in names}
        hits = [set(map(_file_key, cells)) & wanted for cells in zip(*rows, strict=True)]
        most = max(map(len, hits), default=0)
        keys = [
            Key(SOURCE_FILE, at, [next((n for n in ns if n in hit), "") for ns in self._file_names])
            for at, hit in enumerate(hits)
            if hit and len(hit) == most
        ]
        if len(keys) > 1 and not any(map(_has_words, keys)):
            return _only([key for key in keys if _is_headed_as_files(key, rows)] or keys, rows)
        return keys[0] if keys else None

    def _of_label(self, rows: Rows, label: str, column: int) -> Key | None:
        loose: Callable[[str], Hashable] = plate_key if label.casefold() == "plate" else number_key
        values = [entry.get(label) for entry in self._entries]
        pairs = paired(values, (clean_value(label, cells[column]) for cells in rows), loose)
        return Key(label, column, [pairs.get(value, "") for value in values]) if pairs else None

    def _by_values(self, rows: Rows, label: str) -> list[Key]:
        """The columns that have the most of a label's values, whatever their heading."""
        found = (self._of_label(rows, label, at) for at in range(len(rows[0]) if rows else 0))
        keys = [key for key in found if key]
        most = max((len(set(key.cells) - {""}) for key in keys), default=0)
        return [key for key in keys if len(set(key.cells) - {""}) == most]


def _file_key(text: str) -> str:
    return clean_text(text).replace("\\", "/").removeprefix("./").casefold()


def _names_of(entry: Entry) -> list[str]:
    """What a table may call a spectrum, the most telling first."""
    path = PurePosixPath(entry.path.as_posix())
    own = [v for name, v in entry.labels.items() if v and name.casefold() in ("file", "name", "id")]
    tails = ["/".join(path.parts[at:]) for at in range(len(path.parts))]
    names = [*own, *(each for tail in tails for each in (tail, tail.removesuffix(path.suffix)))]
    return [_file_key(name) for name in names]


def _headed(rows: Rows, label: str) -> int | None:
    for cells in rows[:_HEADING_ROWS]:
        if sum(map(bool, cells)) > 1 and (heading := find_label(cells, label)):
            return cells.index(heading)
    return None


def _has_words(key: Key) -> bool:
    return any(cell and not _NUMBER.fullmatch(cell) for cell in key.cells)


def _is_headed_as_files(key: Key, rows: Rows) -> bool:
    return _FILE_HEADING.search(rows[key.heading_row(rows)][key.column]) is not None


def _tell_rows_apart(keys: list[Key], rows: Rows) -> bool:
    seen: dict[tuple[str, ...], list[str]] = {}
    for cells in rows[keys[0].heading_row(rows) + 1 :]:
        value = tuple(key.folded(cells[key.column]) for key in keys)
        if all(value) and not is_comment(cells) and seen.setdefault(value, cells) != cells:
            return False
    return True


def _only(keys: list[Key], rows: Rows) -> Key | None:
    if len(keys) < 2:
        return keys[0] if keys else None
    labels = dict.fromkeys(key.label for key in keys)
    if len(labels) > 1:
        raise UserError(f"it could be joined on {' or '.join(labels)}. {_CHOOSE}")
    headings = listing(f'"{rows[key.heading_row(rows)][key.column]}"' for key in keys)
    raise UserError(
        f"several columns could hold the {keys[0].label}: {headings}. "
        f'Head the right one "{keys[0].label}".'
    )
