"""Putting spectra on one scale."""

from abc import abstractmethod
from typing import ClassVar, Literal

import numpy as np

from ..base.errors import UserError
from ..base.parallel import by_chunks
from ..data.spectra import Spectra, point_widths, span
from ..declared import setting
from .ranges import HIGHEST, LOWEST, Ranged
from .step import Context, Transform


class Normalisation(Transform):
    """Each spectrum, less its `zero`, is divided by its `size`."""

    stage: ClassVar[str] = "normalise"

    def apply(self, spectra: Spectra, context: Context) -> Spectra:
        def scale(rows: np.ndarray) -> np.ndarray:
            rows = rows - self.zero(rows)
            size = self.size(spectra.shift, rows)
            return rows / np.where(size == 0, 1, size)[:, None]

        return spectra.with_intensity(by_chunks(scale, spectra.intensity, context.progress))

    def zero(self, rows: np.ndarray) -> np.ndarray | float:
        """(spectra, 1) or one number: what is subtracted first."""
        return 0.0

    @abstractmethod
    def size(self, shift: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """(spectra,): what each row of (spectra, points) is divided by."""


class Area(Normalisation):
    """Scale each spectrum to an area of 1."""

    step: Literal["area"] = "area"
    title: ClassVar[str] = "Normalise: area"

    signed: bool = setting(False, "Signed", "Count values below zero as negative area")

    def size(self, shift: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return (rows if self.signed else np.abs(rows)) @ point_widths(shift)


class Vector(Normalisation):
    """Scale each spectrum to a length of 1."""

    step: Literal["vector"] = "vector"
    title: ClassVar[str] = "Normalise: vector"

    def size(self, shift: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return np.linalg.norm(rows, axis=1)


class Snv(Normalisation):
    """The standard normal variate: a mean of 0 and an SD of 1."""

    step: Literal["snv"] = "snv"
    title: ClassVar[str] = "Normalise: SNV"

    def zero(self, rows: np.ndarray) -> np.ndarray:
        return rows.mean(axis=1, keepdims=True)

    def size(self, shift: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return rows.std(axis=1)


class MinMax(Normalisation):
    """Stretch each spectrum to run from 0 to 1."""

    step: Literal["min-max"] = "min-max"
    title: ClassVar[str] = "Normalise: min-max"

    def zero(self, rows: np.ndarray) -> np.ndarray:
        return rows.min(axis=1, keepdims=True)

    def size(self, shift: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return rows.max(axis=1)


class Peak(Normalisation, Ranged):
    """Scale the highest point of a band to 1."""

    step: Literal["peak"] = "peak"
    title: ClassVar[str] = "Normalise: peak"

    low: float = setting(1420, "From", "Where the band starts", LOWEST, HIGHEST, "cm⁻¹")
    high: float = setting(1480, "To", "Where it ends", LOWEST, HIGHEST, "cm⁻¹")

    def size(self, shift: np.ndarray, rows: np.ndarray) -> np.ndarray:
        band = (shift >= self.low) & (shift <= self.high)
        if not band.any():
            raise UserError(
                f"No point is left in {span(self.low, self.high)}. The spectra cover "
                f"{span(shift[0], shift[-1])}."
            )
        return np.abs(rows[:, band].max(axis=1))
