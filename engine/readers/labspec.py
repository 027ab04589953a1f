"""Horiba LabSpec 6: its own .l6s files, and its export as XML.

Both hold the same tree, whose nodes have a number for a name. It is read into dictionaries first.
Horiba publishes no description, so the layout of .l6s is that seen in real files.
"""

import re
import struct
from typing import Any
from xml.etree.ElementTree import Element, fromstring

import numpy as np

from ..base.errors import UserError
from .assembly import MICROMETRES, SECONDS, assemble, with_facts
from .binary import foreign, head, numbers_at, text_at
from .reading import Reading, Source

_Tree = dict[int, Any]

# The formats of nodes.
_INTEGER, _DOUBLE, _FLOATS, _TEXT, _WIDE_TEXT, _BRANCH = 4, 5, 6, 7, 8, 9
# The names of nodes.
_DATA, _AXES, _TYPE, _UNIT, _VALUES = 0x7A74D9D6, 0x7B697861, 0x6D707974, 0x7C696E75, 0x7D6CD4DB
_SETTINGS, _NAME, _VALUE, _NUMBER = 0x6C62D4D9, 0x6D6D616E, 0x7D6C61DB, 0x08736F70
# An .l6s file lists this branch, but leaves out what is in it.
_TEMPORARY = 0x786D6574
# There a node is its format, flags, name, and 8 bytes: its value, or an address and a length.
_NODE = struct.Struct("<BB6xI4x8s")
_ROOT_AT = 76
_VALUE_FOLLOWS = 0x10
_ITEM_BYTES = {_FLOATS: 4, _TEXT: 1, _WIDE_TEXT: 2}
_EXPORT = "In LabSpec, save it as XML or as text."


def recognises_xml(source: Source) -> bool:
    """Whether the file is XML that LabSpec exported."""
    return head(source).startswith("<") and "<lsx_data" in head(source)


def read_l6s(source: Source) -> list[Reading]:
    """A single spectrum. Maps and series are refused, with how to export them."""
    with foreign("LabSpec file"):
        tree: _Tree = {}
        notes = []
        *_, root = _NODE.unpack_from(source.data, _ROOT_AT)
        try:
            _fill_branch(tree, source.data, _ROOT_AT + _NODE.size, _length(root), {})
        except ValueError:
            if _DATA not in tree:
                raise
            notes.append("its spectrum is whole, but not all that follows it could be read")
        intensity, _, *others = _axes(tree)
        if any(len(axis.get(_VALUES, ())) > 1 for axis in others) or _VALUES not in intensity:
            raise UserError(f"it is a LabSpec map or series, which cannot be read. {_EXPORT}")
        return [_reading(tree, intensity[_VALUES][None]).with_notes(*notes)]


def read_xml(source: Source) -> list[Reading]:
    """A single spectrum, a series or a map, with its times or positions."""
    with foreign("LabSpec XML file"):
        root = fromstring(source.text.lstrip())
        (tree,) = root.findall("LSX_Tree")
        rows = [_floats(row.text) for row in root.findall("LSX_Matrix/LSX_Row")]
        return [_reading(_xml_branch(tree), np.array(rows))]


def _length(value: bytes) -> int:
    return int.from_bytes(value[4:], "little")


def _fill_branch(tree: _Tree, data: bytes, at: int, count: int, seen: dict[bytes, object]) -> int:
    """Adds the `count` nodes at this offset to `tree`, each once it is whole. Returns their end.

    After the nodes come their longer values and their own branches, in the same order. One that
    several nodes share is written only once, so `seen` keeps them by their address.
    """
    nodes = numbers_at(data, at, f"V{_NODE.size}", count)
    at += nodes.nbytes
    for form, flags, name, value in _NODE.iter_unpack(nodes.tobytes()):
        if name == _TEMPORARY:
            continue
        if not flags & _VALUE_FOLLOWS:
            tree[name] = _binary_value(form, value)
        elif value in seen and _length(value):
            tree[name] = seen[value]
        elif form == _BRANCH:
            branch: _Tree = {}
            at = _fill_branch(branch, data, at, _length(value), seen)
            tree[name] = seen[value] = branch
        elif form in _ITEM_BYTES:
            content = numbers_at(data, at, "u1", _length(value) * _ITEM_BYTES[form]).tobytes()
            at += len(content)
            tree[name] = seen[value] = _binary_value(form, content)
        else:
            raise ValueError(f"it has a value of the unknown format {form}")
    return at


def _binary_value(form: int, value: bytes) -> object:
    if form == _INTEGER:
        return struct.unpack_from("<i", value)[0]
    if form == _DOUBLE:
        return struct.unpack("<d", value)[0]
    if form == _FLOATS:
        return np.frombuffer(value, "<f4")
    if form == _WIDE_TEXT:
        return value.decode("utf-16-le", "replace").partition("\0")[0]
    if form == _TEXT:
        return text_at(value, 0, len(value))
    return {} if form == _BRANCH else None


def _xml_branch(element: Element) -> _Tree:
    tree: _Tree = {}
    for node in element:
        form, name = int(node.attrib["Format"]), int(node.attrib["ID"], 16)
        if form == _BRANCH:
            tree[name] = _xml_branch(node)
        else:
            tree[name] = _floats(node.text) if form == _FLOATS else (node.text or "").strip()
    return tree


def _floats(text: str | None) -> np.ndarray:
    return np.array((text or "").replace(",", ".").split(), float)


def _axes(tree: _Tree) -> list[_Tree]:
    """The intensity, the spectral axis, and then any axes of position or time."""
    numbered = tree.get(_DATA, {}).get(_AXES, {})
    axes = [numbered[number] for number in sorted(numbered)]
    if len(axes) < 2:
        raise ValueError("it lists no axes")
    if axes[1].get(_TYPE) in ("X", "Y", "Z"):
        raise UserError("it holds no spectra, but a LabSpec picture or profile.")
    return axes


def _reading(tree: _Tree, values: np.ndarray) -> Reading:
    """A reading of `values`, (spectra, points), with the axes and settings in the tree."""
    intensity, spectral, *others = _axes(tree)
    units = spectral.get(_UNIT, ""), intensity.get(_UNIT, "")
    reading = assemble(spectral[_VALUES], values, _settings(tree), *units)
    others = [axis for axis in others if _VALUES in axis]
    sizes = [len(axis[_VALUES]) for axis in others]
    if others and np.prod(sizes) != len(values):
        return reading.with_notes("its positions do not match its spectra, and were left out")
    # From one spectrum to the next, the first of these axes changes fastest.
    steps = np.unravel_index(np.arange(len(values)), sizes, order="F") if others else ()
    for axis, step in zip(others, steps, strict=True):
        kind, unit = axis.get(_TYPE, ""), axis.get(_UNIT, "")
        if kind in ("X", "Y", "Z") and unit in MICROMETRES:
            facts = {f"{kind.lower()}_um": axis[_VALUES][step] * MICROMETRES[unit]}
            reading = with_facts(reading, **facts)
        elif unit in SECONDS:
            reading = with_facts(reading, time_s=axis[_VALUES][step] * SECONDS[unit])
        else:
            reading = reading.with_notes(f"its axis {kind} ({unit}) was left out")
    return reading


def _settings(tree: _Tree) -> dict[str, object]:
    """The tables of settings, whose rows have a name and a value."""
    settings = {}
    for table in tree.get(_SETTINGS, {}).values():
        for row in table.values() if isinstance(table, dict) else ():
            if not isinstance(row, dict) or _NAME not in row:
                continue
            name = row[_NAME]
            settings[name] = row.get(_VALUE)
            # A laser is shown by its name, such as "633", and has its exact line as a number.
            if re.fullmatch(r"Laser( \(nm\))?", name) and _NUMBER in row:
                settings[name] = row[_NUMBER]
    return settings
