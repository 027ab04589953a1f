"""What dried yeast scatters: a mixture of a few kinds of molecule, each with its own bands."""

import numpy as np

# Share of a typical cell's signal, and bands as (shift, full width, height), in cm⁻¹.
# Positions are the textbook ones; widths and heights are plausible, not measured.
# fmt: off
MOLECULES = {
    "protein": (1.0, [
        (622, 12, .10), (643, 12, .12), (759, 14, .15), (830, 16, .15), (853, 16, .28),
        (937, 30, .20), (1003, 10, .85), (1032, 14, .22), (1208, 16, .16), (1248, 55, .40),
        (1337, 45, .50), (1450, 34, .85), (1606, 18, .15), (1660, 48, .80), (2932, 80, 1.2)]),
    "lipid": (0.4, [
        (717, 16, .25), (1065, 22, .35), (1083, 26, .30), (1128, 18, .25), (1266, 26, .40),
        (1302, 22, .75), (1440, 28, 1.0), (1655, 20, .70), (1745, 22, .15), (2855, 45, 1.5)]),
    "nucleic acid": (0.3, [
        (668, 16, .25), (726, 14, .45), (783, 16, 1.0), (811, 16, .45), (1098, 24, .50),
        (1240, 30, .50), (1335, 26, .60), (1483, 20, .55), (1576, 18, .55)]),
    "beta-glucan": (0.35, [
        (424, 22, .55), (520, 30, .20), (891, 22, .40), (1047, 30, .40), (1090, 32, .70),
        (1120, 28, .70), (1370, 50, .60), (1462, 28, .45), (2900, 70, 1.0)]),
    "alpha-glucan": (0.15, [
        (482, 20, 1.0), (548, 22, .50), (850, 24, .40), (941, 22, .60), (1130, 28, .60)]),
    "mannan": (0.2, [
        (498, 26, .35), (675, 24, .25), (820, 24, .30), (912, 24, .35), (972, 24, .45),
        (1062, 28, .60), (1350, 50, .45)]),
    "trehalose": (0.12, [(405, 16, .5), (540, 16, .7), (842, 14, .9), (910, 14, .7)]),
    "ergosterol": (0.12, [(1602, 14, 1.0)]),
    "polyphosphate": (0.1, [(695, 36, .5), (1160, 24, 1.0)]),
    "cytochrome": (0.06, [(750, 12, 1.0), (1128, 12, .7), (1314, 14, .6), (1585, 14, .8)]),
}
# fmt: on
TYPICAL_AMOUNTS = np.array([amount for amount, _ in MOLECULES.values()])


def varied(amounts: np.ndarray, spread: float, rng: np.random.Generator) -> np.ndarray:
    """Another composition, in which each amount differs by about `spread` of itself."""
    return amounts * rng.lognormal(0, spread, len(amounts))


def molecule_spectra(shift: np.ndarray) -> np.ndarray:
    """(molecules, points): the Raman scatter of a unit amount of each."""
    return np.array([sum(band(shift, *each) for each in bands) for _, bands in MOLECULES.values()])


def band(shift: np.ndarray, centre: float, width: float, height: float) -> np.ndarray:
    """A band's intensity (points,) on `shift`. `centre` and the full `width` are in cm⁻¹.

    It is a pseudo-Voigt line: half Lorentzian from the molecule, half Gaussian from the optics.
    """
    away = (2 * (shift - centre) / width) ** 2
    return height * (1 / (1 + away) + 2.0**-away) / 2
