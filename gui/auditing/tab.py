"""The Audit tab: a sentence, and then the figures."""

from datetime import datetime

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit, QStackedWidget, QWidget

from ...engine.auditing import audit_charts, evidence_charts
from ...engine.auditing.methods import methods_text
from ...engine.declared import changed
from ...engine.validation import sentences
from ...engine.validation.audit_result import SCHEMES, Analysis, Rival
from ...engine.validation.fingerprint import is_out_of_date
from ...engine.validation.rivals import holding_out
from ..base.terms import TERMS
from ..state.document import Document
from ..widgets.chart_view import ChartView
from ..widgets.controls import (
    TAB_MARGINS,
    Choice,
    Tabs,
    badge,
    button,
    caption,
    configured,
    holder,
    label,
    line,
    stack,
    tip,
)
from ..widgets.sharing import copy_picture

_PAGES = ("Scores", "Chance", "Confusion", "Pairs", "Means", "Importances", "Variance", "Notes")


class AuditTab(QWidget):
    """The verdict and figures of one audit, which may still be running."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._known = 0
        self.analysis: Analysis | None = None

        self.headline, self.explanation = label(bold=True, size=1.1), label()
        self.state = badge()
        self.hold_out = button("Hold out", self._hold_out_rival)
        for text in (self.headline, self.explanation):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            text.setToolTip(tip("\n".join(TERMS[term] for term in ("mcc", "p", *SCHEMES))))
        self.picker = Choice(self._show, "Analysis", 18)
        self.picker.setToolTip("Every analysis that was run is kept")
        self.pages = Tabs("Figure", _PAGES)
        self.pages.currentChanged.connect(self._show_page)
        self.method = Choice(self._show_page, "Model and correction", 12)
        self.chart = ChartView(document.jobs)
        self.chart.picked.connect(document.select)
        self.notes = configured(QPlainTextEdit(), readOnly=True, accessibleName="Notes")
        self._stack = QStackedWidget()
        self._stack.addWidget(self.chart)
        self._stack.addWidget(self.notes)
        self._sharing = [
            button("Copy", lambda: copy_picture(self.chart)),
            button("Export…", self.chart.export),
        ]

        top = line((self.headline, 1))
        top.addWidget(self.state, 0, Qt.AlignmentFlag.AlignVCenter)
        top.addWidget(self.picker, 0, Qt.AlignmentFlag.AlignTop)
        self._bar = holder(line((self.pages, 1), self.method, *self._sharing))
        parts = top, self.hold_out, self.explanation, self._bar, (self._stack, 1)
        layout = stack(*parts, on=self, margins=TAB_MARGINS, spacing=4)
        layout.setAlignment(self.hold_out, Qt.AlignmentFlag.AlignLeft)

        document.analyses_changed.connect(self._list)
        self._list()

    def _list(self, wanted: object = None) -> None:
        """Offer every analysis, and turn to one that has just begun."""
        analyses = self._document.analyses
        current = wanted or self.picker.value
        if len(analyses) > self._known:
            current = _key(analyses[-1])
        self._known = len(analyses)
        self.picker.offer([(_title(each), _key(each)) for each in reversed(analyses)], current)
        self._show()

    def turn_to(self, analysis: Analysis) -> None:
        """Show this audit instead of the current one."""
        self._list(_key(analysis))

    def _show(self) -> None:
        document, before = self._document, self.analysis
        chosen = (each for each in reversed(document.analyses) if _key(each) == self.picker.value)
        self.analysis = analysis = next(chosen, None)
        for widget in (self._bar, self.picker):
            widget.setVisible(analysis is not None)
        state = ""
        if analysis is None:
            self.headline.setText("No audit yet.")
            self.explanation.setText("In Analyse, choose what to predict and press Run audit.")
        else:
            self.headline.setText(sentences.headline(analysis))
            self.explanation.setText(sentences.explanation(analysis))
            if is_out_of_date(analysis, document.contents):
                state = "Out of date: run it again"
            elif not analysis.complete and not document.is_growing(analysis):
                state = "Stopped early"
        self.state.setText(state)
        self.state.setVisible(bool(state))
        rival = self._rival()
        self.hold_out.setVisible(rival is not None and not state)
        if rival:
            self.hold_out.setText(f"Hold out {caption(rival.name[:40])} instead")
        if analysis is not before:
            self._show_page()

    def _rival(self) -> Rival | None:
        """What the verdict offers to hold out, if anything."""
        rival = self.analysis.verdict.rival if self.analysis and self.analysis.verdict else None
        return rival if rival and rival.can_be_held_out else None

    def _hold_out_rival(self) -> None:
        document, analysis, rival = self._document, self.analysis, self._rival()
        if analysis and rival:
            document.edit(f"hold out {rival.name}", holding_out(document.contents, analysis, rival))
            document.audit(changed(analysis.settings, roles=document.roles))

    def _show_page(self) -> None:
        analysis, page = self.analysis, _PAGES[self.pages.currentIndex()]
        if analysis is None:
            return
        remarks = sentences.remarks(analysis)
        self.pages.setTabText(_PAGES.index("Notes"), f"Notes ({len(remarks)})")
        self.notes.setPlainText(
            "\n".join([*(f"• {r}" for r in remarks), "", methods_text(analysis)[0]]).strip()
        )
        self._stack.setCurrentWidget(self.notes if page == "Notes" else self.chart)
        methods = [(sentences.method_title(*each), each) for each in analysis.methods]
        self.method.offer(methods, self.method.value)
        self.method.setVisible(page == "Confusion")
        for widget in self._sharing:
            widget.setVisible(page != "Notes")
        colours = self._document.colours(analysis.settings.roles.target)
        charts = {
            "Scores": lambda: audit_charts.scores_chart(analysis),
            "Confusion": lambda: audit_charts.confusion_chart(analysis, *self.method.value),
            "Chance": lambda: evidence_charts.chance_chart(analysis),
            "Pairs": lambda: evidence_charts.pairs_chart(analysis),
            "Variance": lambda: evidence_charts.variance_chart(analysis),
            "Means": lambda: audit_charts.means_chart(analysis, colours),
            "Importances": lambda: audit_charts.importance_chart(analysis, colours),
        }
        self.chart.show_chart(charts[page]() if page in charts else None)


def _key(analysis: Analysis) -> tuple[str, str]:
    return analysis.time, analysis.settings.model_dump_json()


def _title(analysis: Analysis) -> str:
    when = datetime.fromisoformat(analysis.time).strftime("%d %b %H:%M")
    return f"{analysis.settings.roles.target}, {when}"
