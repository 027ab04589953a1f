"""Finding an axis, spectra and labels among named arrays, as MATLAB and NumPy files hold them."""

import re
from dataclasses import replace

import numpy as np

from ..base.errors import UserError
from ..base.wording import listing
from ..data.labels import clean_name, clean_text
from ..data.spectra import FEWEST_POINTS
from .assembly import assemble
from .axis import counts_up, runs_one_way
from .reading import Reading

Arrays = dict[str, np.ndarray]

# Names of an axis, the best first, each with the unit that it declares.
_AXIS_NAMES = {
    r"shift|wave_?n|\b(wn|wvn|cm)": "Raman shift",
    r"wave_?l|lambda|\b(wl|nm)\b": "nm",
    r"axis|wave|freq|raman|pixel": "",
}
# These often rise steadily too.
_NO_AXIS = r"time|conc|dose|temp|depth|pos|label|class|target|\b(ids?|idx|index|t|y|z|days?|ph)\b"
_SPECTRA = r"\b(spectra|spectrum|spec|spc|intensity|intensities|counts|data|x|y)$"
_NO_SPECTRA = r"dark|background|baseline|\b(bg|mean|std|sd)\b"
_LASER = r"\b(laser|excitation)( ?(nm|line|wavelength))?$"
# An axis with no name to vouch for it must look like a detector's.
_NARROWEST_SPAN, _MOST_UNEVEN_STEPS = 50, 4
_REMEDY = "Save only an axis named shift, a matrix named spectra, and any labels, in one file."


def read_arrays(variables: Arrays, unread: list[str]) -> Reading:
    """The spectra in these arrays, found by shape and name. Raises UserError if that is in doubt.

    Arrays with one value for each spectrum become labels. Notes name all the others, and those in
    `unread`, which could not be loaded.
    """
    arrays = {name: np.squeeze(array) for name, array in variables.items()}
    numeric = {name: array for name, array in arrays.items() if array.dtype.kind in "iuf"}
    if axis_name := _axis_name(numeric):
        axis = numeric[axis_name]
        spectra_name = _spectra_name(numeric, axis_name)
        spectra = _points_last(numeric[spectra_name], spectra_name, len(axis))
        notes = [f"{spectra_name} was read as spectra, with {axis_name} as their axis"]
    else:
        spectra_name, where, table = _matrix_with_axis(numeric, unread)
        axis, spectra = table[0], table[1:]
        notes = [f"{spectra_name} was read as spectra, with its first {where} as their axis"]
    rest = {name: array for name, array in arrays.items() if name not in (axis_name, spectra_name)}
    settings = {}
    for name in list(rest):
        if name in numeric and _is_called(name, _LASER) and not rest[name].ndim:
            settings["Laser"] = rest.pop(name).item()
    labels = {}
    for name in list(rest):
        is_one_per_spectrum = spectra.ndim > 1 and rest[name].shape == spectra.shape[:-1]
        if is_one_per_spectrum and rest[name].dtype.kind in "biufUS":
            own_name = name.rpartition(".")[2]
            label = clean_name(name if own_name in labels else own_name)
            labels[label] = [_label_text(value) for value in rest.pop(name).ravel()]
    if unused := [*rest, *unread]:
        notes.append(f"these were not used: {listing(unused, 20)}")
    unit = next((unit for words, unit in _AXIS_NAMES.items() if _is_called(axis_name, words)), "")
    reading = assemble(axis, spectra, settings, unit, spectra_name)
    return replace(reading, labels=labels).with_notes(*notes)


def _is_called(name: str, words: str) -> bool:
    """Whether a variable's own name has these words, with or without its underscores as spaces."""
    own = name.rpartition(".")[2].lower()
    return bool(re.search(words, own) or re.search(words, own.replace("_", " ")))


def _could_be_axis(array: np.ndarray) -> bool:
    if array.ndim != 1 or len(array) < FEWEST_POINTS or not np.isfinite(array).all():
        return False
    return runs_one_way(array.astype(float)) and len(np.unique(array)) > 0.9 * len(array)


def _axis_name(numeric: Arrays) -> str:
    """The vector that is the axis of some other array, or "" if there is none."""
    names = [
        name
        for name, array in numeric.items()
        if _could_be_axis(array)
        and any(len(array) in other.shape for other in numeric.values() if other is not array)
    ]
    groups = [[name for name in names if _is_called(name, words)] for words in _AXIS_NAMES]
    others = [name for name in names if not _is_called(name, _NO_AXIS)]
    groups.append([name for name in others if _is_evenly_spaced(numeric[name].astype(float))])
    best = next(filter(None, groups), [""])
    if not all(np.array_equal(numeric[name], numeric[best[0]]) for name in best[1:]):
        raise UserError(f"any of {listing(best)} could be its axis. {_REMEDY}")
    return best[0]


def _spectra_name(numeric: Arrays, axis_name: str) -> str:
    points = len(numeric[axis_name])
    fitting = [
        name
        for name, array in numeric.items()
        if name != axis_name and points in array.shape and not _is_called(name, _NO_SPECTRA)
    ]
    matrices = [name for name in fitting if numeric[name].ndim > 1]
    names = matrices or [name for name in fitting if not _could_be_axis(numeric[name])]
    if len(names) > 1:
        named = [name for name in names if _is_called(name, _SPECTRA)]
        if len(named) != 1:
            raise UserError(f"any of {listing(names)} could be its spectra. {_REMEDY}")
        return named[0]
    if not names:
        raise UserError(f"it has the axis {axis_name}, but no spectra of that length. {_REMEDY}")
    return names[0]


def _points_last(spectra: np.ndarray, name: str, points: int) -> np.ndarray:
    if spectra.shape.count(points) > 1:
        raise UserError(
            f"{_described(name, spectra)} fits its axis both ways, so its spectra could be rows "
            "or columns. Save them as a table with headings."
        )
    return np.moveaxis(spectra, spectra.shape.index(points), -1)


def _matrix_with_axis(numeric: Arrays, unread: list[str]) -> tuple[str, str, np.ndarray]:
    """The one matrix that starts with its axis: its name, "row" or "column", and its values.

    The values are turned so that the axis is their first row.
    """
    found = [
        (name, where, table)
        for name, array in numeric.items()
        if array.ndim == 2 and array.size
        for where, table in (("row", array), ("column", array.T))
        if _is_evenly_spaced(table[0].astype(float))
    ]
    if len(found) == 1:
        return found[0]
    if found:
        places = listing(f"the first {where} of {name}" for name, where, _ in found)
        raise UserError(f"any of these could be its axis: {places}. {_REMEDY}")
    held = listing([*(_described(name, array) for name, array in numeric.items()), *unread])
    raise UserError(f"no spectra with an axis were found in it: {held or 'no numbers'}. {_REMEDY}")


def _is_evenly_spaced(values: np.ndarray) -> bool:
    if not _could_be_axis(values) or counts_up(values) or np.ptp(values) < _NARROWEST_SPAN:
        return False
    shortest, longest = np.percentile(np.abs(np.diff(values)), [2, 98])
    return bool(longest < _MOST_UNEVEN_STEPS * shortest)


def _described(name: str, array: np.ndarray) -> str:
    return f"{name} ({' × '.join(map(str, array.shape)) or 1})"


def _label_text(value: np.generic) -> str:
    if isinstance(value, np.bytes_):
        return clean_text(value.decode(errors="replace"))
    if isinstance(value, np.floating):
        return "" if np.isnan(value) else np.format_float_positional(value, trim="-")
    return clean_text(str(value))
