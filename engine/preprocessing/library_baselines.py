"""Baselines from pybaselines, one spectrum at a time."""

import warnings
from abc import abstractmethod
from typing import Any, ClassVar, Literal

import numpy as np

from .penalised import stiffness_setting
from .step import Piecewise


class LibraryBaseline(Piecewise):
    """A baseline that pybaselines fits, one spectrum at a time."""

    stage: ClassVar[str] = "baseline"

    def piece(self, shift: np.ndarray, rows: np.ndarray) -> np.ndarray:
        from pybaselines import Baseline
        from pybaselines.utils import ParameterWarning

        # It warns when a fit ends early because there is nothing left to fit.
        warnings.filterwarnings("ignore", category=ParameterWarning)
        fitter, result = Baseline(shift), rows - rows.min(axis=1, keepdims=True)
        for row in result:
            if row.any():
                row -= self.baseline(fitter, row, shift)
        return result

    @abstractmethod
    def baseline(self, fitter: Any, values: np.ndarray, shift: np.ndarray) -> np.ndarray:
        """(points,): the baseline of one spectrum. `fitter` is pybaselines' `Baseline`."""


class AirPls(LibraryBaseline):
    """A smooth curve that learns to ignore bands. Zhang et al., Analyst 135:1138 (2010)."""

    step: Literal["airpls"] = "airpls"
    title: ClassVar[str] = "Baseline: airPLS"

    stiffness: float = stiffness_setting(1e6)

    def baseline(self, fitter: Any, values: np.ndarray, shift: np.ndarray) -> np.ndarray:
        return fitter.airpls(values, lam=self.stiffness)[0]


class RubberBand(LibraryBaseline):
    """A band stretched under the spectrum. It cannot follow a hump."""

    step: Literal["rubber-band"] = "rubber-band"
    title: ClassVar[str] = "Baseline: rubber band"

    def baseline(self, fitter: Any, values: np.ndarray, shift: np.ndarray) -> np.ndarray:
        from scipy.spatial import QhullError

        try:
            return fitter.rubberband(values)[0]
        except QhullError:  # A straight line has no hull, and is its own baseline.
            return values.copy()
