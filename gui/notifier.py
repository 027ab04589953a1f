"""The one place where errors reach the user."""

import logging
from logging.handlers import RotatingFileHandler
from pathlib import Path

from platformdirs import user_log_path
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from ramanplate.engine.errors import UserError

_log = logging.getLogger("ramanplate")


def log_path() -> Path:
    return user_log_path("RamanPlate", appauthor=False) / "ramanplate.log"


def start_log() -> None:
    handler: logging.Handler
    try:
        log_path().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_path(), maxBytes=1 << 20, backupCount=1, encoding="utf-8")
    except OSError:
        handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    _log.addHandler(handler)


def report(parent: QWidget, error: BaseException) -> None:
    if isinstance(error, UserError):
        tell(parent, str(error))
        return
    _log.error("Unexpected error", exc_info=error)
    tell(
        parent,
        f"Something went wrong that RamanPlate did not expect ({type(error).__name__}: {error}). "
        f"Your project is safe. The details are in {log_path()}.",
    )


def tell(parent: QWidget, text: str) -> None:
    """A message that blocks nothing but the window, and is not shown twice at once."""
    if any(box.isVisible() and box.text() == text for box in parent.findChildren(QMessageBox)):
        return
    box = QMessageBox(QMessageBox.Icon.Warning, "RamanPlate", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
