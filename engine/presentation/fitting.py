"""Making a chart's words fit the room that it has: legends, long titles, and a last check."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping
from math import ceil
from typing import TYPE_CHECKING

from .fonts import letters_wide

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure, FigureBase, SubFigure
    from matplotlib.text import Text

# Of the font's size: the width of a usual letter, and the height of a legend's row.
LETTER, _ROW = 0.6, 1.45
# In inches. A chart that is narrower has its legend underneath.
_NARROW = 4.6


def inches(figure: FigureBase) -> tuple[float, float]:
    """The width and height of a figure, or of one panel of it."""
    width, height = figure.bbox.size / figure.dpi  # type: ignore[attr-defined]
    return width, height


def is_narrow(figure: FigureBase) -> bool:
    """Whether it is about as narrow as one column of a journal."""
    return inches(figure)[0] < _NARROW


def font_size() -> float:
    """The size in points of the text that is being drawn."""
    from matplotlib import rcParams

    return float(rcParams["font.size"])


def wrapped(text: str, letters: float) -> str:
    """The text in lines that are at most about as wide as so many Latin letters."""
    lines = []
    for line in text.splitlines():
        per_line = int(letters * len(line) / max(letters_wide(line), 1))
        lines.append(textwrap.fill(line, max(per_line, 4)))
    return "\n".join(lines)


def add_legend(figure: FigureBase, entries: Mapping[str, Artist], title: str = "") -> None:
    """A legend beside the plot, or under a narrow one. It counts the entries that do not fit."""
    if not entries:
        return
    width, height = (72 * side / font_size() for side in inches(figure))  # In font sizes.
    below = is_narrow(figure)
    across, down = (width - 1, 0.4 * height) if below else (0.42 * width, height - 1)
    letters = min((across - 3) / LETTER, 50 if below else 28)
    names = [wrapped(name or "no value", letters) for name in entries]
    widest = max(letters_wide(line) for name in names for line in name.splitlines())
    lines = sum(name.count("\n") + 1 for name in names) / len(names)
    columns = max(int(across / (widest * LETTER + 3)), 1)
    rows = max(int((down / _ROW - bool(title)) / lines), 2)
    if len(names) > rows * columns:
        title = f"{title} (first {rows * columns} of {len(names)})".strip()
        names = names[: rows * columns]
    figure.legend(
        list(entries.values())[: len(names)],
        names,
        title=wrapped(title, letters) or None,
        loc="outside lower center" if below else "outside right upper",
        ncols=min(columns, len(names)) if below else ceil(len(names) / rows),
        labelspacing=0.25,
        columnspacing=1,
        handlelength=1.3,
        handletextpad=0.5,
        borderaxespad=0.2,
    )


def fit_text(figure: Figure) -> None:
    """Lay the figure out, break titles that are longer than their plot, and thin crowded ticks."""
    if figure.axes and (engine := figure.get_layout_engine()):
        engine.execute(figure)
    slack = font_size() * figure.dpi / 72
    for axes in figure.axes:
        width, height = axes.bbox.width + slack, axes.bbox.height
        for text in (axes.title, axes.xaxis.label):
            _wrap(text, text.get_window_extent().width, width)
        _wrap(axes.yaxis.label, axes.yaxis.label.get_window_extent().height, height)
        _thin_ticks(axes)


def _thin_ticks(axes: Axes) -> None:
    """matplotlib allows for numbers of about four digits, so longer ones would run together."""
    from matplotlib.ticker import AutoLocator

    locator = axes.xaxis.get_major_locator()
    if isinstance(locator, AutoLocator):
        longest = max((len(text.get_text()) for text in axes.get_xticklabels()), default=0)
        each = (longest + 2) * LETTER * font_size() * axes.figure.dpi / 72
        if longest > 4:
            locator.set_params(nbins=min(max(int(axes.bbox.width / each), 2), 9))


def _wrap(text: Text, length: float, room: float) -> None:
    if length > room and text.get_text():
        longest = max(map(letters_wide, text.get_text().splitlines()))
        text.set_text(wrapped(text.get_text(), max(0.95 * longest * room / length, 10)))


def fits(panel: SubFigure) -> bool:
    """Whether a panel that has been laid out holds all of its text, and has room left to plot."""
    used, room = panel.get_tightbbox(), panel.bbox.padded(0.5)
    plots = [axes.bbox for axes in panel.axes]
    if sum(box.width * box.height for box in plots) < 0.08 * room.width * room.height:
        return False
    if any(legend.get_window_extent().count_overlaps(plots) for legend in panel.legends):
        return False
    return bool(room.contains(*used.min) and room.contains(*used.max))
