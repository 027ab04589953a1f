"""Labels for spectra from everything but the spectra's own files. Later sources win."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import TypeVar

from ramanplate.engine.acquisition.plan import BLANK, SAMPLE
from ramanplate.engine.errors import UserError
from ramanplate.engine.imports.plate_maps import PlateMap, read_plate_map
from ramanplate.engine.imports.positions import Position
from ramanplate.engine.imports.sample_tables import names_of, read_sample_table
from ramanplate.engine.imports.scan import open_source
from ramanplate.engine.labels import clean_value, find_label
from ramanplate.engine.readers.reading import Source
from ramanplate.engine.text import printable
from ramanplate.engine.wording import count, listing

Table = TypeVar("Table")
_SITE = re.compile(r"([A-Z]\d{1,2})-Site_(\d+)(?:_\d+)?", re.I)
# A spectrum is at a listed position if it is closer than any two wells are.
_NEAR_UM = 2000


@dataclass
class Entry:
    """One spectrum on its way into the project."""

    path: Path
    role: str
    labels: dict[str, str] = field(default_factory=dict)
    facts: dict[str, str] = field(default_factory=dict)

    def get(self, name: str) -> str:
        return self.labels.get(find_label(self.labels, name) or "", "")

    def set(self, labels: dict[str, str]) -> None:
        for name, value in labels.items():
            self.labels[find_label(self.labels, name) or name] = clean_value(name, printable(value))


def from_plate_run(entry: Entry) -> None:
    """A Micro-Manager script saves a folder a plate: A1-Site_0.csv, and dark/Default.csv."""
    path = entry.path
    if site := _SITE.fullmatch(path.stem):
        entry.set({"plate": path.parent.name, "well": site[1]})
        entry.facts["site"] = site[2]
    elif (path.parent.name.lower(), path.stem.lower()) == ("dark", "default"):
        entry.set({"plate": path.parent.parent.name})
        entry.role = BLANK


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
    return said + [f"In {path.name}, but with no spectrum: {listing(rows, 20)}."] * bool(rows)
