"""Reading files and folders."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from natsort import natsorted

from ramanplate.engine.errors import UserError
from ramanplate.engine.imports.one_file import ScannedFile, read_file, with_axis_of
from ramanplate.engine.limits import MOST_FILE_BYTES, check_spectra
from ramanplate.engine.parallel import processes, results
from ramanplate.engine.progress import Progress
from ramanplate.engine.readers.choices import Choices
from ramanplate.engine.readers.reading import Source
from ramanplate.engine.text import printable
from ramanplate.engine.wording import listing

_NOT_DATA = ("thumbs.db", "desktop.ini", "__macosx")
# Fewer are read in the time that processes need to start.
_MANY_FILES = 2000
_FILES_A_TASK = 100

# Each with the file of its settings, if it has one.
_Files = list[tuple[Path, Path | None]]


def scan(
    paths: Sequence[Path], progress: Progress, choices: Choices | None = None
) -> list[ScannedFile]:
    """Read these files, and those in these folders and below. A bad file only gets a `problem`."""
    choices = choices or Choices()
    found: dict[Path, None] = {}
    for path in map(absolute, paths):
        found |= dict.fromkeys(list(_files_in(path, progress)) or [path])
    # autoopenraman keeps each spectrum's settings in a JSON file of the same name.
    twins = {path.with_suffix(".csv"): path for path in found if path.suffix == ".json"}
    sidecars = {spectrum: twin for spectrum, twin in twins.items() if spectrum in found}
    settings = set(sidecars.values())
    files = [(path, sidecars.get(path)) for path in found if path not in settings]
    check_spectra(len(files))
    read = _read_all if len(files) < _MANY_FILES else _read_in_processes
    return _with_axis_files(read(files, choices, progress), choices, progress)


def _read_all(files: _Files, choices: Choices, progress: Progress) -> list[ScannedFile]:
    scanned: list[ScannedFile] = []
    axes: dict[bytes, np.ndarray] = {}
    spectra = 0
    for done, (path, sidecar) in enumerate(files):
        within = progress.part(done, len(files), f"Reading {printable(path.name)}")
        try:
            source = replace(open_source(path, choices), progress=within)
            own = [read_file(source, partial(open_source, sidecar) if sidecar else None, axes)]
        except UserError as error:
            own = [ScannedFile(path, problem=str(error))]
        scanned += own
        spectra += sum(file.spectra for file in own)
        check_spectra(spectra)
    return scanned


def _read_in_processes(files: _Files, choices: Choices, progress: Progress) -> list[ScannedFile]:
    scanned: list[ScannedFile] = []
    starts, spectra = range(0, len(files), _FILES_A_TASK), 0
    with processes() as pool:
        tasks = [
            pool.submit(_read_all, files[at : at + _FILES_A_TASK], choices, progress)
            for at in starts
        ]
        for at, task in zip(starts, tasks, strict=True):
            progress.update(at / len(files), f"Reading {printable(files[at][0].name)}")
            (own,) = results([task], progress)
            scanned += own
            spectra += sum(file.spectra for file in own)
            check_spectra(spectra)
    return scanned


def _with_axis_files(
    scanned: list[ScannedFile], choices: Choices, progress: Progress
) -> list[ScannedFile]:
    """Tables that have no axis are read again with the one file in their folder that fits."""
    axis_files = [file for file in scanned if file.axis]
    used: dict[Path, list[str]] = {}
    for at, file in enumerate(scanned if axis_files else ()):
        if not file.lacks_axis:
            continue
        within, fitting = (
            progress.part(at, len(scanned), f"Reading {printable(file.path.name)}"),
            {},
        )
        near = [each for each in axis_files if each.path.parent == file.path.parent]
        for other in near or [each for each in axis_files if each.path.parent in file.path.parents]:
            assert other.axis is not None
            with suppress(UserError):
                source = replace(
                    open_source(file.path, choices), progress=within, axis=other.axis[0]
                )
                fitting[other.path] = with_axis_of(other, read_file(source, None, {}))
        if len({each.readings[0].axis.tobytes() for each in fitting.values() if each.readings}) > 1:
            names = listing(path.name for path in fitting)
            scanned[at] = replace(
                file, problem=f"its axis could be any of {names}. Import it with one."
            )
        elif read := [(path, each) for path, each in fitting.items() if each.readings]:
            used.setdefault(read[0][0], []).append(printable(file.path.name))
            scanned[at] = read[0][1]
    return [
        replace(file, problem="", skipped=f"the axis of {listing(used[file.path], 2)}.")
        if file.path in used
        else file
        for file in scanned
    ]


def absolute(path: Path) -> Path:
    # Not resolve(): labels come from the name that the user sees, not from a link's target.
    return Path(os.path.abspath(path))  # noqa: PTH100


def open_source(path: Path, choices: Choices | None = None) -> Source:
    try:
        if path.stat().st_size > MOST_FILE_BYTES:
            raise UserError(f"it is larger than {MOST_FILE_BYTES >> 30} GiB. Split it into parts.")
        if not path.is_file():
            raise UserError("it holds no files that can be read.")
        return Source(path, path.read_bytes(), choices or Choices())
    except OSError as error:
        raise UserError(f"it cannot be read: {error.strerror}.") from error


def _files_in(folder: Path, progress: Progress) -> Iterator[Path]:
    def wanted(names: list[str]) -> list[str]:
        names = [name for name in names if not name.startswith((".", "~$"))]
        return natsorted(name for name in names if name.lower() not in _NOT_DATA)

    locked: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=locked.append):
        progress.check()
        folders[:] = wanted(folders)
        # A project is often kept beside its spectra.
        data = (name for name in wanted(names) if ".h5." not in f"{name.lower()}.")
        yield from (Path(parent, name) for name in data)
    yield from (Path(error.filename) for error in locked)
