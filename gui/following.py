"""Keeping a view up to date only while it can be seen."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, SignalInstance
from PySide6.QtWidgets import QWidget


class Follower(QObject):
    def __init__(self, view: QWidget, update: Callable[[], object]) -> None:
        super().__init__(view)
        self._view, self._update, self._behind = view, update, True
        view.installEventFilter(self)

    def poke(self) -> None:
        self._behind = not self._view.isVisible()
        if not self._behind:
            self._update()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show and self._behind:
            self.poke()
        return False


def follow(view: QWidget, update: Callable[[], object], *signals: SignalInstance) -> Follower:
    """Call `update` after any of the signals or, if the view is hidden then, when it next shows."""
    follower = Follower(view, update)
    for signal in signals:
        signal.connect(follower.poke)
    return follower
