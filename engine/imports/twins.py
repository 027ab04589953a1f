"""Finding the spectra that are one measurement, by their values alone.

Saving a table again may round its numbers, turn its axis round or round that too. So spectra are
compared in order of rising Raman shift, to about six digits, and the axis itself is ignored.
"""

import hashlib
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ramanplate.engine.project.contents import Block
from ramanplate.engine.spectra import ascending

# Allowed differences, as shares of the value and of the spectrum's largest. Together they stay
# under one count of a 16-bit detector.
_OF_VALUE, _OF_LARGEST = 6e-6, 1e-6
# A row that changes value at fewer points is flat. Distinct samples can share such a row.
_FEWEST_CHANGES = 5
_PROBES = np.linspace(0.05, 0.95, 12)

# A block, and the number of a row in it.
Row = tuple[Block, int]


def rows_of(blocks: Sequence[Block]) -> list[Row]:
    """In order of id."""
    by_id = {key: (block, at) for block in blocks for at, key in enumerate(block.ids.tolist())}
    return [by_id[key] for key in sorted(by_id)]


def values_of(row: Row) -> np.ndarray:
    """The values that are not missing, in order of rising shift, as a raw export has them."""
    block, at = row
    values, steps = block.intensity[at], np.diff(block.axis)
    if (steps < 0).all():
        values = values[::-1]
    elif not (steps > 0).all():
        values = ascending(block.axis, values[None].astype(float))[1][0]
    return values[np.isfinite(values)].astype(float, copy=False)


def checksum(row: Row) -> str:
    """Equal for a spectrum in any project that was made from the same file."""
    return hashlib.sha256(values_of(row).tobytes()).hexdigest()


def find_twins(rows: Sequence[Row]) -> tuple[list[int], list[bool]]:
    """For each row, the position of the first with the same values, and whether it is flat."""
    from scipy.spatial import KDTree

    sketches, flat = np.zeros((len(rows), 3 + len(_PROBES))), []
    for sketch, values in zip(sketches, map(values_of, rows), strict=True):
        flat.append(int(np.count_nonzero(values[1:] != values[:-1])) < _FEWEST_CHANGES)
        if len(values):
            sketch[:3] = values.min(), values.max(), len(values)
            sketch[3:] = values[(_PROBES * len(values)).astype(int)]
    # Only spectra whose sketches agree are compared in full.
    sketches, sketch_of = np.unique(sketches.clip(-1e100, 1e100), axis=0, return_inverse=True)
    reach = (_OF_VALUE + _OF_LARGEST) * np.abs(sketches[:, :2]).max(axis=1)
    near = KDTree(sketches).query_ball_point(sketches, reach, p=np.inf)
    firsts: dict[int, list[int]] = defaultdict(list)
    twins = []
    for at, sketch in enumerate(sketch_of.tolist()):
        earlier = sorted(first for other in near[sketch] for first in firsts[other])
        twins.append(next((first for first in earlier if _agree(rows[at], rows[first])), at))
        if twins[-1] == at:
            firsts[sketch].append(at)
    return twins, flat


def _agree(first: Row, second: Row) -> bool:
    one, other = values_of(first), values_of(second)
    slack = _OF_LARGEST * np.abs(one).max(initial=0)
    return len(one) == len(other) and np.allclose(one, other, _OF_VALUE, slack)
