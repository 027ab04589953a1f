"""When a site has had enough frames, and a well enough sites. It sees light, and never a label.

A spectrum's shape is its bands, scaled to a length of 1. Noise and scatter are variances of that.
All that is learned comes from what the run has stored, so a resumed run goes on as it would have.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ..data.plan import ENOUGH_SITES, FEWEST_FRAMES, FEWEST_SITES
from ..preprocessing.baseline import polynomial_basis
from .frames import fingerprint_pixels

# Why a site got no more frames, or a well no more sites.
QUIET, SURE, LIMIT = "noise is small", "mean is sure", "limit reached"
AS_BEFORE = "as in the first round"
ENDS_EARLY = (SURE, AS_BEFORE)
# A mean is sure once its variance is this share of that between wells: its error is half their SD.
_SURE = 0.25
# The variance between wells until three show it. Five real studies had 0.03² to 0.22².
_ASSUMED = 0.06**2
# With more noise than this, a single spectrum is hard for the quality rules to judge.
_NOISIEST = 0.15**2
_FEWEST_TO_COMPARE, _LATEST_WELLS = 3, 100
_BIN_CM, _BASELINE_ORDER = 8, 5
# Of the bins: this share with the most noise is left out, since cosmic rays are among them.
_RAYS = 0.03


@dataclass(frozen=True, eq=False)
class _Site:
    shape: np.ndarray
    noise: float


class Adaptive:
    """The policy of one run, on a detector with this axis (pixels,). `at` numbers a visit."""

    def __init__(self, shift: np.ndarray, most_sites: int) -> None:
        self._most_sites = most_sites
        self._pixels = fingerprint_pixels(shift)
        own = shift[self._pixels]
        width = max(round(_BIN_CM / np.median(np.diff(own))), 1)
        self._starts = np.arange(0, len(own), width)
        self._basis = polynomial_basis(own[self._starts], _BASELINE_ORDER)
        self._blanks: list[np.ndarray] = []
        self._wells: dict[int, list[_Site]] = defaultdict(list)
        self._between: tuple[int, float] | None = None

    def learn_blank(self, counts: np.ndarray) -> None:
        """Take in one stored spectrum of the blank."""
        self._blanks.append(self._bands(counts))

    def learn(self, at: int, counts: np.ndarray, noise: float) -> None:
        """Take in one good spectrum as it is stored, with its `noise_of`."""
        bands = self._less_blank(self._bands(counts))
        self._wells[at].append(_Site(bands * np.sqrt((1 + noise) / (bands @ bands or 1)), noise))

    def noise_of(self, frames: np.ndarray) -> float:
        """The noise of the mean of (frames, pixels), from how they differ. 1 at most."""
        if len(frames) < FEWEST_FRAMES:
            return 0
        bands = self._bands(frames)
        variances = np.sort(bands.var(axis=0, ddof=1)) / len(frames)
        noise = variances[: round((1 - _RAYS) * len(variances))].mean() * len(variances)
        mean = self._less_blank(bands.mean(axis=0))
        # Rounded, so that it is the same when it is read back from the project.
        return float(f"{noise / max(mean @ mean - noise, noise, 1e-30):.4g}")

    def has_enough_frames(self, at: int, frames: np.ndarray) -> bool:
        """Whether more sites can make the mean sure. They average the sites' own scatter too."""
        allowed = min(
            min(self._most_sites, ENOUGH_SITES) * _SURE * self._between_wells(at), _NOISIEST
        )
        return len(frames) >= FEWEST_FRAMES and self.noise_of(frames) <= allowed

    def has_enough_sites(self, at: int) -> bool:
        """Whether this well's mean is sure, beside how much wells differ."""
        sites = self._wells[at]
        return len(sites) >= FEWEST_SITES and _mean(sites).noise <= _SURE * self._between_wells(at)

    def _between_wells(self, at: int) -> float:
        """From the closest quarter of the pairs of other wells, which are hard to tell apart."""
        from scipy.spatial.distance import pdist

        if self._between is None or self._between[0] != at:
            others = [n for n in sorted(self._wells) if n != at][-_LATEST_WELLS:]
            means = [_mean(own) for n in others if len(own := self._wells[n]) >= _FEWEST_TO_COMPARE]
            variance = _ASSUMED
            if len(means) >= _FEWEST_TO_COMPARE:
                errors = np.array([each.noise for each in means])[:, None]
                apart = pdist([each.shape for each in means], "sqeuclidean")
                by_chance = (errors + errors.T)[np.triu_indices(len(means), 1)]
                variance = max(float(np.quantile(apart - by_chance, 0.25)) / 2, 0)
            self._between = at, variance
        return self._between[1]

    def _bands(self, counts: np.ndarray) -> np.ndarray:
        """In bins, and without the glow. `counts` is (pixels,) or (frames, pixels)."""
        binned = np.add.reduceat(counts[..., self._pixels].astype(float), self._starts, axis=-1)
        binned /= np.diff(self._starts, append=len(self._pixels))
        return binned - binned @ self._basis @ self._basis.T

    def _less_blank(self, bands: np.ndarray) -> np.ndarray:
        return bands - np.mean(self._blanks, axis=0) if self._blanks else bands


def _mean(sites: list[_Site]) -> _Site:
    """The mean shape, and as its noise the variance of that mean."""
    shapes = np.array([site.shape for site in sites])
    return _Site(shapes.mean(axis=0), float(shapes.var(axis=0, ddof=1).sum() / len(sites)))
