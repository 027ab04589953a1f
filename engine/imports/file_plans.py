"""The spectra of each file of an import, or the reason why it adds none."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from ..base.errors import UserError
from ..base.text import printable
from ..base.wording import listing
from ..calibration.standards import check_material
from ..data.plan import BLANK
from ..metadata.provenance import split_exported
from ..project.contents import Block, Contents
from ..readers.axis import axis_of
from . import labelling, projects
from .entries import Entry, FilePlan
from .exports import own_exports
from .names import Pattern
from .one_file import ScannedFile
from .options import Options
from .repeats import Repeats
from .scan import absolute

OWN_EXPORT = "an export of the same spectra."


def plan_files(
    scanned: Sequence[ScannedFile], options: Options, given: dict[str, str], contents: Contents
) -> list[FilePlan]:
    """A plan for each file, with all its spectra, new or not. `given` are labels for all."""
    pattern = Pattern(options.pattern) if options.pattern.strip() else None
    tables = {absolute(path) for path in (options.table, options.plate_map) if path}
    exports = set() if options.with_exports else own_exports(scanned, contents)
    stored = dict(zip(contents.origin["digest"], contents.origin["source"], strict=True))
    planned: dict[str, str] = {}
    files = []
    for file in (file for file in scanned if file.path not in tables):
        if file.project:
            files.append(projects.plan_project(file, file.project))
            for entry in files[-1].entries:
                entry.set(given)
        elif not file.readings:
            files.append(FilePlan(file, problem=file.problem, skipped=_why_skipped(file)))
        elif file.path in exports:
            files.append(FilePlan(file, skipped=OWN_EXPORT))
        elif file.digest in planned:
            files.append(FilePlan(file, skipped=_already_note(file, [planned[file.digest]])))
        else:
            try:
                files.append(_plan_file(file, options, pattern, given))
                planned[file.digest] = stored.get(file.digest, file.path.name)
            except UserError as error:
                if file.digest in stored:  # The options are meant for the new files.
                    files.append(FilePlan(file, skipped=_already_note(file, [stored[file.digest]])))
                else:
                    files.append(FilePlan(file, problem=str(error)))
    return files


def _why_skipped(file: ScannedFile) -> str:
    if file.plate_map:
        return "a plate map."
    if file.positions:
        return "a position list."
    return "written by RamanPlate." if file.own else file.skipped


def _already_note(file: ScannedFile, sources: Iterable[str]) -> str:
    names = dict.fromkeys(printable(source).rpartition("/")[2] for source in sources)
    if list(names) == [printable(file.path.name)]:
        return "already imported."
    return f"already imported, as {listing(names, 2)}."


def without_repeats(file: FilePlan, repeats: Repeats) -> FilePlan:
    """The file's plan with only the spectra that are new."""
    if not repeats.twins:
        return file
    is_new = np.array([at not in repeats.twins for at in range(len(file.entries))])
    if not is_new.any():
        sources = [twin.source[0] for twin in repeats.twins.values()]
        if file.file.project:
            sources = [file.file.path.name]
        return FilePlan(file.file, skipped=_already_note(file.file, sources), repeats=len(is_new))
    places = is_new.cumsum() - 1
    blocks = (block.take(is_new[block.ids]) for block in file.blocks)
    return FilePlan(
        file.file,
        [replace(block, ids=places[block.ids]) for block in blocks if len(block.ids)],
        list(compress(file.entries, is_new)),
        repeats=len(repeats.twins),
    )


def _plan_file(
    file: ScannedFile, options: Options, pattern: Pattern | None, given: dict[str, str]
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
            labels = {name: values[row] for name, values in reading.labels.items()}
            if file.own:
                labels, exported = split_exported(labels)
                facts |= exported
            entry = entries[place] = Entry(file.path, role, {}, facts | shared.facts | laser)
            entry.set(labels)
            entry.set(shared.labels)
    return FilePlan(file, blocks, [entries[place] for place in sorted(entries)])
