"""A spectrometer's own intensity calibration, which is stored beside its raw counts."""

from typing import ClassVar, Literal

import numpy as np
import pandas as pd
from numpy.polynomial import Chebyshev

from ..data.labels import column
from ..data.spectra import Spectra
from .step import Context, Transform

# The column of a project's `origin` that holds it.
RESPONSE = "response"
_ORDER = 10


def response_text(shift: np.ndarray, factors: np.ndarray) -> str:
    """The ends of the axis, and then the Chebyshev coefficients of the factors' logarithm."""
    curve = Chebyshev.fit(shift, np.log10(factors), _ORDER)
    return " ".join(f"{value:.8g}" for value in (*curve.domain, *curve.coef))


def responses_in(origin: pd.DataFrame) -> pd.Series:
    """By id, the `response_text` of the spectra that have one."""
    texts = column(origin, RESPONSE)
    return texts[texts != ""]


class Intensity(Transform):
    """Multiply by the intensity calibration that the spectrometer holds, if a run recorded one."""

    step: Literal["response"] = "response"
    title: ClassVar[str] = "Calibrate the intensity"
    stage: ClassVar[str] = "response"
    on_own_axis: ClassVar[bool] = True

    def apply(self, spectra: Spectra, context: Context) -> Spectra:
        if context.responses.empty:
            return spectra
        texts, values = context.responses.reindex(spectra.ids), spectra.intensity.copy()
        for text, rows in texts.groupby(texts).indices.items():
            low, high, *coefficients = map(float, str(text).split())
            curve = Chebyshev(coefficients, [low, high])
            values[rows] *= 10 ** curve(spectra.shift.clip(low, high))
        return spectra.with_intensity(values)
