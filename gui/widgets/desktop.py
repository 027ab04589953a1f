"""Calling the user back from whatever else they are doing."""

from PySide6.QtWidgets import QApplication, QSystemTrayIcon, QWidget

_SHOWN_MS = 60_000


def notify(window: QWidget, title: str, text: str) -> None:
    """A notification, where the desktop has a tray, and a flashing entry in the task bar."""
    QApplication.alert(window)
    if QSystemTrayIcon.isSystemTrayAvailable():
        tray = window.findChild(QSystemTrayIcon) or QSystemTrayIcon(window.windowIcon(), window)
        tray.show()
        # Some desktops read a notification as markup.
        plain = text.translate(str.maketrans("<>&", "()+"))
        tray.showMessage(title, plain, window.windowIcon(), _SHOWN_MS)
