"""Smoothing and derivatives. Libraries are imported late, since they slow down start-up."""

from typing import ClassVar, Literal, Self

import numpy as np
from pydantic import model_validator

from ..base.errors import UserError
from ..declared import setting
from .step import Piecewise


class Windowed(Piecewise):
    """A polynomial that is fitted in a sliding window."""

    width: float = setting(12, "Width", "Of the sliding window", 0, 500, "cm⁻¹")
    points: int = setting(5, "At least", "The fewest points in the window; odd", 3, 501, "points")
    order: int = setting(3, "Order", "Of the polynomial in the window", 0, 7)

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.points % 2 == 0 or self.points <= self.order:
            raise ValueError("points must be odd, and more than the order")
        return self

    def _filtered(self, shift: np.ndarray, rows: np.ndarray, derivative: int) -> np.ndarray:
        from scipy.signal import savgol_filter

        window = max(self.points, 2 * int(self.width / np.median(np.diff(shift)) / 2) + 1)
        if window > len(shift):
            raise UserError(
                f"A window of {window} points needs more than the {len(shift)} that are left. "
                "Narrow it, or widen the range."
            )
        filtered = savgol_filter(rows, window, self.order, derivative)
        return filtered / np.gradient(shift) ** derivative if derivative else filtered


class SavitzkyGolay(Windowed):
    """Smooth with a sliding polynomial. Savitzky and Golay, Anal. Chem. 36:1627 (1964)."""

    step: Literal["savitzky-golay"] = "savitzky-golay"
    title: ClassVar[str] = "Smooth: Savitzky-Golay"
    stage: ClassVar[str] = "smooth"

    def piece(self, shift: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return self._filtered(shift, rows, 0)


class Derivative(Windowed):
    """The slope or the curvature of a sliding polynomial, per cm⁻¹."""

    step: Literal["derivative"] = "derivative"
    title: ClassVar[str] = "Derivative"
    stage: ClassVar[str] = "derivative"

    derivative: int = setting(1, "Derivative", "1 for the slope, 2 for the curvature", 1, 2)

    @model_validator(mode="after")
    def _exists(self) -> Self:
        if self.derivative > self.order:
            raise ValueError("the order must be at least the derivative")
        return self

    def piece(self, shift: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return self._filtered(shift, rows, self.derivative)


class Gaussian(Piecewise):
    """Smooth with a Gaussian. This lowers and widens sharp bands."""

    step: Literal["gaussian"] = "gaussian"
    title: ClassVar[str] = "Smooth: Gaussian"
    stage: ClassVar[str] = "smooth"

    sigma: float = setting(3, "Sigma", "The Gaussian's SD", 0.01, 200, "cm⁻¹")

    def piece(self, shift: np.ndarray, rows: np.ndarray) -> np.ndarray:
        from scipy.ndimage import gaussian_filter1d

        return gaussian_filter1d(rows, self.sigma / np.median(np.diff(shift)), axis=1)


class Whittaker(Piecewise):
    """Smooth by a penalty on curvature. Eilers, Anal. Chem. 75:3631 (2003)."""

    step: Literal["whittaker"] = "whittaker"
    title: ClassVar[str] = "Smooth: Whittaker"
    stage: ClassVar[str] = "smooth"

    stiffness: float = setting(10, "Stiffness", "Lambda: more is smoother", 0.001, 1e9)

    def piece(self, shift: np.ndarray, rows: np.ndarray) -> np.ndarray:
        from pybaselines.utils import whittaker_smooth

        return np.array([whittaker_smooth(row, self.stiffness) for row in rows])
