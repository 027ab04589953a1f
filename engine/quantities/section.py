"""A predicted number in words, as a figure, and as a section of the report."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..base.wording import count
from ..data.spectra import spans
from ..presentation.chart import Chart, Region
from ..presentation.colours import PALETTE, Theme
from ..presentation.fitting import add_legend
from ..presentation.methods import References, treatment
from ..presentation.parts import Part, left_out_parts, methods
from ..project.contents import Contents
from ..validation.left_out import left_out_table
from ..validation.sentences import opening, score_text
from .quantity import Quantity

if TYPE_CHECKING:
    from matplotlib.figure import FigureBase


def quantity_title(quantity: Quantity) -> str:
    """Its line in the list of what a report will hold."""
    return f"How much {quantity.settings.roles.target} is there?"


def quantity_summary(quantity: Quantity) -> str:
    """The held-out error, beside that of guessing the mean."""
    roles, mark = quantity.settings.roles, opening(quantity.simulated, quantity.settings)
    return (
        f"{mark}On a new {roles.batch}, {roles.target} is off by {quantity.rmse:.3g} (RMSE; R² "
        f"{score_text(quantity.r_squared)}). Always guessing the mean is off by "
        f"{np.std(quantity.true):.3g}. It used {count(len(quantity.ids))}, over "
        f"{spans(quantity.shift)}, and has not been tested against chance."
    )


def quantity_chart(quantity: Quantity) -> Chart:
    """Each spectrum's held-out prediction against its true value."""
    name = quantity.settings.roles.target

    def draw(figure: FigureBase, theme: Theme) -> list[Region]:
        axes = figure.subplots()
        (dots,) = axes.plot(quantity.true, quantity.predicted, ".", color=PALETTE[0], alpha=0.5)
        line = axes.axline((quantity.true[0],) * 2, slope=1, color=theme.faint, linestyle=":")
        axes.set(xlabel=f"True {name}", ylabel=f"Predicted {name}")
        add_legend(figure, {"Held-out spectra": dots, "Perfect prediction": line})
        return []

    rows = [("true", "predicted"), *zip(quantity.true, quantity.predicted, strict=True)]
    caption = (
        f"Each dot is one of {count(len(quantity.ids))}, whose {name} was predicted while its "
        f"{quantity.settings.roles.batch} was held out. The dotted line is a perfect prediction. "
        f"The root mean square error is {quantity.rmse:.3g}."
    )
    return Chart("Predicted against true", draw, lambda: rows, quantity.simulated, caption=caption)


def quantity_section(contents: Contents, quantity: Quantity) -> list[Part]:
    """The summary, the figure and the methods."""
    cite, roles = References(), quantity.settings.roles
    text = (
        f"{treatment(quantity, len(quantity.ids) + len(quantity.left_out), cite)} We predicted "
        f"{roles.target} with {quantity.question.described}{cite('sklearn')}, holding out each "
        f"{roles.batch} whole."
    )
    return [
        Part("title", quantity_title(quantity)),
        Part("verdict", quantity_summary(quantity)),
        *(Part("bullet", note) for note in quantity.notes),
        *left_out_parts(left_out_table(contents, quantity.left_out)),
        Part("figure", "Predicted against true.", chart=quantity_chart(quantity)),
        *methods(quantity, text, cite.cited),
    ]
