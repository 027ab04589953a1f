"""Labels whose encoding is in doubt, beside the choice of another."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ...engine.base.text import ENCODINGS
from ...engine.base.wording import listing
from ..widgets.controls import Choice, label, line


class EncodingChoice(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.choice, self.words = Choice(self.changed.emit, "Encoding", 26), label(wrap=False)
        others = [(f"{script} ({name})", name) for name, script in list(ENCODINGS.items())[1:]]
        self.choice.offer([(ENCODINGS["cp1252"], None), *others], None)
        self.setLayout(across := line(label("Encoding", wrap=False), self.choice, self.words, None))
        across.setContentsMargins(0, 0, 0, 0)
        self.hide()

    @property
    def encoding(self) -> str | None:
        return self.choice.value

    def show_words(self, words: Sequence[str]) -> None:
        """It stays while an encoding is chosen, so that a wrong choice can be taken back."""
        shown = listing((word[:24] for word in words), 4)
        self.words.setText(f"Do these labels look right?   {shown}" if words else "")
        self.setVisible(bool(words or self.encoding))
