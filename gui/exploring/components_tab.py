"""The Components tab: what the spectra are mixtures of."""

from ...engine.project.contents import Contents
from ...engine.unmixing import sentences
from ...engine.unmixing.result import Unmixing
from ...engine.unmixing.section import components_chart, methods_text
from ..panes.answer_tab import Answer, AnswerTab, notes_page
from ..widgets.card import CAUTION, GOOD


class ComponentsTab(AnswerTab):
    """One search for components."""

    kind = Unmixing
    keys = {  # noqa: RUF012
        "Spectra": "Their amounts are measures: map them, or compare them under Measure a band.",
        "Table": "A sound component is found again, and its amount does not just follow the batch.",
        "Notes": "What was left out, and the methods for a paper.",
    }
    advice = ("No components have been sought yet.", "Choose how many, and press Find components.")

    def title(self, result: Unmixing) -> str:
        return f"{len(result.names)} by {result.question.method}"

    def answer(self, contents: Contents, result: Unmixing) -> Answer:
        return Answer(
            GOOD if sentences.is_sound(result) else CAUTION,
            sentences.lead(result),
            sentences.headline(result),
            sentences.basis(result),
            sentences.how_tested(result),
            {
                "Spectra": components_chart(result),
                "Table": sentences.component_table(result),
                "Notes": notes_page(result.notes, methods_text(result)[0]),
            },
        )
