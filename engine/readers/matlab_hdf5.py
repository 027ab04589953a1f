"""The variables of a MATLAB file of version 7.3, which is HDF5 behind MATLAB's header."""

from typing import Any

import numpy as np

from .archives import check_unpacked
from .binary import as_file

_HDF5_AT, _HDF5 = 512, b"\x89HDF"
_NUMERIC_CLASSES = ("double", "single", "logical", "int", "uint")


def is_hdf5(data: bytes) -> bool:
    """Whether a MATLAB file is of version 7.3."""
    return data.startswith(_HDF5, _HDF5_AT)


def variables(data: bytes) -> dict[str, Any]:
    """Arrays, text, cells as lists and structures as dictionaries. Anything else is None."""
    import h5py

    from ..base.hdf5_trial import try_reading

    with as_file(data) as path:
        if try_reading(path).crashed:
            raise ValueError("HDF5 cannot read it")
        with h5py.File(path, "r") as file:
            sizes: list[int] = []
            file.visititems(lambda _, item: sizes.append(getattr(item, "nbytes", 0)))
            check_unpacked([sum(sizes)])
            return {name: _value(file[name]) for name in file if not name.startswith("#")}


def _value(item: Any) -> Any:
    kind = np.bytes_(item.attrs.get("MATLAB_class", b"")).decode()
    if not hasattr(item, "dtype"):
        return {name: _value(item[name]) for name in item} if kind == "struct" else None
    if item.attrs.get("MATLAB_empty"):
        return ""
    # MATLAB keeps arrays column by column, so HDF5 has their dimensions in reverse.
    array = item[()].T
    if array.dtype == object:
        return [_value(item.file[reference]) for reference in array.ravel()]
    if kind == "char":
        lines = [row.astype("<u2").tobytes().decode("utf-16-le", "replace") for row in array]
        return lines[0] if len(lines) == 1 else lines
    return np.squeeze(array) if kind.startswith(_NUMERIC_CLASSES) else None
