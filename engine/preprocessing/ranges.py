"""Steps that change which points there are, and the blank, which can too."""

from typing import ClassVar, Literal, Self

from pydantic import model_validator

from ..data.spectra import Spectra
from ..declared import setting
from .step import Context, Range, Transform

LOWEST, HIGHEST = -10_000, 10_000


class Calibrate(Transform):
    """Put each plate's axis right from its standards, if there are any.

    Only the axis changes, so that is done before any other step, wherever this one stands.
    """

    step: Literal["calibrate"] = "calibrate"
    title: ClassVar[str] = "Calibrate the axis"
    stage: ClassVar[str] = "calibrate"
    on_own_axis: ClassVar[bool] = True

    def apply(self, spectra: Spectra, context: Context) -> Spectra:
        return spectra


class Background(Transform):
    """Subtract the consensus blank, if there is one. One blank a plate would add a batch effect."""

    step: Literal["background"] = "background"
    title: ClassVar[str] = "Subtract the blank"
    stage: ClassVar[str] = "background"
    on_own_axis: ClassVar[bool] = True

    def apply(self, spectra: Spectra, context: Context) -> Spectra:
        if context.blank is None:
            return spectra
        covered = Range().on(context.blank.shift).of(spectra)
        return covered.with_intensity(covered.intensity - context.blank.on(covered.shift).intensity)


class Ranged(Transform):
    """A step over the Raman shifts from `low` to `high`, in cm⁻¹."""

    low: float
    high: float

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.low >= self.high:
            raise ValueError("the range must start below its end")
        return self


class Crop(Ranged):
    """Keep a range of Raman shifts, as far as the data reach."""

    step: Literal["crop"] = "crop"
    title: ClassVar[str] = "Crop"
    stage: ClassVar[str] = "crop"
    on_own_axis: ClassVar[bool] = True

    low: float = setting(400, "From", "The lowest shift that is kept", LOWEST, HIGHEST, "cm⁻¹")
    high: float = setting(HIGHEST, "To", "The highest that is kept", LOWEST, HIGHEST, "cm⁻¹")
    only_bands: bool = setting(
        False,
        "Only regions with bands",
        "Of the fingerprint and the C-D, C-H and O-H stretches, keep those where the spectra show "
        "Raman bands. No label plays a part",
    )

    def apply(self, spectra: Spectra, context: Context) -> Spectra:
        return context.inside(spectra) if self.only_bands else spectra.between(self.low, self.high)


class Cut(Ranged):
    """Cut a region out, such as the silent one. Later steps treat each side by itself."""

    step: Literal["cut"] = "cut"
    title: ClassVar[str] = "Cut a region out"
    stage: ClassVar[str] = "cut"

    low: float = setting(1800, "From", "The lowest shift that goes", LOWEST, HIGHEST, "cm⁻¹")
    high: float = setting(2700, "To", "The highest that goes", LOWEST, HIGHEST, "cm⁻¹")

    def apply(self, spectra: Spectra, context: Context) -> Spectra:
        return spectra.without(self.low, self.high)
