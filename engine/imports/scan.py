"""Reading files and folders."""

import os
import stat
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from natsort import natsorted

from ..base.errors import UserError
from ..base.limits import MOST_FILE_BYTES, check_spectra
from ..base.parallel import shared_out
from ..base.places import in_long_form
from ..base.text import printable
from ..progress import Progress
from ..readers import archives
from ..readers.choices import Choices
from ..readers.reading import Source
from .alike import Example
from .axis_files import with_axis_files
from .one_file import ScannedFile, read_file, with_sidecar

# Processes take half a second to start, so they pay only for more work than this.
_WORTH_PROCESSES_S = 2
_FILES_A_TASK, _EXAMPLE_EVERY = 100, 10

# A file, how to open it, and how to open the file of its settings, if it has one.
Opener = Callable[[], Source]
_Task = tuple[Path, Opener, Opener | None]


def scan(
    paths: Sequence[Path], progress: Progress, choices: Choices | None = None
) -> list[ScannedFile]:
    """Read these files, and those in these folders and archives. A bad one gets a `problem`."""
    found: dict[Path, Opener] = {}
    for path in map(absolute, paths):
        for each in list(_files_in(path, progress)) or [path]:
            found[each] = partial(open_source, each, choices)
    check_spectra(len(tasks := _with_sidecars(found)))
    first, rest = tasks[:_FILES_A_TASK], tasks[_FILES_A_TASK:]
    share, began = len(first) / max(len(tasks), 1), time.monotonic()
    scanned = _read_all(first, progress.between(0, share))
    is_slow = (time.monotonic() - began) * len(rest) > _WORTH_PROCESSES_S * len(first)
    scanned += (_read_on_all_cores if is_slow else _read_all)(rest, progress.between(share, 1))
    check_spectra(sum(file.spectra for file in scanned))
    return with_axis_files(scanned, found, progress)


def _with_sidecars(found: dict[Path, Opener]) -> list[_Task]:
    """A task for each file. autoopenraman's JSON file of settings goes with its CSV file."""
    twins = {path.with_suffix(".csv"): path for path in found if path.suffix == ".json"}
    sidecars = {spectrum: twin for spectrum, twin in twins.items() if spectrum in found}
    settings = set(sidecars.values())
    return [
        (path, opener, found[sidecars[path]] if path in sidecars else None)
        for path, opener in found.items()
        if path not in settings
    ]


def _read_all(tasks: list[_Task], progress: Progress, unpack: bool = True) -> list[ScannedFile]:
    scanned: list[ScannedFile] = []
    axes: dict[bytes, np.ndarray] = {}
    example: Example | None = None
    spectra = 0
    for done, (path, opener, sidecar) in enumerate(tasks):
        within = progress.part(done, len(tasks), f"Reading {printable(path.name)}")
        try:
            source = opener()
            if example and (alike := example.read(source)):
                own = [alike]
            elif unpack and archives.is_archive(source):
                own = _read_archive(replace(source, progress=within))
            else:
                source = replace(source, progress=within)
                own = [read_file(source, axes)]
                # Where files differ, making an example of each would only add to their time.
                if done % _EXAMPLE_EVERY == 0:
                    example = Example.of(source, own[0])
        except UserError as error:
            own = [ScannedFile(path, problem=str(error))]
        scanned += [with_sidecar(file, sidecar) for file in own] if sidecar else own
        spectra += sum(file.spectra for file in own)
        check_spectra(spectra)
    return scanned


def _read_archive(archive: Source) -> list[ScannedFile]:
    """Read an archive as a folder, but all or nothing: a damaged one hides what it has lost."""
    found: dict[Path, Opener] = {
        member.path: partial(replace, member, choices=archive.choices)
        for member in archives.members(archive)
        if not _is_project(member.path.name)
    }
    scanned = _read_all(_with_sidecars(found), archive.progress, unpack=False)
    return with_axis_files(scanned, found, archive.progress)


def _read_on_all_cores(tasks: list[_Task], progress: Progress) -> list[ScannedFile]:
    shares = [tasks[at : at + _FILES_A_TASK] for at in range(0, len(tasks), _FILES_A_TASK)]
    spectra: list[int] = []

    def note(share: list[ScannedFile]) -> None:
        spectra.append(sum(file.spectra for file in share))
        check_spectra(sum(spectra))
        progress.update(len(spectra) / len(shares), "Reading files")

    read = partial(_read_all, progress=progress.silent())
    return [file for share in shared_out(read, shares, progress, note) for file in share]


def absolute(path: Path) -> Path:
    """The full path, with links left as they are."""
    # Not resolve(): labels come from the name that the user sees, not from a link's target.
    return Path(os.path.abspath(path))  # noqa: PTH100


def open_source(path: Path, choices: Choices | None = None) -> Source:
    """A file, or a member of an archive. Raises UserError if it cannot be read."""
    try:
        file = in_long_form(path)
        if (status := file.stat()).st_size > MOST_FILE_BYTES:
            raise UserError(f"it is larger than {MOST_FILE_BYTES >> 30} GiB. Split it into parts.")
        if not stat.S_ISREG(status.st_mode):
            raise UserError("it holds no files that can be read.")
        with file.open("rb", buffering=0) as stream:
            return Source(path, stream.readall(), choices or Choices())
    except OSError as error:
        for packed in filter(os.path.isfile, path.parents):
            archive = open_source(packed)
            for member in archives.members(archive) if archives.is_archive(archive) else ():
                if member.path == path:
                    return replace(member, choices=choices or Choices())
        raise UserError(f"it cannot be read: {error.strerror}.") from error


def _is_project(name: str) -> bool:
    """Whether a file is a project or its journal, which are often kept beside the spectra."""
    return ".h5." in f"{name.lower()}."


def _files_in(folder: Path, progress: Progress) -> Iterator[Path]:
    def wanted(names: list[str]) -> list[str]:
        return natsorted(name for name in names if not archives.is_clutter(name))

    locked: list[OSError] = []
    top = in_long_form(folder)
    for inner, folders, names in os.walk(top, onerror=locked.append):
        progress.check()
        parent = folder / Path(inner).relative_to(top)
        folders[:] = wanted(folders)
        data = (name for name in wanted(names) if not _is_project(name))
        yield from (parent / name for name in data)
    yield from (folder / Path(error.filename).relative_to(top) for error in locked)
