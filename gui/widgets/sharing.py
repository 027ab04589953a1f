"""Files in and out of the window, and copying what a widget shows."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from ...engine.base.errors import UserError
from ...engine.base.files import check_writable
from ...engine.base.places import reachable
from ...engine.exports.guard import check_output
from ...engine.project.contents import Contents
from .controls import present
from .notifier import report


def choose(
    parent: QWidget,
    title: str,
    mode: QFileDialog.FileMode,
    chosen: Callable[[list[Path]], object],
    kinds: Sequence[str] = (),
    name: str = "",
    is_model: bool = False,
) -> None:
    """A file dialog that starts where the last one ended. With a name, it is for writing."""
    dialog = QFileDialog(parent, title, str(QSettings().value("folder", str(Path.home()))))
    dialog.setFileMode(mode)
    if kinds:
        dialog.setNameFilters([f"{kind.upper()} (*.{kind})" for kind in kinds])
    if name:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(kinds[0])
        dialog.filterSelected.connect(lambda text: dialog.setDefaultSuffix(text.split()[0].lower()))
        # A project is opened or refused, but never overwritten.
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, kinds[0] == "h5" and not is_model)
        # With its extension, or the end of a name such as "exposure 0.5s" would pass for one.
        dialog.selectFile(f"{name.removesuffix('.' + kinds[0])}.{kinds[0]}")

    def accepted(names: list[str]) -> None:
        QSettings().setValue("folder", str(Path(names[0]).parent))
        chosen([reachable(Path(each)) for each in names])

    dialog.filesSelected.connect(accepted)
    present(dialog)


def choose_to_write(
    parent: QWidget,
    name: str,
    kinds: Sequence[str],
    chosen: Callable[[Path], object],
    is_model: bool = False,
) -> None:
    """Ask where to save a file of one of these types. Call `chosen` only if it is safe there."""

    def check(paths: list[Path]) -> None:
        try:
            if kinds[0] == "h5":  # Projects and models look at what is there when they are saved.
                check_writable(paths[0])
            else:
                check_output(paths[0], kinds, _open_contents(parent))
        except UserError as error:
            report(parent, error)
        else:
            chosen(paths[0])

    choose(parent, "Save as", QFileDialog.FileMode.AnyFile, check, kinds, name, is_model)


def workspace_of(widget: QWidget) -> Any:
    """The workspace of the project that is open in this widget's main window, or None."""
    while parent := widget.parentWidget():
        widget = parent
    return getattr(widget, "workspace", None)


def _open_contents(widget: QWidget) -> Contents:
    workspace = workspace_of(widget)
    return workspace.document.project.contents if workspace else Contents()


def add_context_menu(widget: QWidget, actions: dict[str, Callable[[], object]]) -> None:
    """Add these actions, by their text, to the widget's right-click menu."""
    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
    for text, action in actions.items():
        widget.addAction(text).triggered.connect(lambda checked=False, action=action: action())


def copy_picture(widget: QWidget) -> None:
    QApplication.clipboard().setPixmap(widget.grab())


def dropped_paths(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
