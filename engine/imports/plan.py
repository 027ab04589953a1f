"""What an import would add, and why it leaves out the rest."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from pathlib import Path

import numpy as np

from ramanplate.engine.acquisition.plan import BLANK, SAMPLE
from ramanplate.engine.calibration.standards import STANDARDS, check_material
from ramanplate.engine.errors import UserError
from ramanplate.engine.imports import labelling, origins
from ramanplate.engine.imports.entries import Entry, FilePlan
from ramanplate.engine.imports.exports import own_exports
from ramanplate.engine.imports.names import NamePart, Pattern
from ramanplate.engine.imports.notes import notes_on
from ramanplate.engine.imports.repeats import Repeats, find_repeats
from ramanplate.engine.imports.scan import ScannedFile, absolute
from ramanplate.engine.imports.updates import LabelChange, Updating, label_changes
from ramanplate.engine.labels import clean_name
from ramanplate.engine.project.contents import Block, Contents, merged
from ramanplate.engine.project.edits import AddSpectra
from ramanplate.engine.project.store import Project
from ramanplate.engine.readers.axis import axis_of
from ramanplate.engine.readers.reading import AxisKind
from ramanplate.engine.relabel import set_cells
from ramanplate.engine.text import printable
from ramanplate.engine.wording import listing

_OWN_EXPORT = "an export of the same spectra."


@dataclass(frozen=True)
class Options:
    """`roles` has those of single files, and `role` that of the rest.

    `with_exports` takes files for new samples though they seem to be the project's own exports.
    """

    pattern: str = ""
    labels: dict[str, str] = field(default_factory=dict)
    axis: AxisKind | None = None
    laser_nm: float | None = None
    role: str = SAMPLE
    roles: Mapping[Path, str] = field(default_factory=dict)
    name_parts: Sequence[NamePart] = ()
    table: Path | None = None
    plate_map: Path | None = None
    updating: Updating = "none"
    with_exports: bool = False


@dataclass(frozen=True)
class Plan:
    """What `options` make of some files, for a project with these `contents`.

    changes: every label that the files give differently, whether or not it is to be updated.
    label_files: the SHA-256 of each sample table and plate map that was used.
    """

    files: list[FilePlan]
    notes: list[str]
    changes: list[LabelChange]
    label_files: dict[Path, str]
    options: Options
    contents: Contents

    @property
    def spectra(self) -> int:
        return sum(len(file.entries) for file in self.files)

    @property
    def files_used(self) -> int:
        return sum(bool(file.blocks) for file in self.files)

    @property
    def updates(self) -> list[LabelChange]:
        return [each for each in self.changes if each.is_made_by(self.options.updating)]

    @property
    def skips_exports(self) -> bool:
        return any(file.skipped == _OWN_EXPORT for file in self.files)

    def add_to(self, project: Project) -> None:
        """Store the new spectra and then the updated labels, each as one step to undo."""
        planned, now = self, project.contents
        has_changed = now.label_table is not self.contents.label_table
        if has_changed and (now.blocks or self.contents.blocks):
            planned = plan([each.file for each in self.files], self.options, now)
        if planned.spectra:
            project.add(planned.edit(), "import")
        cells = {
            (each.spectrum.key, each.name): each.new
            for each in planned.updates
            if each.spectrum.key is not None
        }
        if cells:
            project.edit("update labels", set_cells(cells))

    def edit(self) -> AddSpectra:
        blocks: list[Block] = []
        labels: list[dict[str, str]] = []
        facts = []
        for planned in self.files:
            blocks += [replace(block, ids=block.ids + len(labels)) for block in planned.blocks]
            file = origins.of_file(planned.file.path, planned.file.digest, self.label_files)
            for entry in planned.entries:
                labels.append(entry.labels)
                own = {"role": entry.role, "device": ""} | entry.facts
                facts.append(own | file | origins.of_labels(entry.labels))
        return AddSpectra(
            ids=list(range(len(labels))),
            blocks=merged(tuple(blocks)),
            origin=_columns(facts),
            labels=_columns(labels),
        )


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
    """What importing these files into a project with these contents would do. Changes nothing."""
    options = replace(options, role=options.role.strip().lower())
    if options.role not in (SAMPLE, BLANK, *STANDARDS):
        raise UserError(f'"{options.role}" is not blank or a standard: {", ".join(STANDARDS)}.')
    if options.laser_nm is not None and not 100 <= options.laser_nm <= 2000:
        raise UserError(f"The laser's wavelength must be in nm, not {options.laser_nm:g}.")
    given = {clean_name(name): value for name, value in options.labels.items()}
    files = _plan_files(scanned, options, given, contents)
    entries = [entry for file in files for entry in file.entries]
    joined, label_files = labelling.from_tables(
        entries, [each.file for each in files], options.table, options.plate_map
    )
    for entry in entries:
        entry.set(given)
    repeats = find_repeats(files, contents)
    changes = label_changes(files, repeats)
    for change in changes:
        if change.spectrum.entry and change.is_made_by(options.updating):
            change.spectrum.entry.set({change.name: change.new})
    for entry in entries:
        # The file's name is all that would tell this spectrum from the others.
        if not entry.labels.keys() - given.keys():
            entry.set({"file": entry.path.name})
    files = [_without(file, found) for file, found in zip(files, repeats, strict=True)]
    notes = notes_on([file for file in files if file.blocks], options.axis) + joined
    return Plan(files, notes, changes, label_files, options, contents)


def _plan_files(
    scanned: Sequence[ScannedFile], options: Options, given: dict[str, str], contents: Contents
) -> list[FilePlan]:
    """Each file with all its spectra, whether or not they are new."""
    pattern = Pattern(options.pattern) if options.pattern.strip() else None
    tables = {absolute(path) for path in (options.table, options.plate_map) if path}
    exports = set() if options.with_exports else own_exports(scanned, contents)
    stored = dict(zip(contents.origin["digest"], contents.origin["source"], strict=True))
    planned: dict[str, str] = {}
    files = []
    for file in (file for file in scanned if file.path not in tables):
        if not file.readings:
            files.append(FilePlan(file, problem=file.problem, skipped=_what_else(file)))
        elif file.path in exports:
            files.append(FilePlan(file, skipped=_OWN_EXPORT))
        elif file.digest in planned:
            files.append(FilePlan(file, skipped=_already(file, [planned[file.digest]])))
        else:
            try:
                files.append(_plan_file(file, options, pattern, given))
                planned[file.digest] = stored.get(file.digest, file.path.name)
            except UserError as error:
                if file.digest in stored:  # The options are meant for the new files.
                    files.append(FilePlan(file, skipped=_already(file, [stored[file.digest]])))
                else:
                    files.append(FilePlan(file, problem=str(error)))
    return files


def _what_else(file: ScannedFile) -> str:
    if file.plate_map:
        return "a plate map."
    if file.positions:
        return "a position list."
    return "written by RamanPlate." if file.own else file.skipped


def _already(file: ScannedFile, sources: Iterable[str]) -> str:
    names = dict.fromkeys(printable(source).rpartition("/")[2] for source in sources)
    if list(names) == [printable(file.path.name)]:
        return "already imported."
    return f"already imported, as {listing(names, 2)}."


def _without(file: FilePlan, repeats: Repeats) -> FilePlan:
    """With only its new spectra."""
    if not repeats.twins:
        return file
    is_new = np.array([at not in repeats.twins for at in range(len(file.entries))])
    if not is_new.any():
        sources = (twin.source[0] for twin in repeats.twins.values())
        return FilePlan(file.file, skipped=_already(file.file, sources), repeats=len(is_new))
    places = is_new.cumsum() - 1
    blocks = (block.take(is_new[block.ids]) for block in file.blocks)
    return FilePlan(
        file.file,
        [replace(block, ids=places[block.ids]) for block in blocks if len(block.ids)],
        list(compress(file.entries, is_new)),
        repeats=len(repeats.twins),
    )


def _plan_file(
    file: ScannedFile,
    options: Options,
    pattern: Pattern | None,
    given: dict[str, str],
) -> FilePlan:
    shared = Entry(file.path, options.role)
    labelling.from_plate_run(shared)
    is_blank_of_plate_run = shared.role == BLANK and options.role != BLANK
    if pattern and not is_blank_of_plate_run:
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
        blocks.append(Block(places, reading.axis, reading.intensity, laser_nm, pixels))
        check_material(blocks[-1], role)
        laser = {"laser_nm": f"{options.laser_nm:g}"} if options.laser_nm else {}
        for row, place in enumerate(places.tolist()):
            facts = {name: values[row] for name, values in reading.facts.items()}
            entry = entries[place] = Entry(file.path, role, {}, facts | shared.facts | laser)
            entry.set({name: values[row] for name, values in reading.labels.items()})
            entry.set(shared.labels)
    return FilePlan(file, blocks, [entries[place] for place in sorted(entries)])
