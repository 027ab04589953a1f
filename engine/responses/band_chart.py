"""A close-up of what a band measures: its baseline, its area, and any fitted peaks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..base.wording import count
from ..data.spectra import span
from ..measures.definitions import Band, Component
from ..measures.local_baseline import local_baseline
from ..measures.peak_fit import fit_mean
from ..measures.values import Cleaned, mean_spectrum
from ..presentation.chart import SHIFT_AXIS, Chart, Region, say
from ..presentation.colours import PALETTE, Theme
from ..presentation.fitting import add_legend
from ..presentation.series import Graph, Series, series_chart
from ..validation.sentences import r2_text

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import FigureBase

_MOST_BANDS = 3
# Of the plot's height: a thinner area cannot be seen, and gets no entry in the legend.
_NOTICED = 0.01


@dataclass(frozen=True, eq=False)
class _CloseUp:
    """A mean of so many spectra. All are on `shift`, and peaks is (peaks, points) or empty."""

    band: Band
    spectra: int
    shift: np.ndarray
    mean: np.ndarray
    baseline: np.ndarray
    peaks: np.ndarray

    @property
    def title(self) -> str:
        """The band's name, and how much of its course any fitted peaks explain."""
        if not len(self.peaks):
            return self.band.name
        net = self.mean - self.baseline
        left = np.nanmean((net - self.peaks.sum(axis=0)) ** 2) / (np.nanvar(net) or np.inf)
        return f"{self.band.name} (fit: R² {r2_text(1 - left)})"


def band_chart(
    parts: list[Cleaned], bands: Sequence[Band], ids: np.ndarray, simulated: bool
) -> Chart | None:
    """The bands side by side, in the mean of these spectra. Of several axes, the commonest."""
    if not (bands := bands[:_MOST_BANDS]):
        return None
    found = [_close_up(parts, band, ids) for band in bands]
    drawn = [each for each in found if each]

    def draw(figure: FigureBase, theme: Theme) -> list[Region]:
        row, entries = figure.subplots(ncols=len(bands), squeeze=False)[0], dict[str, "Artist"]()
        for axes, band, each in zip(row, bands, found, strict=True):
            if each:
                entries |= _draw(axes, each, theme)
            else:
                say(axes, f"These spectra have too little of {span(band.low, band.high)}.")
        row[0].set_ylabel("Intensity")
        add_legend(figure, entries)
        return []

    def numbers() -> list[list[object]]:
        rows: list[list[object]] = [["band", SHIFT_AXIS, "mean", "baseline", "fit"]]
        for each in drawn:
            fit = each.baseline + (each.peaks.sum(axis=0) if len(each.peaks) else np.nan)
            points = np.column_stack([each.shift, each.mean, each.baseline, fit]).tolist()
            rows += [[each.band.name, *point] for point in points]
        return rows

    caption = " ".join(
        f"{each.band.name} is {each.band.described}, shown in the mean of {count(each.spectra)}."
        for each in drawn
    )
    if any(len(each.peaks) for each in drawn):
        caption += " A fitted area includes the peak's tails beyond the limits."
    if len(parts) > 1:
        caption += " Only spectra on the commonest axis are shown: select others to see theirs."
    return Chart("What is measured", draw, numbers, simulated, 3, caption, has_range=False)


def component_chart(component: Component, simulated: bool) -> Chart:
    """The spectrum whose amount is measured."""
    mixture = component.mixture
    line = Series("", PALETTE[0], np.array(mixture.shift), np.array(mixture.spectra[component.at]))
    caption = (
        f"{component.name} is {component.described}. This is that component, with an area of 1."
    )
    return series_chart(component.name, [Graph([line], "Intensity")], caption, simulated)


def _close_up(parts: list[Cleaned], band: Band, ids: np.ndarray) -> _CloseUp | None:
    nears = filter(None, (part.around(band) for part in parts))
    near = max(nears, key=lambda near: np.isin(near.ids, ids).sum(), default=None)
    mean = near and mean_spectrum(near, ids)
    if not (near and mean) or np.isnan(mean.intensity).any():
        return None
    shift, values, peaks = near.shift, mean.intensity[0], np.empty((0, len(near.shift)))
    baseline = local_baseline(shift, mean.intensity, band.low, band.high)[0]
    if band.shape:
        fit = fit_mean(band, shift, values)
        baseline, peaks = fit.baseline, fit.peaks(shift)
    inside = (shift >= band.low) & (shift <= band.high)
    spectra = int(np.isin(near.ids, ids).sum())
    return _CloseUp(band, spectra, shift, values, np.where(inside, baseline, np.nan), peaks)


def _draw(axes: Axes, each: _CloseUp, theme: Theme) -> dict[str, Artist]:
    shift, baseline = each.shift, each.baseline
    top = baseline + each.peaks[0] if len(each.peaks) else each.mean
    entries: dict[str, Artist] = {
        "Spectrum": axes.plot(shift, each.mean, color=theme.ink)[0],
        "Baseline": axes.plot(shift, baseline, "--", color=theme.faint)[0],
    }
    for name, edge, colour in (
        ("Measured", np.maximum(top, baseline), PALETTE[0]),
        ("Counts as less", np.minimum(top, baseline), PALETTE[3]),
    ):
        if np.nanmax(np.abs(edge - baseline)) > _NOTICED * np.ptp(each.mean):
            entries[name] = axes.fill_between(shift, baseline, edge, color=colour, alpha=0.4, lw=0)
    for peak in each.peaks[1:]:
        entries["Other peaks"] = axes.plot(shift, baseline + peak, color=PALETTE[1])[0]
    if len(each.peaks):
        entries["Fit"] = axes.plot(shift, baseline + each.peaks.sum(axis=0), color=PALETTE[2])[0]
    axes.set(xlabel=SHIFT_AXIS, title=each.title)
    axes.margins(x=0)
    return entries
