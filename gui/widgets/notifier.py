"""The one place where errors reach the user."""

import logging
from collections.abc import Callable
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from ...engine.base.errors import OUT_OF_MEMORY, UserError
from ...engine.base.files import with_folder
from ...engine.base.places import own_folder
from ...hardware.devices import DeviceError
from .controls import present

_log = logging.getLogger("ramanplate")


def log_path() -> Path:
    return own_folder("log") / "ramanplate.log"


def logged() -> str:
    """The whole log, oldest first."""
    paths = (path for path in (log_path().with_suffix(".log.1"), log_path()) if path.is_file())
    text = "".join(path.read_text("utf-8", "replace") for path in paths)
    return text or "No error has been logged."


def start_log() -> None:
    handler: logging.Handler
    try:
        path = with_folder(log_path())
        handler = RotatingFileHandler(path, maxBytes=1 << 20, backupCount=1, encoding="utf-8")
    except (OSError, UserError):
        handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    _log.addHandler(handler)
    _log.setLevel(logging.INFO)


def report(parent: QWidget, error: BaseException) -> None:
    """Log an error and show it. An unexpected one points the user to the log."""
    if isinstance(error, UserError | DeviceError | MemoryError):
        text = OUT_OF_MEMORY if isinstance(error, MemoryError) else str(error)
        _log.warning(text)
        tell(parent, text)
        return
    _log.error("Unexpected error", exc_info=error)
    tell(
        parent,
        f"Something went wrong that RamanPlate did not expect ({type(error).__name__}: {error}). "
        f"Your project is safe. The details are in {log_path()}, and Help > Report a problem "
        "saves them for the developers.",
    )


def tell(parent: QWidget, text: str, icon: QMessageBox.Icon = QMessageBox.Icon.Warning) -> None:
    """A message, unless the same one is up already."""
    if not _is_up(parent, text):
        present(_box(parent, text, icon))


def ask(
    parent: QWidget,
    question: str,
    if_yes: Callable[[], object],
    if_no: Callable[[], object] = lambda: None,
) -> None:
    """A question, unless the same one is up already."""
    if _is_up(parent, question):
        return
    box = _box(parent, question, QMessageBox.Icon.Question)
    box.addButton(QMessageBox.StandardButton.Yes).clicked.connect(lambda: if_yes())
    no = box.addButton(QMessageBox.StandardButton.No)
    no.clicked.connect(lambda: if_no())
    box.setDefaultButton(no)
    present(box)


def _is_up(parent: QWidget, text: str) -> bool:
    return any(box.isVisible() and box.text() == text for box in parent.findChildren(QMessageBox))


def _box(parent: QWidget, text: str, icon: QMessageBox.Icon) -> QMessageBox:
    box = QMessageBox(icon, "RamanPlate", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box
