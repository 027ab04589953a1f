"""Where Qt keeps the window's settings."""

import os

from PySide6.QtCore import QSettings

from ...engine.base.places import HOME


def place_settings() -> None:
    """In the folder that the environment names, if any. Else where the system has them."""
    if home := os.environ.get(HOME):
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, home)
