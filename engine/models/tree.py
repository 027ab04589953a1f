"""Growing one tree of a forest, in loops that numba compiles at first use and keeps on disk.

scikit-learn's builder sorts anew for each point at each node, which is most of an audit's time.
Here each point is ranked once for all trees. The random draws and the Gini rule are scikit-learn's,
so a seed gives its trees, unless a drawn point has one value throughout a node.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros

# Values that are closer than this count as equal.
_SAME = np.float32(1e-7)
_compiled = njit(nogil=True, cache=True, error_model="numpy")


class Ranked(NamedTuple):
    """values, ranks: (points, spectra). Ranks count from 0 within a point. classes: (spectra,)."""

    values: np.ndarray
    ranks: np.ndarray
    classes: np.ndarray


class Nodes(NamedTuple):
    """A tree, each parent before its children. A spectrum goes right if above the threshold.

    children: (nodes, 2), -1 at a leaf. counts: (nodes, classes), the draws that reach each node.
    """

    children: np.ndarray
    points: np.ndarray
    thresholds: np.ndarray
    counts: np.ndarray


def ranked(intensity: np.ndarray, classes: np.ndarray) -> Ranked:
    """From (spectra, points), and classes that count from 0."""
    values = np.ascontiguousarray(intensity.T, np.float32)
    ranks = np.empty(values.shape, np.int32)
    for own, its_values in zip(ranks, values, strict=True):
        own[its_values.argsort()] = np.arange(len(own))
    return Ranked(values, ranks, classes.astype(np.int64))


def grow(data: Ranked, draws: np.ndarray, tries: int, seed: int) -> Nodes:
    """A tree with pure leaves, which tries so many points at each node.

    draws: (spectra,), how often each was drawn for this tree.
    """
    rows = np.flatnonzero(draws)
    most, classes = 2 * len(rows), data.classes.max() + 1
    nodes = Nodes(
        np.full((most, 2), -1), np.zeros(most, np.int64), np.zeros(most), np.zeros((most, classes))
    )
    used = _grow(data, draws.astype(float), rows, tries, seed or 1, nodes)
    return Nodes(*(each[:used].copy() for each in nodes))


@_compiled
def _grow(
    data: Ranked, draws: np.ndarray, rows: np.ndarray, tries: int, random: int, nodes: Nodes
) -> int:
    """Fill `nodes`, depth first, and return their number. A node's spectra are a run of `rows`."""
    points, spectra = data.values.shape
    shuffled, in_order = np.arange(points), np.empty(len(rows), np.int64)
    marks, row_at = np.zeros(spectra // 64 + 1, np.uint64), np.empty(spectra, np.int64)
    left = np.empty(nodes.counts.shape[1])
    waiting, node = [(0, len(rows), 0, 0)], -1
    while waiting:
        start, end, parent, side = waiting.pop()
        node += 1
        if node:
            nodes.children[parent, side] = node
        own, counts, kinds = rows[start:end], nodes.counts[node], 0
        for row in own:
            kinds += counts[data.classes[row]] == 0
            counts[data.classes[row]] += draws[row]
        least, lower, tried = np.inf, 0, 0
        # If all the points that were tried are constant here, it tries more.
        while kinds > 1 and tried < points and (tried < tries or not lower):
            random, untried = _next_random(random), points - tried
            drawn, tried = random % 2**31 % untried, tried + 1
            point = shuffled[drawn]
            shuffled[drawn], shuffled[untried - 1] = shuffled[untried - 1], point
            _sort(own, data.ranks[point], marks, row_at, in_order)
            values, rising = data.values[point], in_order[: len(own)]
            least, at = _best_cut(rising, values, data.classes, draws, counts, left, least)
            if at:
                lower, nodes.points[node] = at, point
                nodes.thresholds[node] = values[rising[at - 1]] / 2.0 + values[rising[at]] / 2.0
        if lower:
            _sort(own, data.ranks[nodes.points[node]], marks, row_at, own)
            waiting.append((start + lower, end, node, 1))
            waiting.append((start, start + lower, node, 0))
    return node + 1


@_compiled
def _next_random(state: int) -> int:
    """Marsaglia's xorshift of 32 bits: J. Stat. Softw. 8:14 (2003)."""
    state ^= (state << 13) & 0xFFFFFFFF
    state ^= state >> 17
    return state ^ (state << 5) & 0xFFFFFFFF


@_compiled
def _sort(
    rows: np.ndarray, ranks: np.ndarray, marks: np.ndarray, row_at: np.ndarray, into: np.ndarray
) -> None:
    """Sort `rows` by rank, with no comparison: mark a bit for each rank, and read the bits off."""
    for row in rows:
        rank = ranks[row]
        row_at[rank] = row
        marks[rank >> 6] |= np.uint64(1) << np.uint64(rank & 63)
    done = 0
    for word in range(len(marks)):
        bits, marks[word] = marks[word], 0
        while bits:
            into[done] = row_at[64 * word + np.int64(trailing_zeros(bits))]  # type: ignore[call-arg]
            bits &= bits - np.uint64(1)
            done += 1


@_compiled
def _best_cut(
    rising: np.ndarray,
    values: np.ndarray,
    classes: np.ndarray,
    draws: np.ndarray,
    counts: np.ndarray,
    left: np.ndarray,
    least: float,
) -> tuple[float, int]:
    """The least Gini impurity, and how many rows lie below that cut. 0 if none beats `least`."""
    on_left = on_right = squares_left = squares_right = 0.0
    for kind in range(len(counts)):
        left[kind] = 0
        on_right += counts[kind]
        squares_right += counts[kind] * counts[kind]
    best = 0
    for at in range(1, len(rising)):
        row = rising[at - 1]
        kind, moved = classes[row], draws[row]
        squares_left += moved * (2 * left[kind] + moved)
        squares_right -= moved * (2 * (counts[kind] - left[kind]) - moved)
        left[kind] += moved
        on_left, on_right = on_left + moved, on_right - moved
        impurity = on_right * (1 - squares_right / (on_right * on_right))
        impurity += on_left * (1 - squares_left / (on_left * on_left))
        if impurity < least and values[rising[at]] > values[row] + _SAME:
            least, best = impurity, at
    return least, best
