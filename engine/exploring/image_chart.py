"""A map of spectra as a figure, with a scale bar."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..base.wording import count, listing
from ..presentation.chart import Chart, Region
from ..presentation.colours import Theme
from ..presentation.fitting import add_legend
from .images import Image

if TYPE_CHECKING:
    from matplotlib.figure import FigureBase


def image_chart(
    image: Image,
    colours: np.ndarray,
    values: pd.DataFrame,
    legend: Mapping[str, str],
    y_down: bool,
    simulated: bool,
) -> Chart:
    """`colours` (spectra, 3) stand for `values`, which has a column for each thing shown."""
    left, bottom, right, top = image.box

    def draw(figure: FigureBase, theme: Theme) -> list[Region]:
        from matplotlib.patches import Patch
        from mpl_toolkits.axes_grid1.anchored_artists import AnchoredSizeBar

        axes, extent = figure.subplots(), (left, right, bottom, top)
        axes.imshow(image.painted(colours), origin="lower", extent=extent, interpolation="nearest")
        axes.yaxis.set_inverted(y_down)
        axes.set_axis_off()
        under = {"bbox_to_anchor": (1, 0), "bbox_transform": axes.transAxes, "frameon": False}
        text = f"{image.bar:g} {image.unit}"
        bar = AnchoredSizeBar(
            axes.transData, image.bar, text, "upper right", color=theme.ink, **under
        )
        axes.add_artist(bar).set_clip_on(False)
        entries = {name: Patch(color=colour) for name, colour in legend.items()}
        add_legend(figure, entries, str(values.columns[0]) if values.shape[1] == 1 else "")
        return []

    def numbers() -> list[list[object]]:
        rows = np.column_stack([image.places.astype(object), values.to_numpy(object)])
        return [[*image.axis_titles, *values], *rows.tolist()]

    caption = (
        f"{count(len(image.ids))} of {image.name}, where they were measured. Colour gives "
        f"{listing(values.columns)}. x runs to the right, and y {'down' if y_down else 'up'}."
    )
    return Chart("Map", draw, numbers, simulated, 4.6, caption, has_range=False)
