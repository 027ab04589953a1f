"""The Model step: name the bands between two classes, keep a model, or use one."""

from collections.abc import Callable

import pandas as pd
from PySide6.QtWidgets import QCheckBox, QFileDialog

from ...engine.bands.contrast import Contrast, Pair
from ...engine.base.limits import MOST_CLASSES
from ...engine.data.labels import column, distinct
from ...engine.declared import changed
from ...engine.models import MODELS
from ...engine.roles import batch_names
from ...engine.validation.analysis import Settings
from ...engine.validation.audit_result import HEADLINE_MODEL
from ..base.following import follow
from ..base.terms import TERMS
from ..panes.panel import Panel
from ..state.document import Document
from ..state.predictor import Predictor
from ..widgets.controls import Choice, button, configured, enable, label, tip
from ..widgets.sharing import choose, choose_to_write


class ModelPanel(Panel):
    """The controls of the Model step: compare two classes, train a model, or open one."""

    title = "Model"
    tabs = ("Bands", "Predictions")
    results_share = 0.68

    def __init__(
        self,
        document: Document,
        predictor: Predictor,
        controls: Callable[[], tuple[str, str] | None],
    ) -> None:
        """`controls` returns the label and value that mark control wells, as chosen in Analyse."""
        super().__init__(document)
        self._predictor, self._controls = predictor, controls
        self.question = label()
        self.first, self.second = (Choice(self._enable, name) for name in ("First", "Second"))
        self.curves = configured(QCheckBox("Learning curves"), toolTip=tip(TERMS["learning"]))
        self.shuffled = configured(
            QCheckBox("Tune on shuffled spectra"), toolTip=tip(TERMS["tuning"])
        )
        self.compare = button("Compare", self._compare, main=True)
        self.kind = Choice(lambda: None, "Kind of model")
        self.kind.offer([(model.title, name) for name, model in MODELS.items()], HEADLINE_MODEL)
        self.train = button("Train and save…", self._train)
        self.stop_using = button("Stop using it", lambda: predictor.use(None, None))
        self.leave_out, self.in_use = Choice(lambda: None, "Leave out"), label()

        self.add(self.question)
        self.heading("Which bands differ?")
        self.form({"Class": self.second, "Against": self.first})
        self.add_rows(self.curves, self.shuffled, self.compare)
        self.heading("Keep a model of all classes")
        self.form(
            {"Kind": self.kind, "Leave out": self.leave_out},
            {"Kind": "\n".join(m.about for m in MODELS.values()), "Leave out": TERMS["leave out"]},
        )
        self.add(self.train)
        self.heading("Predict with a saved model")
        self.add(self.in_use)
        self.add(button("Open a model…", self._open), self.stop_using)
        self.column.addStretch()
        predictor.model_arrived.connect(
            lambda: self.tab_wanted.emit("Predictions") if self.isVisible() else None
        )
        follow(self, self._show, document.changed)
        follow(self, self._enable, document.jobs.changed, predictor.changed)

    @property
    def first_tab(self) -> str:
        return "Predictions" if self._predictor.model else "Bands"

    @property
    def _batches(self) -> pd.Series:
        return batch_names(self.document.subset_labels, self.document.roles.batch)

    def _show(self, pair: tuple[str, str] | None = None) -> None:
        roles = self.document.roles
        batches = [(f"{roles.batch} {name}", name) for name in distinct(self._batches)]
        self.leave_out.offer([("Nothing", None), *batches], self.leave_out.value)
        names = distinct(column(self.document.subset_labels, roles.target))[:MOST_CLASSES]
        first = next((name for name in names if name.casefold() in ("control", "wt")), None)
        wanted = pair or (self.first.value, self.second.value)
        for box, value in zip((self.first, self.second), wanted, strict=True):
            kept = value if value in names else None
            other = next((name for name in names if name != self.first.value), None)
            box.offer([(n, n) for n in names], kept or (first if box is self.first else other))
        self._enable()

    def _enable(self) -> None:
        roles, jobs, controls = self.document.roles, self.document.jobs, self._controls()
        advice = "In Analyse, choose a label with two or more classes."
        why_not = "" if self.first.count() > 1 else advice
        pair = self.first.value, self.second.value
        same = "Choose two different classes." if pair[0] == pair[1] else ""
        comparing = "It is running." if jobs.is_running(("compare", pair)) else ""
        training = "It is running." if jobs.is_running("train") else ""
        enable(self.compare, why_not or same or comparing)
        enable(self.train, why_not or training)
        enable(self.stop_using, "" if self._predictor.model else "No model is in use.")
        path = self._predictor.path
        self.in_use.setText(f"In use, and saved as {path.name}." if path else "None is in use.")
        held = f"a held-out {roles.batch}" if roles.batch else "nothing, for want of a batch"
        moved = f", with {' = '.join(controls)} as controls" if controls else ""
        self.question.setText(
            why_not or f"Predicts {roles.target}, tested on {held}{moved}. Change that in Analyse."
        )

    def take_question(self, contrast: Contrast) -> None:
        """Set the controls to those of a comparison, if it is of the label that is predicted."""
        if contrast.settings.roles.target == self.document.roles.target:
            self._show(contrast.question.classes)
            self.curves.setChecked(contrast.question.learning_curves)
            self.shuffled.setChecked(contrast.question.shuffled_tuning)

    def _settings(self) -> Settings:
        roles, subset, models = self.document.roles, self.document.subset, (self.kind.value,)
        return Settings(
            roles=roles,
            where=subset.where,
            ids=subset.ids,
            models=models,
            controls=self._controls(),
        )

    def _compare(self) -> None:
        question = Pair(
            classes=(self.first.value, self.second.value),
            shuffled_tuning=self.shuffled.isChecked(),
            learning_curves=self.curves.isChecked(),
        )
        self.tab_wanted.emit("Bands")
        self.document.compare(self._settings(), question)

    def _train(self) -> None:
        settings, name = self._settings(), f"{self.document.project.path.stem} model"
        if (batch := self.document.roles.batch) and self.leave_out.value:
            others = self.document.subset_labels[batch][self._batches != self.leave_out.value]
            settings = changed(settings, where=settings.where | {batch: tuple(distinct(others))})
        choose_to_write(
            self, name, ["h5"], lambda path: self._predictor.train(settings, path), is_model=True
        )

    def _open(self) -> None:
        mode = QFileDialog.FileMode.ExistingFile
        choose(self, "Open a model", mode, lambda paths: self._predictor.open(paths[0]), ["h5"])
