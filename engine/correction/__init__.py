"""Batch corrections. None is ever given the target."""

from collections.abc import Callable

import numpy as np

from .combat import ComBat
from .controls import Controls
from .fitted import Correction
from .lmm import MixedModel

NONE = "none"
# Unlike the others, this one needs more than the training spectra: see controls.py.
CONTROLS = "controls"
# Each is fitted by calling it with (spectra, points) intensities and each spectrum's batch.
Fit = Callable[[np.ndarray, np.ndarray], Correction]
CORRECTIONS: dict[str, type[Correction]] = {"lmm": MixedModel, "combat": ComBat}


def correction_names() -> list[str]:
    """All that an audit can be asked for."""
    return [NONE, *CORRECTIONS, CONTROLS]


def correction_title(name: str) -> str:
    """For tables and figures. A result may name a correction that this installation lacks."""
    return CORRECTIONS[name].title if name in CORRECTIONS else {NONE: "uncorrected"}.get(name, name)


def correction_described(name: str) -> str:
    """For the methods paragraph."""
    known = CORRECTIONS | {CONTROLS: Controls}
    return known[name].described if name in known else name
