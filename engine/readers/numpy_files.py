"""NumPy's .npy and .npz files. Pickled objects are never loaded, since that can run code."""

import io
import zipfile

import numpy as np

from ..base.errors import UserError
from .archives import check_unpacked
from .arrays import Arrays, read_arrays
from .binary import foreign
from .reading import Reading, Source

_NPY = b"\x93NUMPY"


def recognises(source: Source) -> bool:
    """Whether it is an .npy file by its signature, or an .npz file by its name."""
    is_npz = source.data.startswith(b"PK") and source.path.suffix.lower() == ".npz"
    return is_npz or source.data.startswith(_NPY)


def read(source: Source) -> list[Reading]:
    """The spectra among the file's arrays. The fields of a record array count as arrays."""
    arrays: Arrays = {}
    pickled = []
    with foreign("NumPy file"):
        for name, data in _npy_files(source).items():
            if _holds_objects(data):
                pickled.append(f"{name} (Python objects: save it with astype(str) or as numbers)")
                continue
            array = np.load(io.BytesIO(data), allow_pickle=False)
            fields = array.dtype.names
            arrays |= {field: array[field] for field in fields} if fields else {name: array}
        if pickled and not arrays:
            raise UserError(
                "this NumPy file holds pickled Python objects, which are not safe to load. Save "
                "plain arrays with numpy.savez."
            )
        return [read_arrays(arrays, pickled)]


def _npy_files(source: Source) -> dict[str, bytes]:
    """Each array's bytes, by its name. An .npz file is a zip archive of .npy files."""
    if source.data.startswith(_NPY):
        return {"its array": source.data}
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        entries = [entry for entry in archive.infolist() if entry.filename.endswith(".npy")]
        check_unpacked([entry.file_size for entry in entries])
        return {entry.filename.removesuffix(".npy"): archive.read(entry) for entry in entries}


def _holds_objects(data: bytes) -> bool:
    """The header is one line, in which '|O' is the type of Python objects."""
    return b"'|O'" in data[10 : data.find(b"\n", 10)]
