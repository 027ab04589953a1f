"""What is asked before a run: whether that plate is on the stage, and what to note of it."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QDialog, QWidget

from ...engine.acquisition import route
from ...engine.base.errors import UserError
from ...engine.base.wording import count, duration
from ...engine.data.plan import CONTROL, SAMPLE, Record, Run
from ...engine.declared import changed
from ..base.scale import LEAD
from ..widgets.controls import button, configured, enable, label, line, stack
from ..widgets.form import Form


class StartDialog(QDialog):
    """`plan` gives the run for a number of rounds, and `start` gets the one that is confirmed."""

    def __init__(
        self,
        parent: QWidget,
        plan: Callable[[route.Repeat], Run],
        earlier: Sequence[Run],
        start: Callable[[Run], object],
    ) -> None:
        super().__init__(parent)
        configured(self, windowTitle="Before the run", minimumWidth=520)
        self._plan, self._start = plan, start
        name = plan(route.ONCE).plate.name
        codes = (run.record.barcode for run in earlier[::-1] if run.plate.name == name)
        self._barcode = next(filter(None, codes), "")
        self._others = {
            run.record.barcode: run.plate.name for run in earlier if run.plate.name != name
        }
        self.record = Form(Record(operator=str(QSettings().value("operator", ""))))
        self.repeat = Form(route.ONCE, columns=2)
        self.about, self.warnings = label(), configured(label(bold=True), visible=False)
        self.start = button("Yes, start", self._confirm, main=True)
        question = label(f"Is plate {name} on the stage?", bold=True, size=LEAD)
        buttons = line(None, button("Cancel", self.reject), self.start)
        stack(question, self.about, self.warnings, self.record, self.repeat, buttons, on=self)
        for form in (self.record, self.repeat):
            form.edited.connect(self._show)
        self._show()

    def warn(self, warnings: Sequence[str]) -> None:
        """Of the instrument."""
        configured(
            self.warnings, text="\n".join(f"⚠ {each}" for each in warnings), visible=bool(warnings)
        )

    def _show(self) -> None:
        repeat = self.repeat.value
        self.repeat.fields["every_min"].setEnabled(repeat.times > 1)
        try:
            run = self._plan(repeat)
        except UserError as error:
            self.about.setText(str(error))
            enable(self.start, str(error))
            return
        enable(self.start, "")
        wells = len({visit.well for visit in run.visits if visit.role in (SAMPLE, CONTROL)})
        length = route.length_text(route.run_seconds(run, at_least=True), route.run_seconds(run))
        said = [f"{count(wells, 'well')} of samples, {run.method.described}: {length}."]
        if run.every_s and (least := route.round_seconds(run)) > run.every_s:
            said.append(
                f"⚠ A round takes at least {duration(least)}, so rounds will be late, and labelled "
                "with their true times. Choose fewer wells or a longer interval."
            )
        code = self.record.value.barcode.strip()
        if code and code in self._others:
            said.append(f"⚠ That is the barcode of plate {self._others[code]}.")
        elif code and self._barcode not in ("", code):
            said.append(f"⚠ This plate had the barcode {self._barcode} before.")
        self.about.setText("\n".join(said))

    def _confirm(self) -> None:
        record = Record(**{name: text.strip() for name, text in self.record.value})
        QSettings().setValue("operator", record.operator)
        run = changed(self._plan(self.repeat.value), record=record)
        self.accept()
        self._start(run)
