"""Qt's small widgets, made so that users' text is never read as markup."""

from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QScrollArea,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

# Style sheets go on single widgets: one on the window would keep it from following the theme.
_MAIN_BUTTON = """
QPushButton { padding: 7px 14px; font-weight: bold; border: 2px solid transparent;
    border-radius: 4px; background: #1f6fb8; color: white; }
QPushButton:hover { background: #2a7fcc; }
QPushButton:focus { border-color: #ffa90e; }
QPushButton:disabled { background: rgba(128, 128, 128, 50); color: gray; }
"""

ERROR = "#e0301e"

Made = TypeVar("Made", bound=QObject)


def configured(made: Made, **properties: object) -> Made:
    """With these Qt properties. PySide's constructors take them too, but its type hints do not."""
    for name, value in properties.items():
        if not made.setProperty(name, value):
            raise AttributeError(f"{type(made).__name__} did not take {name}={value!r}")
    return made


def tip(text: str) -> str:
    """As a tooltip, where Qt would otherwise guess whether the text is HTML."""
    return f"<qt>{escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def caption(text: str) -> str:
    """For a button, tab or menu, where a lone & marks a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", *, bold: bool = False, size: float = 1, wrap: bool = True) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    font = widget.font()
    font.setBold(bold)
    font.setPointSizeF(font.pointSizeF() * size)
    widget.setFont(font)
    return widget


class _OneClickButton(QPushButton):
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Qt would take it for a second click, on whatever the first one put in this place."""


def button(
    text: str, action: Callable[[], object], *, main: bool = False, toggles: bool = False
) -> QPushButton:
    widget = configured(
        (_OneClickButton if main or toggles else QPushButton)(text), autoDefault=False
    )
    if main:
        widget.setStyleSheet(_MAIN_BUTTON)
    widget.clicked.connect(lambda: action())
    return widget


def badge(text: str = "", colour: str = "#ffa90e", ink: str = "black") -> QLabel:
    return configured(label(text, wrap=False), styleSheet=badge_style(colour, ink))


def badge_style(colour: str, ink: str) -> str:
    return f"QLabel {{ background: {colour}; color: {ink}; border-radius: 3px; padding: 2px 8px; }}"


def enable(widget: QWidget, why_not: str, otherwise: str = "") -> None:
    """Disabled if there is a reason, which its tooltip then gives."""
    widget.setEnabled(not why_not)
    widget.setToolTip(tip(why_not or otherwise))


class Choice(QComboBox):
    """A drop-down of (text, value) that does not grow to fit the longest."""

    def __init__(self, chosen: Callable[[], object], name: str, letters: int = 10) -> None:
        super().__init__()
        configured(self, accessibleName=name, minimumContentsLength=letters)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._items: list[tuple[str, object]] = []
        self.activated.connect(lambda: chosen())

    @property
    def value(self) -> Any:
        return self._items[self.currentIndex()][1] if self._items else None

    def offer(self, items: Iterable[tuple[str, object]], current: object) -> None:
        items = list(items)
        with QSignalBlocker(self):
            if items != self._items:
                self._items = items
                self.clear()
                self.addItems([text for text, _ in items])
            values = [value for _, value in items]
            self.setCurrentIndex(values.index(current) if current in values else 0)


def line(*widgets: QWidget | None) -> QHBoxLayout:
    """Side by side. None is a stretch."""
    layout = QHBoxLayout()
    for widget in widgets:
        if widget is None:
            layout.addStretch()
        else:
            layout.addWidget(widget)
    return layout


def present(dialog: QDialog) -> None:
    """Show it until it is closed. No dialog is modal, so the laser's Stop is always in reach."""
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowModality(Qt.WindowModality.NonModal)
    dialog.show()


def scrolling(widget: QWidget) -> QScrollArea:
    """At its natural height, from the top, with a scroll bar only if it does not fit."""
    holder = QWidget()
    layout = QVBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.addWidget(widget)
    layout.addStretch()
    area = configured(QScrollArea(), widgetResizable=True, frameShape=QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(holder)
    return area


class Tabs(QTabBar):
    def __init__(self, name: str, texts: Sequence[str] = ()) -> None:
        super().__init__()
        configured(self, drawBase=False, expanding=False, accessibleName=name)
        self.offer(texts, 0)

    def offer(self, texts: Sequence[str], current: int | None = None) -> None:
        with QSignalBlocker(self):
            if list(texts) != [self.tabText(at) for at in range(self.count())]:
                while self.count():
                    self.removeTab(0)
                for text in texts:
                    self.addTab(text)
            if current is not None:
                self.setCurrentIndex(current)
