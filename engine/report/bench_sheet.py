"""Two pages for each plate, to print and take to the bench."""

from __future__ import annotations

import textwrap
from dataclasses import replace
from typing import TYPE_CHECKING

from ..acquisition.layouts import label_names
from ..data.labels import distinct
from ..data.plan import SAMPLE, Design, Layout
from ..data.plate import parse_well, row_name
from ..presentation.chart import Chart, Region
from ..presentation.class_colours import class_colours
from ..presentation.colours import Theme
from ..presentation.fonts import letters_wide
from ..project.contents import Contents

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Sizes of type, and numbers of columns, to try for a list.
_FITS = ((14, 1), (12, 2), (9, 3), (7, 4), (5, 6), (4, 8))


def bench_sheets(design: Design, contents: Contents | None = None) -> list[Chart]:
    """For each plate: its wells in the colours of `contents`, and each sample's list of wells."""
    names = label_names(design.plates)
    colours = (
        class_colours(replace(contents or Contents(), design=design), names[0]) if names else {}
    )
    pages = ((_sheet(plate, names, colours), _list(plate, names)) for plate in design.plates)
    return [page for pair in pages for page in pair]


def wells_by_sample(plate: Layout, names: list[str]) -> dict[str, list[str]]:
    """For each thing that goes on the plate, by its labels, the wells that get it."""
    found: dict[str, list[str]] = {}
    for name in (name for name in plate.kind.wells if name in plate.wells):
        well = plate.wells[name]
        labels = ", ".join(well.labels[label] for label in names if label in well.labels)
        found.setdefault(labels or well.role.upper(), []).append(name)
    return {sample: found[sample] for sample in distinct(found)}


def _list(plate: Layout, names: list[str]) -> Chart:
    """In as many columns as keep the type largest."""
    entries = [f"{k}:  {'  '.join(wells)}" for k, wells in wells_by_sample(plate, names).items()]

    def draw(figure: Figure, theme: Theme) -> list[Region]:
        for size, columns in _FITS:
            width, height = round(1250 / size / columns), int(320 / size)
            lines = [n for e in entries for n in textwrap.wrap(e, width, subsequent_indent="    ")]
            if len(lines) <= columns * height:
                break
        figure.suptitle(
            f"Plate {plate.name}: the wells of each {', '.join(names) or 'sample'}", size=14
        )
        height = max(height, -(-len(lines) // columns))
        for at in range(columns):
            text = "\n".join(lines[at * height : (at + 1) * height])
            figure.text(0.04 + 0.92 * at / columns, 0.9, text, size=size, va="top", linespacing=1.4)
        return []

    return Chart(f"Wells of plate {plate.name}", draw, list)


def _sheet(plate: Layout, names: list[str], colours: dict[str, str]) -> Chart:
    kind = plate.kind

    def draw(figure: Figure, theme: Theme) -> list[Region]:
        from matplotlib.patches import Rectangle

        axes = figure.subplots()
        axes.set(xlim=(-0.5, kind.columns - 0.5), ylim=(kind.rows - 0.5, -0.5), aspect="equal")
        axes.set_xticks(range(kind.columns), [str(n + 1) for n in range(kind.columns)], size=11)
        axes.set_yticks(range(kind.rows), [row_name(n) for n in range(kind.rows)], size=11)
        axes.xaxis.tick_top()
        axes.set_title(f"Plate {plate.name}      Date ____________      By ____________", size=14)
        axes.set_xlabel(f"In each well: {', '.join(names)}. Grow fresh cultures for every plate.")
        size = min(14, 100 / max(kind.columns, 1.5 * kind.rows))
        for name in kind.wells:
            row, column = parse_well(name) or (0, 0)
            well = plate.wells.get(name)
            colour = colours.get(well.labels.get(names[0], ""), "") if well and names else ""
            face = f"{colour}55" if colour else "none"
            axes.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, fc=face, ec=theme.faint))
            if well:
                lines = [well.labels[label] for label in names if label in well.labels]
                if well.role != SAMPLE or not lines:
                    lines.append(well.role.upper())
                text = "\n".join(map(_wrapped, lines))
                axes.text(column, row, text, ha="center", va="center", size=size)
        return []

    def numbers() -> list[list[object]]:
        rows: list[list[object]] = [["plate", "well", "role", *names]]
        for name in kind.wells:
            if well := plate.wells.get(name):
                rows.append([plate.name, name, well.role, *(well.labels.get(n, "") for n in names)])
        return rows

    return Chart(f"Plate {plate.name}", draw, numbers)


def _wrapped(text: str) -> str:
    """In lines that fit a well, which holds 11 Latin letters."""
    return textwrap.fill(text, round(11 * len(text) / letters_wide(text))) if text else ""
