"""Baselines from pybaselines, one spectrum at a time."""

import warnings
from abc import abstractmethod
from typing import Any, ClassVar, Literal

import numpy as np

from ..declared import setting
from .step import Piecewise


def _stiffness(default: float) -> Any:
    return setting(default, "Stiffness", "Lambda: more gives a straighter baseline", 1, 1e11)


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


class AsLs(LibraryBaseline):
    """A smooth curve that is pulled down more than up. Eilers, Anal. Chem. 75:3631 (2003)."""

    step: Literal["asls"] = "asls"
    title: ClassVar[str] = "Baseline: asLS"

    stiffness: float = _stiffness(1e6)
    asymmetry: float = setting(0.01, "Asymmetry", "The weight of points above it", 1e-6, 0.5)

    def baseline(self, fitter: Any, values: np.ndarray, shift: np.ndarray) -> np.ndarray:
        return fitter.asls(values, lam=self.stiffness, p=self.asymmetry)[0]


class AirPls(LibraryBaseline):
    """A smooth curve that learns to ignore bands. Zhang et al., Analyst 135:1138 (2010)."""

    step: Literal["airpls"] = "airpls"
    title: ClassVar[str] = "Baseline: airPLS"

    stiffness: float = _stiffness(1e6)

    def baseline(self, fitter: Any, values: np.ndarray, shift: np.ndarray) -> np.ndarray:
        return fitter.airpls(values, lam=self.stiffness)[0]


class ArPls(LibraryBaseline):
    """A smooth curve through the middle of the noise. Baek et al., Analyst 140:250 (2015)."""

    step: Literal["arpls"] = "arpls"
    title: ClassVar[str] = "Baseline: arPLS"

    stiffness: float = _stiffness(1e5)

    def baseline(self, fitter: Any, values: np.ndarray, shift: np.ndarray) -> np.ndarray:
        return fitter.arpls(values, lam=self.stiffness)[0]


class Snip(LibraryBaseline):
    """Clip away whatever is narrow. Ryan et al., Nucl. Instrum. Meth. B 34:396 (1988)."""

    step: Literal["snip"] = "snip"
    title: ClassVar[str] = "Baseline: SNIP"

    width: float = setting(150, "Width", "Of the widest band, at its foot", 2, 2000, "cm⁻¹")

    def baseline(self, fitter: Any, values: np.ndarray, shift: np.ndarray) -> np.ndarray:
        half = np.clip(round(self.width / 2 / np.median(np.diff(shift))), 1, (len(shift) - 1) // 2)
        return fitter.snip(values, max_half_window=half)[0]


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
