"""A steel plate with spots of dried cells: the light that comes back from any place on it."""

from dataclasses import dataclass

import numpy as np

from .cells import band, molecule_spectra, varied

# Counts a second from a unit amount of cells, in a layer of typical thickness.
_RAMAN = 260
_FLUORESCENCE = 1100
_STEEL = 160
_DEBRIS_SHARE = 0.015
_PATCH_MM = 0.9
_WAVES = 24


@dataclass(frozen=True, eq=False)
class Spot:
    """One well's dried pellet. Its thickness is a smooth random field that is zero in patches."""

    amounts: np.ndarray
    glow: np.ndarray
    waves: np.ndarray
    phases: np.ndarray

    def thickness(self, x_mm: float, y_mm: float) -> float:
        """The relative thickness at this place from the well's centre: about 1, or 0 where bare."""
        field = np.sqrt(2 / _WAVES) * np.cos(self.waves @ (x_mm, y_mm) + self.phases).sum()
        # 40% of a standard normal field lies below this level.
        above = field + 0.253
        return 0.0 if above <= 0 else 0.4 + 0.6 * above


class Plate:
    """One plate's background on `shift` (cm⁻¹). `steel` (pixels,) is bare steel's counts/s."""

    def __init__(self, shift: np.ndarray, rng: np.random.Generator) -> None:
        self._shift = shift
        self._molecules = molecule_spectra(shift)
        # Steel has no Raman bands, but it reflects the laser's tail and the probe's own glass.
        self.steel = (_STEEL * rng.lognormal(0, 0.05)) * (
            np.exp(-shift / 1800) + 4 * np.exp(-shift / 120) + band(shift, 430, 260, 0.25)
        )
        # What is left of the medium glows, and each batch of it a little differently.
        self._glow_centre = rng.normal(900, 120)

    def spot(self, amounts: np.ndarray, rng: np.random.Generator) -> Spot:
        """A new random pellet of cells that hold these `amounts` (molecules,)."""
        centre = self._glow_centre + rng.normal(0, 60)
        glow = np.exp(-self._shift / 2500) + band(self._shift, centre, 1100, 0.35)
        return Spot(
            amounts,
            glow * rng.lognormal(0, 0.2),
            rng.normal(0, 2 / _PATCH_MM, (_WAVES, 2)),
            rng.uniform(0, 2 * np.pi, _WAVES),
        )

    def light(self, spot: Spot, x_mm: float, y_mm: float, rng: np.random.Generator) -> np.ndarray:
        """Counts a second, by pixel, from this place measured from the well's centre."""
        raman = _RAMAN * varied(spot.amounts, 0.04, rng) @ self._molecules
        # Now and then a fleck of debris glows enough to fill the detector.
        glow = rng.lognormal(0, 0.15) * (rng.uniform(8, 25) if rng.random() < _DEBRIS_SHARE else 1)
        return self.steel + spot.thickness(x_mm, y_mm) * (raman + _FLUORESCENCE * glow * spot.glow)
