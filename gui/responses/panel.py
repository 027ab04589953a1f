"""The question "Measure a band": which measure, against what, and Compare."""

from ...engine.base.limits import MOST_CLASSES
from ...engine.data.labels import column, distinct, find_label
from ...engine.measures.values import measured
from ...engine.progress import Progress
from ...engine.responses.comparing import compare_measures
from ...engine.responses.result import Asked, Response
from ...engine.validation.analysis import Result, Settings
from ..base.following import follow
from ..panes.question import Question
from ..panes.roles_form import RolesForm
from ..state.document import Document
from ..state.measurer import measurer_of
from ..widgets.controls import Choice, button, enable, label

_FITS = {"Automatic": "auto", "Groups": "groups", "A line": "line", "A dose curve": "curve"}
_TIPS = {
    "Measure": "Add and change measures in the Measures tab.",
    "Against": "With a control, each group is compared with it alone, which is more sensitive.",
    "Show as": "Automatic fits a line or a curve to three or more numbers, and else takes groups.",
}


class MeasureQuestion(Question):
    """Chooses a measure, and starts its comparison."""

    title = "Measure a band"
    about = "Measure a band or a ratio, and compare it between groups or against a dose."
    icon = "ruler"
    tabs = ("Measures", "Comparison")
    target_title, takes_controls = "Compare by", False

    def __init__(self, document: Document, roles: RolesForm) -> None:
        super().__init__(document, roles)
        self._measurer = measurer = measurer_of(document)
        self.measure = Choice(lambda: measurer.shown.emit(self.measure.value), "Measure")
        self.against, self.fit = Choice(self._enable, "Against"), Choice(self._enable, "Show as")
        self.fit.offer(_FITS.items(), "auto")
        self.run, self.hint = (
            button("Compare", lambda: self.ask_then(self._start), main=True),
            label(),
        )
        self.form({"Measure": self.measure, "Against": self.against, "Show as": self.fit}, _TIPS)
        self.column.addStretch()
        self.add_rows(self.hint, self.run)
        self._target: object = None
        measurer.shown.connect(self._offer_measures)
        follow(self, self._show, document.changed, measurer.changed)
        follow(self, self._enable, document.jobs.changed)

    def take_result(self, result: Result) -> None:
        if isinstance(result, Response):
            self._measurer.shown.emit(result.measure.name)
            self.fit.offer(_FITS.items(), result.question.fit)
            self._target = self.document.roles.target
            self._offer_groups(result.question.against)

    def _offer_measures(self, current: str | None) -> None:
        names = self._measurer.measures.names
        self.measure.offer(
            [(n, n) for n in names], current if current in names else [None, *names][-1]
        )

    def _offer_groups(self, current: str | None) -> None:
        names = distinct(column(self.document.subset_labels, self.document.roles.target))
        if self._target != self.document.roles.target:
            self._target, controls = self.document.roles.target, self.roles.controls.value
            current = find_label(names, "control") or find_label(names, "wt")
            current = controls[1] if controls and controls[0] == self._target else current
        self.against.offer([("Each other", None), *((n, n) for n in names[:MOST_CLASSES])], current)

    def _show(self) -> None:
        self._offer_measures(self.measure.value)
        self._offer_groups(self.against.value)
        self._enable()

    def _enable(self) -> None:
        self.against.setEnabled(self.fit.value in ("auto", "groups"))
        why_not = self.why_not_run("compare measure")
        if not why_not and self.measure.value is None:
            why_not = "Add a measure first."
        elif not why_not and not self._measurer.is_ready:
            why_not = self.document.problem or "Measuring…"
        enable(self.run, why_not)
        self.hint.setText(why_not or self.caution())

    def _start(self) -> None:
        document, measures, name = self.document, self._measurer.measures, self.measure.value
        # An answer about the wells changes the roles, and the measures are then worked out anew.
        contents, ready = document.contents, self._measurer.is_ready and self._measurer.values
        against = self.against.value if self.against.isEnabled() else None
        asked = Asked(fit=self.fit.value, against=against)
        settings = Settings.of(document.subset, roles=document.roles)
        # The measures can be edited while a question about the wells is up.
        if measures.get(name) is None:
            return

        def work(progress: Progress) -> None:
            values = ready or measured(contents, measures.behind(name), progress)
            (found,) = compare_measures(
                contents, settings, measures, [name], values, asked, progress
            )
            document.project.record(found.as_edit())

        self.tab_wanted.emit("Comparison")
        document.jobs.start("Comparing", work, key="compare measure", ended=document.refresh)
