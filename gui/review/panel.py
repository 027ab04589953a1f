"""The Review step: the recipe, and going through spectra by keyboard."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QFileDialog, QWidget

from ...engine.base.spreadsheet import TABLE_TYPES, write_rows
from ...engine.base.wording import count
from ...engine.exploring.decision_log import log_rows
from ...engine.identifying.answer import suggestion
from ...engine.preprocessing.recipe import PRESETS, load_recipe, save_recipe
from ...engine.preprocessing.summary import REASONS, RECIPE_TITLES
from ...engine.project.edits import Decide, SetRecipe
from ..base.following import follow
from ..base.terms import TERMS
from ..panes.panel import Panel
from ..state.document import Document
from ..widgets.controls import Choice, button, configured, enable, label, tip
from ..widgets.sharing import choose, choose_to_write
from .identifier import identifier_of

WHY = ("empty", "contaminated", "cosmic ray", "saturated", "other")


class ReviewPanel(Panel):
    """The controls of the Review step: choose a recipe, and keep or reject spectra by hand."""

    title = "Review"
    tabs = ("Quality", "Identify", "Losses", "Explore", "Recipe", "Calibration", "Labels")
    results_share = 0.54

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.recipe, self.about = Choice(self._preset_chosen, "Recipe"), label()
        self.blind = configured(QCheckBox("Hide classes and file names"), checked=True)
        why = "Knowing a spectrum's class, it is hard not to favour a result."
        self.blind.setToolTip(tip(f"{why} The names of files are hidden too."))
        self.selected = label()
        self.selected.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.keep = button("Keep (K)", partial(self._decide, True))
        self.reject = button("Reject (R)", partial(self._decide, False))
        self.automatic = button("Leave to the rules (L)", partial(self._decide, None))
        self.reason = Choice(lambda: None, "Reject as")
        self.reason.offer([(f"{why} (key {n})", why) for n, why in enumerate(WHY, 1)], "other")

        self.heading("Recipe")
        self.add_rows(self.recipe, self.about)
        edit = button("Edit", partial(self.tab_wanted.emit, "Recipe"))
        buttons = edit, button("Load…", self._load), button("Save…", self._save)
        self.add(*(configured(each, minimumWidth=40) for each in buttons))
        self.heading("Go through them, worst first")
        self.add(self.blind)
        self.add(
            button("Previous (P)", partial(self._go, -1)), button("Next (N)", partial(self._go, 1))
        )
        self.add(self.selected)
        self.add(self.keep, self.reject)
        self.form({"Reject as": self.reason}, {"Reject as": TERMS["reject as"]})
        self.add_rows(self.automatic, button("Export the log…", self._export_log))
        self.column.addStretch()
        self.add(button("Go on to Analyse", partial(self.step_wanted.emit, "Analyse"), main=True))
        self._identifier, self._tab = identifier_of(document), self.first_tab
        follow(self, self._identifier.update, document.changed, document.selection_changed)
        changes = document.changed, document.selection_changed, self._identifier.changed
        follow(self, self._show, *changes)

    def follow_tab(self, name: str) -> None:
        """Note which tab of the results shows."""
        self._tab = name

    def take_keys_while(self, shown: QWidget) -> None:
        """Set up the one-key shortcuts. They work only while `shown` is visible."""
        keys: dict[str, Callable[[], None]] = {
            "N": partial(self._go, 1),
            "P": partial(self._go, -1),
            "K": partial(self._decide, True),
            "R": partial(self._decide, False),
            "L": partial(self._decide, None),
        }
        keys |= {str(n): partial(self._decide, False, why) for n, why in enumerate(WHY, 1)}
        for key, action in keys.items():
            QShortcut(QKeySequence(key), shown, action)

    def _show(self) -> None:
        document, recipe = self.document, self.document.contents.recipe
        name = f"{recipe.name}, as stored" if recipe.is_earlier_preset else recipe.name
        title = RECIPE_TITLES.get(recipe.name, recipe.name)
        titles = {preset: RECIPE_TITLES.get(preset, preset) for preset in PRESETS}
        titles[name] = f"{title}, as stored" if recipe.is_earlier_preset else title
        self.recipe.offer([(text, value) for value, text in titles.items()], name)
        renewal = f"An earlier release stored this. Choose {title} for today's rules."
        self.about.setText(renewal if recipe.is_earlier_preset else recipe.description)
        ids, hint = document.selection, "Press N for the worst, or select spectra."
        said = f"{count(len(ids))} selected" if len(ids) else hint
        if len(ids) == 1:
            place = document.worst_first.tolist().index(ids[0]) + 1
            reason = document.excluded[ids[0]]
            state = f"Left out: {REASONS.get(reason, reason)}." if reason else "Kept."
            said = f"{place:,} of {len(document.labels):,}. {state}"
            said = f"{said} {suggestion(self._identifier.found) if reason else ''}".strip()
        self.selected.setText(said)
        for widget in (self.keep, self.reject, self.automatic):
            enable(widget, "" if len(ids) else hint)

    def _go(self, by: int) -> None:
        """Step through the spectra, worst first.

        Unless one is selected, go to the worst undecided.
        """
        document, order = self.document, self.document.worst_first
        if self._tab != "Identify":
            self.tab_wanted.emit("Quality")
        if len(document.selection) == 1:
            place = order.tolist().index(document.selection[0]) + by
            document.select(order[[np.clip(place, 0, len(order) - 1)]])
        else:
            document.select(order[~np.isin(order, list(document.contents.decisions))][:1])

    def _decide(self, keep: bool | None, why: str = "") -> None:
        document, ids = self.document, self.document.selection
        if len(ids):
            why = "" if keep is not False else why or self.reason.value
            title = {True: "keep", False: "reject", None: "leave to the rules"}[keep]
            document.edit(title, Decide.now(ids, keep, why, document.blind))
            if len(ids) == 1 and keep is not None and document.triaging:
                self._go(1)

    def _preset_chosen(self) -> None:
        recipe = self.document.contents.recipe
        in_use = self.recipe.value == recipe.name and not recipe.is_earlier_preset
        if self.recipe.value in PRESETS and not in_use:
            self._use(self.recipe.value)

    def _use(self, name_or_path: str) -> None:
        self.document.edit("change recipe", SetRecipe(recipe=load_recipe(name_or_path)))

    def _load(self) -> None:
        mode = QFileDialog.FileMode.ExistingFile
        choose(self, "Load a recipe", mode, lambda paths: self._use(str(paths[0])), ["toml"])

    def _save(self) -> None:
        recipe = self.document.contents.recipe
        choose_to_write(self, "recipe", ["toml"], partial(save_recipe, recipe))

    def _export_log(self) -> None:
        def write(path: Path) -> None:
            write_rows(log_rows(self.document.contents), path)

        choose_to_write(self, "decisions", TABLE_TYPES, write)
