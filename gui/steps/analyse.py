"""The Analyse step: the roles of the labels, what to compare, and Run."""

from PySide6.QtWidgets import QCheckBox

from ramanplate.engine.correction import CORRECTIONS, NONE, TITLES
from ramanplate.engine.models import MODELS
from ramanplate.engine.project.edits import SetRoles
from ramanplate.engine.roles import Roles
from ramanplate.engine.validation.analysis import HEADLINE_MODEL, Settings
from ramanplate.gui.document import Document
from ramanplate.gui.steps.panel import Panel
from ramanplate.gui.widgets import TERMS, Choice, button, enable, having, label, tip


class AnalysePanel(Panel):
    title = "Analyse"
    tabs = ("Audit", "Losses", "Explore", "Labels")
    results_share = 0.64

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.target, self.batch, self.unit = (
            Choice(self._roles_chosen, name) for name in ("Target", "Batch", "Unit")
        )
        self.models = {name: _option(model.title, name) for name, model in MODELS.items()}
        del self.models[HEADLINE_MODEL]
        self.corrections = {name: _option(TITLES[name], name) for name in CORRECTIONS}
        self.as_published = QCheckBox("Correct all at once, as published")
        self.as_published.setToolTip(
            tip("Test spectra then shape the correction, so the scores are only descriptive.")
        )
        self.run, self.hint = button("Run audit", self._run, main=True), label()

        self.heading("The question")
        fields = {"Predict": self.target, "Batch": self.batch, "Unit": self.unit}
        tips = {"Predict": TERMS["target"], "Batch": TERMS["batch"], "Unit": TERMS["unit"]}
        self.form(dict(fields), tips)
        self.heading("Models")
        always = having(label("SVM, and also", wrap=False), toolTip=tip(TERMS[HEADLINE_MODEL]))
        self.add(always, *self.models.values())
        self.heading("Batch corrections to compare")
        self.add(*self.corrections.values())
        self.add(self.as_published)
        self.column.addStretch()
        self.add(self.hint)
        self.add(self.run)
        document.changed.connect(self._show)
        document.jobs.changed.connect(self._enable)
        self._show()

    def _show(self) -> None:
        roles = self.document.roles
        names = [(name, name) for name in self.document.labels.columns]
        self.target.offer(names if roles.target else [("Choose…", None), *names], roles.target)
        self.batch.offer(names if roles.batch else [("None", None), *names], roles.batch)
        self.unit.offer([("Automatic", None), *names], roles.unit)
        self._enable()

    def _enable(self) -> None:
        document, roles = self.document, self.document.roles
        why_not = ""
        if not len(document.labels):
            why_not = "Import spectra first."
        elif roles.target is None:
            why_not = "Choose the label to predict."
        elif roles.target == roles.batch:
            why_not = "The label to predict cannot also be the batch."
        elif document.jobs.is_running(("audit", roles.target)):
            why_not = "This audit is running."
        enable(self.run, why_not)
        no_batch = "Without a batch, nothing can be held out." if roles.batch is None else ""
        self.hint.setText(why_not or no_batch)

    def _roles_chosen(self) -> None:
        roles = Roles(target=self.target.value, batch=self.batch.value, unit=self.unit.value)
        if roles != self.document.contents.roles:
            self.document.edit("change roles", SetRoles(roles=roles))

    def _run(self) -> None:
        self._roles_chosen()
        self.tab_wanted.emit("Audit")
        self.document.audit(
            Settings(
                roles=self.document.roles,
                models=(HEADLINE_MODEL, *_ticked(self.models)),
                corrections=(NONE, *_ticked(self.corrections)),
                as_published=self.as_published.isChecked(),
            )
        )


def _option(title: str, term: str) -> QCheckBox:
    return having(QCheckBox(title[0].upper() + title[1:]), checked=True, toolTip=tip(TERMS[term]))


def _ticked(boxes: dict[str, QCheckBox]) -> tuple[str, ...]:
    return tuple(name for name, box in boxes.items() if box.isChecked())
