"""The default rules that judge a spectrum by itself. None depends on its scale or its offset."""

from typing import ClassVar, Literal

import numpy as np

from ...data.spectra import Spectra
from ...declared import setting
from ..step import Context, Rule
from .signal import signal_to_noise

INVALID, SHORT = "invalid", "axis too short"


def is_invalid(spectra: Spectra) -> np.ndarray:
    """Missing values, or flat. Every recipe applies this, since no model can use such a row."""
    highest, lowest = spectra.intensity.max(axis=1), spectra.intensity.min(axis=1)
    return ~(np.isfinite(highest) & np.isfinite(lowest) & (highest > lowest))


def has_plateau(intensity: np.ndarray) -> np.ndarray:
    """(spectra,): whether each is cut off at its highest value, for three points running."""
    at_top = intensity == intensity.max(axis=1, keepdims=True)
    plateau = (at_top[:, :-2] & at_top[:, 1:-1] & at_top[:, 2:]).any(axis=1) & ~at_top.all(axis=1)
    for row in np.flatnonzero(plateau):
        # Rounding flattens a gentle summit too, but then the values beside it are one step off.
        steps = np.abs(np.diff(intensity[row]))
        plateau[row] = steps[np.diff(at_top[row])].max() > 2.5 * steps[steps > 0].min()
    return plateau


class Saturated(Rule):
    """Flag spectra that are clipped inside the analysed range. The score counts clipped points."""

    step: Literal["saturated"] = "saturated"
    title: ClassVar[str] = "Flag: saturated"
    stage: ClassVar[str] = "saturated"
    on_own_axis: ClassVar[bool] = True
    works_alone: ClassVar[bool] = True

    def judge(self, spectra: Spectra, context: Context) -> tuple[np.ndarray, np.ndarray]:
        inside = context.inside(spectra).intensity
        highest = spectra.intensity.max(axis=1)
        plateau = has_plateau(spectra.intensity)
        # A plateau shows the detector's ceiling, and a neighbour that only touches it is clipped.
        clipped = np.zeros(len(spectra), bool)
        for rows in context.groups(spectra):
            clipped[rows] = np.isin(highest[rows], highest[rows][plateau[rows]])
        points = np.where(clipped, (inside == highest[:, None]).sum(axis=1), 0)
        return points > 0, points


class Dim(Rule):
    """Flag spectra with no Raman signal above their own noise. Pure noise scores about 1."""

    step: Literal["dim"] = "dim"
    title: ClassVar[str] = "Flag: dim"
    stage: ClassVar[str] = "dim"
    on_own_axis: ClassVar[bool] = True

    limit_setting: ClassVar[str] = "threshold"
    flags_low: ClassVar[bool] = True
    works_alone: ClassVar[bool] = True

    threshold: float = setting(2, "Threshold", "The lowest score that is kept", 0.01, 1e6)
    study_bands: bool = setting(
        True,
        "Use the study's bands",
        "Also keep a faint spectrum that holds the bands which the study's spectra have in common",
    )

    def judge(self, spectra: Spectra, context: Context) -> tuple[np.ndarray, np.ndarray]:
        inside, bands = context.inside(spectra), context.shared_bands if self.study_bands else None
        score = signal_to_noise(inside.shift, inside.intensity, context.progress, bands)
        return score < self.threshold, score
