"""The yeast paper's design: 9 strains of 2 species, on 3 plates, at 5 x 5 sites a well."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from .cells import TYPICAL_AMOUNTS, varied
from .plate import Plate
from .spectrometer import Spectrometer

# Invented names, so that nobody takes these for the paper's strains.
_STRAINS = {
    "S. cerevisiae": ("Sc-wt", "Sc-ko1", "Sc-ko2", "Sc-ko3", "Sc-ko4"),
    "S. pombe": ("Sp-wt", "Sp-ko1", "Sp-ko2", "Sp-ko3"),
}
_PLATES = 3
_WELLS = list(product(range(8), range(12)))
_SITES_MM = list(product(np.linspace(-1.6, 1.6, 5), repeat=2))
_EXPOSURE_S = 5.0
_AVERAGES = 10

# How much each molecule's amount varies. A knock-out changes a cell less than a day's growth does.
_SPECIES_SPREAD = 0.35
_STRAIN_SPREAD = 0.04
_PLATE_SPREAD = 0.10
_CULTURE_SPREAD = 0.06


@dataclass(frozen=True, eq=False)
class Measurement:
    """Averaged `counts` (pixels,). `well` is (row, column) from 0, or None for the blank."""

    counts: np.ndarray
    plate: int
    well: tuple[int, int] | None = None
    strain: str = ""
    species: str = ""


def strains_of(rng: np.random.Generator) -> list[tuple[str, str, np.ndarray]]:
    """The name, species and amounts (molecules,) of each of the nine strains."""
    strains = []
    for species, names in _STRAINS.items():
        typical = varied(TYPICAL_AMOUNTS, _SPECIES_SPREAD, rng)
        strains += [(name, species, varied(typical, _STRAIN_SPREAD, rng)) for name in names]
    return strains


def simulate(seed: int) -> Iterator[Measurement]:
    """Yield each plate's blank, then its sites. Each has its own cultures, day and layout."""
    rng = np.random.default_rng(seed)
    strains = strains_of(rng)
    for number in range(1, _PLATES + 1):
        spectrometer = Spectrometer(rng)
        plate = Plate(spectrometer.true_shift, rng)
        growth = varied(np.ones_like(TYPICAL_AMOUNTS), _PLATE_SPREAD, rng)
        yield Measurement(_averaged(spectrometer, plate.steel, rng), number)
        places = rng.choice(len(_WELLS), len(strains), replace=False)
        for at in rng.permutation(len(strains)):
            strain, species, amounts = strains[at]
            spot = plate.spot(varied(amounts * growth, _CULTURE_SPREAD, rng), rng)
            for y_mm, x_mm in _SITES_MM:
                counts = _averaged(spectrometer, plate.light(spot, x_mm, y_mm, rng), rng)
                yield Measurement(counts, number, _WELLS[places[at]], strain, species)


def _averaged(
    spectrometer: Spectrometer, light: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    return np.mean([spectrometer.frame(light, _EXPOSURE_S, rng) for _ in range(_AVERAGES)], axis=0)
