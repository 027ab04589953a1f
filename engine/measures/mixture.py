"""How much of each of some known components a spectrum holds."""

import numpy as np

from ..data.spectra import pieces
from ..preprocessing.baseline import polynomial_basis

# In cm⁻¹ of axis for each order of the baseline, which gives the fingerprint an order of 5.
_BEND = 280


def flattened(shift: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The rows without whatever a polynomial can explain, on each piece of the axis.

    Unlike a baseline that sinks below the bands, this keeps a sum of spectra a sum.
    """
    flat = np.empty_like(rows)
    for at in pieces(shift):
        points = at.stop - at.start
        order = min(max(round(np.ptp(shift[at]) / _BEND), 1), points // 4)
        basis = polynomial_basis(shift[at], order) if points > 1 else np.ones((1, 1))
        flat[:, at] = rows[:, at] - rows[:, at] @ basis @ basis.T
    return flat


def amounts_of(components: np.ndarray, shift: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """(spectra, components): the amounts, none below zero, that fit best beside a baseline.

    A row with a missing value gets NaN.
    """
    from scipy.optimize import nnls

    basis, triangle = np.linalg.qr(flattened(shift, components).T)
    reduced = rows @ basis
    amounts = reduced @ np.linalg.pinv(triangle).T
    for at in np.flatnonzero((amounts < 0).any(axis=1)):
        amounts[at] = nnls(triangle, reduced[at])[0]
    return amounts
