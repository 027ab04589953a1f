"""The manual and the log, in a window of their own."""

import re
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QByteArray, Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from ..widgets.controls import button, configured, line, stack
from ..widgets.notifier import log_path, logged

_ROOT = Path(str(files("ramanplate")))


def _page(name: str, heading: str = "") -> QUrl:
    url = QUrl.fromLocalFile(str(_ROOT / name))
    url.setFragment(heading)
    return url


class _Pages(QTextBrowser):
    def turn_to_heading(self, url: QUrl) -> None:
        """Qt gives the headings of Markdown no anchors."""
        block = self.document().begin()
        while block.isValid():
            anchor = re.sub(r"[^\w -]", "", block.text()).lower().replace(" ", "-")
            if block.blockFormat().headingLevel() and anchor == url.fragment():
                self.document().size()  # Lays all of it out.
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(round(top))
            block = block.next()

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Scale pictures down, so that a screenshot is not mistaken for the window itself."""
        found = super().loadResource(kind, name)
        if kind == QTextDocument.ResourceType.ImageResource and isinstance(found, QByteArray):
            return QImage.fromData(found).scaledToWidth(
                820, Qt.TransformationMode.SmoothTransformation
            )
        return found


class ManualDialog(QDialog):
    """A browser for the manual's Markdown pages."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("RamanPlate manual")
        self.resize(920, 660)
        self.page = configured(_Pages(), openExternalLinks=True, accessibleName="Manual")
        self.page.sourceChanged.connect(self.page.turn_to_heading)
        self.page.setSource(_page("docs/start.md"))
        contents = button("Contents", lambda: self.page.setSource(_page("README.md", "manual")))
        stack(line(button("Back", self.page.backward), contents, None), self.page, on=self)


class LogDialog(QDialog):
    """The text of the program's log file."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(str(log_path()))
        self.resize(900, 500)
        self.page = configured(QTextBrowser(), accessibleName="Log")
        self.page.setPlainText(logged())
        stack(self.page, on=self)
