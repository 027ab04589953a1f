"""The short steps: background, crop, smooth and normalise."""

from typing import ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from ramanplate.engine.errors import UserError
from ramanplate.engine.parallel import by_chunks
from ramanplate.engine.preprocessing.step import Context, Transform
from ramanplate.engine.spectra import Spectra


class Background(Transform):
    """Subtract the consensus blank, if there is one. One blank a plate would add a batch effect."""

    step: Literal["background"] = "background"
    stage: ClassVar[str] = "background"
    on_own_axis: ClassVar[bool] = True

    def apply(self, spectra: Spectra, context: Context) -> Spectra:
        if context.blank is None:
            return spectra
        covered = spectra.between(context.blank.shift[0], context.blank.shift[-1])
        return covered.with_intensity(covered.intensity - context.blank.on(covered.shift).intensity)


class Crop(Transform):
    """Keep a range of Raman shifts, as far as the data reach."""

    step: Literal["crop"] = "crop"
    stage: ClassVar[str] = "crop"
    on_own_axis: ClassVar[bool] = True

    low: float = Field(description="Lowest shift, in cm⁻¹")
    high: float | None = Field(None, description="Highest shift, in cm⁻¹; without it, no limit")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.high is not None and self.low >= self.high:
            raise ValueError("the range must start below its end")
        return self

    @property
    def limits(self) -> tuple[float, float]:
        return self.low, np.inf if self.high is None else self.high

    def apply(self, spectra: Spectra, context: Context) -> Spectra:
        return spectra.between(*self.limits)


class SavitzkyGolay(Transform):
    """Smooth with a sliding polynomial. Savitzky and Golay, Anal. Chem. 36:1627 (1964)."""

    step: Literal["savitzky-golay"] = "savitzky-golay"
    stage: ClassVar[str] = "smooth"

    width: float = Field(12, ge=0, le=500, description="Width of the window, in cm⁻¹")
    points: int = Field(5, ge=3, le=501, description="Fewest points in the window; odd")
    order: int = Field(3, ge=0, le=7, description="Order of the polynomial")

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.points % 2 == 0 or self.points <= self.order:
            raise ValueError("points must be odd, and more than the order")
        return self

    def apply(self, spectra: Spectra, context: Context) -> Spectra:
        from scipy.signal import savgol_filter  # Slow to import, and not needed at start-up.

        spacing = np.median(np.diff(spectra.shift))
        window = max(self.points, 2 * int(self.width / spacing / 2) + 1)
        if window > len(spectra.shift):
            raise UserError(
                f"Smoothing over {window} points needs more than the {len(spectra.shift)} that "
                "are left. Widen the range."
            )
        return spectra.with_intensity(
            by_chunks(
                lambda rows: savgol_filter(rows, window, self.order),
                spectra.intensity,
                context.progress,
            )
        )


class Area(Transform):
    """Scale each spectrum to an area of 1."""

    step: Literal["area"] = "area"
    stage: ClassVar[str] = "normalise"

    signed: bool = Field(False, description="Count values below zero as negative area")

    def apply(self, spectra: Spectra, context: Context) -> Spectra:
        # The trapezoid rule, as the width that each point stands for.
        widths = np.convolve(np.diff(spectra.shift), [0.5, 0.5])

        def scale(rows: np.ndarray) -> np.ndarray:
            area = (rows if self.signed else np.abs(rows)) @ widths
            return rows / np.where(area == 0, 1, area)[:, None]

        return spectra.with_intensity(by_chunks(scale, spectra.intensity, context.progress))
