"""The Amounts tab: the project's latest prediction of a number."""

from PySide6.QtWidgets import QWidget

from ...engine.quantities.quantity import Quantity
from ...engine.quantities.section import quantity_chart, quantity_summary
from ...engine.validation.fingerprint import is_out_of_date
from ..base.following import follow
from ..state.document import Document
from ..widgets.chart_view import ChartView
from ..widgets.controls import badge, button, label, line, stack


class AmountsTab(QWidget):
    """The summary and chart of the latest result that predicts a number."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.headline, self.chart = label(bold=True, size=1.1), ChartView(document.jobs)
        self.stale = badge("Out of date")
        stack(
            line((self.headline, 1), self.stale, button("Figure…", self.chart.edit)),
            (self.chart, 1),
            on=self,
        )
        follow(self, self._show, document.analyses_changed)

    def _show(self) -> None:
        if found := Quantity.all_in(self._document.contents):
            self.headline.setText(quantity_summary(found[-1]))
            self.stale.setVisible(is_out_of_date(found[-1], self._document.contents))
            self.chart.show_chart(quantity_chart(found[-1]))
