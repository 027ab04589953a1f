"""A button that shows and hides what most users can do without."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QWidget

from .controls import configured


class Fold(QToolButton):
    """Shows `content` while it is pressed in. The caller lays both out."""

    def __init__(self, text: str, content: QWidget) -> None:
        super().__init__()
        self._content = content
        configured(self, text=text, checkable=True, autoRaise=True)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toggled.connect(self._unfold)
        self._unfold(False)

    def _unfold(self, is_open: bool) -> None:
        self.setArrowType(Qt.ArrowType.DownArrow if is_open else Qt.ArrowType.RightArrow)
        self._content.setVisible(is_open)
