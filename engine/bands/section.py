"""The report's section on a comparison of two classes."""

from ..correction import CONTROLS, correction_described
from ..data.spectra import spans
from ..models import MODELS
from ..presentation.class_colours import class_colours
from ..presentation.methods import References, rotation_text, treatment
from ..presentation.parts import Part, left_out_parts, methods, table
from ..project.contents import Contents
from ..validation.left_out import left_out_table
from . import bands, contrast_charts, model_charts, summary
from .contrast import Contrast
from .effect_chart import effect_chart


def contrast_title(contrast: Contrast) -> str:
    """Its line in the list of what a report will hold."""
    return f"Bands of {contrast.settings.roles.target} {contrast.title}"


def contrast_section(contents: Contents, contrast: Contrast) -> list[Part]:
    """The three models' scores, the bands, the figures and the methods."""
    colours = class_colours(contents, contrast.settings.roles.target, contrast.question.classes)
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
        figures.append((model_charts.learning_chart(contrast), "The learning curve."))
    if effect := effect_chart(contrast):
        figures.insert(0, (effect, ""))
    listed = []
    for heading, meaning, frame in (
        ("Bands that differ", bands.DIFFERENCES_MEAN, bands.difference_table(contrast)),
        ("The Lasso's bands", bands.LASSO_MEANS, bands.band_table(contrast)),
    ):
        if len(frame):
            listed += [Part("heading", heading), Part("text", meaning), table(frame)]
    if listed:
        listed += [
            Part("text", bands.caution(contrast)),
            *(Part("bullet", each) for each in bands.SOURCES),
        ]
    said = [summary.differences_text(contrast), summary.headline(contrast)]
    return [
        Part("title", f"Which bands mark {contrast.title}?"),
        Part("verdict", " ".join(filter(None, said))),
        Part("text", summary.explanation(contrast)),
        *(Part("bullet", note) for note in contrast.notes),
        Part("heading", "The three models, on held-out batches"),
        table(summary.model_table(contrast)),
        *listed,
        *left_out_parts(left_out_table(contents, contrast.left_out)),
        Part("heading", "Figures"),
        *(Part("figure", text, chart=chart) for chart, text in figures),
        *methods(contrast, *contrast_methods(contrast)),
    ]


def contrast_methods(contrast: Contrast) -> tuple[str, list[str]]:
    """The methods paragraph, and the references that it cites by number."""
    cite, settings = References(), contrast.settings
    scored = len(contrast.class_of)
    said = [
        treatment(contrast, scored + len(contrast.left_out), cite),
        f"Of these, {scored:,} were used, over {spans(contrast.shift)}.",
    ]
    if settings.controls:
        said.append(f"Batches were corrected by {correction_described(CONTROLS)}.")
    models = "; ".join(
        (outcome.quicker or MODELS[name].described) + cite(name)
        for name, outcome in contrast.outcomes.items()
    )
    said.append(f"We compared {contrast.title}{cite('sparse')} with {models}.")
    kept = (
        "shuffled spectra"
        if contrast.question.shuffled_tuning
        else "whole batches, or of whole units where there were fewer than three batches"
    )
    said.append(f"λ was tuned on up to 10 folds of {kept}.")
    if not contrast.declined:
        said.append(
            f"Scores come from {len(contrast.folds)} folds that held out each "
            f"{settings.roles.batch} whole, with PCA and tuning repeated inside each."
        )
    if contrast.difference_p is not None:
        said.append(rotation_text(cite))
    if contrast.effects:
        said.append(
            "Bands that differ were ranked by their mean effect over the replicates, less 1.5 "
            "standard errors, in spectra smoothed to the scale of a band. Their q is from a "
            "moderated t test of the units' means at every point, with the batch accounted for."
        )
    if contrast.by_unit:
        said.append(
            f"Student's t compared the means of units, with false-discovery control{cite('fdr')}."
        )
    return " ".join([*said, f"The seed was {settings.seed}."]), cite.cited
