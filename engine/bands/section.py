"""The report's sections on contrasts and on predictions."""

from ..data.labels import column
from ..presentation.colours import colours_of
from ..presentation.methods import contrast_methods
from ..presentation.parts import STALE, Part, left_out_parts, methods, table
from ..project.contents import Contents
from ..saved.predicting import Predictions
from ..validation.fingerprint import is_out_of_date
from ..validation.left_out import left_out_table
from . import bands, contrast_charts, model_charts, summary
from .contrast import Contrast


def latest_contrasts(contents: Contents) -> list[Contrast]:
    """The last one for each pair of classes."""
    return list(
        {(c.settings.roles.target, c.question.classes): c for c in contents.contrasts}.values()
    )


def contrast_parts(contents: Contents, contrast: Contrast) -> list[Part]:
    values = column(contents.sample_labels, contrast.settings.roles.target).unique()
    colours = colours_of([*values, *contrast.question.classes])
    figures = [
        (
            contrast_charts.difference_chart([contrast], colours),
            "Means, their difference, and |t|.",
        ),
        (contrast_charts.vector_chart([contrast]), "Each model's weights, over the mean spectrum."),
        (
            model_charts.tuning_chart(contrast),
            "How λ was chosen, and how each held-out batch fares.",
        ),
    ]
    if not contrast.declined:
        figures.append((model_charts.scores_chart(contrast, "lasso", colours), "Held-out scores."))
    if contrast.outcomes["lasso"].curves:
        figures.append((model_charts.learning_chart(contrast), "Mean and SD of 10 random subsets."))
    listed = [
        Part("heading", "Bands"),
        Part("text", bands.CAUTION),
        table(bands.band_table(contrast)),
    ]
    listed += [Part("bullet", source) for source in bands.SOURCES]
    return [
        Part("title", f"Which bands mark {contrast.title}?"),
        *[STALE] * is_out_of_date(contrast, contents),
        Part("verdict", summary.headline(contrast)),
        Part("text", summary.explanation(contrast)),
        *(Part("bullet", note) for note in contrast.notes),
        Part("heading", "The three models, on held-out batches"),
        table(summary.model_table(contrast)),
        *(listed if contrast.bands else []),
        *left_out_parts(left_out_table(contents, contrast.left_out)),
        Part("heading", "Figures"),
        *(Part("figure", text, chart=chart) for chart, text in figures),
        *methods(*contrast_methods(contrast), contrast.versions, contrast.time),
    ]


def prediction_parts(predictions: Predictions) -> list[Part]:
    return [
        Part("title", "Predictions"),
        Part("verdict", predictions.summary()),
        Part("text", predictions.model.describe()),
        *(Part("bullet", note) for note in (*predictions.notes, *predictions.model.about.notes)),
        table(predictions.by_well()[0]),
    ]
