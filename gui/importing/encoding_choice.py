"""Labels whose encoding is in doubt, beside the choice of another."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ...engine.base.text import ENCODINGS
from ...engine.base.wording import listing
from ..widgets.controls import NO_MARGINS, Choice, label, line


class EncodingChoice(QWidget):
    """A choice of text encoding, hidden until some label may have been misread."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.choice, self.words = Choice(self.changed.emit, "Encoding", 26), label(wrap=False)
        others = [(f"{script} ({name})", name) for name, script in list(ENCODINGS.items())[1:]]
        self.choice.offer([(ENCODINGS["cp1252"], None), *others], None)
        title = label("Encoding", wrap=False)
        line(title, self.choice, self.words, None, on=self, margins=NO_MARGINS)
        self.hide()

    @property
    def encoding(self) -> str | None:
        return self.choice.value

    def show_words(self, words: Sequence[str]) -> None:
        """Show these doubtful labels. With none, hide, unless an encoding has been chosen."""
        shown = listing((word[:24] for word in words), 4)
        self.words.setText(f"Do these labels look right?   {shown}" if words else "")
        self.setVisible(bool(words or self.encoding))
