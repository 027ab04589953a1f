"""The sparse-classification paper's design: single cells in three states, on six days."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .cells import MOLECULES, band, molecule_spectra, varied

SHIFT = np.linspace(535, 3075, 1024)
DAYS = (1, 2, 3, 240, 241, 480)
_DISHES = 2
_TYPICAL = {
    "protein": 1.0,
    "lipid": 0.45,
    "nucleic acid": 0.3,
    "cytochrome": 0.15,
    "alpha-glucan": 0.05,
}
# Activation builds up lipid. Blocking translation then leaves RNA, and less protein.
CONDITIONS: dict[str, dict[str, float]] = {
    "control": {},
    "LPS": {"lipid": 1.3, "cytochrome": 0.85},
    "LPS+CHX": {"lipid": 1.3, "cytochrome": 0.85, "nucleic acid": 1.3, "protein": 0.9},
}
_ETHANOL = ((884, 1.0), (1053, 0.35), (1096, 0.3), (1455, 0.45), (2928, 2.5), (2974, 1.3))
_DAY_SPREAD, _DISH_SPREAD, _CELL_SPREAD = 0.04, 0.03, 0.09


@dataclass(frozen=True, eq=False)
class Cell:
    """One cell's `counts` (points,) on `SHIFT`. With no condition, it is the day's ethanol."""

    counts: np.ndarray
    day: int
    condition: str = ""
    dish: int = 0


def simulate(seed: int, cells: int = 25) -> Iterator[Cell]:
    """Yield each day's ethanol standard, then `cells` cells from each dish of each condition.

    The instrument's axis and response drift with the square root of the time gone by.
    """
    rng, across = np.random.default_rng(seed), np.linspace(-1, 1, len(SHIFT))
    typical, drift = np.array([_TYPICAL.get(name, 0) for name in MOLECULES]), np.zeros(2)
    for day, gap in zip(DAYS, np.diff([0, *DAYS]), strict=True):
        drift += rng.normal(0, np.sqrt(gap) * np.array([0.15, 0.003]))
        shift, response = SHIFT + drift[0], np.exp(drift[1] * across)
        molecules, today = molecule_spectra(shift), varied(typical, _DAY_SPREAD, rng)
        glass = 900 * np.exp(-shift / 1500) + band(shift, 800, 90, 60) + band(shift, 1635, 110, 50)
        ethanol = sum(band(shift, centre, 16, 6000 * height) for centre, height in _ETHANOL)
        yield Cell(rng.poisson((glass + ethanol) * response) + 100.0, day)
        for condition, changes in CONDITIONS.items():
            changed = today * [changes.get(name, 1) for name in MOLECULES]
            for dish in range(1, _DISHES + 1):
                amounts = varied(changed, _DISH_SPREAD, rng)
                for _ in range(cells):
                    cell = 900 * rng.lognormal(0, 0.12) * varied(amounts, _CELL_SPREAD, rng)
                    light = cell @ molecules + glass * rng.lognormal(0, 0.1)
                    yield Cell(rng.poisson(light * response) + 100.0, day, condition, dish)
