"""Tables of bare numbers, whose axis is in a file of its own."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..base.errors import UserError
from ..base.text import printable
from ..base.wording import listing
from ..progress import Progress
from ..readers.axis import counts_up, with_units
from ..readers.reading import Source
from .one_file import ScannedFile, read_file


def with_axis_files(
    scanned: list[ScannedFile], openers: Mapping[Path, Callable[[], Source]], progress: Progress
) -> list[ScannedFile]:
    """The files, where each table with no axis has that of an axis file beside or above it."""
    axis_files = [file for file in scanned if file.axis and file.path in openers]
    if not axis_files:
        return scanned
    files, served = {file.path: file for file in scanned}, dict[Path, list[str]]()
    lacking = [file for file in scanned if _lacks_axis(file) and file.path in openers]
    for done, file in enumerate(lacking):
        name = printable(file.path.name)
        source = replace(openers[file.path](), progress=progress.part(done, len(lacking), name))
        beside = [each for each in axis_files if each.path.parent == file.path.parent]
        near = beside or [each for each in axis_files if each.path.parent in file.path.parents]
        fitting = {each.path: read for each in near if (read := _read_with(source, file, each))}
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


def _lacks_axis(file: ScannedFile) -> bool:
    """Whether a table has no axis, or only the 0, 1, 2 that pandas gives to rows and columns."""
    is_numbered = all(not each.declared and counts_up(each.axis) for each in file.readings)
    return file.lacks_axis or (file.is_table and bool(file.readings) and is_numbered)


def _read_with(source: Source, file: ScannedFile, axis_file: ScannedFile) -> ScannedFile | None:
    assert axis_file.axis is not None
    (axis, heading), note = axis_file.axis, f"its axis is from {printable(axis_file.path.name)}"
    if not file.readings:
        file = read_file(replace(source, axis=axis), {})
    elif all(len(each.axis) == len(axis) for each in file.readings):
        file = replace(file, readings=[replace(each, axis=axis) for each in file.readings])
    else:
        return None
    with suppress(UserError):
        readings = [with_units(each.with_notes(note), heading) for each in file.readings]
        return replace(file, readings=readings) if readings else None
    return None
