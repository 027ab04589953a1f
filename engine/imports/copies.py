"""Finding the spectra of a table that was saved again with fewer decimals or fewer columns."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..project.contents import Block
from .twins import Row

_MOST_DECIMALS, _PROBES = 8, 12
# Rounded to fewer levels than this, or cut to fewer points, two measurements could be the same.
_FEWEST_LEVELS = 30


@dataclass(frozen=True, eq=False)
class _Rounded:
    """The rows on one axis that were rounded alike, by at most `error`."""

    axis: np.ndarray
    error: float
    places: list[int]


def find_copies(rows: Sequence[Row], first_new: int) -> dict[int, int]:
    """Maps each rounded or cropped copy among `rows[first_new:]` to its original's position."""
    if all(len(block.ids) == 1 for block, _ in rows[first_new:]):
        return {}
    errors = {block: _rounding_error(block) for block in dict.fromkeys(block for block, _ in rows)}
    if len({(len(block.axis), error) for block, error in errors.items()}) == 1:
        return {}
    keys = {block: (block.axis.tobytes(), error) for block, error in errors.items()}
    places, axes = defaultdict(list), {}
    for place, (block, _) in enumerate(rows):
        if place < first_new or len(block.ids) > 1:
            places[keys[block]].append(place)
            axes[keys[block]] = block.axis
    groups = [_Rounded(axes[key], key[1], places[key]) for key in places]
    new = [group for group in groups if group.places[-1] >= first_new]
    return {
        copy: original
        for later in new
        for earlier in groups
        if earlier.places[0] < later.places[-1]
        for copy, original in _copies(rows, later, earlier)
        if copy >= first_new
    }


def _rounding_error(block: Block) -> float:
    some = block.intensity[[0, -1], :200].astype(float)
    for decimals in range(_MOST_DECIMALS):
        if np.array_equal(some, some.round(decimals), equal_nan=True):
            return 0.501 / 10**decimals
    return 0


def _copies(rows: Sequence[Row], later: _Rounded, earlier: _Rounded) -> Iterator[tuple[int, int]]:
    """The positions of each copy in `later` and of its original in `earlier`.

    A longer spectrum is never the copy, since leaving it out would lose its other points.
    """
    cut_off = len(earlier.axis) - len(later.axis)
    if cut_off < 0 or (cut_off == 0 and later.error == earlier.error):
        return
    from scipy.spatial import KDTree  # Slow to import, and seldom needed.

    apart, points = KDTree(earlier.axis[:, None]).query(later.axis[:, None])
    if apart.max() > 0.501 or len(points) < _FEWEST_LEVELS:
        return
    error = max(later.error, earlier.error)
    probes = np.linspace(0, len(points) - 1, _PROBES).astype(int)

    def values(place: int, at: np.ndarray | slice) -> np.ndarray:
        block, row = rows[place]
        return np.nan_to_num(block.intensity[row, at].astype(float), posinf=0, neginf=0)

    originals = KDTree([values(place, points[probes]) for place in earlier.places])
    sketches = [values(place, probes) for place in later.places]
    distances, nearest = originals.query(sketches, p=np.inf, distance_upper_bound=error + 1e-9)
    for at in np.flatnonzero(np.isfinite(distances)):
        copy, original = later.places[at], earlier.places[nearest[at]]
        one, other = values(copy, slice(None)), values(original, points)
        is_distinctive = min(len(np.unique(one)), len(np.unique(other))) >= _FEWEST_LEVELS
        if original < copy and is_distinctive and np.abs(one - other).max() <= error:
            yield copy, original
