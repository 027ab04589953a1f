"""The question "Tell the classes apart": what to compare, and Run audit."""

from dataclasses import asdict

from PySide6.QtWidgets import QCheckBox

from ...engine.correction import CONTROLS, CORRECTIONS, NONE
from ...engine.data.labels import column, is_amount
from ...engine.declared import changed
from ...engine.models import AUDITED, MODELS
from ...engine.roles import Roles, batch_names
from ...engine.validation.analysis import Settings
from ...engine.validation.audit_result import HEADLINE_MODEL
from ...engine.validation.nuisances import probe_choices
from ..base.following import follow
from ..base.terms import TERMS
from ..panes.question import Question
from ..panes.roles_form import RolesForm
from ..state.document import Document
from ..widgets.controls import Choice, button, configured, enable, label, tip


class AuditQuestion(Question):
    """Chooses an audit's settings, and starts it."""

    title = "Tell the classes apart"
    about = "Can the spectra tell your classes apart, in a batch that was never seen?"
    icon = "set-split"
    tabs = ("Audit",)

    def __init__(self, document: Document, roles: RolesForm) -> None:
        super().__init__(document, roles)
        self.models = {name: _option(model.title, model.about) for name, model in MODELS.items()}
        del self.models[HEADLINE_MODEL]
        for name, box in self.models.items():
            box.setChecked(name in AUDITED)
        self.corrections = {
            name: _option(each.title, each.about) for name, each in CORRECTIONS.items()
        }
        self.as_published = configured(
            QCheckBox("Fit them to test spectra too"), toolTip=tip(TERMS["fitted to all"])
        )
        about = "A large study gets a quicker forest and Lasso. The exact ones can take an hour."
        self.exact = configured(QCheckBox("Exact models"), toolTip=tip(about))
        self.probe = Choice(lambda: None, "Also predict")
        self._restored = Settings(roles=Roles())
        self.run, self.hint = (
            button("Run audit", lambda: self.ask_then(self._start), main=True),
            label(),
        )

        more = self.add_more()
        always = label("Models besides the SVM", bold=True)
        more.add(configured(always, toolTip=tip(MODELS[HEADLINE_MODEL].about)))
        boxes = [*self.models.values(), self.exact]
        for at in range(0, len(boxes), 2):
            more.add(*boxes[at : at + 2])
        more.heading("Ways to even out batches")
        more.add(*self.corrections.values())
        more.add(self.as_published)
        more.form({"Also predict": self.probe}, {"Also predict": TERMS["probe"]})
        self.column.addStretch()
        self.add_rows(self.hint, self.run)
        follow(self, lambda: self._show(self.probe.value), document.changed)
        follow(self, self._enable, document.jobs.changed)

    def _show(self, probe: str | None) -> None:
        probes = [(name, name) for name in probe_choices(self.document.contents)]
        self.probe.offer([("Nothing", None), *probes], probe)
        self._enable()

    def _enable(self) -> None:
        why_not = self.why_not_run(("audit", self.document.roles.target))
        enable(self.run, why_not)
        self.hint.setText(why_not or self.caution())

    def choose_target(self) -> None:
        labels, roles = self.document.labels, self.document.roles
        if is_amount(column(labels, roles.target), batch_names(labels, roles.batch)):
            self.roles.store(target=None)  # Classes are proposed again, if there are any.

    def take_settings(self, settings: Settings) -> None:
        """Set the controls to an earlier audit's settings, so that it can be run again."""
        for name, box in self.models.items():
            box.setChecked(name in settings.models)
        for name, box in self.corrections.items():
            box.setChecked(name in settings.corrections)
        self.as_published.setChecked(settings.as_published)
        self.exact.setChecked(settings.exact)
        self._restored = settings
        self.document.set_subset(settings.subset)
        self.roles.take_controls(settings.controls)
        self._show(next(iter(settings.probes), None))

    def _start(self) -> None:
        controls, corrections = self.roles.controls.value, (NONE, *_ticked(self.corrections))
        self.tab_wanted.emit("Audit")
        # What has no control here (seed, permutations) stays as last restored.
        settings = changed(
            self._restored,
            roles=self.document.roles,
            recipe=None,
            **asdict(self.document.subset),
            models=(HEADLINE_MODEL, *_ticked(self.models)),
            corrections=(*corrections, CONTROLS) if controls else corrections,
            as_published=self.as_published.isChecked(),
            exact=self.exact.isChecked(),
            controls=controls,
            probes=(self.probe.value,) if self.probe.value else (),
        )
        self._restored = Settings(roles=Roles())
        self.document.audit(settings)


def _option(title: str, about: str) -> QCheckBox:
    return configured(QCheckBox(title[0].upper() + title[1:]), checked=True, toolTip=tip(about))


def _ticked(boxes: dict[str, QCheckBox]) -> tuple[str, ...]:
    return tuple(name for name, box in boxes.items() if box.isChecked())
