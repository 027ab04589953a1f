"""Labels for spectra from everything but the spectra's own files. Later sources win."""

import math
import re
from collections.abc import Callable, Sequence
from pathlib import Path, PurePosixPath
from typing import TypeVar

from ramanplate.engine.acquisition.plan import BLANK, SAMPLE
from ramanplate.engine.errors import UserError
from ramanplate.engine.imports.entries import Entry
from ramanplate.engine.imports.plate_maps import PlateMap, read_plate_map
from ramanplate.engine.imports.positions import Position
from ramanplate.engine.imports.sample_tables import names_of, read_sample_table
from ramanplate.engine.imports.scan import ScannedFile, absolute, open_source
from ramanplate.engine.readers.reading import Source
from ramanplate.engine.wording import count, listing

Table = TypeVar("Table")
_SITE = re.compile(r"([A-Z]\d{1,2})-Site_(\d+)(?:_\d+)?", re.I)
# A spectrum is at a listed position if it is closer than any two wells are.
_NEAR_UM = 2000


def from_plate_run(entry: Entry) -> None:
    """A Micro-Manager script saves a folder a plate: A1-Site_0.csv, and dark/Default.csv."""
    path = entry.path
    if site := _SITE.fullmatch(path.stem):
        entry.set({"plate": path.parent.name, "well": site[1]})
        entry.facts["site"] = site[2]
    elif (path.parent.name.lower(), path.stem.lower()) == ("dark", "default"):
        entry.set({"plate": path.parent.parent.name})
        entry.role = BLANK


def from_tables(
    entries: list[Entry], files: list[ScannedFile], table: Path | None, plate_map: Path | None
) -> tuple[list[str], dict[Path, str]]:
    """Label from these tables, and from lists and maps that lie beside or above the spectra.

    Returns notes, and the SHA-256 of each table and map that was used.
    """
    if not entries:
        return [], {}
    below = _by_folder(entries) if any(f.positions or f.plate_map for f in files) else {}

    def near(file: ScannedFile) -> list[Entry]:
        return below.get(file.path.parent, entries)

    notes = [from_positions(near(f), f.path, f.positions) for f in files if f.positions]
    if table:
        notes += from_sample_table(entries, table)
    if plate_map:
        notes += from_plate_map(entries, plate_map)
    used = {absolute(path): open_source(path).digest for path in (table, plate_map) if path}
    maps = [file for file in files if file.plate_map and not plate_map]
    for file in sorted(maps, key=lambda file: len(file.path.parts)):
        if sum(other.path.parent == file.path.parent for other in maps) > 1:
            notes.append(f"{file.path.name} is one of several plate maps. Choose the one to use.")
        elif any(entry.get("well") for entry in near(file)):
            notes.append(f"Labels were taken from the plate map {file.path.name}.")
            notes += from_plate_map(near(file), file.path, file.plate_map)
            used[file.path] = file.digest
    return notes, used


def _by_folder(entries: list[Entry]) -> dict[Path, list[Entry]]:
    """Each folder with the spectra in it and below it."""
    below: dict[Path, list[Entry]] = {}
    for entry in entries:
        for folder in entry.path.parents:
            below.setdefault(folder, []).append(entry)
    return below


def from_positions(entries: Sequence[Entry], path: Path, positions: Sequence[Position]) -> str:
    """By a file's name, which starts with a position's label, or by where it was measured."""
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


def from_sample_table(entries: Sequence[Entry], path: Path) -> list[str]:
    names = [names_of(PurePosixPath(entry.path.as_posix()), entry.labels) for entry in entries]
    table = _read(path, lambda source: read_sample_table(source, names))
    keys = [next((name for name in each if name in table.rows), None) for each in names]
    for entry, key in zip(entries, keys, strict=True):
        entry.set(table.rows[key] if key else {})
    missing = [
        e.path.name for e, key in zip(entries, keys, strict=True) if not key and e.role == SAMPLE
    ]
    used = set(keys)
    return _unmatched(
        path, missing, [name for key, name in table.spelled.items() if key not in used]
    )


def from_plate_map(
    entries: Sequence[Entry], path: Path, plate_map: PlateMap | None = None
) -> list[str]:
    plate_map = plate_map or _read(path, read_plate_map)
    samples, used, missing = [entry for entry in entries if entry.role == SAMPLE], set(), []
    if samples and not any(entry.get("well") for entry in samples):
        raise UserError(f"{path.name} labels wells, but no spectrum has a label called well.")
    keys = {
        pair: plate_map.key(*pair) for pair in {(e.get("plate"), e.get("well")) for e in samples}
    }
    for entry in samples:
        if key := keys[entry.get("plate"), entry.get("well")]:
            entry.set(
                {
                    n: v
                    for n, v in plate_map.wells[key].items()
                    if not (n.lower() == "plate" and entry.get(n))
                }
            )
            used.add(key)
        else:
            missing.append(entry.path.name)
    return _unmatched(
        path, missing, [" ".join(key).strip() for key in plate_map.wells if key not in used]
    )


def _read(path: Path, read: Callable[[Source], Table]) -> Table:
    try:
        return read(open_source(path))
    except UserError as error:
        raise UserError(f"{path}: {error}") from error


def _unmatched(path: Path, files: list[str], rows: list[str]) -> list[str]:
    said = [f"Not in {path.name}: {listing(dict.fromkeys(files), 20)}."] if files else []
    if rows:
        said.append(f"In {path.name}, but with no spectrum: {listing(rows, 20)}.")
    return said
