"""The figures of the sparse-classification paper that show how well its models do."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np

from ..models import MODELS
from ..presentation.chart import Chart, Region, say, short
from ..presentation.colours import NO_VALUE, PALETTE, Theme
from .contrast import Contrast
from .summary import roc, tested

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def tuning_chart(contrast: Contrast) -> Chart:
    """By lambda: the deviance that chose it, and the loss on each held-out batch."""
    paths = {name: each.path for name, each in contrast.outcomes.items() if each.path}

    def draw(figure: Figure, theme: Theme) -> list[Region]:
        grid, lines = figure.subplots(2, len(paths), sharex="col", sharey="row"), []
        for (top, bottom), (name, path) in zip(grid.T, paths.items(), strict=True):
            low, high = np.subtract(path.deviance, path.error), np.add(path.deviance, path.error)
            top.fill_between(path.lambdas, low, high, color=theme.faint, alpha=0.3, linewidth=0)
            top.plot(path.lambdas, path.deviance, color=theme.ink)
            top.set(xscale="log", title=f"{MODELS[name].title}: variables used")
            top.xaxis.set_major_formatter("{x:g}")
            top.xaxis.set_minor_formatter("")
            every = slice(None, None, len(path.lambdas) // 8 + 1)
            counts = top.secondary_xaxis("top")
            counts.set_ticks(path.lambdas[every], map(str, path.variables[every]))
            counts.minorticks_off()
            curves = zip(path.held_out.values(), cycle(PALETTE))
            lines = [bottom.plot(*curve, color=colour)[0] for curve, colour in curves]
            bottom.set_xlabel("λ (dashed: chosen)")
            for axes in (top, bottom):
                axes.axvline(
                    path.lambdas[path.chosen], color=theme.ink, linestyle="--", linewidth=0.8
                )
        grid[0, 0].set_ylabel("Tuning\ndeviance")
        grid[1, 0].set_ylabel("Held-out\ncross-entropy")
        _fold_legend(figure, contrast, lines)
        return []

    def numbers() -> list[list[object]]:
        rows: list[list[object]] = [["model", "of", "lambda", "loss", "error", "variables"]]
        for name, path in paths.items():
            tuning = zip(path.lambdas, path.deviance, path.error, path.variables, strict=True)
            rows += [[name, "tuning deviance", *row] for row in tuning]
            for fold, curve in path.held_out.items():
                rows += [
                    [name, f"held out {fold}", *row, "", ""] for row in zip(*curve, strict=True)
                ]
        return rows

    return Chart("Tuning", draw, numbers, contrast.simulated, 4.5)


def scores_chart(contrast: Contrast, model: str, colours: Mapping[str, str]) -> Chart:
    """One model's held-out log-odds by class and fold, and their ROC curves."""
    names, folds = contrast.question.classes, range(len(contrast.folds))

    def draw(figure: Figure, theme: Theme) -> list[Region]:
        if contrast.declined:
            say(figure.subplots(), contrast.declined)
            return []
        spread, curves = figure.subplots(1, 2, width_ratios=(2, 1))
        rng, dots, lines, texts = np.random.default_rng(0), {}, [], []
        for fold, colour in zip(folds, cycle(PALETTE)):
            true, log_odds = tested(contrast, model, fold)
            for side, name in enumerate(names):
                own = log_odds[true == side]
                across = fold + 0.4 * side - 0.2 + rng.uniform(-0.13, 0.13, len(own))
                shade = colours.get(name, NO_VALUE)
                (dots[short(name)],) = spread.plot(across, own, ".", color=shade, markersize=3)
            if len(set(true)) > 1:
                false, found = roc(true, log_odds)
                lines += curves.plot(false, found, color=colour)
                texts.append(f"{short(contrast.folds[fold])}: {np.trapezoid(found, false):.2f}")
        spread.axhline(0, color=theme.faint, linewidth=0.8)
        spread.set_xticks(
            folds, [short(name, 12) for name in contrast.folds], rotation=30 * (len(folds) > 6)
        )
        spread.set(
            xlabel=f"Held-out {contrast.settings.roles.batch}",
            ylabel=f"Log-odds of {short(names[1])}",
        )
        spread.legend(
            dots.values(),
            dots,
            ncols=2,
            loc="lower right",
            bbox_to_anchor=(1, 1),
            markerscale=3,
            borderaxespad=0,
        )
        spread.set_title(MODELS[model].title, loc="left")
        curves.plot([0, 1], [0, 1], ":", color=theme.faint)
        curves.set(xlabel="False positive rate", ylabel="True positive rate", title="ROC")
        figure.legend(lines, texts, title="AUC", loc="outside right upper")
        return []

    def numbers() -> list[list[object]]:
        rows: list[list[object]] = [["held out", "class", "log_odds"]]
        for fold in folds:
            pairs = zip(*tested(contrast, model, fold), strict=True)
            rows += [[contrast.folds[fold], names[true], odds] for true, odds in pairs]
        return rows

    return Chart("Scores by batch", draw, numbers, contrast.simulated)


def learning_chart(contrast: Contrast) -> Chart:
    """Each model's held-out loss and size, against the spectra or units that it learned from."""
    outcomes = contrast.outcomes

    def draw(figure: Figure, theme: Theme) -> list[Region]:
        if not outcomes["lasso"].curves:
            say(figure.subplots(), contrast.declined or "Tick Learning curves, and compare again.")
            return []
        grid, lines = figure.subplots(2, 2, sharex="col", sharey="row"), {}
        for (name, outcome), colour in zip(outcomes.items(), PALETTE, strict=False):
            for pair, curve in zip(grid.T, outcome.curves, strict=True):
                for axes, (mean, sd) in zip(
                    pair, (curve.cross_entropy, curve.variables), strict=True
                ):
                    low, high = np.subtract(mean, sd).clip(0), np.add(mean, sd)
                    axes.fill_between(curve.sizes, low, high, color=colour, alpha=0.15, linewidth=0)
                    (lines[MODELS[name].title],) = axes.plot(curve.sizes, mean, ".-", color=colour)
                pair[1].locator_params("x", integer=True, min_n_ticks=1)
                pair[1].set_xlabel(f"Learned from this many {curve.by}")
        grid[0, 0].set_ylabel("Held-out\ncross-entropy")
        grid[1, 0].set_ylabel("Variables\nused")
        figure.legend(lines.values(), lines, loc="outside right upper")
        return []

    def numbers() -> list[list[object]]:
        rows: list[list[object]] = [
            ["model", "by", "size", "cross_entropy", "SD", "variables", "SD"]
        ]
        for name, outcome in outcomes.items():
            for curve in outcome.curves:
                columns = curve.sizes, *curve.cross_entropy, *curve.variables
                rows += [[name, curve.by, *row] for row in zip(*columns, strict=True)]
        return rows

    return Chart("Learning curves", draw, numbers, contrast.simulated, 4.5)


def _fold_legend(figure: Figure, contrast: Contrast, lines: list) -> None:
    if lines:
        names = [short(name) for name in contrast.folds]
        figure.legend(lines, names, title="Held out", loc="outside right upper")
