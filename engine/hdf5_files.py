"""What the project file and the model file share: a named, versioned HDF5 format."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from ramanplate.engine.errors import UserError, newer_release
from ramanplate.engine.files import replacing

# A table in parts, which have the same width and type.
Rows = list[np.ndarray]


class Damaged(UserError):
    """A file that is cut short, or whose content is not what was written."""


class _Padded(io.BytesIO):
    """Goes on in zeros, since HDF5 opens no file that is shorter than it says."""

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return super().seek(1 << 60) if whence == io.SEEK_END else super().seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        view = np.frombuffer(buffer, np.uint8)
        view[super().readinto(buffer) :] = 0
        return len(view)


def _reserve(file: h5py.File, bulk: dict[str, Rows]) -> dict[int, Rows]:
    """Each table by the offset at which its bytes belong."""
    datasets = [
        file.create_dataset(name, (sum(map(len, rows)), rows[0].shape[1]), rows[0].dtype)
        for name, rows in bulk.items()
    ]
    for dataset in datasets:
        dataset[0, 0] = 0  # HDF5 gives a dataset its place at the first write.
    return {each.id.get_offset(): rows for each, rows in zip(datasets, bulk.values(), strict=True)}


@dataclass(frozen=True)
class Format:
    """`if_other` and `if_damaged` are the remedies for a file of another kind and a broken one."""

    noun: str
    version: int
    if_other: str
    if_damaged: str

    @property
    def name(self) -> str:
        return f"RamanPlate {self.noun}"

    @contextmanager
    def writing(self, path: Path, bulk: dict[str, Rows] | None = None) -> Iterator[h5py.File]:
        """`bulk` names large tables. They go last in the file, with no copy made in memory."""
        # The rest is built in memory, because HDF5 can crash the process when a write fails.
        image = io.BytesIO()
        with h5py.File(image, "w") as file:
            file.attrs.update(format=self.name, format_version=self.version)
            yield file
            places = _reserve(file, bulk or {})
        built = image.getbuffer()
        with replacing(path) as target:
            for offset in sorted(places):
                target.write(built[target.tell() : offset])
                target.writelines(np.ascontiguousarray(part).data for part in places[offset])
            target.write(built[target.tell() :])

    def check(self, path: Path) -> None:
        """Refuses what `reading` would, and reads no further."""
        with self.reading(path):
            pass

    @contextmanager
    def reading(self, path: Path, *, even_if_short: bool = False) -> Iterator[h5py.File]:
        """Refuses anything that this release cannot read, and never writes."""
        other = UserError(f"{path} is not a {self.name}, and was left as it is. {self.if_other}")
        try:
            if not path.exists():
                raise UserError(f"There is no {self.noun} at {path}.")
            if not (path.is_file() and h5py.is_hdf5(path)):
                raise other
            source = _Padded(path.read_bytes()) if even_if_short else path
            # A save swaps in a new file, so HDF5's lock would only get in the way.
            with h5py.File(source, "r", locking=False) as file:
                if str(file.attrs.get("format")) != self.name:
                    raise other
                if (version := file.attrs["format_version"]) != self.version:
                    raise newer_release(path, version, self.version)
                yield file
        except PermissionError as error:
            raise UserError(
                f"Cannot read {path}. Another program may have locked it, or it is not yours."
            ) from error
        except (OSError, LookupError, ValueError, RuntimeError, TypeError) as error:
            raise Damaged(
                f"{path} is damaged or incomplete, and was left as it is. If it was copied, copy "
                f"it again. {self.if_damaged} ({str(error).splitlines()[0]})"
            ) from error
