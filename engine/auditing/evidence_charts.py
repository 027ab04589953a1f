"""The figures under the verdict: chance, pairs of classes, and sources of variance."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..data.spectra import with_breaks
from ..models.metrics import confusion, row_shares
from ..presentation.chart import SHIFT_AXIS, Chart, Region, height_for, name_ticks, say
from ..presentation.colours import PALETTE, Theme
from ..validation.audit_result import Analysis
from ..validation.evidence import SOURCES, confused_shares
from ..validation.sentences import p_text, score_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_NO_TEST = "There is no held-out test."


def chance_chart(analysis: Analysis) -> Chart:
    """The held-out score, among the scores of the permuted labels."""
    test = analysis.verdict.test if analysis.verdict else None

    def draw(figure: Figure, theme: Theme) -> list[Region]:
        axes = figure.subplots()
        if test is None:
            say(axes, _NO_TEST if analysis.verdict else "The test has not finished.")
            return []
        low, high = min(*test.null, test.observed, 0), max(*test.null, test.observed, 0.1)
        axes.hist(test.null, np.linspace(low - 0.02, high + 0.02, 60).tolist(), color=theme.faint)
        axes.axvline(test.observed, color=PALETTE[0], linewidth=2.5)
        how = f"All {len(test.null):,}" if test.exact else f"{len(test.null):,} random"
        axes.set(xlabel=f"Pooled MCC on held-out batches{test.basis}", ylabel="Arrangements")
        axes.yaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
        axes.set_title(
            f"Grey: {how.lower()} arrangements of the labels among whole units. "
            f"Blue: the real labels, MCC {score_text(test.observed)}, {p_text(test.p)}"
        )
        return []

    def numbers() -> list[list[object]]:
        scores = [("real", test.observed), *(("rearranged", s) for s in test.null)] if test else []
        return [["labels", "pooled_mcc"], *map(list, scores)]

    return Chart("Chance", draw, numbers, analysis.simulated)


def pairs_chart(analysis: Analysis) -> Chart:
    """How often each pair of classes is taken for each other on held-out batches."""
    cell, names = analysis.cell("held_out"), analysis.classes
    true, ids = np.array(analysis.class_of), np.array(analysis.ids)
    predicted = np.array(cell.predicted) if cell and cell.predicted else np.full(len(true), -1)
    counts = confusion(true, predicted, len(names))
    shares, taken = confused_shares(counts), row_shares(counts)
    pairs = [(a, b) for a in range(len(names)) for b in range(a) if np.isfinite(shares[a, b])]

    def draw(figure: Figure, theme: Theme) -> list[Region]:
        axes = figure.subplots()
        if not pairs:
            say(axes, _NO_TEST)
            return []
        below = np.where(np.tri(len(names), k=-1, dtype=bool), 100 * shares, np.nan)
        image = axes.imshow(below, cmap="Oranges", vmin=0, vmax=50, aspect="auto")
        figure.colorbar(image, label="Taken for each other (%)", aspect=14)
        axes.set_title("Taken for each other when held out: the mean of two cells of Confusion")
        # A low share must not pass for "told apart" where both are taken for some third class.
        missed = {(a, b) for a, b in pairs if max(taken[a, a], taken[b, b]) < 0.5}
        if missed:
            axes.set_xlabel("* Neither is called right in half of its spectra")
        numbered, regions = name_ticks(axes, names), []
        for a, b in pairs:
            if numbered:
                ink = "white" if shares[a, b] > 0.3 else "black"
                mark = "*" if (a, b) in missed else ""
                axes.text(b, a, f"{shares[a, b]:.0%}{mark}", ha="center", va="center", color=ink)
            mixed = ids[((true == a) & (predicted == b)) | ((true == b) & (predicted == a))]
            text = (
                f"{names[a]} and {names[b]}: {len(mixed)} spectra confused. They are called "
                f"right in {taken[a, a]:.0%} and {taken[b, b]:.0%}. Click to select them."
            )
            regions.append(Region(axes, (b - 0.5, a - 0.5, b + 0.5, a + 0.5), text, mixed))
        return regions

    def numbers() -> list[list[object]]:
        rows = sorted(((names[b], names[a], shares[a, b]) for a, b in pairs), key=lambda r: -r[2])
        return [["class", "other class", "share confused"], *map(list, rows)]

    return Chart("Pairs", draw, numbers, analysis.simulated, height_for(len(names)))


def variance_chart(analysis: Analysis) -> Chart:
    """At each shift, the shares of the variance from class, batch, unit and noise."""
    roles = analysis.settings.roles

    def draw(figure: Figure, theme: Theme) -> list[Region]:
        axes, colours = figure.subplots(), [PALETTE[0], PALETTE[1], PALETTE[4], theme.faint]
        shift, *shares = with_breaks(analysis.shift, *analysis.variance)
        layers = axes.stackplot(shift, 100 * np.array(shares), colors=colours)
        names = [roles.target or "", roles.batch or "batch", "unit", "noise"]
        texts = [
            f"{n[:18]} {np.mean(s):.0%}" for n, s in zip(names, analysis.variance, strict=True)
        ]
        figure.legend(layers[::-1], texts[::-1], loc="outside right upper")
        axes.set(xlabel=SHIFT_AXIS, ylabel="Share of the variance (%)", ylim=(0, 100))
        axes.margins(x=0)
        return []

    def numbers() -> list[list[object]]:
        return [
            ["shift", *SOURCES],
            *map(list, zip(analysis.shift, *analysis.variance, strict=True)),
        ]

    return Chart("Variance", draw, numbers, analysis.simulated)
