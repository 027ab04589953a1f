"""The Recipe tab: the steps, the settings of one, and what it does."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QPushButton, QWidget

from ...engine.preprocessing.recipe import STEPS
from ...engine.preprocessing.step import Step
from ...engine.project.edits import SetRecipe
from ..base.following import follow
from ..state.document import Document
from ..widgets.controls import (
    ERROR,
    TAB_MARGINS,
    button,
    configured,
    enable,
    holder,
    label,
    line,
    scrolling,
    stack,
)
from ..widgets.form import Form
from .step_preview import StepPreview


class RecipeTab(QWidget):
    """The recipe's steps, beside the selected step's settings and a preview of it."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.steps = configured(QListWidget(), accessibleName="Steps", uniformItemSizes=True)
        self.steps.currentRowChanged.connect(self._show_step)
        self.steps.itemChanged.connect(self._switched, Qt.ConnectionType.QueuedConnection)
        self.catalogue = QMenu(self)
        for kind in STEPS:
            self.catalogue.addAction(kind.title).triggered.connect(partial(self._add, kind))
        add = QPushButton("Add")
        add.setMenu(self.catalogue)
        self.remove = button("Remove", self._remove)
        self.up, self.down = (button(t, partial(self._move, by)) for t, by in (("↑", -1), ("↓", 1)))
        configured(self.up, maximumWidth=32, accessibleName="Move up")
        configured(self.down, maximumWidth=32, accessibleName="Move down")
        self.about, self.problem = label(), configured(label(), styleSheet=f"color: {ERROR}")
        self.form: Form | None = None
        self.preview = StepPreview(document)
        self.preview.edited.connect(self._edited)

        left = holder(stack(self.steps, line(add, self.remove, self.up, self.down)))
        left.setMaximumWidth(250)
        self._settings = stack(self.problem, self.about)
        middle = configured(scrolling(holder(self._settings)), minimumWidth=220, maximumWidth=240)
        line(left, middle, (self.preview, 1), on=self, margins=TAB_MARGINS)
        self._follower = follow(self, self._show, document.changed)

    @property
    def _steps(self) -> list[Step]:
        return list(self._document.contents.recipe.steps)

    def _show(self) -> None:
        row = self.steps.currentRow()
        with QSignalBlocker(self.steps):
            while self.steps.count() > len(self._steps):
                self.steps.takeItem(0)
            for at, step in enumerate(self._steps):
                item = self.steps.item(at) or QListWidgetItem(self.steps)
                failed = at == self._document.failed_step
                item.setText(f"⚠ {step.title}" if failed else step.title)
                item.setData(Qt.ItemDataRole.ForegroundRole, QColor(ERROR) if failed else None)
                item.setCheckState(
                    Qt.CheckState.Checked if step.enabled else Qt.CheckState.Unchecked
                )
            self.steps.setCurrentRow(min(max(row, 0), self.steps.count() - 1))
        self._show_step()

    def _show_step(self) -> None:
        steps, at = self._steps, self.steps.currentRow()
        step = steps[at] if 0 <= at < len(steps) else None
        enable(self.remove, "" if step else "There are no steps.")
        enable(self.up, "" if at > 0 else "It is the first.", "Move up")
        enable(self.down, "" if at < len(steps) - 1 else "It is the last.", "Move down")
        about = (step.__doc__ or "") if step else "No steps: values stay as imported."
        self.about.setText(" ".join(about.split()))
        self.problem.setText(self._document.problem)
        is_relevant = self._document.failed_step in (at, None)
        self.problem.setVisible(bool(self._document.problem) and is_relevant)
        if self.form and type(self.form.value) is type(step) and step:
            if step != self.form.value:
                self.form.show_value(step)
        else:
            if self.form:
                self.form.hide()
                self.form.deleteLater()
            self.form = Form(step) if step else None
            if self.form:
                self.form.edited.connect(self._edited)
                self._settings.insertWidget(0, self.form)
        self.preview.show_step(at)

    def _store(self, title: str, steps: list[Step], row: int) -> None:
        recipe = self._document.contents.recipe.with_steps(steps)
        self._document.edit(title, SetRecipe(recipe=recipe))
        self._follower.catch_up()
        self.steps.setCurrentRow(min(row, self.steps.count() - 1))

    def _edited(self, step: Step) -> None:
        steps, at = self._steps, self.steps.currentRow()
        steps[at] = step
        self._store(f"change {step.step}", steps, at)

    def _switched(self, item: QListWidgetItem) -> None:
        steps, at = self._steps, self.steps.row(item)
        on = item.checkState() == Qt.CheckState.Checked
        steps[at] = steps[at].model_copy(update={"enabled": on})
        self._store(f"switch {'on' if on else 'off'} {steps[at].step}", steps, at)

    def _add(self, kind: type[Step]) -> None:
        steps, at = self._steps, self.steps.currentRow() + 1
        steps.insert(at, kind.model_validate({}))
        self._store(f"add {steps[at].step}", steps, at)

    def _remove(self) -> None:
        steps, at = self._steps, self.steps.currentRow()
        self._store(f"remove {steps.pop(at).step}", steps, at)

    def _move(self, by: int) -> None:
        steps, at = self._steps, self.steps.currentRow()
        steps.insert(at + by, steps.pop(at))
        self._store(f"move {steps[at + by].step}", steps, at + by)
