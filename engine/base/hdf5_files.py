"""What the project file and the model file share: a named, versioned and sealed HDF5 format."""

import io
import mmap
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import h5py
import numpy as np

from .errors import UserError, newer_release
from .files import replacing
from .hdf5_seal import SEAL_BYTES, Seal, find_seal
from .hdf5_trial import try_reading

# A table in parts, which have the same width and type.
Rows = list[np.ndarray]
# What h5py, and the code that makes sense of its values, raise on a damaged file.
DAMAGE_ERRORS = (OSError, LookupError, ValueError, RuntimeError, TypeError, AttributeError)
FIRST_SEALED_VERSION = 2


class Damaged(UserError):
    """A file that is cut short, or whose content is not what was written."""


class OtherKind(UserError):
    """A file that is not of the format that was asked for."""


def stored_version(file: h5py.File) -> int:
    """The version of the format in which an open file was written."""
    return int(file.attrs["format_version"])


def reserve(file: h5py.File, bulk: dict[str, Rows]) -> list[int]:
    """Make room for large tables at the end of a file. Gives the offset of each."""
    datasets = [
        file.create_dataset(name, (sum(map(len, rows)), rows[0].shape[1]), rows[0].dtype)
        for name, rows in bulk.items()
    ]
    for dataset in datasets:
        dataset[0, 0] = 0  # HDF5 gives a dataset its place at the first write.
    return [dataset.id.get_offset() for dataset in datasets]


@dataclass(frozen=True)
class Opened:
    """An open file and its bytes. `seal` is None unless the file has one that fits."""

    file: h5py.File
    stream: BinaryIO
    seal: Seal | None

    @property
    def altered(self) -> bool:
        """Whether the file is known to have changed since it was written."""
        return self.seal is None and stored_version(self.file) >= FIRST_SEALED_VERSION


@dataclass(frozen=True)
class Format:
    """A kind of HDF5 file, with the methods that write it safely and check it on reading.

    noun: "project" or "model".
    version: the format that this release writes.
    if_other, if_damaged: what to tell the user to do with a file of another kind, and with a broken
        one.
    """

    noun: str
    version: int
    if_other: str
    if_damaged: str

    @property
    def name(self) -> str:
        """The name that is stored in the file, such as "RamanPlate project"."""
        return f"RamanPlate {self.noun}"

    @contextmanager
    def writing(
        self,
        path: Path,
        bulk: dict[str, Rows] | None = None,
        mark: str | None = None,
        before_swap: Callable[[Seal], object] = lambda seal: None,
    ) -> Iterator[h5py.File]:
        """A file to fill, which then takes the place of `path`.

        bulk: large tables that the caller has made room for with `reserve`. They are written
            with no copy made in memory.
        mark: the name of a dataset of one zero byte, which may later be written in place.
        before_swap: called when the new file is on disk. If it raises, the old file stays.
        """
        # The rest is built in memory, because HDF5 can crash the process when a write fails.
        image, sealed = io.BytesIO(), self.version >= FIRST_SEALED_VERSION
        with h5py.File(image, "w") as file:
            if sealed:
                file["seal"] = np.zeros(SEAL_BYTES, np.uint8)
            file.attrs.update(format=self.name, format_version=self.version)
            yield file
            places = {file[name].id.get_offset(): rows for name, rows in (bulk or {}).items()}
            seal_at = file["seal"].id.get_offset() if sealed else 0
            mark_at = file[mark].id.get_offset() if mark else 0
        with replacing(path) as target:
            checksum = 0
            for piece in _pieces(image.getbuffer(), places):
                target.write(piece)
                checksum = zlib.crc32(piece, checksum)
            seal = Seal(self.name, self.version, seal_at, mark_at, checksum)
            if sealed:
                target.seek(seal_at)
                target.write(seal.packed())
            # Syncing is the slow part, and should be over before `before_swap` makes its checks.
            target.flush()
            os.fsync(target.fileno())
            before_swap(seal)

    def check(self, path: Path) -> None:
        """Refuses a file of another kind or from a newer release, and reads as little as it can."""
        with self._stream(path) as stream:
            if self._own_seal(path, stream):
                return
        with self.opening(path):
            pass

    @contextmanager
    def reading(self, path: Path) -> Iterator[h5py.File]:
        """A file of any version up to this one: `stored_version` says which. Never writes.

        From version 2 on, a file of which any byte has changed is refused as `Damaged`.
        """
        with self.opening(path) as opened:
            if opened.altered:
                raise ValueError("it is not as it was saved")
            yield opened.file

    @contextmanager
    def opening(self, path: Path) -> Iterator[Opened]:
        """As `reading`, but the caller decides what to make of a file that was altered."""
        with self._stream(path) as stream:
            seal = self._own_seal(path, stream)
            fits = seal is not None and seal.fits(stream)
            if not (seal or h5py.is_hdf5(path)):
                raise self._unrecognised(path, stream)
            if not fits and try_reading(path).crashed:
                raise ValueError("its structure cannot be read")
            with h5py.File(stream, "r") as file:
                if str(file.attrs.get("format")) != self.name:
                    raise self._unrecognised(path, stream)
                self._check_version(path, stored_version(file), seal)
                yield Opened(file, stream, seal if fits else None)

    @contextmanager
    def _stream(self, path: Path) -> Iterator[BinaryIO]:
        """The file's bytes. Whatever goes wrong in reading them becomes a `UserError`."""
        try:
            if not path.exists():
                raise UserError(f"There is no {self.noun} at {path}.")
            if not path.is_file() or not path.stat().st_size:
                raise self._other(path)
            with path.open("rb") as stream:
                yield stream
        except PermissionError as error:
            raise UserError(
                f"Cannot read {path}. Another program may have locked it, or it is not yours."
            ) from error
        except ChildProcessError as error:
            raise UserError(f"Cannot start the process that checks {path}: {error}") from error
        except DAMAGE_ERRORS as error:
            raise self._damaged(path, str(error).partition("\n")[0]) from error

    def _own_seal(self, path: Path, stream: BinaryIO) -> Seal | None:
        """The file's seal, if any. Refuses that of another kind of file or of a newer release."""
        seal = find_seal(stream)
        if seal and seal.name != self.name:
            raise self._other(path)
        if seal and seal.version > self.version:
            raise newer_release(path, seal.version, self.version)
        return seal

    def _check_version(self, path: Path, version: int, seal: Seal | None) -> None:
        if seal and version > self.version:
            raise ValueError(f"saved in format {seal.version}, it now claims a newer RamanPlate")
        if version > self.version:
            raise newer_release(path, version, self.version)
        if version < 1 or (seal and version != seal.version):
            raise ValueError(f"it was not saved in format {version}")

    def _unrecognised(self, path: Path, stream: BinaryIO) -> UserError:
        """A file that has lost its start may still carry the format's name further on."""
        with mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
            named = data.find(self.name.encode() + b"\0", 0) >= 0
        return self._damaged(path, "its start cannot be read") if named else self._other(path)

    def _other(self, path: Path) -> OtherKind:
        return OtherKind(f"{path} is not a {self.name}, and was left as it is. {self.if_other}")

    def _damaged(self, path: Path, cause: str) -> Damaged:
        return Damaged(
            f"{path} is damaged or incomplete, and was left as it is. If it was copied, copy "
            f"it again. {self.if_damaged} ({cause})"
        )


def _pieces(image: memoryview, places: dict[int, Rows]) -> Iterator[memoryview]:
    """The bytes of a file: its image, with each large table at its offset."""
    position = 0
    for offset in sorted(places):
        yield image[position:offset]
        for part in places[offset]:
            yield np.ascontiguousarray(part).data
        position = offset + sum(part.nbytes for part in places[offset])
    yield image[position:]
