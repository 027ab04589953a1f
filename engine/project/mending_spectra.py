"""Putting together the spectra of a file with no spare copy, from the parts that could be read."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ..base.wording import count
from .parts import RAW_NAMES, Parts, checksums

# Far above any real id. A damaged one could ask for all the memory there is.
HIGHEST_ID = 1 << 24
# Trying every bit of an axis this long takes about ten seconds.
_MOST_POINTS_TO_MEND = 4096
_UNITS = ("cm-1", "nm", "pixel")


def mended_spectra(found: Parts, path: Path) -> tuple[Parts, list[str]]:
    """The "raw/N" parts that can be used, numbered anew, and a sentence for each loss or doubt."""
    numbers = {name.split("/")[1].partition("@")[0] for name in found if name.startswith("raw/")}
    groups, notes = list[Parts](), list[str]()
    # The tables of intensities are the end of the file, so each ends where the next begins.
    end = path.stat().st_size
    for number in sorted(numbers, key=lambda number: (len(number), number), reverse=True):
        group: Parts = {name: found.get(f"raw/{number}{name}") for name in RAW_NAMES}
        if _mend_values(group, path, end, notes):
            _mend_unit(group, notes)
            groups.insert(0, group)
            end -= group["/intensity"].nbytes
    _mend_ids(groups, listed_ids(found))
    parts = {
        f"raw/{number}{name}": value
        for number, group in enumerate(groups)
        for name, value in group.items()
        if value is not None
    }
    return parts, notes


def _is_numbers(value: object, dimensions: int) -> bool:
    if not isinstance(value, np.ndarray):
        return False
    return value.ndim == dimensions and value.size > 0 and value.dtype.kind in "fiu"


def _mend_values(group: Parts, path: Path, end: int, notes: list[str]) -> bool:
    """Make the axis, the intensities and their checksums agree. False if they cannot."""
    axis, intensity, stored = group["/axis"], group["/intensity"], group["/crc32"]
    if not _is_numbers(axis, 1):
        return False
    fits_axis = _is_numbers(intensity, 2) and intensity.shape[1] == len(axis)
    if not _is_numbers(stored, 1) or (fits_axis and len(stored) != len(intensity)):
        if fits_axis:
            _leave_unchecked(group, notes)
        return fits_axis
    candidates = _candidates(axis, intensity if fits_axis else None, stored, path, end)
    for tried_axis, tried in candidates:
        computed = checksums(tried_axis, [tried])
        # Damage to a spectrum changes half its checksum's bits. One bit is damage to the checksum.
        whole = np.bitwise_count(computed ^ stored.astype("uint32")) <= 1
        if whole.any():
            group.update({"/axis": tried_axis, "/intensity": tried})
            group["/crc32"] = np.where(whole, computed, stored)
            return True
    return fits_axis


def _leave_unchecked(group: Parts, notes: list[str]) -> None:
    intensity = group["/intensity"]
    notes.append(f"{count(len(intensity))} had no checksum to be tested against.")
    computed = checksums(group["/axis"], [intensity])
    # From where a file was cut, it reads as zeros.
    before_cut = len(np.trim_zeros(intensity.ravel(), "b")) // intensity.shape[1]
    group["/crc32"] = np.concatenate([computed[:before_cut], ~computed[before_cut:]])


def _candidates(
    axis: np.ndarray, intensity: np.ndarray | None, stored: np.ndarray, path: Path, end: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Pairs of an axis and intensities that might fit the stored checksums, likeliest first.

    `end` is where in the file the intensities should end.
    """
    if intensity is not None:
        yield axis, intensity
    values = len(stored) * len(axis)
    for dtype in map(np.dtype, ("<f4", "<f8")):
        if (offset := end - values * dtype.itemsize) >= 0:
            yield axis, np.fromfile(path, dtype, values, offset=offset).reshape(len(stored), -1)
    if intensity is not None:
        yield _axis_but_for_one_bit(axis, intensity[0], stored[0]), intensity


def _axis_but_for_one_bit(axis: np.ndarray, spectrum: np.ndarray, checksum: int) -> np.ndarray:
    """The axis with the one bit changed that makes it fit a spectrum's checksum, if any does."""
    data, values = bytearray(axis.tobytes()), spectrum.tobytes()
    if len(axis) > _MOST_POINTS_TO_MEND or not spectrum.any():
        return axis
    for at in range(len(data)):
        for bit in range(8):
            data[at] ^= 1 << bit
            if zlib.crc32(values, zlib.crc32(data)) == checksum:
                return np.frombuffer(data, axis.dtype)
            data[at] ^= 1 << bit
    return axis


def _mend_unit(group: Parts, notes: list[str]) -> None:
    if not isinstance(group["@laser_nm"], int | float):
        group["@laser_nm"] = None
    unit = group["/axis@unit"]
    if not isinstance(unit, str) or unit not in _UNITS:
        group["/axis@unit"] = "nm" if group["@laser_nm"] else "cm-1"
        spectra = count(len(group["/intensity"]))
        notes.append(f"The axis of {spectra} lost its unit, and is taken as {group['/axis@unit']}.")
    elif unit == "nm" and not group["@laser_nm"]:
        group["/axis@unit"] = "pixel"
        spectra = count(len(group["/intensity"]))
        notes.append(f"The axis of {spectra} is in nm but lost its laser, and is taken as pixels.")


def listed_ids(found: Parts) -> list[int]:
    """The ids of all the spectra, in order. A file has them three times, so two can outvote one."""
    raw = [ids for name, ids in found.items() if name.startswith("raw/") and name.endswith("/id")]
    lists = [found.get("labels/id"), found.get("origin/id")]
    if raw and all(_is_numbers(ids, 1) for ids in raw):
        lists.append(np.sort(np.concatenate(raw)))
    sound = [np.asarray(ids).tolist() for ids in lists if _are_sound_ids(ids)]
    return max(sound, key=sound.count, default=[])


def _are_sound_ids(ids: Any) -> bool:
    if not _is_numbers(ids, 1):
        return False
    is_in_range = ids.dtype.kind == "i" and ids[0] >= 0 and ids[-1] < HIGHEST_ID
    return bool(is_in_range and (np.diff(ids) > 0).all())


def _mend_ids(groups: list[Parts], listed: list[int]) -> None:
    """Groups whose own ids are damaged take, in order, those that no other group has."""
    known, taken = set(listed), set[int]()
    doubtful = []
    for group in groups:
        ids = group["/id"]
        is_sound = _are_sound_ids(ids) and len(ids) == len(group["/intensity"])
        if is_sound and taken.isdisjoint(ids.tolist()) and known.issuperset(ids.tolist()):
            taken.update(ids.tolist())
        else:
            doubtful.append(group)
    free = [key for key in listed if key not in taken]
    wanted = sum(len(group["/intensity"]) for group in doubtful)
    if len(doubtful) != 1 or len(free) != wanted:
        # Which labels are theirs is not known, so they get new ids, which have none.
        first = max([*listed, *taken], default=-1) + 1
        free = list(range(first, first + wanted))
    for group in doubtful:
        rows = len(group["/intensity"])
        group["/id"], free = np.array(free[:rows], "int64"), free[rows:]
