"""The project's HDF5 file. docs/project-file.md gives the layout."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import h5py
import numpy as np

from ..base.hdf5_files import Format, Opened, reserve
from ..base.hdf5_seal import Seal, checksum_of
from ..base.wording import count
from .contents import ORIGIN_COLUMNS
from .migrations import FORMAT_VERSION, migrated_parts, result_kinds
from .parts import NAMES, RAW_NAMES, Parts, from_parts, raw_groups, to_parts, whole_rows
from .snapshot import Snapshot
from .spare import Spare, read_spare
from .stamps import Stamp, stamp_of

FORMAT = Format(
    noun="project",
    version=FORMAT_VERSION,
    if_other="If it holds spectra, import it into a project.",
    if_damaged="Otherwise restore it from a backup, or rescue what is whole: `ramanplate rescue`.",
)
_MARK = "journal"


@dataclass(frozen=True)
class Saved:
    """A project file as it was read.

    marked: a journal has begun that the file does not hold.
    altered: it has changed since it was written, though in nothing that the project consists of.
    seal: fits the file's bytes. A file that has no such seal is given one here.
    """

    state: Snapshot
    marked: bool
    altered: bool
    seal: Seal
    stamp: Stamp


def write(path: Path, snapshot: Snapshot, before_swap: Callable[[], object] = lambda: None) -> Seal:
    """Write a whole project in place of `path`, and return the new file's seal.

    `before_swap` is called once the new file is on disk. If it raises, the old file stays.
    """
    parts, intensities = to_parts(snapshot)
    spare = Spare(parts | {"@format_version": FORMAT.version}, intensities)
    seals = []

    def when_on_disk(seal: Seal) -> None:
        before_swap()
        seals.append(seal)

    with FORMAT.writing(path, intensities, _MARK, when_on_disk) as file:
        file[_MARK] = np.uint8(0)
        file["spare/0"] = np.zeros(spare.size, np.uint8)
        file.create_group("raw")
        for name, value in parts.items():
            _write_part(file, name, value)
        file["spare/1"] = np.zeros(spare.size, np.uint8)
        # Last in the file, so that a copy which is cut short has all but its last spectra.
        stored = spare.stored(reserve(file, intensities))
        for copy in file["spare"].values():
            copy[:] = stored
    return seals[0]


def read(path: Path) -> Saved:
    """A project file of any format so far. Raises `Damaged` unless the project is as saved."""
    with FORMAT.opening(path) as opened:
        file, stamp = opened.file, stamp_of(opened.stream)
        groups = (f"raw/{number}" for number in range(len(file["raw"])))
        names = [*NAMES, *(group + name for group in groups for name in RAW_NAMES)]
        parts = {name: read_part(file, name) for name in names if _has_part(file, name)}
        parts |= {kind: read_part(file, kind) for kind in result_kinds(parts)}
        if opened.altered:
            _check_against_spare(parts, opened.stream)
        elif opened.seal is None:
            _check_format_1(parts)
        if opened.seal is None:
            _check_spectra(parts)
        marked = _MARK in file and bool(file[_MARK][()])
        seal = opened.seal or _made_up_seal(opened)
        return Saved(from_parts(migrated_parts(parts)), marked, opened.altered, seal, stamp)


def read_part(file: h5py.File, name: str, errors: str = "strict") -> Any:
    """One part's value. `errors` is what to do with text that is not UTF-8, as for `decode`."""
    path, _, attribute = name.partition("@")
    if attribute:
        value = file[path or "/"].attrs[attribute]
        return value.item() if isinstance(value, np.generic) else value
    dataset = file[path]
    if h5py.check_string_dtype(dataset.dtype):
        return dataset.asstr("utf-8", errors)[()]
    return dataset[()]


def _has_part(file: h5py.File, name: str) -> bool:
    path, _, attribute = name.partition("@")
    return attribute in file[path or "/"].attrs if attribute else path in file


def _write_part(file: h5py.File, name: str, value: Any) -> None:
    path, _, attribute = name.partition("@")
    if attribute:
        file[path or "/"].attrs[attribute] = value
    elif isinstance(value, np.ndarray) and value.dtype == object:
        file.create_dataset(path, data=value, dtype=h5py.string_dtype())
    else:
        file[path] = value


def _made_up_seal(opened: Opened) -> Seal:
    """A seal for a file that has none that fits.

    An altered file gets no place for the mark, since the damage may be in that very address.
    """
    has_mark = _MARK in opened.file and not opened.altered
    mark_at = (opened.file[_MARK].id.get_offset() or 0) if has_mark else 0
    return Seal(FORMAT.name, FORMAT.version, 0, mark_at, checksum_of(opened.stream, mark_at))


def _check_against_spare(parts: Parts, stream: BinaryIO) -> None:
    spare = read_spare(stream)
    if spare is None:
        raise ValueError("it is not as it was saved")
    for name in sorted(spare.keys() | parts.keys()):
        if not (name.endswith("/intensity") or _are_same(parts.get(name), spare.get(name))):
            raise ValueError(f"{name.removeprefix('@')} is not as it was saved")


def _are_same(found: Any, saved: Any) -> bool:
    found, saved = np.asarray(found), np.asarray(saved)
    return found.dtype == saved.dtype and np.array_equal(found, saved)


def _check_format_1(parts: Parts) -> None:
    """Raise ValueError if the parts disagree. Format 1 has checksums only for its spectra."""
    ids = sorted(key for group in raw_groups(parts) for key in parts[f"{group}/id"].tolist())
    if not ids == parts["labels/id"].tolist() == parts["origin/id"].tolist():
        raise ValueError("its spectra and its labels do not match")
    if max(ids, default=-1) >= parts["@next_id"]:
        raise ValueError("its ids do not match")
    if not set(ORIGIN_COLUMNS) <= set(parts["origin/names"]):
        raise ValueError("the origin of its spectra is incomplete")


def _check_spectra(parts: Parts) -> None:
    for group in raw_groups(parts):
        shape = len(parts[f"{group}/id"]), len(parts[f"{group}/axis"])
        intensity = parts[f"{group}/intensity"]
        if intensity.shape != shape or intensity.dtype.kind not in "fiu":
            raise ValueError("its spectra do not match their axis")
        if damaged := int((~whole_rows(parts, group)).sum()):
            raise ValueError(f"{count(damaged)} not as saved")
