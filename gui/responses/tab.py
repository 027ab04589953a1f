"""The Comparison tab: how a measure differs between groups, or follows a dose."""

from ...engine.presentation.class_colours import class_colours
from ...engine.project.contents import Contents
from ...engine.responses import sentences
from ...engine.responses.charts import response_charts
from ...engine.responses.result import Response
from ...engine.responses.section import methods_text
from ..panes.answer_tab import Answer, AnswerTab, Page, notes_page
from ..widgets.card import CAUTION, GOOD, NOTHING


class ComparisonTab(AnswerTab):
    """The answer and the figures of one compared measure."""

    kind = Response
    keys = {  # noqa: RUF012
        "Samples": "Faint dots are spectra. Bold dots are the samples' means, and only those are "
        "tested. A click on one selects its spectra.",
        "Differences": "Each line is a 95% interval. The p values allow for the number of pairs.",
        "Table": "A corrected p of 0.05 or less counts as evidence.",
        "Notes": "What was left out, and the methods for a paper.",
    }
    advice = (
        "No measure has been compared yet.",
        "Add one under Measures, choose the label to compare it by, and press Compare.",
    )

    def title(self, result: Response) -> str:
        return f"{result.measure.name} by {result.settings.roles.target}"

    def answer(self, contents: Contents, result: Response) -> Answer:
        roles = result.settings.roles
        groups = class_colours(contents, roles.target, result.groups)
        charts = response_charts(
            result, groups, class_colours(contents, roles.batch, result.batches)
        )
        pages: dict[str, Page] = dict(zip(self.keys, charts, strict=False))
        pages["Table"] = sentences.effect_table(result)
        pages["Notes"] = notes_page(result.notes, methods_text(result)[0])
        mark = GOOD if sentences.is_found(result) and not result.cautions else CAUTION
        return Answer(
            NOTHING if sentences.is_tested(result) and not sentences.is_found(result) else mark,
            sentences.lead(result),
            sentences.headline(result),
            sentences.basis(result),
            f"{result.measures.described} {sentences.how_tested(result)}",
            pages,
        )
