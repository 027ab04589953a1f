"""The two rules of the published presets (Arcadia Science, doi:10.57844/arcadia-xdmk-yq0w)."""

from typing import ClassVar, Literal

import numpy as np

from ...data.spectra import Spectra
from ...declared import setting
from ..step import Context, Rule


def from_median(group: np.ndarray) -> np.ndarray:
    """Each spectrum less the group's median spectrum. The SD of that is the paper's distance."""
    # Several times faster than numpy.median on the few rows of a group.
    ordered = np.sort(group, axis=0)
    return group - (ordered[len(group) // 2] + ordered[(len(group) - 1) // 2]) / 2


class LowMean(Rule):
    """Flag spectra with few counts. The limit fits one instrument at one exposure."""

    step: Literal["low-mean"] = "low-mean"
    title: ClassVar[str] = "Flag: few counts"
    stage: ClassVar[str] = "dim"
    on_own_axis: ClassVar[bool] = True

    limit_setting: ClassVar[str] = "counts"
    flags_low: ClassVar[bool] = True

    counts: float = setting(1000, "Threshold", "The lowest mean that is kept", -1e9, 1e9, "counts")

    def judge(self, spectra: Spectra, context: Context) -> tuple[np.ndarray, np.ndarray]:
        mean = spectra.intensity.mean(axis=1)
        return mean < self.counts, mean


class Elbow(Rule):
    """Flag from the elbow of each group's sorted distances upwards. It always discards some."""

    step: Literal["elbow"] = "elbow"
    title: ClassVar[str] = "Flag: beyond the elbow"
    stage: ClassVar[str] = "outlier"

    def judge(self, spectra: Spectra, context: Context) -> tuple[np.ndarray, np.ndarray]:
        flagged, distance = np.zeros(len(spectra), bool), np.full(len(spectra), np.nan)
        for rows in context.groups(spectra):
            if len(rows) < 3:  # Two points are their own chord.
                continue
            distance[rows] = from_median(spectra.intensity[rows]).std(axis=1)
            ranked = rows[np.argsort(distance[rows], kind="stable")]
            curve = distance[ranked]
            off_chord = np.abs(curve - np.linspace(curve[0], curve[-1], len(rows)))
            if off_chord.any():
                flagged[ranked[off_chord.argmax() :]] = True
        return flagged, distance
