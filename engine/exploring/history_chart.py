"""A standard against its dates, with the limits."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from ..acquisition.history import FIGURES, History
from ..base.wording import count
from ..presentation.chart import Chart, Region
from ..presentation.colours import PALETTE, Theme
from ..project.contents import SIMULATOR

if TYPE_CHECKING:
    from matplotlib.figure import FigureBase


def history_chart(history: History, device: str, material: str) -> Chart:
    """Shift, intensity and width side by side."""
    table = history.table(device, material)
    dates = pd.to_datetime(table["time"])

    def draw(figure: FigureBase, theme: Theme) -> list[Region]:
        from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

        margin = max((dates.max() - dates.min()) / 20, pd.Timedelta(days=1))
        for axes, (name, title) in zip(figure.subplots(1, 3), FIGURES.items(), strict=True):
            is_in = table[name].between(*history.bounds(name))
            axes.plot(dates[is_in], table[name][is_in], "o", color=PALETTE[0], markersize=3)
            axes.plot(dates[~is_in], table[name][~is_in], "x", color=PALETTE[2])
            for limit in history.bounds(name):
                axes.axhline(limit, linestyle="--", linewidth=0.8, color=theme.faint)
            axes.set(title=title, xlim=(dates.min() - margin, dates.max() + margin))
            axes.xaxis.set_major_locator(ticks := AutoDateLocator(minticks=2, maxticks=5))
            axes.xaxis.set_major_formatter(ConciseDateFormatter(ticks))
        return []

    def numbers() -> list[list[object]]:
        rows = table[["time", *FIGURES, "problem"]].astype(object).fillna("")
        return [["time", *FIGURES.values(), "problem"], *rows.to_numpy().tolist()]

    caption = (
        f"{count(len(table))} of {material} on {device or 'an unnamed instrument'}, by date. "
        "Dashed lines are the limits, and a cross lies outside them. Intensity and width are "
        "those of the tallest band, against the median of the first five."
    )
    return Chart("Standard", draw, numbers, device == SIMULATOR, 2.8, caption, has_range=False)
