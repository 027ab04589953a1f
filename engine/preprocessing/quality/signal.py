"""How far a spectrum's Raman bands stand above its own noise."""

import numpy as np

from ...base.parallel import by_chunks
from ...data.spectra import Spectra, pieces
from ...progress import Progress
from ..baseline import polynomial_basis
from ..noise import local_noise

# Raman bands are about this wide, and fluorescence bends about once in this distance, in cm⁻¹.
_BAND_WIDTH = 10
_BASELINE_BEND = 100
_FEWEST_BINS = 16
# A match of 2.5 standard errors scores 2. Noise reaches that in under 1% of spectra.
_ERRORS_A_POINT = 1.25
# What the mean spectrum shows within this many SDs of its own noise is no band.
_QUIET_SDS = 2
# Under this score the mean spectrum is noise, which the spectra that it came from would match.
_MEAN_HAS_BANDS = 2
_TINY = np.finfo(float).tiny


class _Piece:
    """A stretch of the axis, in bins about as wide as a band, and the baselines that it allows."""

    def __init__(self, shift: np.ndarray, at: slice) -> None:
        self._at = at
        self._per_bin = max(1, round(_BAND_WIDTH / np.median(np.diff(shift[at]))))
        self.bins = len(shift[at]) // self._per_bin
        self.shift = self._binned(shift[None, at])[0]
        order = min(max(round(np.ptp(shift[at]) / _BASELINE_BEND), 3), self.bins // 4)
        self.freedom = self.bins - order - 1
        self._basis = polynomial_basis(self.shift, order) if self.bins >= _FEWEST_BINS else None

    def bands(self, rows: np.ndarray) -> np.ndarray:
        """(spectra, bins): what no baseline explains of spectra on the whole axis."""
        return self.levelled(self._binned(rows[:, self._at]))

    def noise(self, rows: np.ndarray) -> np.ndarray:
        """(spectra, bins): the SD of each bin."""
        return self._binned(local_noise(rows[:, self._at])) / np.sqrt(self._per_bin)

    def levelled(self, binned: np.ndarray) -> np.ndarray:
        assert self._basis is not None
        return binned - binned @ self._basis @ self._basis.T

    def _binned(self, rows: np.ndarray) -> np.ndarray:
        whole = rows[:, : self.bins * self._per_bin]
        return whole.reshape(len(rows), self.bins, self._per_bin).mean(axis=2)


def _long_pieces(shift: np.ndarray) -> list[_Piece]:
    found = (_Piece(shift, at) for at in pieces(shift) if at.stop - at.start > 2)
    return [piece for piece in found if piece.bins >= _FEWEST_BINS]


def signal_to_noise(
    shift: np.ndarray,
    intensity: np.ndarray,
    progress: Progress | None = None,
    expected: Spectra | None = None,
) -> np.ndarray:
    """(spectra,): structure as wide as a band, as a multiple of what noise alone would give.

    The largest of three measures: for many faint bands, for one lone band, and for the `expected`
    ones, as `shared_bands` gives them. NaN where the range is too short to tell.
    """
    long = _long_pieces(shift)
    if not long:
        return np.full(len(intensity), np.nan)

    def score(rows: np.ndarray) -> np.ndarray:
        noises = [piece.noise(rows) for piece in long]
        zs = [piece.bands(rows) / noise for piece, noise in zip(long, noises, strict=True)]
        found = []
        for piece, z in zip(long, zs, strict=True):
            found.append(np.sqrt((z**2).sum(axis=1) / piece.freedom))
            found.append(np.abs(z).max(axis=1) / np.sqrt(2 * np.log(piece.bins)))
        if expected is not None:
            shapes = [
                piece.levelled(np.interp(piece.shift, expected.shift, expected.intensity[0]))
                for piece in long
            ]
            freedom = sum(piece.freedom for piece in long)
            found.append(_match(np.hstack(zs), np.hstack(shapes) / np.hstack(noises), freedom))
        return np.max(found, axis=0)

    return by_chunks(score, intensity, progress or Progress())


def _match(z: np.ndarray, shapes: np.ndarray, freedom: int) -> np.ndarray:
    """A matched filter. Both arrays are (spectra, bins), in units of each spectrum's noise."""
    shapes = shapes / np.abs(shapes).max(axis=1, keepdims=True).clip(_TINY)
    amount = (z * shapes).sum(axis=1) / np.linalg.norm(shapes, axis=1).clip(1)
    # Held against the misfit where that exceeds the noise, so that other structure is no match.
    misfit = ((z**2).sum(axis=1) - amount**2) / (freedom - 1)
    return amount / np.sqrt(misfit.clip(1)) / _ERRORS_A_POINT


def shared_bands(sample: Spectra) -> Spectra | None:
    """One spectrum, in bins, of the bands that these despiked spectra have in common, if any."""
    long = _long_pieces(sample.shift)
    if not long:
        return None
    # The brightest tenth is scaled down, so that no speck of dirt sets the shape.
    sizes = np.linalg.norm(np.hstack([piece.bands(sample.intensity) for piece in long]), axis=1)
    sizes = sizes.clip(max(np.quantile(sizes, 0.9), _TINY))
    mean = np.average(sample.intensity, axis=0, weights=sizes.min() / sizes)[None]
    if signal_to_noise(sample.shift, mean)[0] < _MEAN_HAS_BANDS:
        return None
    bands = np.hstack([piece.bands(mean) for piece in long])
    # This also takes out the detector's fixed pattern, which empty sites have too.
    quiet = _QUIET_SDS * np.hstack([piece.noise(mean) for piece in long])
    bands -= bands.clip(-quiet, quiet)
    shift = np.concatenate([piece.shift for piece in long])
    return Spectra(shift, bands, sample.labels.iloc[:1, :0])
