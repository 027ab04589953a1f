"""The figure editor's picture of the page, drawn in the background."""

from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from ...engine.presentation.figure import Page, Preview, preview
from ..base.jobs import Jobs

_MARGIN = 12


class FigurePreview(QWidget):
    """`noted` gives anything that the user should know of the drawing, or ""."""

    noted = Signal(str)

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(accessibleName="Preview", minimumWidth=300, minimumHeight=200)
        self._jobs, self._image = jobs, QImage()
        self._page: Page | None = None
        # The page that the picture is of.
        self.drawn: Page | None = None
        self._timer = QTimer(self, singleShot=True, interval=120)
        self._timer.timeout.connect(self._redraw)

    def show_page(self, page: Page) -> None:
        self._page = page
        self._timer.start()

    def _redraw(self) -> None:
        page, scale = self._page, self.devicePixelRatio()
        if page is None or not self.isVisible():
            return
        if self._jobs.is_running(self):
            self._timer.start()
            return
        width, height = (
            round((side - 2 * _MARGIN) * scale) for side in (self.width(), self.height())
        )

        def done(result: Preview) -> None:
            rows, columns, _ = result.pixels.shape
            image = QImage(result.pixels.data, columns, rows, QImage.Format.Format_RGBA8888)
            shrunk = f"The text is {result.font_size:g} pt, to fit a figure of this size."
            self._show(page, image.copy(), shrunk if result.font_size < page.font_size else "")

        def failed(error: Exception) -> None:
            self._show(page, QImage(), str(error))

        self._jobs.start(
            "", lambda progress: preview(page, width, height), done, key=self, failed=failed
        )

    def _show(self, page: Page, image: QImage, note: str) -> None:
        self.drawn, self._image = page, image
        self.noted.emit(note)
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._timer.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self.rect().adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        box = QRectF(room)
        box.setSize(self._image.size().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
        box.moveCenter(QRectF(room).center())
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), "#8a8f94")
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(box, self._image)
