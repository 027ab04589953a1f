"""Pairing a standard's peaks with its listed bands, and refusing what does not fit."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..base.errors import UserError
from .peaks import Peaks

_ANCHORS = 8
# The share of the listed bands in range that must be found, and of the peaks' height explained.
_LEAST_FOUND = 0.4
_LEAST_EXPLAINED = 0.6


@dataclass(frozen=True)
class Search:
    """The limits of a search for the curve from measured to true positions.

    `slopes` is the lowest and highest slope, and `order` that of the polynomial. `most_offset`
    limits the shift, and `tolerance` the miss of one band, both in the bands' unit (cm⁻¹ or nm).
    """

    slopes: tuple[float, float]
    most_offset: float
    tolerance: float
    order: int = 1


@dataclass(frozen=True, eq=False)
class Fit:
    """A standard's calibration. Call it with a measured axis to get the true one.

    `bands` (bands,) are the listed positions, in cm⁻¹ or for neon in nm. `measured` (bands,) is
    where each was found, or NaN. `curve` has the polynomial's coefficients, highest power first.
    """

    bands: np.ndarray
    measured: np.ndarray
    curve: np.ndarray

    def __call__(self, axis: np.ndarray) -> np.ndarray:
        return np.polyval(self.curve, axis)

    @property
    def residuals(self) -> np.ndarray:
        """Corrected minus listed position (bands,), or NaN for a band that was not found."""
        return self(self.measured) - self.bands

    @property
    def rms(self) -> float:
        """The root mean square of the residuals, in the bands' unit."""
        return float(np.sqrt(np.nanmean(self.residuals**2)))


def match(
    peaks: Peaks,
    bands: np.ndarray,
    covered: np.ndarray,
    search: Search,
    by_hand: Mapping[float, float | None],
) -> Fit:
    """Pair `peaks` with the listed `bands` and fit a curve, or raise `UserError` with the reason.

    `covered` is the measured axis (points,). `by_hand` maps a band to the position of its peak, or
    to None to leave the band out.
    """
    if not len(peaks.at):
        raise UserError("it has no peaks")
    guesses = _guesses(peaks, bands, search)
    given = {band: at for band, at in by_hand.items() if at is not None and band in bands}
    if len(given) > 1:
        guesses = np.polyfit(list(given.values()), list(given), 1)[None]
    if not len(guesses):
        raise UserError("none of its peaks is near a listed band")
    # A straight line is only a start where the true curve bends.
    loose = search.tolerance * (3 if search.order > 1 else 1)
    placed = guesses[:, :1] * peaks.at + guesses[:, 1:]
    away = np.abs(placed[:, :, None] - bands).min(axis=2)
    merit = (np.maximum(1 - (away / loose) ** 2, 0) * np.sqrt(peaks.heights)).sum(axis=1)
    curve = guesses[merit.argmax()]
    for tolerance in (loose, loose, search.tolerance, search.tolerance):
        measured = _nearest(peaks, bands, curve, tolerance)
        if np.isfinite(measured).any():
            curve = _curve(measured, bands, search.order)
    automatic = measured
    measured = np.array(
        [by_hand.get(b, at) for b, at in zip(bands.tolist(), measured, strict=True)], float
    )
    if len(given) < 3:
        _require_likeness(peaks, bands, covered, Fit(bands, automatic, curve))
    if np.isfinite(measured).sum() < min(search.order + 1, len(bands)):
        raise UserError("too few of its bands are matched")
    fit = Fit(bands, measured, _curve(measured, bands, search.order))
    if np.nanmax(np.abs(fit.residuals)) > 2 * search.tolerance:
        worst = np.nanargmax(np.abs(fit.residuals))
        raise UserError(f"the match for {bands[worst]:g} is off by {abs(fit.residuals[worst]):.1f}")
    return fit


def _guesses(peaks: Peaks, bands: np.ndarray, search: Search) -> np.ndarray:
    """(guesses, 2) lines that take two strong peaks onto two bands, or shift one onto one."""
    anchors = np.sort(peaks.at[np.argsort(-peaks.heights)[:_ANCHORS]])
    lines = [np.column_stack([np.ones(len(bands)), bands - anchor]) for anchor in anchors]
    first, second = (each.ravel() for each in np.meshgrid(bands, bands))
    for low, high in combinations(anchors, 2):
        slope = (second - first) / (high - low)
        lines.append(np.column_stack([slope, first - slope * low]))
    guesses = np.vstack(lines)
    middle = np.median(anchors)
    offset = np.abs(guesses[:, 0] * middle + guesses[:, 1] - middle)
    steep = np.abs(guesses[:, 0]) if search.order > 1 else guesses[:, 0]
    possible = (steep >= search.slopes[0]) & (steep <= search.slopes[1])
    return guesses[possible & (offset <= search.most_offset)]


def _nearest(peaks: Peaks, bands: np.ndarray, curve: np.ndarray, tolerance: float) -> np.ndarray:
    """The position of each band's peak, or NaN unless the two are each other's nearest."""
    away = np.abs(np.polyval(curve, peaks.at)[:, None] - bands)
    nearest = away.argmin(axis=0)
    mutual = away.argmin(axis=1)[nearest] == np.arange(len(bands))
    return np.where(mutual & (away.min(axis=0) <= tolerance), peaks.at[nearest], np.nan)


def _curve(measured: np.ndarray, bands: np.ndarray, order: int) -> np.ndarray:
    """Bands that lie close together fix an offset, but no slope."""
    found = np.isfinite(measured)
    if order == 1 and np.ptp(bands[found]) < 200:
        return np.array([1, np.mean(bands[found] - measured[found])])
    degree = min(order, max(found.sum() - 2, 1), found.sum() - 1)
    return np.polyfit(measured[found], bands[found], degree)


def _require_likeness(peaks: Peaks, bands: np.ndarray, covered: np.ndarray, fit: Fit) -> None:
    """Raise `UserError` unless enough bands are found, and they explain the strongest peaks."""
    low, high = sorted(fit(covered[[0, -1]]))
    expected = int(((bands > low) & (bands < high)).sum())
    found = int(np.isfinite(fit.measured).sum())
    if found < max(_LEAST_FOUND * expected, min(3, max(expected, 2), len(bands))):
        raise UserError(f"only {found} of the {expected} listed bands in its range are there")
    # A standard has real peaks beyond the ends of its list, so those do not count against it.
    placed, margin = fit(peaks.at), 0.15 * np.ptp(bands) or np.inf
    listed = (placed > bands.min() - margin) & (placed < bands.max() + margin / 3)
    explained = (peaks.heights[np.isin(peaks.at, fit.measured)] ** 2).sum()
    if explained < _LEAST_EXPLAINED * (peaks.heights[listed] ** 2).sum():
        raise UserError("its strongest peaks are not among the listed bands")
