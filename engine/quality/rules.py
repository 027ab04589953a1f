"""The default rules. None depends on the scale or the offset of the intensities."""

from typing import ClassVar, Literal

import numpy as np

from ramanplate.engine.declared import setting
from ramanplate.engine.parallel import by_chunks
from ramanplate.engine.preprocessing.baseline import polynomial_basis
from ramanplate.engine.preprocessing.noise import local_noise
from ramanplate.engine.preprocessing.step import Context, Rule
from ramanplate.engine.progress import Progress
from ramanplate.engine.quality.published import from_median
from ramanplate.engine.spectra import Spectra, pieces

# Raman bands are about this wide, and fluorescence bends about once in this distance, in cm⁻¹.
_BAND_WIDTH = 10
_BASELINE_BEND = 100
_FEWEST_BINS = 16
_FEWEST_NEIGHBOURS = 5
_MAD_TO_SD = 1.4826
# A score of 2.5 is at least 2.5 times the typical distance, and 5 robust SDs above it.
_SDS_AT, _SCORE_AT = 5, 2.5


def is_invalid(spectra: Spectra) -> np.ndarray:
    """Missing values, or flat. Every recipe applies this, since no model can use such a row."""
    highest, lowest = spectra.intensity.max(axis=1), spectra.intensity.min(axis=1)
    return ~(np.isfinite(highest) & np.isfinite(lowest) & (highest > lowest))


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
        at_top = spectra.intensity == highest[:, None]
        plateau = (at_top[:, :-2] & at_top[:, 1:-1] & at_top[:, 2:]).any(axis=1)
        for row in np.flatnonzero(plateau):
            # Rounding flattens a gentle summit too, but then the values beside it are one step off.
            steps = np.abs(np.diff(spectra.intensity[row]))
            plateau[row] = steps[np.diff(at_top[row])].max() > 2.5 * steps[steps > 0].min()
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

    def judge(self, spectra: Spectra, context: Context) -> tuple[np.ndarray, np.ndarray]:
        inside = context.inside(spectra)
        score = signal_to_noise(inside.shift, inside.intensity, context.progress)
        return score < self.threshold, score


def signal_to_noise(
    shift: np.ndarray, intensity: np.ndarray, progress: Progress | None = None
) -> np.ndarray:
    """Structure as wide as a band, as a multiple of what noise alone would give.

    The larger of two measures, so that many faint bands count and so does one lone band. NaN
    where the range is too short to tell.
    """
    if len(stretches := pieces(shift)) > 1:
        long = (at for at in stretches if at.stop - at.start > 2)
        return np.fmax.reduce(
            [signal_to_noise(shift[at], intensity[:, at], progress) for at in long]
        )
    per_bin = max(1, round(_BAND_WIDTH / np.median(np.diff(shift))))
    bins = len(shift) // per_bin
    if bins < _FEWEST_BINS:
        return np.full(len(intensity), np.nan)

    def binned(values: np.ndarray) -> np.ndarray:
        return values[:, : bins * per_bin].reshape(len(values), bins, per_bin).mean(axis=2)

    order = min(max(round(np.ptp(shift) / _BASELINE_BEND), 3), bins // 4)
    basis = polynomial_basis(binned(shift[None])[0], order)

    def score(rows: np.ndarray) -> np.ndarray:
        bands = binned(rows)
        bands -= bands @ basis @ basis.T
        z = bands * np.sqrt(per_bin) / binned(local_noise(rows))
        overall = np.sqrt((z**2).sum(axis=1) / (bins - order - 1))
        return np.maximum(overall, np.abs(z).max(axis=1) / np.sqrt(2 * np.log(bins)))

    return by_chunks(score, intensity, progress or Progress())


class Outlier(Rule):
    """Flag spectra unlike their neighbours. A typical spectrum scores 1 or less."""

    step: Literal["outlier"] = "outlier"
    title: ClassVar[str] = "Flag: outliers"
    stage: ClassVar[str] = "outlier"

    limit_setting: ClassVar[str] = "threshold"

    threshold: float = setting(2.5, "Threshold", "The highest score that is kept", 1, 1e6)

    def judge(self, spectra: Spectra, context: Context) -> tuple[np.ndarray, np.ndarray]:
        flagged, score = np.zeros(len(spectra), bool), np.full(len(spectra), np.nan)
        noise = by_chunks(
            lambda rows: local_noise(rows).mean(1), spectra.intensity, context.progress
        )
        for rows in context.groups(spectra):
            context.progress.check()
            if len(rows) >= _FEWEST_NEIGHBOURS:
                flagged[rows], score[rows] = self._judge_group(spectra.intensity[rows], noise[rows])
        return flagged, score

    def _judge_group(self, group: np.ndarray, noise: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        residual = from_median(group)
        residual -= residual.mean(axis=1, keepdims=True)
        # Normalising magnifies a weak spectrum's noise, which does not make it another material.
        allowance = np.maximum(noise, np.median(noise)) / np.median(noise)
        distance = residual.std(axis=1) / allowance
        typical = np.median(distance)
        if typical == 0:
            return np.zeros(len(group), bool), np.full(len(group), np.nan)
        spread = _MAD_TO_SD * np.median(np.abs(distance - typical))
        score = distance / max(typical, (typical + _SDS_AT * spread) / _SCORE_AT)
        far = score > self.threshold
        # Several that are as alike as ordinary neighbours are a second kind of sample. Contaminated
        # spectra are not, since each has its own amount of the contaminant.
        power, enough = (residual**2).sum(axis=1), np.clip(len(group) // 10, 3, 8)
        for row in np.flatnonzero(far):
            apart = (power + power[row] - 2 * residual @ residual[row]) / group.shape[1]
            alike = max(_SCORE_AT * typical, distance[row] / 3) * allowance[row]
            far[row] = (apart <= alike**2).sum() < enough
        return far, score
