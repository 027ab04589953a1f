"""Labels for spectra from everything but the spectra's own files. Later sources win."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ..base.errors import UserError, prefixing_errors
from ..base.wording import count
from ..data.plan import BLANK
from ..readers.choices import Choices
from .encodings import doubtful_encoding, encoding_note
from .entries import Entry
from .one_file import ScannedFile
from .plate_maps import read_plate_map
from .positions import Position
from .sample_tables import from_sample_table
from .scan import absolute, open_source
from .sheets import read_sheets
from .well_labels import from_plate_map, named_for

_SITE = re.compile(r"([A-Z]\d{1,2})-Site_(\d+)(?:_\d+)?", re.I)
# A spectrum is at a listed position if it is closer than any two wells are.
_NEAR_UM = 2000


def from_plate_run(entry: Entry) -> None:
    """Set the plate, well and role of a spectrum from its path, if a plate run saved it.

    The Micro-Manager script saves a folder for each plate, with A1-Site_0.csv and dark/Default.csv.
    """
    path = entry.path
    if site := _SITE.fullmatch(path.stem):
        entry.set({"plate": path.parent.name, "well": site[1]})
        entry.facts["site"] = site[2]
    elif (path.parent.name.lower(), path.stem.lower()) == ("dark", "default"):
        entry.set({"plate": path.parent.parent.name})
        entry.role = BLANK


def from_chosen_tables(
    entries: list[Entry],
    table: Path | None,
    plate_map: Path | None,
    join: Sequence[str],
    encoding: str | None = None,
) -> tuple[list[str], dict[Path, str]]:
    """Label from a sample table, which is joined on the labels `join`, and then from a plate map.

    Returns notes, and the SHA-256 of each file that was used.
    """
    notes, used, choices = list[str](), {}, Choices(encoding=encoding)
    if entries and table:
        with prefixing_errors(f"{table}: "):
            source = open_source(table, choices)
            notes += from_sample_table(entries, table.name, read_sheets(source), join)
        used[absolute(table)] = source.digest
        notes += _on_encoding(table, doubtful_encoding(source))
    if entries and plate_map:
        with prefixing_errors(f"{plate_map}: "):
            source = open_source(plate_map, choices)
            notes += from_plate_map(entries, plate_map.name, read_plate_map(source))
        used[absolute(plate_map)] = source.digest
        notes += _on_encoding(plate_map, doubtful_encoding(source))
    return notes, used


def _on_encoding(path: Path, encoding: str) -> list[str]:
    return [f"{path.name}: {encoding_note(encoding)}."] if encoding else []


def from_position_lists(entries: list[Entry], files: list[ScannedFile]) -> list[str]:
    """Label from the position lists that lie beside or above the spectra. Returns notes."""
    lists = [file for file in files if file.positions]
    if not (entries and lists):
        return []
    below = _by_folder(entries)
    return [from_positions(below.get(f.path.parent, entries), f.path, f.positions) for f in lists]


def from_nearby_maps(
    entries: list[Entry], files: list[ScannedFile]
) -> tuple[list[str], dict[Path, str]]:
    """Label from the plate maps that lie beside or above the spectra. The nearest wins.

    A map that is named after a plate or a folder is for that alone. Returns notes, and the
    SHA-256 of each map that was used.
    """
    maps = [file for file in files if file.plate_map]
    if not (entries and maps):
        return [], {}
    below = _by_folder(entries)
    served = {file.path: _served_by(file.path, entries, below) for file in maps}
    # Maps for the very same spectra are rivals, unless one lies nearer to them.
    claims = {
        path: (path.parent if path.parent in below else None, frozenset(map(id, own)))
        for path, own in served.items()
    }
    rivals, notes, used = Counter(claims.values()), [], {}
    for file in sorted(maps, key=lambda file: (-len(served[file.path]), len(file.path.parts))):
        own = served[file.path]
        name = file.path.name
        if not own:
            notes.append(f"The plate map {name} was not used: no spectrum is of its plate.")
        elif rivals[claims[file.path]] > 1:
            notes.append(f"{name} is one of several plate maps. Choose the one to use.")
        elif file.plate_map and any(entry.get("well") for entry in own):
            try:
                said = from_plate_map(own, name, file.plate_map)
            except UserError as error:
                notes.append(f"The plate map {name} was not used: {error}")
            else:
                notes += [f"Labels were taken from the plate map {name}.", *said]
                notes += _on_encoding(file.path, file.encoding)
                used[file.path] = file.digest
    return notes, used


def _served_by(path: Path, entries: list[Entry], below: dict[Path, list[Entry]]) -> list[Entry]:
    """The spectra that the map at `path` is for."""
    folder = path.parent
    near = below.get(folder, entries)
    own = named_for(path.stem, near, folder)
    if own is None and folder not in below:
        own = named_for(folder.name, near, folder.parent)
    return near if own is None else own


def _by_folder(entries: list[Entry]) -> dict[Path, list[Entry]]:
    """Each folder with the spectra in it and below it."""
    below: dict[Path, list[Entry]] = {}
    for entry in entries:
        for folder in entry.path.parents:
            below.setdefault(folder, []).append(entry)
    return below


def from_positions(entries: Sequence[Entry], path: Path, positions: Sequence[Position]) -> str:
    """Label spectra with their well or position from one list. Returns a note.

    A spectrum is matched by its file's name, which starts with a position's label, or else by where
    it was measured.
    """
    by_label, placed = {each.label.casefold(): each for each in positions}, 0
    for entry in entries:
        stem = entry.path.stem.casefold()
        found = by_label.get(stem) or by_label.get(stem.rpartition("_")[0])
        if found is None and entry.facts.get("x_um") and entry.facts.get("y_um"):
            at = float(entry.facts["x_um"]), float(entry.facts["y_um"])
            nearest = min(positions, key=lambda each: math.dist((each.x_um, each.y_um), at))
            found = nearest if math.dist((nearest.x_um, nearest.y_um), at) < _NEAR_UM else None
        if found:
            placed += 1
            entry.set({"well": found.well} if found.well else {"position": found.label})
            entry.facts = {"x_um": repr(found.x_um), "y_um": repr(found.y_um)} | entry.facts
    return f"The position list {path.name} placed {placed:,} of {count(len(entries))}."
