"""The figures of a compared measure."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..base.wording import count
from ..data.amounts import with_unit
from ..presentation.chart import Chart, Options, Region, height_for
from ..presentation.colours import PALETTE, Theme, colours_for
from ..presentation.fitting import LETTER, add_legend, font_size, inches, wrapped
from ..presentation.units import draw_units, unit_means, unit_regions
from ..validation.sentences import p_text
from .result import Response
from .sentences import means_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import FigureBase

_MOST_COLOURS, _MOST_TICKS = 12, 9
# Of the distance between groups: how wide the units of one are spread.
_SPREAD = 0.5
# Amounts that span more than this factor get a logarithmic axis.
_DECADES = 50


def response_charts(
    response: Response, groups: Mapping[str, str], batches: Mapping[str, str]
) -> list[Chart]:
    """All its figures, given the colours of the groups and of the batches."""
    if response.slope:
        return [_course_chart(response, batches)]
    return [_groups_chart(response, groups), _differences_chart(response)]


def _dots_caption(response: Response) -> str:
    return (
        f"{response.measures.described} Each faint dot is one of {count(len(response.ids))}. Bold "
        f"dots are {means_text(response)} from {count(len(set(response.batch_of)), 'batch')}."
    )


def _numbers(response: Response) -> list[list[object]]:
    table, roles = response.table(), response.settings.roles
    table["unit mean"] = table.groupby("unit")["value"].transform("mean")
    names = [roles.target, roles.batch or "batch", "unit", response.measure.name, "unit mean"]
    return [list(names), *table.to_numpy(object).tolist()]


def _groups_chart(response: Response, colours: Mapping[str, str]) -> Chart:
    table, roles, measure = response.table(), response.settings.roles, response.measure
    # Within its group, each unit has a place of its own, in the order of the batches.
    units = table.assign(order=response.batch_of).groupby("unit").first().sort_values("order")
    by_group = units.groupby("group")["order"]
    width = _SPREAD / by_group.transform("size")
    offset = (by_group.cumcount() + 0.5) * width - _SPREAD / 2
    jitter = np.random.default_rng(0).uniform(-0.35, 0.35, len(table))
    table["beside"] = table["unit"].map(offset) + jitter * table["unit"].map(width)

    def made(options: Options) -> Chart:
        def draw(figure: FigureBase, theme: Theme) -> list[Region]:
            axes, places = figure.subplots(), {name: at for at, name in enumerate(options.colours)}
            dots = table.assign(x=table["group"].map(places) + table["beside"], y=table["value"])
            draw_units(axes, dots, options.colours, theme, by="group")
            means = unit_means(dots)["y"].groupby(units["group"]).mean()
            middles = means.index.map(places).to_numpy(float)
            axes.hlines(means, middles - 0.33, middles + 0.33, theme.ink, linewidth=1.2)
            axes.set(xlim=(-0.6, len(places) - 0.4), xlabel=roles.target)
            axes.set_ylabel(with_unit(measure.name, measure.unit))
            _name_groups(figure, axes, list(places))
            return unit_regions(axes, dots, roles.batch or "")

        caption = f"{_dots_caption(response)} A line is the mean of a group's bold dots."
        title, numbers = f"{measure.name} by {roles.target}", lambda: _numbers(response)
        return Chart(title, draw, numbers, response.simulated, 3.8, caption, options, made, False)

    return made(Options(colours_for(table["group"].unique(), colours), label=roles.target or ""))


def _name_groups(figure: FigureBase, axes: Axes, names: list[str]) -> None:
    """Under their dots, turned on end where they would not fit side by side."""
    room = 0.8 * inches(figure)[0] * 72 / len(names)
    letters = room / (LETTER * font_size())
    if letters >= min(max(map(len, names)), 8):
        axes.set_xticks(range(len(names)), [wrapped(name, letters) for name in names])
    else:
        size = min(font_size(), room)
        axes.set_xticks(range(len(names)), names, rotation=90, fontsize=size)


def _differences_chart(response: Response) -> Chart:
    differences, measure = response.differences, response.measure

    def draw(figure: FigureBase, theme: Theme) -> list[Region]:
        axes = figure.subplots()
        axes.axvline(0, color=theme.faint, linestyle=":")
        for at, each in enumerate(differences):
            colour = PALETTE[0] if each.is_significant else theme.faint
            axes.plot(np.array([each.low, each.high], float), [at, at], color=colour, linewidth=1.5)
            axes.plot(each.size, at, "o", color=colour)
        letters = 0.3 * inches(figure)[0] * 72 / (LETTER * font_size())
        size = min(font_size(), 0.75 * inches(figure)[1] * 72 / len(differences))
        names = [wrapped(f"{each.group} − {each.against}", letters) for each in differences]
        tests = ["not tested" if e.corrected is None else p_text(e.corrected) for e in differences]
        axes.set_yticks(range(len(names)), names, fontsize=size)
        axes.set_ylim(len(names) - 0.5, -0.5)
        axes.set_xlabel(f"Difference in {with_unit(measure.name, measure.unit)}")
        beside = axes.secondary_yaxis("right")
        beside.set_yticks(range(len(names)), tests, fontsize=size)
        beside.tick_params(length=0)
        return []

    def numbers() -> list[list[object]]:
        rows = [each.model_dump() for each in differences]
        return [list(rows[0]), *(list(row.values()) for row in rows)]

    caption = f"Differences in {measure.name}, from {means_text(response)}. "
    if response.comparisons:
        caption += "Lines are 95% intervals, and blue marks a p of 0.05 or less."
    else:
        caption += "There are too few for an interval or a test."
    if response.comparisons > 1:
        caption += f" Each p is corrected for {response.comparisons} comparisons (Holm)."
    height = height_for(len(differences)) if len(differences) > 6 else 2.6
    return Chart("Differences", draw, numbers, response.simulated, height, caption, has_range=False)


def _course_chart(response: Response, colours: Mapping[str, str]) -> Chart:
    table, roles, curve = response.table(), response.settings.roles, response.curve
    amounts, measure = np.array(response.amounts), response.measure
    dots = table.assign(x=amounts[list(response.group_of)], y=table["value"])
    caption = _dots_caption(response)
    if curve:
        kind = "a four-parameter logistic curve" if curve.halfway else "a straight line"
        band = ", with its 95% confidence band" if curve.low else ". One sample gives it no band"
        caption += f" The fit is {kind} through the bold dots{band}."

    def made(options: Options) -> Chart:
        def draw(figure: FigureBase, theme: Theme) -> list[Region]:
            axes = figure.subplots()
            if curve and curve.low:
                axes.fill_between(
                    curve.x, curve.low, curve.high, color=theme.faint, alpha=0.3, lw=0
                )
            if curve:
                axes.plot(curve.x, curve.y, color=theme.ink)
            add_legend(figure, draw_units(axes, dots, options.colours, theme), roles.batch or "")
            axes.set_xlabel(with_unit(roles.target or "", response.unit))
            axes.set_ylabel(with_unit(measure.name, measure.unit))
            if options.view == "Logarithmic":  # It is linear from zero to the least amount.
                least = 10 ** np.floor(np.log10(amounts[amounts > 0].min()))
                axes.set_xscale("symlog", linthresh=least, linscale=0.5)
                axes.xaxis.set_major_formatter("{x:g}")
                if len(amounts) <= _MOST_TICKS:
                    axes.set_xticks(amounts)
                axes.set_xlim(amounts[0] / 1.5 if amounts[0] else -0.3 * least, amounts[-1] * 1.5)
            return unit_regions(axes, dots, roles.batch or "")

        title, numbers = f"{measure.name} against {roles.target}", lambda: _numbers(response)
        return Chart(title, draw, numbers, response.simulated, 3.8, caption, options, made)

    is_few = 1 < len(response.batches) <= _MOST_COLOURS
    by_batch = colours_for(response.batches, colours) if is_few else {}
    options = Options(by_batch, label=roles.batch or "")
    if amounts[0] < 0:
        return made(options)
    is_wide = curve and curve.halfway and amounts[-1] > _DECADES * amounts[amounts > 0].min()
    view = "Logarithmic" if is_wide else "Linear"
    return made(replace(options, views=("Linear", "Logarithmic"), view=view))
