"""The Preview tab: the report as it will read, made in the background."""

from dataclasses import dataclass

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QTextBrowser, QWidget

from ...engine.presentation.parts import Part
from ...engine.progress import Progress
from ...engine.project.contents import Contents
from ...engine.report import content
from ...engine.report.writing import preview_html, report_pictures
from ..base.following import follow
from ..state.document import Document
from ..widgets.controls import TAB_MARGINS, configured, label, stack
from .draft import draft_of

# Of the full width of a figure, in logical pixels.
_FIGURE_WIDTH = 820


@dataclass(frozen=True, eq=False)
class _Body:
    """All but the cover, kept so that typing a title draws no figure again."""

    contents: Contents
    chosen: tuple[content.Section, ...]
    parts: list[Part]
    images: list[QImage]

    def is_of(self, contents: Contents, chosen: tuple[content.Section, ...]) -> bool:
        return self.contents is contents and list(map(id, self.chosen)) == list(map(id, chosen))


class PreviewTab(QWidget):
    """Shows the draft, and follows it while it is in view."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._draft = document, draft_of(document)
        self._body: _Body | None = None
        self.status = label()
        self.page = configured(QTextBrowser(), accessibleName="Preview", openLinks=False)
        self.page.setStyleSheet("QTextBrowser { background: white; color: #202020; }")
        self.page.document().setDocumentMargin(24)
        stack(self.status, (self.page, 1), on=self, margins=TAB_MARGINS)
        self._timer = QTimer(self, singleShot=True, interval=250)
        self._timer.timeout.connect(self._make)
        follow(self, self._wait, self._draft.changed, document.changed)

    def _wait(self) -> None:
        self.status.setText("Making the preview…")
        self._timer.start()

    def _make(self) -> None:
        contents, cover, chosen = self._document.contents, self._draft.cover, self._draft.chosen
        known, scale = self._body, self.devicePixelRatio()

        def work(progress: Progress) -> tuple[_Body, str]:
            body = known
            if body is None or not body.is_of(contents, chosen):
                parts = content.parts(contents, chosen, progress)
                pictures = report_pictures(parts, "png", progress, round(150 * scale))
                shown = (parts[at] for at in pictures)
                images = [
                    _image(*each, scale) for each in zip(shown, pictures.values(), strict=True)
                ]
                body = _Body(contents, chosen, parts, images)
            return body, preview_html(cover.parts(contents) + body.parts)

        self._document.jobs.start("", work, self._show, key=self, failed=self._fail)

    def _show(self, made: tuple[_Body, str]) -> None:
        self._body, html = made
        bar, page = self.page.verticalScrollBar(), self.page.document()
        place = bar.value()
        for number, image in enumerate(self._body.images):
            page.addResource(QTextDocument.ResourceType.ImageResource, QUrl(f"f:{number}"), image)
        self.page.setHtml(html)
        bar.setValue(place)
        self.status.setText("The saved report has these words and figures, laid out for its page.")

    def _fail(self, error: Exception) -> None:
        self.page.clear()
        self.status.setText(str(error))


def _image(part: Part, png: bytes, scale: float) -> QImage:
    share = min(part.page.width / 172, 1) if part.page else 1
    width = round(_FIGURE_WIDTH * share * scale)
    image = QImage.fromData(png).scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
    image.setDevicePixelRatio(scale)
    return image
