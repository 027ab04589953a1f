"""The menu bar."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QMessageBox

from ...engine.demo import DOSES, MACROPHAGE, SCREEN
from ..base.appearance import THEMES, choose_theme, chosen_theme
from ..widgets.controls import caption, present
from ..widgets.notifier import tell
from .launcher import create_launcher
from .manual import LogDialog, ManualDialog
from .problem_report import report_a_problem
from .project_window import ProjectWindow
from .workspace import Workspace

_Key = QKeySequence.StandardKey
_ABOUT = """RamanPlate {version}

Implements the methods of:

Arcadia Science (2026). Cross-validation reveals strong batch effects in Raman spectra of \
biological samples. doi:10.57844/arcadia-xdmk-yq0w

Pavillon and Smith (2021). Deriving accurate molecular indicators of protein synthesis through \
Raman-based sparse classification. Analyst. doi:10.1039/D1AN00412C"""


class Menus:
    """Builds the window's menu `bar`."""

    def __init__(self, window: ProjectWindow) -> None:
        self._window = window
        self.bar = QMenuBar()
        self._need_project: list[QAction] = []
        file, edit, view, instrument, about = map(
            self.bar.addMenu, ("&File", "&Edit", "&View", "&Instrument", "&Help")
        )
        _add(file, "&New plate study…", window.design_plate, _Key.New)
        _add(file, "New study from a &protocol…", window.design_like_earlier)
        _add(file, "&Open project…", window.choose_project, _Key.Open)
        _add(file, "Open the &demo", window.open_demo)
        _add(file, "Open the &bands demo", lambda: window.open_demo(study=MACROPHAGE))
        _add(file, "Open the sc&reen demo", lambda: window.open_demo(study=SCREEN))
        _add(file, "Open the dos&e demo", lambda: window.open_demo(study=DOSES))
        _add(file, "&Import spectra…", window.import_spectra, "Ctrl+I")
        self._add_for_project(file, "Save &as…", lambda w: window.save_elsewhere(), "Ctrl+Shift+S")
        self._add_for_project(file, "&Export spectra…", lambda w: window.export_spectra(), "Ctrl+E")
        file.addSeparator()
        self._add_for_project(
            file, "&Close project", lambda w: window.is_free() and window.close_project(), "Ctrl+W"
        )
        _add(file, "&Quit", window.close, "Ctrl+Q")

        self.undo = self._add_for_project(edit, "&Undo", lambda w: w.document.undo(), _Key.Undo)
        self.redo = self._add_for_project(edit, "&Redo", lambda w: w.document.redo(), _Key.Redo)
        edit.addSeparator()
        self._add_for_project(
            edit, "Select &all", lambda w: w.document.select(w.document.labels.index), "Ctrl+A"
        )
        self._add_for_project(edit, "Select &none", lambda w: w.document.select([]), "Esc")

        _add_themes(view.addMenu("&Theme"))
        self._panes = view.addMenu("&Panes")
        self._add_for_project(view, "&Reset layout", lambda w: w.reset_layout())
        self._add_for_project(view, "Preprocess &again", lambda w: w.document.preprocess(), "F5")
        _add(instrument, "&Set up and connect…", window.set_up_instrument)
        stop = _add(instrument, "S&top, and switch the laser off", window.station.stop, "F12")
        stop.setShortcutContext(Qt.ShortcutContext.ApplicationShortcut)
        _add(about, "&Manual", lambda: present(ManualDialog(window)), "F1")
        _add(about, "Show the &log", lambda: present(LogDialog(window)))
        _add(about, "&Report a problem…", lambda: report_a_problem(window, window.station.setup))
        _add(about, "Create a &desktop launcher", self._create_launcher)
        text = _ABOUT.format(version=version("ramanplate"))
        _add(about, "&About", lambda: tell(window, text, QMessageBox.Icon.NoIcon))

    def _create_launcher(self) -> None:
        tell(self._window, f"Created {create_launcher()}.", QMessageBox.Icon.Information)

    def _add_for_project(
        self, menu: QMenu, text: str, action: Callable[[Workspace], object], keys: str | _Key = ""
    ) -> QAction:
        window = self._window
        added = _add(menu, text, lambda: window.workspace and action(window.workspace), keys)
        self._need_project.append(added)
        return added

    def update(self) -> None:
        """Enable what needs a project, and name what Undo and Redo would change."""
        workspace = self._window.workspace
        for action in [*self._need_project, self._panes.menuAction()]:
            action.setEnabled(workspace is not None)
        self._panes.clear()
        if workspace:
            self._panes.addActions([dock.toggleViewAction() for dock in workspace.docks])
        project = workspace.document.project if workspace else None
        for action, verb, changes in (
            (self.undo, "&Undo", project.done if project else []),
            (self.redo, "&Redo", project.undone if project else []),
        ):
            action.setEnabled(bool(changes))
            action.setText(f"{verb} {caption(changes[-1].title)}" if changes else verb)


def _add_themes(menu: QMenu) -> None:
    group = QActionGroup(menu)
    for name in THEMES:
        action = group.addAction(_add(menu, f"&{name}", partial(choose_theme, name)))
        action.setCheckable(True)
        action.setChecked(name == chosen_theme())


def _add(menu: QMenu, text: str, action: Callable[[], object], keys: str | _Key = "") -> QAction:
    added = menu.addAction(text)
    if isinstance(keys, str):
        added.setShortcut(keys)
    else:
        added.setShortcuts(keys)
    added.triggered.connect(lambda: action())
    return added
