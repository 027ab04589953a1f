"""From files and folders to one edit: `scan` reads them, `plan` labels them."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from natsort import natsorted

from ramanplate.engine.acquisition.plan import BLANK, SAMPLE
from ramanplate.engine.bundled import STANDARD_BANDS
from ramanplate.engine.errors import UserError
from ramanplate.engine.labels import clean_name, clean_value, find_label
from ramanplate.engine.progress import Progress
from ramanplate.engine.project.contents import (
    ORIGIN_COLUMNS,
    Block,
    Contents,
    merged,
)
from ramanplate.engine.project.edits import AddSpectra
from ramanplate.engine.readers import pick_reader
from ramanplate.engine.readers.axis import laser_for
from ramanplate.engine.readers.pattern import Pattern
from ramanplate.engine.readers.reading import AxisKind, Reading, Source
from ramanplate.engine.wording import count, listing

MOST_FILE_BYTES = 2 << 30
_NOT_DATA = ("thumbs.db", "desktop.ini", "__macosx")
STANDARDS = (*STANDARD_BANDS, "neon")


@dataclass(frozen=True)
class ScannedFile:
    """What was read from a file or, in `problem`, why nothing was."""

    path: Path
    digest: str = ""
    readings: Sequence[Reading] = ()
    problem: str = ""


@dataclass(frozen=True)
class Options:
    pattern: str = ""
    labels: dict[str, str] = field(default_factory=dict)
    axis: AxisKind | None = None
    laser_nm: float | None = None
    role: str = SAMPLE


@dataclass(frozen=True)
class FilePlan:
    """The spectra that a file adds, in its own order, or the reason why it adds none."""

    file: ScannedFile
    blocks: Sequence[Block] = ()
    labels: Sequence[dict[str, str]] = ()
    problem: str = ""
    skipped: str = ""


@dataclass(frozen=True)
class Plan:
    files: list[FilePlan]
    notes: list[str]
    role: str

    @property
    def spectra(self) -> int:
        return sum(len(file.labels) for file in self.files)

    def edit(self) -> AddSpectra:
        names: dict[str, str] = {}
        rows, origins = [], []
        for file in self.files:
            source = _text(file.file.path.as_posix())
            for labels in file.labels:
                rows.append({names.setdefault(n.casefold(), n): v for n, v in labels.items()})
                origins.append((self.role, source, file.file.digest, ""))
        blocks = merged(tuple(block for file in self.files for block in file.blocks))
        return AddSpectra(
            ids=sorted(key for block in blocks for key in block.ids.tolist()),
            blocks=blocks,
            origin=dict(zip(ORIGIN_COLUMNS, map(list, zip(*origins, strict=True)), strict=True)),
            labels={name: [row.get(name, "") for row in rows] for name in names.values()},
        )


def scan(paths: Sequence[Path], progress: Progress) -> list[ScannedFile]:
    """Read these files, and those in these folders and below."""
    found: list[Path] = []
    for path in paths:
        # Not resolve(): labels come from the name that the user sees, not from a link's target.
        path = Path(os.path.abspath(path))  # noqa: PTH100
        found += list(_files_in(path, progress)) or [path]
    scanned = []
    for done, path in enumerate(dict.fromkeys(found)):
        progress.update(done / len(found), f"Reading {_text(path.name)}")
        try:
            scanned.append(_read(path))
        except UserError as error:
            scanned.append(ScannedFile(path, problem=str(error)))
        except OSError as error:
            scanned.append(ScannedFile(path, problem=f"it cannot be read: {error.strerror}."))
    return scanned


def _files_in(folder: Path, progress: Progress) -> Iterator[Path]:
    def wanted(names: list[str]) -> list[str]:
        names = [name for name in names if not name.startswith((".", "~$"))]
        return natsorted(name for name in names if name.lower() not in _NOT_DATA)

    locked: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=locked.append):
        progress.check()
        folders[:] = wanted(folders)
        # A project is often kept beside its spectra.
        data = (name for name in wanted(names) if not name.endswith(".h5") and ".h5." not in name)
        yield from (Path(parent, name) for name in data)
    yield from (Path(error.filename) for error in locked)


def _read(path: Path) -> ScannedFile:
    size = path.stat().st_size
    if not path.is_file():
        raise UserError("it holds no files that can be read.")
    if size > MOST_FILE_BYTES:
        raise UserError(f"it is larger than {MOST_FILE_BYTES >> 30} GiB. Split it into parts.")
    source = Source(path, path.read_bytes())
    return ScannedFile(
        path, hashlib.sha256(source.data).hexdigest(), pick_reader(source).read(source)
    )


def plan(scanned: Sequence[ScannedFile], options: Options, contents: Contents) -> Plan:
    role = options.role.strip().lower()
    if role not in (SAMPLE, BLANK, *STANDARDS):
        raise UserError(f'"{options.role}" is not blank or a standard: {", ".join(STANDARDS)}.')
    if options.laser_nm is not None and not 100 <= options.laser_nm <= 2000:
        raise UserError(f"The laser's wavelength must be in nm, not {options.laser_nm:g}.")
    pattern = Pattern(options.pattern) if options.pattern.strip() else None
    given = {clean_name(name): value for name, value in options.labels.items()}
    seen = dict(zip(contents.origin["digest"], contents.origin["source"], strict=True))
    files, next_id = [], 0
    for file in scanned:
        if file.problem:
            files.append(FilePlan(file, problem=file.problem))
        elif file.digest in seen:
            twin = seen[file.digest].rpartition("/")[2]
            same = "" if twin == file.path.name else f", as {twin}"
            files.append(FilePlan(file, skipped=f"already imported{same}."))
        else:
            try:
                added = [pattern.labels(file.path) if pattern else {}, given]
                files.append(_plan_file(file, added, options, next_id))
                seen[file.digest] = _text(file.path.name)
                next_id += len(files[-1].labels)
            except UserError as error:
                files.append(FilePlan(file, problem=str(error)))
    return Plan(files, _notes([file for file in files if file.blocks], options), role)


def _plan_file(
    file: ScannedFile, added: list[dict[str, str]], options: Options, first_id: int
) -> FilePlan:
    blocks = []
    rows: dict[int, dict[str, str]] = {}
    for reading in file.readings:
        places = reading.places
        if places is None:
            places = len(rows) + np.arange(len(reading.intensity))
        laser_nm = laser_for(reading, options.axis, options.laser_nm)
        blocks.append(Block(first_id + places, reading.axis, reading.intensity, laser_nm))
        for row, place in enumerate(places.tolist()):
            labels = {name: values[row] for name, values in reading.labels.items()}
            # The file's name is all that would tell this spectrum from the others.
            if not labels and not options.pattern.strip():
                labels = {"file": file.path.name}
            for name, value in (pair for more in added for pair in more.items()):
                labels[find_label(labels, name) or name] = value
            rows[place] = {name: clean_value(name, _text(value)) for name, value in labels.items()}
    return FilePlan(file, blocks, [rows[place] for place in sorted(rows)])


def _notes(files: list[FilePlan], options: Options) -> list[str]:
    notes, assumed, holed, lacking = [], [], [], 0
    for planned in files:
        name, readings = _text(planned.file.path.name), planned.file.readings
        said = dict.fromkeys(note for reading in readings for note in reading.notes)
        notes += [f"{name}: {note}." for note in list(said)[:5]]
        if not options.axis and not all(reading.declared for reading in readings):
            assumed.append(name)
        holes = sum(int((~np.isfinite(each.intensity)).any(axis=1).sum()) for each in readings)
        if holes:
            holed.append(name)
            lacking += holes
    if assumed:
        notes.append(f"The axis has no unit and is read as Raman shift in: {listing(assumed, 2)}.")
    if holed:
        notes.append(
            f"Values are missing in {count(lacking)} ({listing(holed, 3)}). A spectrum that lacks "
            "any inside the analysed range stays in the project, and is left out as invalid."
        )
    return notes


def _text(name: str) -> str:
    """File names can hold bytes that are no text, which HDF5 and JSON cannot store."""
    return name.encode(errors="replace").decode()
