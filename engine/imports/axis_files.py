"""Tables of bare numbers, whose axis is in a file of its own."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..base.errors import UserError
from ..base.text import printable
from ..base.wording import listing
from ..progress import Progress
from ..readers.axis import with_units
from ..readers.reading import Source
from .one_file import ScannedFile, read_file


def with_axis_files(
    scanned: list[ScannedFile], openers: Mapping[Path, Callable[[], Source]], progress: Progress
) -> list[ScannedFile]:
    """Each table that has no axis is read again with the one, beside or above it, that fits."""
    axis_files = [file for file in scanned if file.axis and file.path in openers]
    if not axis_files:
        return scanned
    files, served = {file.path: file for file in scanned}, dict[Path, list[str]]()
    lacking = [file for file in scanned if file.lacks_axis and file.path in openers]
    for done, file in enumerate(lacking):
        name = printable(file.path.name)
        source = replace(openers[file.path](), progress=progress.part(done, len(lacking), name))
        beside = [each for each in axis_files if each.path.parent == file.path.parent]
        near = beside or [each for each in axis_files if each.path.parent in file.path.parents]
        fitting = {each.path: read for each in near if (read := _read_with(source, each))}
        if len({each.readings[0].axis.tobytes() for each in fitting.values()}) > 1:
            names = listing(printable(path.name) for path in fitting)
            problem = f"its axis could be any of {names}. Import it with only one of them."
            files[file.path] = replace(file, problem=problem)
        elif fitting:
            files[file.path] = next(iter(fitting.values()))
            for path in fitting:
                served.setdefault(path, []).append(name)
    for path, tables in served.items():
        files[path] = replace(files[path], problem="", skipped=f"the axis of {listing(tables, 2)}.")
    return list(files.values())


def _read_with(source: Source, axis_file: ScannedFile) -> ScannedFile | None:
    assert axis_file.axis is not None
    (axis, heading), note = axis_file.axis, f"its axis is from {printable(axis_file.path.name)}"
    file = read_file(replace(source, axis=axis), None, {})
    with suppress(UserError):
        readings = [with_units(replace(r, notes=(*r.notes, note)), heading) for r in file.readings]
        return replace(file, readings=readings) if readings else None
    return None
