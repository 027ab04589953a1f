"""MATLAB files: WITec's export, or plain arrays."""

import io
from typing import Any

import numpy as np

from . import matlab_check, matlab_hdf5, witec_mat
from .arrays import Arrays, read_arrays
from .binary import foreign
from .reading import Reading, Source


def read(source: Source) -> list[Reading]:
    """Each scan of a WITec export, or else the spectra among the file's arrays."""
    with foreign("MATLAB file"):
        variables = _variables(source.data)
        if scans := [value for value in variables.values() if witec_mat.is_scan(value)]:
            return witec_mat.read_scans(scans)
        arrays: Arrays = {}
        unread: list[str] = []
        for name, value in variables.items():
            _collect(name, value, arrays, unread)
        return [read_arrays(arrays, unread)]


def _variables(data: bytes) -> dict[str, Any]:
    """The file's variables by name, with structures as dictionaries."""
    from scipy.io import loadmat

    if matlab_hdf5.is_hdf5(data):
        return matlab_hdf5.variables(data)
    matlab_check.check(data)
    loaded = loadmat(io.BytesIO(data), simplify_cells=True)
    return {name: value for name, value in loaded.items() if not name.startswith("__")}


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
