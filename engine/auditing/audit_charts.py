"""The audit's figures: the counterparts of those in the yeast paper."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..data.spectra import with_breaks
from ..models.metrics import confusion, row_shares
from ..presentation.chart import SHIFT_AXIS, Chart, Region, height_for, name_ticks, say, short
from ..presentation.colours import NO_VALUE, PALETTE, Theme
from ..validation.audit_result import SCHEMES, Analysis, Cell, Scheme
from ..validation.evidence import vote_mcc
from ..validation.sentences import SCHEME_TITLES, method_title, range_text, score_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_SUBTITLES = {
    "held_out": "the honest test",
    "shuffled": "what a naive analysis claims",
    "batch_probe": "how visible the batch is",
}
_MOST_IN_LEGEND = 42


def scores_chart(analysis: Analysis) -> Chart:
    """Every cell's MCC: each fold, their range and median, and the pooled score."""

    def draw(figure: Figure, theme: Theme) -> list[Region]:
        methods, regions = analysis.methods, []
        lowest = min([0, *(score for cell in analysis.cells for score in cell.fold_scores)])
        panels = figure.subplots(1, len(SCHEMES), sharey=True, gridspec_kw={"wspace": 0.08})
        for axes, scheme in zip(panels, SCHEMES, strict=True):
            axes.set_title(f"{SCHEME_TITLES[scheme]}: {_SUBTITLES[scheme]}", fontsize=8)
            axes.set(xlim=(lowest - 0.08, 1.32), ylim=(len(methods) - 0.5, -0.5), xlabel="MCC")
            axes.set_xticks([tick for tick in (-1, -0.5, 0, 0.5, 1) if tick >= lowest - 0.08])
            axes.spines["left"].set_visible(False)
            axes.tick_params(left=False)
            axes.axvline(0, color=theme.faint, linestyle=":")
            for row, method in enumerate(methods):
                if cell := analysis.cell(scheme, *method):
                    text = _draw_scores(axes, row, cell, cell is analysis.cell("held_out"), theme)
                    if scheme == "held_out" and (vote := vote_mcc(analysis, cell)) is not None:
                        axes.plot(vote, row - 0.25, "v", color=PALETTE[6], markersize=4)
                        text += f"; {score_text(vote)} by the vote of each {analysis.voter}"
                    regions.append(Region(axes, (lowest - 0.08, row - 0.5, 1.32, row + 0.5), text))
        descriptive = {(c.model, c.correction) for c in analysis.cells if c.descriptive}
        panels[0].set_yticks(
            range(len(methods)),
            [method_title(*m) + (" (descriptive)" if m in descriptive else "") for m in methods],
        )
        figure.supxlabel(
            f"● all folds pooled    | one fold    ◇ their median    ▼ one call a {analysis.voter}",
            fontsize=8,
        )
        return regions

    def numbers() -> list[list[object]]:
        fields = ["model", "correction", "scheme", "descriptive", "declined", "pooled_mcc"]
        fields += ["median_mcc"]
        folds = max(len(cell.folds) for cell in analysis.cells)
        return [
            [*fields, "unit_mcc", *(f"fold {number + 1}" for number in range(folds))],
            *(
                [*(getattr(cell, name) for name in fields), vote_mcc(analysis, cell), *cell.folds]
                for cell in analysis.cells
            ),
        ]

    return Chart("Scores", draw, numbers, analysis.simulated)


def _draw_scores(axes: Axes, row: int, cell: Cell, is_headline: bool, theme: Theme) -> str:
    if cell.declined:
        axes.text(0.5, row, "declined", ha="center", va="center", color=theme.faint)
        return cell.declined
    colour = PALETTE[0] if cell.scheme == "held_out" else theme.faint
    text = f"{method_title(cell.model, cell.correction)}: pooled MCC {score_text(cell.pooled_mcc)}"
    if cell.median_mcc is not None:
        axes.plot(cell.fold_scores, [row] * len(cell.fold_scores), "|-", color=colour)
        axes.plot(cell.median_mcc, row, "D", color=colour, markerfacecolor=theme.paper, ms=4)
        text += f", median {score_text(cell.median_mcc)}, folds {range_text(cell)}"
    axes.plot(cell.pooled_mcc or 0, row, "o", color=colour, alpha=0.4 if cell.descriptive else 1)
    weight = "bold" if is_headline else "normal"
    axes.text(1.32, row, score_text(cell.pooled_mcc), ha="right", va="center", weight=weight)
    return text


def confusion_chart(
    analysis: Analysis, model: str, correction: str, schemes: Sequence[Scheme] = SCHEMES
) -> Chart:
    """What each true class was taken for, as shares of that class, under each scheme."""
    cells = [analysis.cell(scheme, model, correction) for scheme in schemes]

    def draw(figure: Figure, theme: Theme) -> list[Region]:
        regions = []
        for axes, scheme, cell in zip(
            figure.subplots(1, len(schemes), squeeze=False)[0], schemes, cells, strict=True
        ):
            title = SCHEME_TITLES[scheme]
            if cell is None or cell.declined:
                say(axes, (cell and cell.declined) or "Not scored yet.")
            else:
                title += f": MCC {score_text(cell.pooled_mcc)}"
                title += ", descriptive" if cell.descriptive else ""
                regions += _draw_confusion(axes, analysis, cell)
            axes.set_title(title)
        return regions

    def numbers() -> list[list[object]]:
        rows: list[list[object]] = [["scheme", "true", "predicted", "spectra", "share of true"]]
        for cell in cells:
            if cell and not cell.declined:
                names, true = analysis.truth(cell.scheme)
                counts = confusion(true, np.array(cell.predicted), len(names))
                shares = row_shares(counts)
                for a, b in zip(*np.nonzero(counts), strict=True):
                    rows.append([cell.scheme, names[a], names[b], counts[a, b], shares[a, b]])
        return rows

    return Chart("Confusion", draw, numbers, analysis.simulated, height_for(len(analysis.classes)))


def _draw_confusion(axes: Axes, analysis: Analysis, cell: Cell) -> list[Region]:
    every_name, true = analysis.truth(cell.scheme)
    predicted, ids = np.array(cell.predicted), np.array(analysis.ids)
    counts = confusion(true, predicted, len(every_name))
    shown = np.flatnonzero(counts.any(axis=0) | counts.any(axis=1))
    counts, names = counts[np.ix_(shown, shown)], [every_name[number] for number in shown]
    shares = row_shares(counts)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    roles = analysis.settings.roles
    what = short((roles.batch if cell.scheme == "batch_probe" else roles.target) or "")
    axes.set(xlabel=f"Predicted {what}", ylabel=f"True {what}")
    numbered = name_ticks(axes, names)
    regions = []
    for a, b in zip(*np.nonzero(counts), strict=True):
        if numbered:
            text = f"{100 * shares[a, b]:.0f}" + ("%" if len(names) <= 5 else "")
            ink = "white" if shares[a, b] > 0.55 else "black"
            axes.text(b, a, text, ha="center", va="center", color=ink, fontsize=7)
        regions.append(
            Region(
                axes,
                (b - 0.5, a - 0.5, b + 0.5, a + 0.5),
                f"{counts[a, b]} of {counts[a].sum()} spectra of {names[a]} "
                f"({shares[a, b]:.0%}) were called {names[b]}. Click to select them.",
                ids[(true == shown[a]) & (predicted == shown[b])],
            )
        )
    return regions


def means_chart(analysis: Analysis, colours: Mapping[str, str]) -> Chart:
    """The mean spectrum of each class."""

    def draw(figure: Figure, theme: Theme) -> list[Region]:
        axes = figure.subplots()
        _draw_means(figure, axes, analysis, colours)
        axes.set_xlabel(SHIFT_AXIS)
        return []

    return Chart("Mean spectra", draw, lambda: _by_shift(analysis, {}), analysis.simulated)


def importance_chart(analysis: Analysis, colours: Mapping[str, str]) -> Chart:
    """The uncorrected forest's importances, averaged over the held-out folds, under the means."""
    cell = analysis.cell("held_out", "rf")
    values = cell.importances if cell else ()

    def draw(figure: Figure, theme: Theme) -> list[Region]:
        if not values:
            missing = "Importances come from the uncorrected forest, once it has been run."
            say(figure.subplots(), (cell and cell.declined) or missing)
            return []
        above, below = figure.subplots(2, sharex=True, height_ratios=(3, 2))
        _draw_means(figure, above, analysis, colours)
        below.fill_between(*with_breaks(analysis.shift, values), color=theme.ink, linewidth=0.5)
        below.set(xlabel=SHIFT_AXIS, ylabel="Importance", ylim=(0, None))
        return []

    more = {"forest importance": values} if values else {}
    return Chart("Importances", draw, lambda: _by_shift(analysis, more), analysis.simulated)


def _draw_means(figure: Figure, axes: Axes, analysis: Analysis, colours: Mapping[str, str]) -> None:
    lines = [
        axes.plot(*with_breaks(analysis.shift, mean), color=colours.get(name, NO_VALUE))[0]
        for name, mean in zip(analysis.classes, analysis.class_means, strict=True)
    ]
    axes.set(ylabel="Mean intensity", xlim=(analysis.shift[0], analysis.shift[-1]))
    most = _MOST_IN_LEGEND
    figure.legend(
        lines[:most],
        [short(name, 24 if len(lines) < 15 else 14) for name in analysis.classes[:most]],
        title=short(analysis.settings.roles.target or ""),
        loc="outside right upper",
        ncols=-(-len(lines[:most]) // 14),
        labelspacing=0.25,
    )


def _by_shift(analysis: Analysis, more: Mapping[str, tuple[float, ...]]) -> list[list[object]]:
    columns = zip(analysis.shift, *analysis.class_means, *more.values(), strict=True)
    return [["shift", *analysis.classes, *more], *map(list, columns)]
