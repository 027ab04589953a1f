"""The question "Explore", whose controls are beside its plots."""

from ..panes.question import Question
from ..panes.roles_form import RolesForm
from ..state.document import Document
from ..widgets.controls import label


class ExploreQuestion(Question):
    """Says how to use the Explore tab. There is nothing to run."""

    title = "Explore"
    about = "See which spectra are alike, and the mean of each class."
    icon = "chart-scatter-plot"
    tabs = ("Explore",)

    def __init__(self, document: Document, roles: RolesForm) -> None:
        super().__init__(document, roles)
        self.add(
            label("Each point is a spectrum. Drag around points to find them on the plate map.")
        )
        self.column.addStretch()
