"""Fluorescence baselines."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar, Literal

import numpy as np

from ..base.errors import UserError
from ..base.parallel import by_chunks
from ..data.spectra import Spectra, pieces
from ..declared import setting
from .step import Context, Piecewise, Transform

# In cm⁻¹: the length under which a piece gets a stiffer baseline, where the C-D, C-H and O-H
# stretches begin, and the length of a piece that holds one of them with quiet ends.
_SHORT_PIECE, _STRETCHES_FROM, _ONE_STRETCH = 1000, 1800, 600
_QUIET_SHARE, _ROUNDS = 0.4, 3


def polynomial_basis(shift: np.ndarray, order: int) -> np.ndarray:
    """(points, order + 1) orthonormal columns that span the polynomials on this axis."""
    scaled = 2 * (shift - shift[0]) / (shift[-1] - shift[0]) - 1
    return np.linalg.qr(np.polynomial.chebyshev.chebvander(scaled, order))[0]


def _through_quiet_points(rows: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """Each row less a curve of this basis, fitted by least squares to the points without a band.

    It starts from the two ends of the piece, and then takes the points that lie lowest.
    """
    points, size = basis.shape
    products = (basis[:, :, None] * basis[:, None, :]).reshape(points, -1)
    enough = int(_QUIET_SHARE * points)
    quiet = np.ones(rows.shape)
    quiet[:, enough // 2 + 1 : points - enough // 2 - 1] = 0
    for _ in range(_ROUNDS):
        normal = (quiet @ products).reshape(-1, size, size)
        weights = np.linalg.pinv(normal, hermitian=True) @ ((quiet * rows) @ basis)[..., None]
        rows = rows - weights[..., 0] @ basis.T
        quiet = (rows <= np.partition(rows, enough, axis=1)[:, [enough]]).astype(float)
    return rows


class ModPoly(Transform):
    """Subtract a polynomial that sinks below the bands.

    Lieber and Mahadevan-Jansen, Appl. Spectrosc. 57:1363 (2003), stopping as pybaselines does.
    """

    step: Literal["modpoly"] = "modpoly"
    title: ClassVar[str] = "Baseline: ModPoly"
    stage: ClassVar[str] = "baseline"

    order: int = setting(5, "Order", "Of the polynomial", 0, 15)
    tolerance: float = setting(1e-3, "Tolerance", "The relative change at which to stop", 1e-6, 0.5)
    iterations: int = setting(250, "At most", "Rounds of fitting", 1, 2000, "rounds")
    subtract_minimum: bool = setting(
        True, "Subtract the minimum first", "So that a detector's offset cannot stop the fit early"
    )
    each_piece: bool = setting(
        True,
        "Each piece by itself",
        "Each side of a gap gets its own baseline, and one under 1,000 cm⁻¹ a stiffer one",
    )

    def apply(self, spectra: Spectra, context: Context) -> Spectra:
        if len(spectra.shift) <= self.order + 1:
            raise UserError(
                f"A baseline of order {self.order} needs more than the {len(spectra.shift)} "
                "points that are left. Widen the range."
            )
        stretches = pieces(spectra.shift) if self.each_piece else [slice(None)]
        levellers = [self._leveller(spectra.shift[at]) for at in stretches]

        def work(rows: np.ndarray) -> np.ndarray:
            pairs = zip(stretches, levellers, strict=True)
            return np.hstack([level(rows[:, at]) for at, level in pairs])

        return spectra.with_intensity(by_chunks(work, spectra.intensity, context.progress))

    def _leveller(self, shift: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        """What subtracts the baseline from rows on this piece of the axis."""
        if len(shift) == 1:
            return np.zeros_like
        width, order = np.ptp(shift), self.order
        if self.each_piece and width <= _SHORT_PIECE and order > 1:
            order = max(int(order * width / _SHORT_PIECE), 1)
            # Stretching bands fill their piece. A curve would rise into them and dive at the ends.
            if shift[0] >= _STRETCHES_FROM and width <= _ONE_STRETCH:
                return partial(_through_quiet_points, basis=polynomial_basis(shift, min(order, 2)))
            if shift[0] >= _STRETCHES_FROM:
                order = 1
        return partial(self._subtract, basis=polynomial_basis(shift, order))

    def _subtract(self, intensity: np.ndarray, basis: np.ndarray) -> np.ndarray:
        if self.subtract_minimum:
            intensity = intensity - intensity.min(axis=1, keepdims=True)
        curves = np.ascontiguousarray(basis.T)
        clipped = intensity.copy()
        fitted = np.empty_like(clipped)
        weights = clipped @ basis
        active = np.arange(len(intensity))
        for _ in range(self.iterations):
            old = weights[active]
            np.minimum(clipped, np.matmul(old, curves, out=fitted[: len(active)]), out=clipped)
            new = weights[active] = clipped @ basis
            # In an orthonormal basis, a baseline is as long as its weights are.
            moving = ((new - old) ** 2).sum(axis=1) > self.tolerance**2 * (old**2).sum(axis=1)
            if not moving.all():
                active, clipped = active[moving], clipped[moving]
            if not len(active):
                break
        return intensity - weights @ curves


class Spline(Piecewise):
    """Subtract a cubic spline through a low point of each stretch of the spectrum."""

    step: Literal["spline"] = "spline"
    title: ClassVar[str] = "Baseline: cubic spline"
    stage: ClassVar[str] = "baseline"

    spacing: float = setting(250, "Spacing", "Wider than any band", 20, 5000, "cm⁻¹")
    quantile: float = setting(0.1, "Quantile", "The share of points below it", 0, 0.5)

    def piece(self, shift: np.ndarray, rows: np.ndarray) -> np.ndarray:
        from scipy.interpolate import CubicSpline

        count = np.clip(round(np.ptp(shift) / self.spacing), 2, len(shift) // 4)
        stretches = np.array_split(np.arange(len(shift)), count)
        knots = [shift[at].mean() for at in stretches]
        curves = CubicSpline(knots, np.eye(count), bc_type="natural")(shift).T
        # On a slope, the low points all lie at one end. Later rounds see level ground.
        for _ in range(4):
            lows = [np.quantile(rows[:, at], self.quantile, axis=1) for at in stretches]
            rows = rows - np.column_stack(lows) @ curves
        return rows


class Snip(Piecewise):
    """Clip away whatever is narrow. Ryan et al., Nucl. Instrum. Meth. B 34:396 (1988).

    Each end is first continued as a straight line, as in pybaselines.
    """

    step: Literal["snip"] = "snip"
    title: ClassVar[str] = "Baseline: SNIP"
    stage: ClassVar[str] = "baseline"

    width: float = setting(150, "Width", "Of the widest band, at its foot", 2, 2000, "cm⁻¹")

    def piece(self, shift: np.ndarray, rows: np.ndarray) -> np.ndarray:
        half = np.clip(round(self.width / 2 / np.median(np.diff(shift))), 1, (len(shift) - 1) // 2)
        inside, beyond = (np.vander(np.arange(half) - by, 2) for by in (0, half))
        line = beyond @ np.linalg.pinv(inside)
        ends = line @ rows.T[:half], (line @ rows.T[::-1][:half])[::-1]
        curve = np.vstack([ends[0], rows.T, ends[1]]).copy("C")
        for reach in range(1, half + 1):
            middle = curve[: -2 * reach] + curve[2 * reach :]
            middle *= 0.5
            np.minimum(curve[reach:-reach], middle, out=curve[reach:-reach])
        return rows - curve[half:-half].T
