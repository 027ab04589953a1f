"""MATLAB files up to version 7: WITec's export, or plain arrays."""

import io
import struct
import zlib

import numpy as np

from ramanplate.engine.errors import UserError
from ramanplate.engine.limits import MOST_FILE_BYTES
from ramanplate.engine.readers import witec_mat
from ramanplate.engine.readers.archives import check_unpacked
from ramanplate.engine.readers.arrays import Arrays, read_arrays
from ramanplate.engine.readers.binary import foreign
from ramanplate.engine.readers.reading import Reading, Source

_HEADER_BYTES = 128
# The types of the elements that a file consists of, from MathWorks's "MAT-File Format".
_MATRIX, _COMPRESSED = 14, 15
_NUMBERS_AND_TEXT = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
# The classes of a matrix, and its flag for having an imaginary part.
_CELL, _STRUCT, _OBJECT, _CHAR, _SPARSE, _LAST_NUMERIC, _COMPLEX = 1, 2, 3, 4, 5, 15, 0x800


def read(source: Source) -> list[Reading]:
    """Each scan of a WITec export, or else the spectra among the file's arrays."""
    from scipy.io import loadmat

    if source.data.startswith(b"MATLAB 7.3"):
        raise UserError(
            "it is a MATLAB file of version 7.3, which cannot be read. In MATLAB, save it with "
            "save(name, '-v7')."
        )
    with foreign("MATLAB file"):
        order = "<" if source.data[126:_HEADER_BYTES] == b"IM" else ">"
        _check_variables(memoryview(source.data)[_HEADER_BYTES:], order)
        loaded = loadmat(io.BytesIO(source.data), simplify_cells=True)
        variables = {name: value for name, value in loaded.items() if not name.startswith("__")}
        if scans := [value for value in variables.values() if witec_mat.is_scan(value)]:
            return witec_mat.read_scans(scans)
        arrays: Arrays = {}
        unread: list[str] = []
        for name, value in variables.items():
            _collect(name, value, arrays, unread)
        return [read_arrays(arrays, unread)]


def _collect(name: str, value: object, arrays: Arrays, unread: list[str]) -> None:
    """Adds a variable to `arrays`, a structure as its fields, or else the name to `unread`."""
    if isinstance(value, dict):
        for field, content in value.items():
            _collect(f"{name}.{field}", content, arrays, unread)
        return
    if isinstance(value, list) and value and all(isinstance(each, dict) for each in value):
        for field in value[0]:
            _collect(f"{name}.{field}", [each.get(field) for each in value], arrays, unread)
        return
    if isinstance(value, np.ndarray) and value.dtype == object:
        value = value.tolist()
    array = _stacked(value) if isinstance(value, list) else np.asarray(value)
    if array is None or array.dtype.kind not in "biufU":
        unread.append(name)
    else:
        arrays[name] = array


def _stacked(cells: list) -> np.ndarray | None:
    """Cells of one shape as one array, or None. An axis that every cell repeats is kept once."""
    if any(isinstance(cell, str) for cell in cells):
        cells = [cell if np.size(cell) else "" for cell in cells]
    try:
        array = np.array(cells)
    except ValueError:
        return None
    return array[0] if array.ndim == 2 and len(array) and (array == array[0]).all() else array


def _elements(data: memoryview, order: str) -> list[tuple[int, memoryview]]:
    """The type and the content of each element in these bytes."""
    elements, at = [], 0
    while at + 8 <= len(data):
        kind, size = struct.unpack_from(f"{order}II", data, at)
        if kind >> 16:  # A small element has its size beside its type, and takes 8 bytes in all.
            elements.append((kind & 0xFFFF, data[at + 4 : at + 4 + min(kind >> 16, 4)]))
            at += 8
            continue
        if at + 8 + size > len(data):
            raise ValueError("it ends before its values do")
        elements.append((kind, data[at + 8 : at + 8 + size]))
        at += 8 + size + (0 if kind == _COMPRESSED else -size % 8)
    return elements


def _check_variables(data: memoryview, order: str) -> None:
    """SciPy trusts the types and sizes in a file, and a wrong one can crash the whole program."""
    sizes: list[int] = []
    for kind, content in _elements(data, order):
        if kind == _COMPRESSED:
            unpacked = zlib.decompressobj().decompress(content, MOST_FILE_BYTES + 1 - sum(sizes))
            sizes.append(len(unpacked))
            check_unpacked(sizes)
            ((kind, content),) = _elements(memoryview(unpacked), order)
        _check_matrix(content, order)


def _check_matrix(data: memoryview, order: str) -> None:
    """A matrix is its flags, its shape, its name, and then its values or other matrices."""
    if not len(data):
        return
    parts = _elements(data, order)
    (flags,) = struct.unpack_from(f"{order}I", parts[0][1])
    kinds, matrix_class = [kind for kind, _ in parts], flags & 0xFF
    if matrix_class in (_CELL, _STRUCT, _OBJECT):
        cells = np.frombuffer(parts[1][1], f"{order}i4").prod(dtype=float)
        is_sound = 0 <= cells <= max(kinds.count(_MATRIX), 1)
    elif _CHAR <= matrix_class <= _LAST_NUMERIC:
        expected = (6 if matrix_class == _SPARSE else 4) + bool(flags & _COMPLEX)
        is_sound = len(parts) == expected and _MATRIX not in kinds and len(parts[1][1]) >= 8
    else:
        is_sound = True
    if not is_sound or len(parts[0][1]) != 8 or set(kinds) - _NUMBERS_AND_TEXT - {_MATRIX}:
        raise ValueError("a variable's parts do not fit together")
    for kind, content in parts:
        if kind == _MATRIX:
            _check_matrix(content, order)
