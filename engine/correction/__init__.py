"""Batch corrections. None is ever given the target."""

from collections.abc import Callable

import numpy as np

from .combat import ComBat
from .fitted import Correction
from .lmm import MixedModel

NONE = "none"
# Unlike the others, this one needs more than the training spectra: see controls.py.
CONTROLS = "controls"
# Each is fitted by calling it with (spectra, points) intensities and each spectrum's batch.
Fit = Callable[[np.ndarray, np.ndarray], Correction]
CORRECTIONS: dict[str, Fit] = {
    "lmm": MixedModel,
    "combat": ComBat,
}
TITLES = {NONE: "uncorrected", "lmm": "mixed model", "combat": "ComBat", CONTROLS: "controls"}
