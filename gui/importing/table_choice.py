"""Choosing a sample table, what it is joined on, and a plate map."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from ...engine.data.labels import SOURCE_FILE, find_label
from ..widgets.controls import NO_MARGINS, Choice, button, caption, line, tip
from ..widgets.sharing import choose

_TABLE, _MAP = "Sample table", "Plate map"
_ABOUT_JOINING = "What the table's rows are for: files, or the values of a label such as sample."


class TableChoice(QWidget):
    """Buttons that choose a sample table and a plate map, and what to join the table on."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._paths: dict[str, Path] = {}
        self._buttons = {k: button(f"{k}…", partial(self._choose, k)) for k in (_TABLE, _MAP)}
        self.join_on = Choice(self.changed.emit, "Join on", 16)
        self.join_on.setToolTip(tip(_ABOUT_JOINING))
        line(self._buttons[_TABLE], self.join_on, self._buttons[_MAP], on=self, margins=NO_MARGINS)
        self.offer([])
        self.join_on.hide()

    @property
    def table(self) -> Path | None:
        return self._paths.get(_TABLE)

    @property
    def plate_map(self) -> Path | None:
        return self._paths.get(_MAP)

    @property
    def join(self) -> tuple[str, ...]:
        """The labels to join the table on. Empty means that they are found automatically."""
        return self.join_on.value if self.table else ()

    def offer(self, labels: Iterable[str]) -> None:
        """Let the table be joined on any of these."""
        labels = [name for name in labels if name != SOURCE_FILE]
        keys: list[tuple[str, ...]] = [(name,) for name in labels]
        if (plate := find_label(labels, "plate")) and (well := find_label(labels, "well")):
            keys.append((plate, well))
        usual = [("Join on what fits", ()), ("Join on file names", (SOURCE_FILE,))]
        by_label = [(f"Join on {' and '.join(key)}", key) for key in keys]
        self.join_on.offer([*usual, *by_label], self.join_on.value)

    def _choose(self, kind: str) -> None:
        """Ask for a file of this kind or, if one is chosen already, drop it."""
        if self._paths.pop(kind, None):
            self._show(kind, f"{kind}…")
        else:
            choose(self, kind, QFileDialog.FileMode.ExistingFile, partial(self._use, kind))

    def _use(self, kind: str, paths: list[Path]) -> None:
        self._paths[kind] = paths[0]
        self._show(kind, f"{paths[0].name[:20]}  ✕")

    def _show(self, kind: str, text: str) -> None:
        self._buttons[kind].setText(caption(text))
        self.join_on.setVisible(self.table is not None)
        self.changed.emit()
