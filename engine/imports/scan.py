"""Reading files and folders."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from natsort import natsorted

from ramanplate.engine import readers
from ramanplate.engine.errors import UserError
from ramanplate.engine.imports.plate_maps import PlateMap, read_plate_map
from ramanplate.engine.imports.positions import Position, read_positions
from ramanplate.engine.limits import MOST_FILE_BYTES, check_points, check_spectra
from ramanplate.engine.parallel import processes, results
from ramanplate.engine.preprocessing.step import FEWEST_POINTS
from ramanplate.engine.progress import Progress
from ramanplate.engine.project.contents import Contents
from ramanplate.engine.project.store import read_project
from ramanplate.engine.readers import wide_table
from ramanplate.engine.readers.axis import counts_up
from ramanplate.engine.readers.headers import with_settings
from ramanplate.engine.readers.own_files import OwnFile, recognise
from ramanplate.engine.readers.reading import Reading, Source
from ramanplate.engine.text import printable

_MOST_MAP_BYTES = 1 << 20
# The numbers of a plate's columns, or of a table's rows, are no detector's pixels.
_FEWEST_PIXELS = 50
_NOT_DATA = ("thumbs.db", "desktop.ini", "__macosx")
# Fewer are read in the time that processes need to start.
_MANY_FILES = 2000
_FILES_A_TASK = 100

# Each with the file of its settings, if it has one.
_Files = list[tuple[Path, Path | None]]


@dataclass(frozen=True)
class ScannedFile:
    """A file's spectra, or the plate map or positions that it is, or the problem with it.

    `own` is set if RamanPlate wrote it, and `project` if it is one. `skipped` says what else it
    is, where that is no fault.
    """

    path: Path
    digest: str = ""
    readings: Sequence[Reading] = ()
    problem: str = ""
    plate_map: PlateMap | None = None
    positions: Sequence[Position] = ()
    own: OwnFile | None = None
    project: Contents | None = None
    skipped: str = ""

    @property
    def spectra(self) -> int:
        return sum(len(reading.intensity) for reading in self.readings)


def scan(paths: Sequence[Path], progress: Progress) -> list[ScannedFile]:
    """Read these files, and those in these folders and below."""
    found: dict[Path, None] = {}
    for path in map(absolute, paths):
        found |= dict.fromkeys(list(_files_in(path, progress)) or [path])
    # autoopenraman keeps each spectrum's settings in a JSON file of the same name.
    twins = {path.with_suffix(".csv"): path for path in found if path.suffix == ".json"}
    sidecars = {spectrum: twin for spectrum, twin in twins.items() if spectrum in found}
    settings = set(sidecars.values())
    files = [(path, sidecars.get(path)) for path in found if path not in settings]
    check_spectra(len(files))
    return (_read_all if len(files) < _MANY_FILES else _read_in_processes)(files, progress)


def _read_all(files: _Files, progress: Progress) -> list[ScannedFile]:
    scanned, spectra = [], 0
    axes: dict[bytes, np.ndarray] = {}
    for done, (path, sidecar) in enumerate(files):
        progress.update(done / len(files), f"Reading {printable(path.name)}")
        try:
            scanned.append(_read(open_source(path), sidecar, axes))
        except UserError as error:
            scanned.append(ScannedFile(path, problem=str(error)))
        spectra += scanned[-1].spectra
        check_spectra(spectra)
    return scanned


def _read_in_processes(files: _Files, progress: Progress) -> list[ScannedFile]:
    scanned: list[ScannedFile] = []
    starts, spectra = range(0, len(files), _FILES_A_TASK), 0
    with processes() as pool:
        tasks = [pool.submit(_read_all, files[at : at + _FILES_A_TASK], progress) for at in starts]
        for at, task in zip(starts, tasks, strict=True):
            progress.update(at / len(files), f"Reading {printable(files[at][0].name)}")
            scanned += results([task], progress)[0]
            spectra += sum(file.spectra for file in scanned[at:])
            check_spectra(spectra)
    return scanned


def absolute(path: Path) -> Path:
    # Not resolve(): labels come from the name that the user sees, not from a link's target.
    return Path(os.path.abspath(path))  # noqa: PTH100


def open_source(path: Path) -> Source:
    try:
        if path.stat().st_size > MOST_FILE_BYTES:
            raise UserError(f"it is larger than {MOST_FILE_BYTES >> 30} GiB. Split it into parts.")
        if not path.is_file():
            raise UserError("it holds no files that can be read.")
        return Source(path, path.read_bytes())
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


def _read(source: Source, sidecar: Path | None, axes: dict[bytes, np.ndarray]) -> ScannedFile:
    """Files on one axis share it through `axes`. A copy each would weigh as much as the spectra."""
    if source.path.suffix.lower() == ".pos":
        return ScannedFile(source.path, positions=read_positions(source))
    if source.path.suffix.lower() == ".h5":
        return ScannedFile(source.path, source.digest, project=read_project(source.path))
    own = recognise(source)
    if own and not own.importable:
        return ScannedFile(source.path, own=own)
    try:
        readings = [_checked(reading) for reading in readers.read(source)]
    except UserError:
        with suppress(UserError):
            small = len(source.data) < _MOST_MAP_BYTES
            if small and not any(map(wide_table.has_shifts, source.tables)):
                return ScannedFile(source.path, source.digest, plate_map=read_plate_map(source))
        raise
    readings = [replace(r, axis=axes.setdefault(r.axis.tobytes(), r.axis)) for r in readings]
    if sidecar:
        with suppress(UserError, ValueError, TypeError):  # The spectrum is good without it.
            settings = dict(json.loads(open_source(sidecar).text))
            readings = [with_settings(each, [settings] * len(each.intensity)) for each in readings]
    return ScannedFile(source.path, source.digest, readings, own=own)


def _checked(reading: Reading) -> Reading:
    axis = reading.axis
    check_points(len(axis))
    if not len(reading.intensity) or len(axis) < FEWEST_POINTS:
        raise UserError("it holds no whole spectrum.")
    if not np.isfinite(axis).all() or np.ptp(axis) == 0:
        raise UserError("its axis is damaged.")
    if len(axis) < _FEWEST_PIXELS and not reading.declared and counts_up(axis):
        raise UserError(f"it counts from {axis[0]:g} to {axis[-1]:g}, which is no spectrum's axis.")
    return reading
