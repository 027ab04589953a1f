"""What the report says, apart from how it is laid out."""

from collections.abc import Collection

import pandas as pd

from ..auditing import history
from ..base.errors import UserError
from ..presentation.parts import Part, table
from ..project.contents import Contents
from ..questions import QUESTIONS, unknown_notes
from ..saved.predicting import Predictions
from ..validation.analysis import Result
from ..validation.audit_result import Analysis
from ..validation.fingerprint import is_out_of_date

Section = Result | Predictions
_STALE = "Out of date: the spectra, labels, recipe or decisions have changed since this analysis."


def sections(contents: Contents, predictions: Predictions | None = None) -> dict[str, Section]:
    """What a report can hold, by title: the latest result on each topic of each question."""
    found: dict[str, Section] = {}
    for kind, question in QUESTIONS.items():
        for result in kind.latest_in(contents):
            mark = " (out of date)" if is_out_of_date(result, contents) else ""
            only = "".join(f", {each}" for each in result.settings.subset.conditions)
            found[question.title(result) + only + mark] = result
    return found | ({"The predictions of the model in use": predictions} if predictions else {})


def parts(contents: Contents, chosen: Collection[Section]) -> list[Part]:
    """The report. Whatever is chosen, it ends on the list of all audits, so that none is hidden."""
    if not chosen:
        raise UserError("The project has no finished audit or comparison to report. Run one first.")
    found: list[Part] = []
    for section in chosen:
        if isinstance(section, Predictions):
            found += _predictions(section)
        else:
            title, *rest = QUESTIONS[type(section)].section(contents, section)
            stale = [Part("warning", _STALE)] if is_out_of_date(section, contents) else []
            found += [title, *stale, *rest]
    if tried := [dict(list(history.facts(each).items())[:9]) for each in Analysis.all_in(contents)]:
        found += [Part("title", "Every audit of this project"), table(pd.DataFrame(tried))]
    return found + [Part("warning", note) for note in unknown_notes(contents)]


def _predictions(predictions: Predictions) -> list[Part]:
    return [
        Part("title", "Predictions"),
        Part("verdict", predictions.summary()),
        Part("text", predictions.model.describe()),
        *(Part("bullet", note) for note in (*predictions.notes, *predictions.model.about.notes)),
        table(predictions.by_well()[0]),
    ]
