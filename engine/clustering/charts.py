"""The figures of a search for clusters."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..base.wording import count
from ..data.labels import distinct
from ..presentation.chart import Chart, Region, height_for
from ..presentation.colours import Theme, colours_for, colours_of
from ..presentation.fitting import add_legend, font_size, inches
from ..presentation.series import Graph, Series, series_chart
from .result import Clustering

if TYPE_CHECKING:
    from matplotlib.figure import FigureBase

_MOST_BARS = 60


def cluster_charts(found: Clustering) -> dict[str, Chart]:
    """By the name of its page, each figure that this result has."""
    colours = colours_for(found.names, colours_of(found.names))
    charts = {"Clusters": _scores_chart(found, colours)}
    if len(colours) > 1:
        charts["Means"] = _means_chart(found, colours)
        if len(found.batches) * len(found.classes) > 1:
            charts["Shares"] = _shares_chart(found, colours)
    return charts | {"Tree": _tree_chart(found, colours)}


def _scores_chart(found: Clustering, colours: dict[str, str]) -> Chart:
    (x, y), names = np.array(found.scores), found.table()["cluster"].to_numpy()
    dots = [Series(n, c, x[names == n], y[names == n], "dots") for n, c in colours.items()]
    caption = (
        f"Each dot is one of {count(len(names))}, on the two directions in which they spread most "
        f"as they were clustered. There are {found.components}, so clusters can overlap here."
    )
    return series_chart(
        "Clusters", [Graph(dots, "Direction 2", "Direction 1")], caption, found.simulated
    )


def _means_chart(found: Clustering, colours: dict[str, str]) -> Chart:
    shift, means = np.array(found.shift), np.array(found.means)
    overall = np.average(means, axis=0, weights=np.bincount(found.cluster_of))
    graphs = [
        Graph(
            [Series(n, colours[n], shift, y) for n, y in zip(found.names, rows, strict=True)], title
        )
        for rows, title in ((means, "Intensity"), (means - overall, "Less the mean"))
    ]
    caption = (
        f"Above, the mean spectrum of each cluster, from {count(len(found.ids))} in all. Below, "
        "its difference from the mean of all. Batches are not corrected here."
    )
    return series_chart("Means of the clusters", graphs, caption, found.simulated)


def _shares_chart(found: Clustering, colours: dict[str, str]) -> Chart:
    table, roles = found.table(), found.settings.roles
    by = {"class": roles.target, "batch": roles.batch}
    by = {key: name for key, name in by.items() if table[key].nunique() > 1}
    if len(table.groupby(list(by))) > _MOST_BARS and len(by) > 1:
        del by["batch"]
    bars = table[list(by)].agg(", ".join, axis=1).replace("", "no value")
    shown = distinct(bars)[:_MOST_BARS]
    shares = 100 * pd.crosstab(bars, table["cluster"], normalize="index").loc[shown, found.names]
    starts, title = shares.cumsum(axis=1) - shares, ", ".join(map(str, by.values()))
    members = table.groupby([bars, "cluster"]).groups

    def draw(figure: FigureBase, theme: Theme) -> list[Region]:
        axes, places = figure.subplots(), np.arange(len(shown))
        entries = {
            name: axes.barh(places, shares[name], left=starts[name], color=colour)[0]
            for name, colour in colours.items()
        }
        size = min(font_size(), 0.75 * inches(figure)[1] * 72 / len(shown))
        axes.set_yticks(places, shown, fontsize=size)
        axes.set(xlabel="Share of spectra (%)", ylabel=title, ylim=(len(shown) - 0.5, -0.5))
        add_legend(figure, entries)
        regions = []
        for (bar, name), ids in members.items():
            if bar in shown:
                at, left, share = shown.index(bar), starts.at[bar, name], shares.at[bar, name]
                box, text = (left, at - 0.4, left + share, at + 0.4), f"{name}: {count(len(ids))}"
                regions.append(Region(axes, box, text, ids.to_numpy()))
        return regions

    def numbers() -> list[list[object]]:
        return [[title, *found.names], *shares.reset_index().to_numpy(object).tolist()]

    first = f" The first {len(shown)} are shown." if bars.nunique() > len(shown) else ""
    caption = f"The share of each cluster among {count(len(table))}, by {title}.{first}"
    height = height_for(len(shown))
    return Chart("Shares", draw, numbers, found.simulated, height, caption, has_range=False)


def _tree_chart(found: Clustering, colours: dict[str, str]) -> Chart:
    def draw(figure: FigureBase, theme: Theme) -> list[Region]:
        from scipy.cluster.hierarchy import dendrogram

        axes, tree = figure.subplots(), dendrogram(np.array(found.tree), no_plot=True)
        for across, up in zip(tree["icoord"], tree["dcoord"], strict=True):
            axes.plot(across, up, color=theme.ink)
        names = np.array(found.names)[np.array(found.leaves)[tree["leaves"]]]
        places = 5 + 10 * np.arange(len(names))  # Where scipy puts the leaves.
        entries = {
            name: axes.plot(places[names == name], [0] * (names == name).sum(), "s", color=colour)[
                0
            ]
            for name, colour in colours.items()
        }
        axes.set(xticks=[], ylabel="Ward's distance", xlabel="Small groups of spectra")
        add_legend(figure, entries)
        return []

    def numbers() -> list[list[object]]:
        return [["joins", "with", "distance", "groups"], *np.array(found.tree).tolist()]

    caption = (
        f"The top of Ward's tree, down to {len(found.leaves)} groups of spectra. A square has the "
        "colour of its group's commonest cluster. Data with no clusters also give a tree."
    )
    return Chart("Tree", draw, numbers, found.simulated, 3.2, caption, has_range=False)
