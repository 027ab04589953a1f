"""Reading whatever is whole in a damaged project file.

The spare copy gives all but the damaged spectra. A file of format 1 has none, so it is read
through HDF5, one part at a time.
"""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np

from ..base.errors import newer_release
from ..base.hdf5_files import DAMAGE_ERRORS
from ..base.hdf5_trial import bytes_of, try_reading
from .hdf5 import read_part
from .mending import mended
from .mending_spectra import listed_ids
from .migrations import FORMAT_VERSION, migrated_parts
from .parts import Parts, from_parts, raw_groups, whole_rows
from .snapshot import Snapshot
from .spare import read_by_spare

_UNCHECKED = (
    "Only the spectra of this file could be checked, so damage to a label or a setting can go "
    "unseen: look them over."
)


@dataclass(frozen=True)
class Salvaged:
    """`state` still has the `damaged` spectra, by id. `notes` says what else is lost or unsure.

    `unreadable` counts the spectra that are not even in `state`.
    `is_checked` is false where only the spectra had checksums.
    """

    state: Snapshot
    damaged: set[int]
    unreadable: int
    notes: list[str]
    is_checked: bool


def salvage(path: Path) -> Salvaged | None:
    """What can be read of a project file, or None if that is nothing."""
    parts, notes = read_by_spare(path), list[str]()
    is_checked, unreadable = parts is not None, 0
    if parts is None:
        found = _read_by_hdf5(path)
        if not found:
            return None
        parts, notes = mended(found, path)
        notes.append(_UNCHECKED)
        unreadable = max(0, len(listed_ids(found)) - len(parts["labels/id"]))
    elif parts["@format_version"] > FORMAT_VERSION:
        raise newer_release(path, parts["@format_version"], FORMAT_VERSION)
    else:
        _fetch_moved_intensities(parts, path)
    damaged = {
        key
        for group in raw_groups(parts)
        for key in parts[f"{group}/id"][~whole_rows(parts, group)].tolist()
    }
    return Salvaged(from_parts(migrated_parts(parts)), damaged, unreadable, notes, is_checked)


def _fetch_moved_intensities(parts: Parts, path: Path) -> None:
    """A tool that rewrites the file, such as h5repack, moves them from where the spare says."""
    groups = raw_groups(parts)
    if not groups or any(whole_rows(parts, group).any() for group in groups):
        return
    found = _read_by_hdf5(path)
    for name in (f"{group}/intensity" for group in groups):
        if np.shape(found.get(name, ())) == parts[name].shape:
            parts[name] = found[name]


def _read_by_hdf5(path: Path) -> Parts:
    """The parts that HDF5 can read, as the file is or under a new superblock."""
    for mend in (True, False):
        readable = try_reading(path, thorough=True, mended=mend).readable
        names = [name for name in readable if not name.startswith("spare")]
        parts = {}
        if names:
            with bytes_of(path, mend) as stream, h5py.File(stream, "r") as file:
                for name in names:
                    with suppress(*DAMAGE_ERRORS, MemoryError):
                        parts[name] = read_part(file, name, errors="replace")
            return parts
    return {}
