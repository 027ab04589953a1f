"""Works the window as a person would: by clicks and keys on what is in view."""

from PySide6.QtCore import QEvent, QEventLoop, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QFileDialog,
    QLineEdit,
    QListWidget,
    QMessageBox,
)

from ramanplate.gui.panes.question import Question
from ramanplate.gui.widgets.figure_buttons import FigureButtons

LEFT, NO_KEY = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
NO_BUTTON, RELEASE = Qt.MouseButton.NoButton, QEvent.Type.MouseButtonRelease


class Driver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window

    @property
    def workspace(self):
        return self.window.workspace

    @property
    def document(self):
        return self.window.workspace.document

    def until(self, condition):
        """The limit only catches a hang, so it leaves room for a slow or busy machine."""

        def holds():
            self.let_views_follow()
            return bool(condition())

        self.qtbot.waitUntil(holds, timeout=120_000)

    def let_views_follow(self):
        """A view updates an event after its model. This form also takes events posted meanwhile."""
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.AllEvents, 1000)

    def settle(self):
        self.qtbot.wait(1)  # Unlike processing events, this deletes what was closed.
        self.until(lambda: not self.window.jobs.busy)
        self.qtbot.wait(1)
        self.until(lambda: not self.window.jobs.busy)

    def showing(self, kind):
        def found():
            return [each for each in self.window.findChildren(kind) if each.isVisible()]

        self.until(found)
        return found()[-1]

    def click(self, widget, at=None, keys=NO_KEY):
        widget = widget.edit if isinstance(widget, FigureButtons) else widget
        self.until(lambda: widget.isVisible() and widget.isEnabled())
        self.qtbot.mouseClick(widget, LEFT, keys, at or QPoint(8, widget.height() // 2))
        self.let_views_follow()

    def double_click(self, widget, between=lambda: True):
        """`between` is what comes about before the second click."""
        self.click(widget)
        self.until(between)
        at = QPointF(widget.rect().center())
        for kind, held in ((QEvent.Type.MouseButtonDblClick, LEFT), (RELEASE, NO_BUTTON)):
            event = QMouseEvent(kind, at, widget.mapToGlobal(at), LEFT, held, NO_KEY)
            QApplication.sendEvent(widget, event)
        self.let_views_follow()

    def press(self, text):
        """The button with this text, in the dialog that is in front if there is one."""

        def found():
            dialogs = [each for each in self.window.findChildren(QDialog) if each.isVisible()]
            buttons = [self.window, *dialogs][-1].findChildren(QAbstractButton)
            return [
                b for b in buttons if b.text().replace("&", "").strip() == text and b.isVisible()
            ]

        self.until(found)
        (button,) = found()
        self.click(button)

    def tab(self, bar, text):
        """In a row of tabs, or in a list of pages."""
        if isinstance(bar, QListWidget):
            (item,) = bar.findItems(text, Qt.MatchFlag.MatchStartsWith)
            bar.scrollToItem(item)
            self.click(bar.viewport(), bar.visualItemRect(item).center())
        else:
            (at,) = (at for at in range(bar.count()) if text in bar.tabText(at))
            assert bar.isTabVisible(at)
            self.click(bar, bar.tabRect(at).center())
        self.settle()

    def ask(self, question, more=False):
        """Choose a question in Analyse and, with `more`, unfold the rest of its settings."""
        self.step("Analyse")
        self.press(question)
        if more and not self.showing(Question).more.isChecked():
            self.press("More")
        self.settle()

    def menu(self, *texts):
        holder = self.window.menus.bar
        for text in texts:
            (action,) = (a for a in holder.actions() if a.text().replace("&", "") == text)
            self.click(holder, holder.actionGeometry(action).center())
            holder = action.menu()

    def step(self, title):
        self.tab(self.workspace.steps, title)

    def pick(self, box, text):
        self.click(box)
        view = box.view()
        index = view.model().index(box.findText(text), 0)
        assert index.isValid()
        view.setCurrentIndex(index)
        self.qtbot.keyClick(view, Qt.Key.Key_Return)
        self.let_views_follow()

    def type(self, field, text, enter=False):
        field.setFocus()
        self.qtbot.keyClick(field, "a", Qt.KeyboardModifier.ControlModifier)
        self.qtbot.keyClicks(field, str(text))
        if enter:
            self.qtbot.keyClick(field, Qt.Key.Key_Return)
        self.let_views_follow()

    def shortcut(self, keys):
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)
        self.qtbot.keySequence(self.window, keys)
        self.settle()

    def tile(self, row, column, keys=NO_KEY, grid=None):
        grid = grid or self.workspace.plate_map.wells
        self.click(grid, grid.box((row, column)).center().toPoint(), keys)

    def results(self, name):
        self.tab(self.workspace.results.tabBar(), name)

    def cell(self, table, row, column, keys=NO_KEY):
        index = table.source.index(row, column)
        table.scrollTo(index)
        self.click(table.viewport(), table.visualRect(index).center(), keys)

    def at(self, plot, point):
        plot.grab()  # A plot settles its range only when it is painted.
        return plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(*point)))

    def drag(self, plot, *points):
        """Through points in a plot's coordinates. pyqtgraph ignores moves that come too fast."""
        self.qtbot.wait(30)
        path = [self.at(plot, point) for point in points]
        moves = [(QEvent.Type.MouseMove, path[0], NO_BUTTON, NO_BUTTON)]
        moves += [(QEvent.Type.MouseButtonPress, path[0], LEFT, LEFT)]
        moves += [(QEvent.Type.MouseMove, point, NO_BUTTON, LEFT) for point in path[1:]]
        moves += [(RELEASE, path[-1], LEFT, NO_BUTTON)]
        view = plot.viewport()
        for kind, point, button, held in moves:
            event = QMouseEvent(kind, point, view.mapToGlobal(point), button, held, NO_KEY)
            QApplication.sendEvent(view, event)
            self.qtbot.wait(20)
        self.settle()

    def choose_file(self, path):
        dialog = self.showing(QFileDialog)
        field = dialog.findChild(QLineEdit, "fileNameEdit")
        field.setText(str(path))  # Pasted, because typing brings up a list that takes the keys.
        self.qtbot.keyClick(field, Qt.Key.Key_Return)

    def open(self, path):
        self.press("Open a project…")
        self.choose_file(path)
        self.settle()

    def message(self):
        """Read the message that is up, and dismiss it."""
        box = self.showing(QMessageBox)
        text = box.text()
        self.click(box.buttons()[0])
        return text

    def start_run(self, button="Start run"):
        """And say that the plate is on the stage."""
        self.press(button)
        self.press("Yes, start")

    def quick_audit(self, answer=None):
        self.ask("Tell the classes apart", more=True)
        if self.workspace.audit.models["rf"].isChecked():
            self.press("Forest")
        self.press("Run audit")
        if answer:
            self.showing(QMessageBox)
            self.press(answer)
        self.settle()
        return self.workspace.results.pages["Audit"].view
