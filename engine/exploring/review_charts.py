"""The figures of the Review step: the rules' scores, one step of the recipe, and a standard."""

import numpy as np

from ..base.wording import count
from ..calibration.plates import Standard
from ..calibration.standards import NEON
from ..data.spectra import Spectra
from ..presentation.chart import SHIFT_AXIS, Chart
from ..presentation.colours import PALETTE, Theme
from ..presentation.means import INTENSITY_AXIS
from ..presentation.series import Graph, Series, series_chart

_MAIN, _MARK, _GREY = PALETTE[0], PALETTE[6], PALETTE[8]


def signal_chart(scores: np.ndarray, limit: float | None, simulated: bool) -> Chart:
    """A histogram of the dim rule's scores (spectra,), which are positive, and its threshold."""
    heights, edges = np.histogram(np.log10(scores), 40)
    series = [Series("Spectra", _MAIN, 10**edges, heights, "bars")]
    caption = f"Bars count {count(len(scores))} by their signal score, on a logarithmic scale."
    if limit:
        x, y = np.full(2, limit), np.array([0, heights.max()])
        series.append(Series("Threshold", _MARK, x, y, "limit"))
        caption += f" The dashed line is the threshold for a dim spectrum, {limit:g}."
    graph = Graph(series, "Number of spectra", "Signal score", log="x")
    return series_chart("Signal scores", [graph], caption, simulated)


def distance_chart(
    scores: np.ndarray, kept: np.ndarray, limit: float | None, simulated: bool
) -> Chart:
    """The outlier rule's scores (spectra,) in rising order. `kept` is a mask of them."""
    ranks = np.arange(len(scores)) + 1
    series = [Series("Kept", _MAIN, ranks[kept], scores[kept], "dots")]
    if not kept.all():
        series.append(Series("Left out", Theme().ink, ranks[~kept], scores[~kept], "crosses"))
    caption = (
        f"Each mark is one of {count(len(scores))}, ranked by its distance from its neighbours, on "
        f"a logarithmic scale. Crosses are those left out for any reason (n = {(~kept).sum():,})."
    )
    if limit:
        series.append(Series("Threshold", _MARK, ranks[[0, -1]], np.full(2, limit), "limit"))
        caption += f" The dashed line is the threshold for an outlier, {limit:g}."
    graph = Graph(series, "Distance score", "Rank", log="y")
    return series_chart("Distance scores", [graph], caption, simulated)


def step_chart(before: Spectra, after: Spectra, stage: str, simulated: bool) -> Chart:
    """The same spectra before and after a step. `stage` is the step's, or "" if it does nothing."""
    upper = [Series("Before", _GREY, before.shift, before.intensity)]
    step = f"the {stage} step" if stage else "a step that changes no values"
    caption = f"The plots show {count(len(before))} before (top) and after (bottom) {step}."
    if stage in ("baseline", "background"):
        removed = before.on(after.shift).intensity - after.intensity
        upper.append(Series("Subtracted", _MARK, after.shift, removed))
        caption += " What was subtracted is drawn over the top plot."
    elif stage == "despike" and (before.intensity != after.intensity).any():
        rows, points = np.nonzero(before.intensity != after.intensity)
        heights = before.intensity[rows, points]
        upper.append(Series("Replaced", _MARK, before.shift[points], heights, "crosses"))
        caption += f" Crosses mark the {count(len(rows), 'point')} replaced."
    lower = [Series("After", _MAIN, after.shift, after.intensity)]
    graphs = [Graph(upper, INTENSITY_AXIS), Graph(lower, INTENSITY_AXIS)]
    return series_chart("Before and after", graphs, caption, simulated)


def matched_peaks(standard: Standard) -> tuple[np.ndarray, np.ndarray]:
    """The places and the heights of the peaks that were matched to known bands."""
    measured = standard.fit.measured if standard.fit else np.empty(0)
    found = measured[np.isfinite(measured)]
    return found, standard.counts[np.abs(standard.axis[:, None] - found).argmin(axis=0)]


def standard_chart(standard: Standard, simulated: bool) -> Chart:
    """A standard's spectrum on its uncorrected axis, with its matched peaks."""
    found, tops = matched_peaks(standard)
    series = [Series(standard.material, _GREY, standard.axis, standard.counts)]
    caption = f"The line is one spectrum of {standard.material}, before calibration."
    if len(found):
        series.append(Series("Matched peaks", _MARK, found, tops, "dots"))
        caption += f" Dots mark the {count(len(found), 'peak')} matched to its known bands."
    across = "Pixel" if standard.material == NEON else f"Uncorrected {SHIFT_AXIS}"
    graph = Graph(series, "Intensity (counts)", across)
    return series_chart("Calibration", [graph], caption, simulated)
