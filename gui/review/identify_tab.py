"""The Identify tab: what the selected spectrum looks like, and the user's library."""

import numpy as np
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from ...engine.base.wording import count
from ...engine.identifying import answer
from ..base.following import follow
from ..state.document import Document
from ..widgets.card import FACT, NOTHING, AnswerCard
from ..widgets.chart_view import ChartView
from ..widgets.controls import TAB_MARGINS, button, configured, enable, line, splitter, stack, tip
from ..widgets.figure_buttons import FigureButtons
from ..widgets.sharing import choose
from ..widgets.table import Table
from .identifier import identifier_of, library_path

_NOTHING_KNOWN = (
    "There is nothing on this range to compare it with.",
    "Import a blank or a standard. Or select spectra of something that you know, type its name "
    "below, and add them to your library, which serves all your projects.",
)


class IdentifyTab(QWidget):
    """The known spectra by their scores, beside an overlay of one of them."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._identifier = document, identifier_of(document)
        self.card, self.table, self.chart = AnswerCard(), Table("Matches"), ChartView(document.jobs)
        self.table.picked.connect(self._overlay)
        self.name = configured(
            QLineEdit(), accessibleName="Name", placeholderText="What the selected spectra are of"
        )
        self.add = button("Add to my library", self._add)
        self.library = button("Choose a library…", self._choose)
        self._figure = FigureButtons(self.chart.edit)
        self._split = splitter(self.table, self.chart, [380, 700])
        bar = line((self.name, 1), self.add, self.library, self._figure)
        stack(self.card, (self._split, 1), None, bar, on=self, margins=TAB_MARGINS)
        follow(self, self._identifier.update, document.changed, document.selection_changed)
        follow(self, self._show, self._identifier.changed, document.jobs.changed)
        self._shown: object = None

    def _show(self) -> None:
        document, found, problem = self._document, self._identifier.found, self._identifier.problem
        selected = len(document.selection)
        enable(self.add, "" if selected else "Select some spectra.")
        self.library.setToolTip(tip(f"Any project can be one. Yours is {library_path()}"))
        if found:
            suggested, mean = answer.suggestion(found), f"The mean of {count(selected)}"
            basis = (
                f"{mean if selected > 1 else 'It'} was held against {count(len(found), 'thing')}."
            )
            lead = suggested or "It looks like nothing that is known here."
            mark = FACT if suggested else NOTHING
            self.card.show_answer(mark, lead, answer.runner_up(found), basis, answer.HOW)
        elif problem:
            self.card.show_advice("It cannot be matched.", problem)
        elif not selected:
            self.card.show_advice("What is this spectrum?", "Select one, or press N for the worst.")
        elif not document.jobs.is_running(self._identifier):
            self.card.show_advice(*_NOTHING_KNOWN)
        else:
            return  # The last overlay stays until the next is ready, so that nothing flickers.
        self._split.setVisible(bool(found))
        self._figure.setVisible(bool(found))
        if found and found is not self._shown:
            self._shown = found
            self.table.show_frame(answer.match_table(found))
            self._overlay(np.array([0]))

    def _overlay(self, rows: np.ndarray) -> None:
        if len(rows) and rows[0] < len(found := self._identifier.found):
            self.chart.show_chart(answer.overlay(found[rows[0]], self._document.contents.simulated))

    def _add(self) -> None:
        self._identifier.add_to_library(self._document.selection, self.name.text())
        self.name.clear()

    def _choose(self) -> None:
        mode, use = QFileDialog.FileMode.ExistingFile, self._identifier.use_library
        choose(self, "Use a project as the library", mode, lambda paths: use(paths[0]), ["h5"])
