"""Making labels by clicking the parts of a file's name, folder by folder."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLineEdit, QToolButton, QVBoxLayout, QWidget

from ...engine.data.labels import clean_name
from ...engine.imports.names import SEPARATORS, NamePart, name_parts, name_shape
from ..widgets.controls import Choice, button, caption, configured, enable, label, line

_MOST_PARTS = 16


class NameBuilder(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.rules: list[NamePart] = []
        self.parts: dict[int, QToolButton] = {}
        self._examples: dict[Path, Path] = {}
        self.folder = Choice(self._show, "Folder", 14)
        self.alike = configured(QCheckBox("and folders named alike"), checked=True)
        self.separators = configured(
            QLineEdit(SEPARATORS), maximumWidth=50, accessibleName="Split at"
        )
        self.separators.textChanged.connect(self._show)
        self.name = configured(QLineEdit(), placeholderText="such as strain", maximumWidth=130)
        self.make = button("Make label", self._make)
        self.name.returnPressed.connect(self.make.click)
        self._chips, self._made = QHBoxLayout(), QHBoxLayout()
        self._chips.setSpacing(2)
        top = line(label("Labels from names in", wrap=False), self.folder, self.alike, None)
        top.addLayout(self._made)
        below = line(None, label("Split at", wrap=False), self.separators, self.name, self.make)
        below.insertLayout(0, self._chips)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(top)
        layout.addLayout(below)
        self._show()

    def offer(self, paths: list[Path]) -> None:
        self._examples = {}
        for path in paths:
            self._examples.setdefault(path.parent, path)
        self.folder.offer([(folder.name, folder) for folder in self._examples], self.folder.value)
        self._show()

    def _show(self) -> None:
        for layout in (self._chips, self._made):
            while (item := layout.takeAt(0)) and (widget := item.widget()):
                widget.hide()
                widget.deleteLater()
        example, self.parts = self._examples.get(self.folder.value), {}
        if example:
            self._chips.addWidget(label("Click parts: ", wrap=False))
            for at, text in list(name_parts(example, self.separators.text()).items())[:_MOST_PARTS]:
                chip = configured(
                    QToolButton(), text=caption(text[:18]) + " /" * (at < 0), checkable=True
                )
                chip.clicked.connect(partial(self._clicked, at))
                self._chips.addWidget(self.parts.setdefault(at, chip))
            for rule in (rule for rule in self.rules if example.parent in rule.folders):
                text = f"{rule.label} = {rule.labels(example).get(rule.label, '')[:14]}  ✕"
                remove = configured(QToolButton(), text=caption(text), toolTip="Remove this label")
                remove.clicked.connect(partial(self._remove, rule))
                self._made.addWidget(remove)
        self._enable()

    @property
    def _chosen(self) -> list[int]:
        return [at for at, chip in self.parts.items() if chip.isChecked()]

    def _clicked(self, at: int) -> None:
        """The parts between two chosen ones join them. A folder never joins a file's name."""
        chosen = [each for each in self._chosen if (each < 0) == (at < 0)]
        adding = self.parts[at].isChecked()
        for each, chip in self.parts.items():
            chip.setChecked(
                min(chosen) <= each <= max(chosen) if adding else each in chosen and each < at
            )
        self._enable()
        self.name.setFocus()

    def _enable(self) -> None:
        enable(
            self.make, "" if self._chosen else "Click the parts of the name that belong together."
        )

    def _make(self) -> None:
        name, separators, example = (
            clean_name(self.name.text()),
            self.separators.text(),
            self._examples[self.folder.value],
        )
        shape = name_shape(example, separators)
        folders = frozenset(
            folder
            for folder, path in self._examples.items()
            # A folder's name means the same however its files are named.
            if path is example
            or (
                self.alike.isChecked()
                and (self._chosen[0] < 0 or name_shape(path, separators) == shape)
            )
        )
        self.rules.append(NamePart(name, self._chosen[0], self._chosen[-1], folders, separators))
        self.name.clear()
        self._show()
        self.changed.emit()

    def _remove(self, rule: NamePart) -> None:
        self.rules.remove(rule)
        self._show()
        self.changed.emit()
