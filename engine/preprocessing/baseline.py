"""Fluorescence baselines."""

from typing import ClassVar, Literal

import numpy as np

from ramanplate.engine.declared import setting
from ramanplate.engine.errors import UserError
from ramanplate.engine.parallel import by_chunks
from ramanplate.engine.preprocessing.step import Context, Piecewise, Transform
from ramanplate.engine.spectra import Spectra


def polynomial_basis(shift: np.ndarray, order: int) -> np.ndarray:
    """(points, order + 1) orthonormal columns that span the polynomials on this axis."""
    scaled = 2 * (shift - shift[0]) / (shift[-1] - shift[0]) - 1
    return np.linalg.qr(np.polynomial.chebyshev.chebvander(scaled, order))[0]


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

    def apply(self, spectra: Spectra, context: Context) -> Spectra:
        if len(spectra.shift) <= self.order + 1:
            raise UserError(
                f"A baseline of order {self.order} needs more than the {len(spectra.shift)} "
                "points that are left. Widen the range."
            )
        basis = polynomial_basis(spectra.shift, self.order)
        return spectra.with_intensity(
            by_chunks(lambda rows: self._subtract(rows, basis), spectra.intensity, context.progress)
        )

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
