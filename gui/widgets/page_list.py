"""A list to choose from, where a second row of tabs would crowd a pane."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from ..base.scale import SECTION, WIDE
from .controls import configured


class PageList(QListWidget):
    """A narrow column of names, of which one is always current."""

    def __init__(self, name: str, texts: Sequence[str]) -> None:
        super().__init__()
        configured(self, accessibleName=name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        metrics = self.fontMetrics()
        for text in texts:
            QListWidgetItem(text, self).setSizeHint(QSize(0, metrics.height() + WIDE))
        self.setFixedWidth(max(map(metrics.horizontalAdvance, texts)) + SECTION)
        self.setCurrentRow(0)
