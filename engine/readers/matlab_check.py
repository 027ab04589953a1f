"""A check of a MATLAB file of version 5 to 7, before SciPy reads it.

SciPy trusts the types and sizes in a file, and a wrong one can crash the whole program. The codes
are those of MathWorks's "MAT-File Format".
"""

import struct
import zlib

import numpy as np

from ..base import limits
from .archives import check_unpacked

_HEADER_BYTES = 128
# The types of the elements that a file consists of.
_MATRIX, _COMPRESSED = 14, 15
_NUMBERS_AND_TEXT = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
# The classes of a matrix, and its flag for having an imaginary part.
_CELL, _STRUCT, _OBJECT, _CHAR, _SPARSE, _LAST_NUMERIC, _COMPLEX = 1, 2, 3, 4, 5, 15, 0x800


def check(data: bytes) -> None:
    """Raises ValueError or zlib.error if the file is damaged, and UserError if it is too large."""
    order = "<" if data[126:_HEADER_BYTES] == b"IM" else ">"
    at, unpacked_bytes = _HEADER_BYTES, 0
    while at < len(data):
        kind, size = struct.unpack_from(f"{order}II", data, at)
        variable = memoryview(data)[at : at + 8 + size]
        at += 8 + size
        if kind == _COMPRESSED:
            room = limits.MOST_FILE_BYTES + 1 - unpacked_bytes
            variable = memoryview(zlib.decompressobj().decompress(variable[8:], room))
            unpacked_bytes += len(variable)
            check_unpacked([unpacked_bytes])
        matrices = _matrices(variable, order)
        if not all(_is_sound(parts, len(matrices), order) for parts in matrices if parts):
            raise ValueError("a variable's parts do not fit together")


def _matrices(variable: memoryview, order: str) -> list[list[memoryview]]:
    """The variable's matrix and those inside it, each as its flags, shape, name and values.

    Like SciPy, this ignores the size of an inner matrix, which WITec states wrongly.
    """
    matrices: list[list[memoryview]] = []
    at = 0
    while at + 8 <= len(variable):
        kind, size = struct.unpack_from(f"{order}II", variable, at)
        start = at + 8
        if kind == _MATRIX:
            matrices.append([])
            at = start
            continue
        if kind >> 16:  # A small element has its size beside its type, and takes 8 bytes in all.
            kind, size, start = kind & 0xFFFF, kind >> 16, at + 4
        if kind not in _NUMBERS_AND_TEXT or not matrices or start + size > len(variable):
            raise ValueError("a variable's parts do not fit together")
        matrices[-1].append(variable[start : start + size])
        at = start + size + -(start + size) % 8
    return matrices


def _is_sound(parts: list[memoryview], matrices: int, order: str) -> bool:
    """Whether a matrix has the parts that its class needs, in a variable of so many matrices."""
    flags, _ = struct.unpack(f"{order}II", parts[0])
    matrix_class = flags & 0xFF
    if matrix_class in (_CELL, _STRUCT, _OBJECT):
        return bool(0 <= np.frombuffer(parts[1], f"{order}i4").prod(dtype=float) <= matrices)
    if _CHAR <= matrix_class <= _LAST_NUMERIC:
        needed = (6 if matrix_class == _SPARSE else 4) + bool(flags & _COMPLEX)
        if len(parts) != needed or len(parts[1]) < 8:
            return False
        # SciPy makes up text that has a shape and no content.
        letters = np.frombuffer(parts[1], f"{order}i4").prod(dtype=float)
        return matrix_class != _CHAR or bool(letters <= max(len(parts[3]), 1000))
    return True
