"""An audit's answer as a card: the effect first, then how sure it is, and the rest on request."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QToolButton

from ...engine.validation import sentences
from ...engine.validation.audit_result import SCHEMES, Analysis
from ..base.terms import TERMS
from ..widgets.controls import NO_MARGINS, configured, holder, label, line, stack, tip

# A shape and a colour for each kind of answer, so that neither is needed to read it.
_GOOD, _CAUTION, _NOTHING = ("✔", "#1f6fb8"), ("!", "#b86a00"), ("–", "#6b6b6b")
_MARK_STYLE = "QLabel {{ background: {}; color: white; border-radius: 14px; }}"


class AnswerCard(QFrame):
    """Shows one audit in words."""

    def __init__(self) -> None:
        super().__init__()
        self.mark = configured(label(bold=True, size=1.2), alignment=Qt.AlignmentFlag.AlignCenter)
        self.mark.setFixedSize(28, 28)
        self.effect, self.headline, self.explanation = label(bold=True, size=1.15), label(), label()
        self.basis = label()
        self.more = configured(QToolButton(), text="How this was tested", checkable=True)
        configured(self.more, autoRaise=True)
        self.more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.more.toggled.connect(self._unfold)
        for text in (self.effect, self.headline, self.explanation):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            text.setToolTip(tip("\n".join(TERMS[term] for term in ("mcc", "p", *SCHEMES))))
        self._details = holder(line(self.more, (self.basis, 1)))
        words = stack(self.effect, self.headline, self._details, self.explanation, spacing=3)
        layout = line(self.mark, (words, 1), on=self, margins=NO_MARGINS, spacing=10)
        layout.setAlignment(self.mark, Qt.AlignmentFlag.AlignTop)
        self._unfold(False)

    def show_analysis(self, analysis: Analysis | None) -> None:
        """Show this audit, or say that there is none."""
        for widget in (self.mark, self._details):
            widget.setVisible(analysis is not None)
        if analysis is None:
            self.effect.setText("No audit yet.")
            self.headline.setText("In Analyse, choose what to predict and press Run audit.")
            return
        shape, colour = _mark(analysis)
        configured(self.mark, text=shape, styleSheet=_MARK_STYLE.format(colour))
        self.effect.setText(sentences.lead(analysis))
        self.headline.setText(sentences.headline(analysis))
        self.basis.setText(sentences.basis(analysis))
        self.explanation.setText(sentences.how_tested(analysis))

    def _unfold(self, is_open: bool) -> None:
        self.more.setArrowType(Qt.ArrowType.DownArrow if is_open else Qt.ArrowType.RightArrow)
        self.explanation.setVisible(is_open)


def _mark(analysis: Analysis) -> tuple[str, str]:
    if analysis.verdict is None or analysis.verdict.code == "no_evidence":
        return _NOTHING
    return _GOOD if sentences.is_sound(analysis) else _CAUTION
