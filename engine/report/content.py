"""What the report says, apart from how it is laid out."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from ..auditing import audit_charts, evidence_charts, history
from ..bands.contrast import Contrast
from ..bands.section import contrast_parts, latest_contrasts, prediction_parts
from ..base.errors import UserError
from ..data.labels import column
from ..presentation.colours import colours_of
from ..presentation.methods import methods_text
from ..presentation.parts import STALE, Part, left_out_parts, methods, table
from ..project.contents import Contents
from ..saved.predicting import Predictions
from ..validation import sentences
from ..validation.analysis import SCHEMES, Analysis
from ..validation.evidence import design_table, vote_mcc
from ..validation.fingerprint import is_out_of_date
from ..validation.left_out import left_out_table

# More batches than this would not fit across a page.
_MOST_COLUMNS = 10
_STALE = " (out of date)"


Section = Analysis | Contrast | Predictions


def sections(contents: Contents, predictions: Predictions | None = None) -> dict[str, Section]:
    """By title: the last verdict on each target, and the last comparison of each pair."""
    found: dict[str, Section] = {}
    for analysis in {a.settings.roles.target: a for a in contents.analyses if a.verdict}.values():
        title = "{target}: {verdict}, {when}".format(**history.facts(analysis))
        found[title + _STALE * is_out_of_date(analysis, contents)] = analysis
    for contrast in latest_contrasts(contents):
        title = f"Bands of {contrast.settings.roles.target} {contrast.title}"
        found[title + _STALE * is_out_of_date(contrast, contents)] = contrast
    return found | ({"The predictions of the model in use": predictions} if predictions else {})


def parts(contents: Contents, chosen: Collection[Section]) -> list[Part]:
    """Whatever is chosen, it ends on the list of all audits, so that none can be hidden."""
    if not chosen:
        raise UserError("The project has no finished audit or comparison to report. Run one first.")
    result: list[Part] = []
    for section in chosen:
        if isinstance(section, Analysis):
            result += _analysis(contents, section)
        elif isinstance(section, Contrast):
            result += contrast_parts(contents, section)
        else:
            result += prediction_parts(section)
    if tried := [dict(list(history.facts(each).items())[:9]) for each in contents.analyses]:
        result += [Part("title", "Every audit of this project"), table(pd.DataFrame(tried))]
    return result


def score_rows(analysis: Analysis) -> list[list[str]]:
    """Pooled MCC, with the median and range of the folds, and the held-out vote of each well."""
    rows = [["", *(sentences.SCHEME_TITLES[s] for s in SCHEMES), f"Held out, by {analysis.voter}"]]
    for method in analysis.methods:
        cells = [analysis.cell(scheme, *method) for scheme in SCHEMES]
        vote = sentences.score_text(vote_mcc(analysis, cells[0])) if cells[0] else ""
        rows.append([sentences.method_title(*method), *map(sentences.cell_text, cells), vote])
    return rows


def _analysis(contents: Contents, analysis: Analysis) -> list[Part]:
    assert analysis.verdict is not None
    roles = analysis.settings.roles
    colours = colours_of(
        [*column(contents.sample_labels, roles.target).unique(), *analysis.classes]
    )
    many = len(analysis.classes) > 10
    figures = [
        (
            audit_charts.scores_chart(analysis),
            "MCC of every model, correction and way of splitting.",
        ),
        (evidence_charts.chance_chart(analysis), "The score beside those that chance gives."),
        *(
            (
                audit_charts.confusion_chart(analysis, "svm", "none", schemes),
                "What each class was taken for, in percent of it.",
            )
            for schemes in ([(scheme,) for scheme in SCHEMES[:2]] if many else [SCHEMES])
        ),
        *[(evidence_charts.pairs_chart(analysis), "Which classes are taken for each other.")]
        * (len(analysis.classes) > 2),
        (audit_charts.means_chart(analysis, colours), "The mean spectrum of each class."),
        (evidence_charts.variance_chart(analysis), "Where the variance at each shift comes from."),
    ]
    if (forest := analysis.cell("held_out", "rf")) and forest.importances:
        figures.append(
            (audit_charts.importance_chart(analysis, colours), "Where the forest looked.")
        )
    return [
        Part("title", f"Can {roles.target} be told apart?"),
        *[STALE] * is_out_of_date(analysis, contents),
        Part("verdict", sentences.headline(analysis)),
        Part("text", sentences.explanation(analysis)),
        *(Part("bullet", remark) for remark in sentences.remarks(analysis)),
        Part("heading", "Scores"),
        Part("text", "Pooled MCC (median; range of the folds). 1 is perfect, and 0 is guessing."),
        Part("table", rows=score_rows(analysis)),
        Part("heading", "Design"),
        *_design(analysis),
        Part("heading", "Where the spectra went"),
        Part("table", rows=analysis.losses),
        *left_out_parts(left_out_table(contents, analysis.left_out)),
        Part("heading", "Figures"),
        *(Part("figure", text, chart=chart) for chart, text in figures),
        *methods(*methods_text(analysis), analysis.versions, analysis.time),
    ]


def _design(analysis: Analysis) -> list[Part]:
    cells = design_table(
        pd.Series(np.array(analysis.classes)[list(analysis.class_of)]),
        pd.Series(np.array(analysis.batches)[list(analysis.batch_of)]),
        np.array(analysis.unit_of),
    )
    roles = analysis.settings.roles
    corner, text = (
        roles.target or "",
        f"Scored spectra, in how many units, by {roles.target} and {roles.batch or 'batch'}.",
    )
    if cells.shape[1] > _MOST_COLUMNS >= len(cells):
        cells, corner = cells.T, roles.batch or ""
    blocks = (
        cells.iloc[:, at : at + _MOST_COLUMNS] for at in range(0, cells.shape[1], _MOST_COLUMNS)
    )
    rows = ([[corner, *b.columns], *([name, *row] for name, row in b.iterrows())] for b in blocks)
    return [Part("text", text), *(Part("table", rows=each) for each in rows)]
