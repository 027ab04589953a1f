"""Batch corrections. None is ever given the target."""

from collections.abc import Callable

import numpy as np

from ramanplate.engine.correction.combat import ComBat
from ramanplate.engine.correction.fitted import Correction
from ramanplate.engine.correction.lmm import MixedModel

NONE = "none"
# Each is fitted by calling it with (spectra, points) intensities and each spectrum's batch.
CORRECTIONS: dict[str, Callable[[np.ndarray, np.ndarray], Correction]] = {
    "lmm": MixedModel,
    "combat": ComBat,
}
TITLES = {NONE: "uncorrected", "lmm": "mixed model", "combat": "ComBat"}
