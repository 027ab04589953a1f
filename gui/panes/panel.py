"""What the panels of the steps share."""

from typing import ClassVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QVBoxLayout, QWidget

from ..state.document import Document
from ..widgets.controls import label, line, tip


class Panel(QWidget):
    title: ClassVar[str]
    # The tabs of the results that go with this step, and the share of the height that they get.
    tabs: ClassVar[tuple[str, ...]]
    results_share: ClassVar[float]
    step_wanted = Signal(str)
    tab_wanted = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(10, 6, 10, 10)

    @property
    def first_tab(self) -> str:
        return self.tabs[0]

    def heading(self, text: str) -> None:
        self.column.addSpacing(8 if self.column.count() else 0)
        self.column.addWidget(label(text, bold=True))

    def add(self, *widgets: QWidget) -> None:
        """Side by side, on one line."""
        self.column.addLayout(line(*widgets))

    def form(self, fields: dict[str, QWidget], tips: dict[str, str] | None = None) -> None:
        form = QFormLayout()
        for name, field in fields.items():
            form.addRow(name, field)
            if tips and name in tips:
                for widget in (field, form.labelForField(field)):
                    widget.setToolTip(tip(tips[name]))
        self.column.addLayout(form)
