"""Building a view, and keeping it up to date, only while it can be seen."""

import sys
from collections.abc import Callable
from functools import cached_property
from typing import Any

from PySide6.QtCore import QCoreApplication, QEvent, QObject, SignalInstance
from PySide6.QtWidgets import QVBoxLayout, QWidget


class Follower(QObject):
    """Calls `update` once after any number of `mark_stale`, and only while the view shows."""

    def __init__(self, view: QWidget, update: Callable[[], object]) -> None:
        super().__init__(view)
        self._view, self._update, self._stale = view, update, True
        view.installEventFilter(self)

    def mark_stale(self) -> None:
        self._stale = True
        QCoreApplication.postEvent(self, QEvent(QEvent.Type.User))

    def catch_up(self) -> None:
        """Update now, if the view is stale and visible."""
        if self._stale and self._view.isVisible():
            self._stale = False
            try:
                self._update()
            except Exception as error:  # PySide crashes if one escapes from an event handler.
                sys.excepthook(type(error), error, error.__traceback__)

    def customEvent(self, event: QEvent) -> None:
        self.catch_up()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self.catch_up()
        return False


def follow(view: QWidget, update: Callable[[], object], *signals: SignalInstance) -> Follower:
    """Call `update` when the view first shows and after any of `signals`, never while hidden."""
    follower = Follower(view, update)
    for signal in signals:
        signal.connect(follower.mark_stale)
    return follower


class Later(QWidget):
    """Holds a view that is built on first showing. Building all at once would stall the window."""

    def __init__(self, build: Callable[[], QWidget]) -> None:
        super().__init__()
        self._build, self._layout = build, QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        follow(self, lambda: self.view)

    @cached_property
    def view(self) -> Any:
        self._layout.addWidget(view := self._build())
        view.show()
        return view
