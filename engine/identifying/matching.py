"""Holding a spectrum against known ones: as a whole, and by what it has beyond the usual."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..base.errors import UserError
from ..data.spectra import FEWEST_POINTS, is_measured, pieces, spans
from ..preprocessing import axes
from ..preprocessing.despike import despiked_alone
from ..preprocessing.step import Range
from ..project.contents import Contents
from .known import MOST_OF_ONE, Known, calibrated

# The score from which a spectrum is said to look like something.
ALIKE = 0.8
# All spectra are compared on this axis. Below it lie the laser line and the filter's edge.
_STEP = 2
GRID = np.arange(300, 3800, _STEP, dtype=float)
# In cm⁻¹: the blur that evens out instruments, and the one that follows fluorescence.
_FINE, _COARSE = 5, 40
# Axes can differ by this many steps either way, and must share this many.
_SLACK, _FEWEST_SHARED = 3, 150
_FEWEST_USUAL = 3


@dataclass(frozen=True, eq=False)
class References:
    """Known spectra, and their `bands_of` as (known, points)."""

    known: Sequence[Known]
    bands: np.ndarray

    @classmethod
    def of(cls, known: Sequence[Known]) -> "References":
        rows = [bands_of(each.shift, each.intensity) for each in known]
        return cls(known, np.reshape(rows, (len(known), len(GRID))))


@dataclass(frozen=True, eq=False)
class Match:
    """is_added: whether only what the spectrum has beyond the usual one was compared.

    is_usual: whether the usual spectrum is a better match still.
    own, theirs: the two curves on `GRID` whose correlation is the score, NaN where not shared.
    """

    known: Known
    score: float
    own: np.ndarray
    theirs: np.ndarray
    is_added: bool = False
    is_usual: bool = False

    @property
    def rank(self) -> tuple[bool, float]:
        """A match that says what sets the spectrum apart comes first."""
        return self.score >= ALIKE and not self.is_usual, self.score


def bands_of(shift: np.ndarray, intensity: np.ndarray) -> np.ndarray:
    """A spectrum on `GRID`, a little blurred and without its glow. NaN where it has no value."""
    from scipy.ndimage import gaussian_filter1d

    found, is_known = np.full(len(GRID), np.nan), np.isfinite(intensity)
    shift, intensity = shift[is_known], intensity[is_known]
    for at in pieces(shift) if len(shift) >= FEWEST_POINTS else ():
        if (inside := is_measured(shift[at], GRID)).sum() >= FEWEST_POINTS:
            fine = np.arange(inside.sum() * 4) * _STEP / 4 + GRID[inside][0]
            values = np.interp(fine, shift[at], intensity[at])
            values = gaussian_filter1d(values, 4 * _FINE / _STEP, mode="nearest")[::4]
            # A slope would leave a false band at each end, so a smooth curve goes first.
            x = GRID[inside]
            values -= np.polynomial.Chebyshev.fit(x, values, min(len(x) // 100 + 1, 5))(x)
            found[inside] = values - gaussian_filter1d(values, _COARSE / _STEP)
    return found


def matches(
    contents: Contents,
    ids: np.ndarray,
    usual_ids: np.ndarray,
    references: References,
    analysed: Range,
) -> list[Match]:
    """How the mean of these spectra matches each known thing over a range, the best first.

    `usual_ids` are ordinary spectra to hold it against. It may be one of those and a contaminant.
    """
    own = _bands(contents, ids, analysed)
    if np.isfinite(own).sum() < _FEWEST_SHARED:
        raise UserError(f"The range needs {_FEWEST_SHARED * _STEP} cm⁻¹ within {spans(GRID)}.")
    others = np.setdiff1d(usual_ids, ids)
    usual = _bands(contents, others, analysed) if len(others) >= _FEWEST_USUAL else None
    found: dict[tuple[str, str], Match] = {}
    for known, bands in zip(references.known, references.bands, strict=True):
        if match := _match(known, own, bands, usual):
            key = known.name, known.kept_in
            found[key] = max(found.get(key, match), match, key=lambda each: each.rank)
    return sorted(found.values(), key=lambda each: each.rank, reverse=True)


def usual_for(ids: np.ndarray, kept: np.ndarray, neighbours: pd.Series) -> np.ndarray:
    """The kept spectra that were measured beside these or, if those are too few, all kept ones."""
    others = np.setdiff1d(kept, ids)
    beside = others[neighbours.reindex(others).isin(neighbours.reindex(ids))]
    return beside if len(beside) >= _FEWEST_USUAL else others


def _bands(contents: Contents, ids: np.ndarray, analysed: Range) -> np.ndarray:
    """Of the despiked mean of some of these spectra, on the axis that most of them have."""
    some = np.random.default_rng(0).permutation(ids)[:MOST_OF_ONE]
    part = analysed.of(max(calibrated(contents, some), key=len))
    if len(part.shift) < FEWEST_POINTS:
        return np.full(len(GRID), np.nan)
    gaps = axes.gaps(part)
    clean = part.with_intensity(despiked_alone(axes.bridged(part, gaps.ids).intensity))
    mean = pd.DataFrame(axes.with_gaps(clean, [gaps]).intensity).mean().to_numpy()
    return bands_of(part.shift, mean)


def _match(
    known: Known, own: np.ndarray, bands: np.ndarray, usual: np.ndarray | None
) -> Match | None:
    """The better way of comparing, at the best small offset. None if the axes share too little."""
    moved = np.lib.stride_tricks.sliding_window_view(
        np.pad(bands, _SLACK, constant_values=np.nan), len(GRID)
    )
    shared = np.isfinite(own) & np.isfinite(moved).all(axis=0)
    if shared.sum() < _FEWEST_SHARED:
        return None
    whole = _best(known, shared, own[shared], moved[:, shared])
    if usual is None or not np.isfinite(usual[shared]).all():
        return whole
    way = usual[shared] / (np.linalg.norm(usual[shared]) or 1)
    if whole.score >= ALIKE and whole.score > way @ own[shared] / np.linalg.norm(own[shared]):
        return whole
    rests = (each - (each @ way)[..., None] * way for each in (own[shared], moved[:, shared]))
    added = replace(_best(known, shared, *rests), is_added=True)
    return max(added, replace(whole, is_usual=True), key=lambda each: each.rank)


def _best(known: Known, shared: np.ndarray, own: np.ndarray, theirs: np.ndarray) -> Match:
    """The match with the best of their rows. Both have only the shared points."""
    sizes = np.linalg.norm(own) * np.linalg.norm(theirs, axis=1)
    scores = theirs @ own / np.where(sizes, sizes, 1)
    curves = np.full((2, len(GRID)), np.nan)
    curves[:, shared] = own, theirs[scores.argmax()]
    return Match(known, float(scores.max()), *curves)
