"""The Review step: the recipe, its range, and overruling the rules."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QLineEdit, QSpinBox

from ramanplate.engine.preprocessing.recipe import PRESETS, load_recipe
from ramanplate.engine.project.edits import Decide, SetLabel, SetRecipe
from ramanplate.engine.wording import count
from ramanplate.gui.document import Document
from ramanplate.gui.steps.panel import Panel
from ramanplate.gui.widgets import Choice, button, enable, label

_WIDEST = (-1000, 10_000)


class ReviewPanel(Panel):
    title = "Review"
    results = ("Quality", 0.4)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.recipe, self.about = Choice(self._recipe_chosen, "Recipe"), label()
        self.low, self.high = (
            QSpinBox(minimum=_WIDEST[0], maximum=_WIDEST[1], singleStep=50, suffix=" cm⁻¹")
            for _ in range(2)
        )
        for box in (self.low, self.high):
            box.setKeyboardTracking(False)
            box.valueChanged.connect(self._range_chosen)
        self.selected = label()
        self.keep = button("Keep", partial(self._decide, True))
        self.reject = button("Reject", partial(self._decide, False))
        self.automatic = button("Let the rules decide", partial(self._decide, None))
        self.name, self.value = QLineEdit(), QLineEdit()
        self.apply = button("Set label", self._set_label)
        self.value.returnPressed.connect(self.apply.click)
        self.heading("Preprocessing")
        self.form({"Recipe": self.recipe, "From": self.low, "To": self.high})
        self.add(self.about)
        self.heading("Overrule the quality rules")
        self.add(self.selected)
        self.add(self.keep, self.reject)
        self.add(self.automatic)
        self.heading("Label the selection")
        self.form({"Label": self.name, "Value": self.value})
        self.add(self.apply)
        self.column.addStretch()
        self.add(button("Go on to Analyse", partial(self.step_wanted.emit, "Analyse"), main=True))
        document.changed.connect(self._show)
        document.selection_changed.connect(self._enable)
        self._show()

    def _show(self) -> None:
        recipe = self.document.contents.recipe
        self.recipe.offer([(n, n) for n in dict.fromkeys([*PRESETS, recipe.name])], recipe.name)
        self.about.setText(recipe.description)
        for box, limit in zip((self.low, self.high), np.clip(recipe.limits, *_WIDEST), strict=True):
            box.blockSignals(True)
            box.setValue(round(limit))
            box.blockSignals(False)
        self._enable()

    def _enable(self) -> None:
        chosen = len(self.document.selection)
        hint = "Select spectra on the map, in the plot or in the table."
        self.selected.setText(f"{count(chosen)} selected" if chosen else hint)
        for widget in (self.keep, self.reject, self.automatic, self.apply):
            enable(widget, "" if chosen else hint)

    def _recipe_chosen(self) -> None:
        if self.recipe.value != self.document.contents.recipe.name:
            self.document.edit("change recipe", SetRecipe(recipe=load_recipe(self.recipe.value)))

    def _range_chosen(self) -> None:
        low, high = self.low.value(), self.high.value()
        if low >= high:
            self.about.setText("The range must start below its end, so it was not changed.")
            return
        recipe = self.document.contents.recipe.with_range(low, high)
        self.document.edit("change range", SetRecipe(recipe=recipe))

    def _decide(self, keep: bool | None) -> None:
        title = {True: "keep", False: "reject", None: "leave to the rules"}[keep]
        self.document.edit(title, Decide.now(self.document.selection, keep))

    def _set_label(self) -> None:
        edit = SetLabel.typed(self.name.text(), self.value.text(), self.document.selection)
        self.document.edit(f"set {edit.name}", edit)
