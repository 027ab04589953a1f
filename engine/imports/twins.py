"""Finding the spectra that are one measurement, by their values alone.

Saving a table again may round its numbers, turn its axis round or round that too. So spectra are
compared in order of rising Raman shift, to about six digits, and the axis itself is ignored.
"""

import hashlib
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..data.spectra import ascending
from ..project.contents import Block

# Allowed differences, as shares of the value and of the spectrum's largest. Together they stay
# under one count of a 16-bit detector.
_OF_VALUE, _OF_LARGEST = 6e-6, 1e-6
# A row that changes value at fewer points is flat. Distinct samples can share such a row.
_FEWEST_CHANGES = 5
_PROBES = np.linspace(0.05, 0.95, 12)

# A block, and the number of a row in it.
Row = tuple[Block, int]


def rows_of(blocks: Sequence[Block]) -> list[Row]:
    """Each spectrum of these blocks as its block and row, in order of id."""
    by_id = {key: (block, at) for block in blocks for at, key in enumerate(block.ids.tolist())}
    return [by_id[key] for key in sorted(by_id)]


def values_of(row: Row) -> np.ndarray:
    """The values that are not missing, in order of rising shift, as a raw export has them."""
    block, at = row
    values, axis = block.intensity[at], block.axis
    if axis[0] > axis[-1]:
        values, axis = values[::-1], axis[::-1]
    if not (axis[1:] > axis[:-1]).all():
        values = ascending(axis, values[None].astype(float))[1][0]
    return values[np.isfinite(values)].astype(float, copy=False)


def checksum(row: Row) -> str:
    """The SHA-256 of a spectrum's values, equal in any project made from the same file."""
    return hashlib.sha256(values_of(row).tobytes()).hexdigest()


def find_twins(rows: Sequence[Row]) -> tuple[list[int], list[bool]]:
    """For each row, the position of the first with the same values, and whether it is flat."""
    sketches, flat = np.zeros((len(rows), 3 + len(_PROBES))), []
    for sketch, values in zip(sketches, map(values_of, rows), strict=True):
        flat.append(int(np.count_nonzero(values[1:] != values[:-1])) < _FEWEST_CHANGES)
        if len(values):
            sketch[:3] = values.min(), values.max(), len(values)
            sketch[3:] = values[(_PROBES * len(values)).astype(int)]
    firsts: dict[int, list[int]] = defaultdict(list)
    twins = []
    for at, group in enumerate(_groups(sketches).tolist()):
        twins.append(next((first for first in firsts[group] if _agree(rows[at], rows[first])), at))
        if twins[-1] == at:
            firsts[group].append(at)
    return twins, flat


def _groups(sketches: np.ndarray) -> np.ndarray:
    """A number for each sketch, which twins share, so that few are compared in full.

    Each column in turn splits the groups wherever its sorted values leave too wide a gap.
    """
    sketches = sketches.clip(-1e300, 1e300)
    reach = (_OF_VALUE + _OF_LARGEST) * np.abs(sketches[:, :2]).max(axis=1)
    groups = np.zeros(len(sketches), int)
    for values in sketches.T:
        order = np.lexsort((values, groups))
        widest = np.zeros(len(sketches))
        np.maximum.at(widest, groups, reach)
        splits = np.diff(groups[order]) > 0
        splits |= np.diff(values[order]) > widest[groups[order][1:]]
        groups[order] = np.concatenate([[0], splits.cumsum()])
    return groups


def _agree(first: Row, second: Row) -> bool:
    one, other = values_of(first), values_of(second)
    slack = _OF_LARGEST * np.abs(one).max(initial=0)
    return len(one) == len(other) and np.allclose(one, other, _OF_VALUE, slack)
