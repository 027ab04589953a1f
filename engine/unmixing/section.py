"""A search for components as a figure, and as a section of the report."""

import numpy as np

from ..base.wording import count
from ..presentation.chart import Chart
from ..presentation.colours import colours_for, colours_of
from ..presentation.methods import References
from ..presentation.parts import Part, figures, left_out_parts, methods, table
from ..presentation.series import Graph, Series, series_chart
from ..project.contents import Contents
from ..validation.left_out import left_out_table
from . import sentences
from .components import MOST_LEARNED
from .result import Unmixing


def unmixing_title(found: Unmixing) -> str:
    """Its line in the list of what a report will hold."""
    return "What are the spectra mixtures of?"


def components_chart(found: Unmixing) -> Chart:
    """The components one under the other."""
    colours, rows = colours_for(found.names, colours_of(found.names)), np.array(found.components)
    stacked = rows / np.abs(rows).max(axis=1, keepdims=True) + np.arange(len(rows))[::-1, None]
    shift = np.array(found.shift)
    lines = [Series(n, colours[n], shift, y) for n, y in zip(found.names, stacked, strict=True)]
    caption = (
        f"The components that {found.question.method} found in {count(found.kept)}. Each is scaled "
        "to its tallest band, and lies 1 above the next."
    )
    return series_chart(
        "Components", [Graph(lines, "Intensity, stacked")], caption, found.simulated
    )


def unmixing_section(contents: Contents, found: Unmixing) -> list[Part]:
    """The answer, its table, the losses, the figure and the methods."""
    return [
        Part("title", unmixing_title(found)),
        Part("verdict", sentences.lead(found)),
        Part("text", f"{sentences.headline(found)} {sentences.basis(found)}"),
        Part("text", sentences.how_tested(found)),
        *(Part("bullet", note) for note in found.notes),
        table(sentences.component_table(found)),
        *left_out_parts(left_out_table(contents, found.left_out)),
        *figures([components_chart(found)]),
        *methods(found, *methods_text(found)),
    ]


def methods_text(found: Unmixing) -> tuple[str, list[str]]:
    """The methods paragraph, and the references that it cites by number."""
    cite = References()
    said = [
        f"Of {count(found.spectra)}{' (simulated)' * found.simulated}, the recipe "
        f"{found.recipe.name} kept {found.kept:,}. They had only its despiking and calibration, "
        f"and then a polynomial baseline was subtracted{cite('modpoly')}."
    ]
    how = (
        f"non-negative matrix factorisation{cite('sklearn')}"
        if found.question.method == "NMF"
        else f"vertex component analysis{cite('vca')}, in RamanSPy{cite('ramanspy')}"
    )
    some = f", in {MOST_LEARNED:,} spectra chosen at random" * (found.kept > MOST_LEARNED)
    said += [
        f"{len(found.names)} components were found by {how}{some}, and scaled to an area of 1.",
        "Their amounts in each spectrum were fitted by non-negative least squares, together with "
        f"a polynomial. The seed was {found.settings.seed}.",
    ]
    return " ".join(said), cite.cited
