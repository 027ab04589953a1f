"""A square table of classes against classes, readable with two of them or with eighty."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil
from typing import TYPE_CHECKING

from .chart import short
from .fitting import LETTER, font_size, inches, wrapped
from .fonts import letters_wide

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import FigureBase
    from matplotlib.image import AxesImage

# With more classes, a matrix needs a figure to itself.
MANY = 10
_SMALLEST_NAME = 4.5


def side_of(figure: FigureBase, across: int = 1) -> float:
    """About how long, in points, a side is of each of so many matrices in a row."""
    width, height = inches(figure)
    return 72 * max(min(width / across - 0.9, height - 0.8), 0.3 * min(width / across, height))


def name_ticks(axes: Axes, rows: Sequence[str], columns: Sequence[str], side: float) -> float:
    """Name a matrix of `side` points, and give how much of the side its names leave it.

    Names shrink to fit, and only then are some skipped.
    """
    letter = LETTER * min(font_size(), max(side / len(rows), _SMALLEST_NAME))
    letters = min(max(0.5 * side / letter, 14), 28)
    longest = min(max(map(letters_wide, [*rows, *columns])), letters)
    side = max(side - max(longest - 5, 0) * letter, side / 2)
    cell = side / len(rows)
    size = min(font_size(), max(0.85 * cell, _SMALLEST_NAME))
    ticks = range(0, len(rows), ceil(size / cell))
    lines = min(max(int(cell / (1.3 * size)), 1), 4)

    def texts(names: Sequence[str]) -> list[str]:
        return [_name(names[tick], letters, lines) for tick in ticks]

    widest = max(
        letters_wide(line) for text in texts(columns) for line in text.splitlines() or [""]
    )
    axes.set_xticks(ticks, texts(columns), rotation=90 * (widest * LETTER * size > cell), size=size)
    axes.set_yticks(ticks, texts(rows), size=size)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(True)
    return side


def _name(name: str, letters: float, lines: int) -> str:
    """On as many lines as there is room for. If that is too few, its middle goes."""
    most, text = len(name), wrapped(name, letters)
    while text.count("\n") >= lines and most > 4:
        most -= 1
        text = wrapped(short(name, most), letters)
    return text


def holds_numbers(count: int, side: float) -> bool:
    """Whether each cell of a matrix of `count` rows and `side` points has room for a number."""
    return side / count > 1.9 * font_size()


def add_scale(axes: Axes, image: AxesImage, title: str) -> None:
    """A bar beside the matrix that says what its colours mean."""
    axes.figure.colorbar(image, axes.inset_axes((1.04, 0, 0.04, 1)), label=title)


def matrix_and_list(figure: FigureBase, title: str, worst: Sequence[tuple[str, float]]) -> Axes:
    """Axes for a large matrix. Where the figure is wide, its `worst` cells are named beside it.

    `worst` has the name and the share of each, largest first.
    """
    width, height = inches(figure)
    if width < 1.7 * height or not worst:
        return figure.subplots()
    matrix, bars = figure.subplots(1, 2, width_ratios=(3, 2))
    shown = worst[: max(int(side_of(figure) / (1.5 * font_size())), 3)]
    bars.barh(range(len(shown)), [100 * share for _, share in shown], color="#94a4a2")
    bars.set_yticks(range(len(shown)), [name for name, _ in shown])
    bars.set(title=title, xlabel="Spectra (%)", ylim=(len(shown) - 0.5, -0.5))
    return matrix
