"""What an import would add, and why it leaves out the rest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ramanplate.engine.acquisition.plan import BLANK, SAMPLE
from ramanplate.engine.calibration.plates import NEEDS_CALIBRATION
from ramanplate.engine.calibration.standards import STANDARDS, check_material
from ramanplate.engine.errors import UserError
from ramanplate.engine.imports import labelling
from ramanplate.engine.imports.labelling import Entry
from ramanplate.engine.imports.names import NamePart, Pattern
from ramanplate.engine.imports.scan import ScannedFile, absolute
from ramanplate.engine.labels import clean_name
from ramanplate.engine.project.contents import Block, Contents, merged
from ramanplate.engine.project.edits import AddSpectra
from ramanplate.engine.project.store import Project
from ramanplate.engine.readers.axis import axis_of
from ramanplate.engine.readers.reading import AxisKind
from ramanplate.engine.text import printable
from ramanplate.engine.wording import count, listing


@dataclass(frozen=True)
class Options:
    """`roles` has those of single files, and `role` that of the rest."""

    pattern: str = ""
    labels: dict[str, str] = field(default_factory=dict)
    axis: AxisKind | None = None
    laser_nm: float | None = None
    role: str = SAMPLE
    roles: Mapping[Path, str] = field(default_factory=dict)
    name_parts: Sequence[NamePart] = ()
    table: Path | None = None
    plate_map: Path | None = None


@dataclass(frozen=True)
class FilePlan:
    """The spectra that a file adds, in its own order, or the reason why it adds none."""

    file: ScannedFile
    blocks: Sequence[Block] = ()
    entries: Sequence[Entry] = ()
    problem: str = ""
    skipped: str = ""


@dataclass(frozen=True)
class Plan:
    files: list[FilePlan]
    notes: list[str]

    @property
    def spectra(self) -> int:
        return sum(len(file.entries) for file in self.files)

    @property
    def files_used(self) -> int:
        return sum(bool(file.blocks) for file in self.files)

    def add_to(self, project: Project) -> None:
        project.add(self.edit(), "import")

    def edit(self) -> AddSpectra:
        labels, origins = [], []
        for planned in self.files:
            file = {
                "source": printable(planned.file.path.as_posix()),
                "digest": planned.file.digest,
            }
            for entry in planned.entries:
                labels.append(entry.labels)
                origins.append({"role": entry.role, "device": ""} | entry.facts | file)
        blocks = merged(tuple(block for file in self.files for block in file.blocks))
        ids = list(range(len(labels)))
        return AddSpectra(ids=ids, blocks=blocks, origin=_columns(origins), labels=_columns(labels))


def _columns(rows: list[dict[str, str]]) -> dict[str, list[str]]:
    spelling: dict[str, str] = {}
    columns: dict[str, list[str]] = {}
    for at, row in enumerate(rows):
        for name, value in row.items():
            name = spelling.setdefault(name.casefold(), name)
            if name not in columns:
                columns[name] = [""] * len(rows)
            columns[name][at] = value
    return columns


def plan(scanned: Sequence[ScannedFile], options: Options, contents: Contents) -> Plan:
    options = replace(options, role=options.role.strip().lower())
    if options.role not in (SAMPLE, BLANK, *STANDARDS):
        raise UserError(f'"{options.role}" is not blank or a standard: {", ".join(STANDARDS)}.')
    if options.laser_nm is not None and not 100 <= options.laser_nm <= 2000:
        raise UserError(f"The laser's wavelength must be in nm, not {options.laser_nm:g}.")
    pattern = Pattern(options.pattern) if options.pattern.strip() else None
    given = {clean_name(name): value for name, value in options.labels.items()}
    tables = {absolute(path) for path in (options.table, options.plate_map) if path}
    seen = dict(zip(contents.origin["digest"], contents.origin["source"], strict=True))
    files, next_id = [], 0
    for file in (file for file in scanned if file.path not in tables):
        if not file.readings:
            what = (
                "a plate map." if file.plate_map else "a position list." if file.positions else ""
            )
            files.append(FilePlan(file, problem=file.problem, skipped=what))
        elif file.digest in seen:
            twin = seen[file.digest].rpartition("/")[2]
            same = "" if twin == file.path.name else f", as {twin}"
            files.append(FilePlan(file, skipped=f"already imported{same}."))
        else:
            try:
                files.append(_plan_file(file, options, pattern, given, next_id))
                seen[file.digest] = printable(file.path.name)
                next_id += len(files[-1].entries)
            except UserError as error:
                files.append(FilePlan(file, problem=str(error)))
    entries = [entry for file in files for entry in file.entries]
    notes = _notes([file for file in files if file.blocks], options)
    if entries:
        notes += _join_tables(entries, [each.file for each in files], options, given)
    for entry in entries:
        # The file's name is all that would tell this spectrum from the others.
        if not entry.labels.keys() - given.keys():
            entry.set({"file": entry.path.name})
    return Plan(files, notes)


def _plan_file(
    file: ScannedFile,
    options: Options,
    pattern: Pattern | None,
    given: dict[str, str],
    first_id: int,
) -> FilePlan:
    shared = Entry(file.path, options.role)
    labelling.from_plate_run(shared)
    if pattern and not (shared.role == BLANK != options.role):
        shared.set(pattern.labels(file.path))
    elif pattern:
        shared.set(pattern.folder_labels(file.path.parent.parent))
    for part in options.name_parts:
        shared.set(part.labels(file.path))
    shared.set(given)
    role = options.roles.get(file.path, shared.role)
    blocks = []
    entries: dict[int, Entry] = {}
    for reading in file.readings:
        rows = len(reading.intensity)
        places = len(entries) + np.arange(rows) if reading.places is None else reading.places
        laser_nm, pixels = axis_of(reading, options.axis, options.laser_nm)
        blocks.append(Block(first_id + places, reading.axis, reading.intensity, laser_nm, pixels))
        check_material(blocks[-1], role)
        laser = {"laser_nm": f"{options.laser_nm:g}"} if options.laser_nm else {}
        for row, place in enumerate(places.tolist()):
            facts = {name: values[row] for name, values in reading.facts.items()}
            entry = entries[place] = Entry(file.path, role, {}, facts | shared.facts | laser)
            entry.set({name: values[row] for name, values in reading.labels.items()})
            entry.set(shared.labels)
    return FilePlan(file, blocks, [entries[place] for place in sorted(entries)])


def _join_tables(
    entries: list[Entry], files: list[ScannedFile], options: Options, given: dict[str, str]
) -> list[str]:
    """Lists and maps that lie among the spectra are used too, for the spectra beside or below."""

    below = _by_folder(entries) if any(f.positions or f.plate_map for f in files) else {}

    def near(file: ScannedFile) -> list[Entry]:
        return below.get(file.path.parent, entries)

    notes = [labelling.from_positions(near(f), f.path, f.positions) for f in files if f.positions]
    if options.table:
        notes += labelling.from_sample_table(entries, options.table)
    if options.plate_map:
        notes += labelling.from_plate_map(entries, options.plate_map)
    maps = [file for file in files if file.plate_map and not options.plate_map]
    for file in sorted(maps, key=lambda file: len(file.path.parts)):
        if sum(other.path.parent == file.path.parent for other in maps) > 1:
            notes.append(f"{file.path.name} is one of several plate maps. Choose the one to use.")
        elif any(entry.get("well") for entry in near(file)):
            notes.append(f"Labels were taken from the plate map {file.path.name}.")
            notes += labelling.from_plate_map(near(file), file.path, file.plate_map)
    for entry in entries:
        entry.set(given)
    return notes


def _by_folder(entries: list[Entry]) -> dict[Path, list[Entry]]:
    """Each folder with the spectra in it and below it."""
    below: dict[Path, list[Entry]] = {}
    for entry in entries:
        for folder in entry.path.parents:
            below.setdefault(folder, []).append(entry)
    return below


def _notes(files: list[FilePlan], options: Options) -> list[str]:
    notes, assumed, pixels, holed, lacking = [], [], [], [], 0
    for planned in files:
        name, readings = printable(planned.file.path.name), planned.file.readings
        said = dict.fromkeys(note for reading in readings for note in reading.notes)
        notes += [f"{name}: {note}." for note in list(said)[:5]]
        if planned.blocks[0].pixels:
            pixels += [name] * (planned.entries[0].role not in STANDARDS)
        elif not options.axis and not all(reading.declared for reading in readings):
            assumed.append(name)
        holes = sum(int((~np.isfinite(each.intensity)).any(axis=1).sum()) for each in readings)
        if holes:
            holed.append(name)
            lacking += holes
    if assumed:
        notes.append(f"The axis has no unit and is read as Raman shift in: {listing(assumed, 2)}.")
    if pixels:
        notes.append(f"The axis of {listing(pixels, 2)} {NEEDS_CALIBRATION}")
    if holed:
        notes.append(
            f"Values are missing in {count(lacking)} ({listing(holed, 3)}). A spectrum that lacks "
            "any inside the analysed range stays in the project, and is left out as invalid."
        )
    return notes
