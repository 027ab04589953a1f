"""What the questions of the Analyse step share."""

from typing import ClassVar

from ..state.document import Document
from ..widgets.controls import NO_MARGINS
from ..widgets.fold import Fold
from .panel import Panel
from .roles_form import RolesForm


class Question(Panel):
    """The settings of one question. `title` is its wording, and its first tab holds its answer."""

    icon: ClassVar[str]
    about: ClassVar[str]

    def __init__(self, document: Document, roles: RolesForm) -> None:
        super().__init__(document)
        self.roles = roles
        self.column.setContentsMargins(*NO_MARGINS)

    def add_more(self) -> Panel:
        """Add a "More" button, and return the empty panel that it unfolds."""
        folded = Panel(self.document)
        folded.column.setContentsMargins(*NO_MARGINS)
        self.more = Fold("More", folded)
        self.column.addWidget(self.more)
        self.column.addWidget(folded)
        return folded
