"""A compared measure as a section of the report."""

from ..base.wording import count
from ..measures.definitions import Band
from ..preprocessing.aligning import Align
from ..preprocessing.despike import Despike
from ..preprocessing.ranges import Calibrate
from ..preprocessing.response import Intensity
from ..preprocessing.whitaker_hayes import WhitakerHayes
from ..presentation.class_colours import class_colours
from ..presentation.methods import References, treatment
from ..presentation.parts import Part, figures, left_out_parts, methods, table
from ..project.contents import Contents
from ..validation.left_out import left_out_table
from . import sentences
from .charts import response_charts
from .result import Response

_LOCAL_BASELINE = (
    "A local baseline is the line through the mean intensity just outside each limit, curved only "
    "as far as its flanks show."
)


def response_title(response: Response) -> str:
    """Its line in the list of what a report will hold."""
    return f"Does {response.measure.name} depend on {response.settings.roles.target}?"


def response_section(contents: Contents, response: Response) -> list[Part]:
    """The answer, the table of effects, the losses, the figures and the methods."""
    roles = response.settings.roles
    groups = class_colours(contents, roles.target, response.groups)
    batches = class_colours(contents, roles.batch, response.batches)
    charts = response_charts(response, groups, batches)
    return [
        Part("title", response_title(response)),
        Part("verdict", sentences.lead(response)),
        Part("text", f"{sentences.headline(response)} {response.measures.described}"),
        Part("text", f"{sentences.basis(response)} {sentences.how_tested(response)}"),
        *(Part("bullet", note) for note in response.notes),
        table(sentences.effect_texts(response)),
        *left_out_parts(left_out_table(contents, response.left_out)),
        *figures(charts),
        *methods(response, *methods_text(response)),
    ]


def _test_sentences(response: Response, cite: References) -> list[str]:
    """How the effect was estimated, and how it was tested."""
    roles, estimates, tests = response.settings.roles, [], []
    if sentences.is_followed(response):
        own = f"least-squares slope on {roles.target}" if response.slope else "difference"
        estimates.append(f"Each sample that was measured repeatedly was given its own {own}.")
        tests.append(
            f"The samples' own {'slopes' if response.slope else 'differences'} "
            "entered a two-sided t test."
        )
    if not sentences.is_all_followed(response):
        effect = f"The slope on {roles.target}" if response.slope else "Each difference"
        estimates.append(
            f"{effect} between samples was estimated by least squares{cite('statsmodels')} with a "
            f"level for each {roles.batch or 'batch'}. Those with a single value entered by their "
            "means."
        )
        tests.append(
            "The t tests were two-sided and allowed for unequal variances (HC2), with "
            "Satterthwaite's degrees of freedom for two groups."
        )
    too_few = ["There were too few replicates for a test."]
    return estimates + (tests if sentences.is_tested(response) else too_few)


def methods_text(response: Response) -> tuple[str, list[str]]:
    """The methods paragraph, and the references that it cites by number."""
    cite, roles, recipe = References(), response.settings.roles, response.recipe
    kinds = Despike | WhitakerHayes | Calibrate | Align | Intensity
    steps = (step for step in recipe.steps if isinstance(step, kinds))
    cleaned = response.model_copy(update={"recipe": recipe.with_steps(steps)})
    said = [
        treatment(cleaned, response.spectra, cite),
        f"Quality was judged by the recipe {recipe.name}, and {len(response.ids):,} were used.",
        response.measures.described,
        *[_LOCAL_BASELINE] * any(isinstance(each, Band) for each in response.measures.items),
        f"Spectra were averaged in each unit ({roles.unit or 'one group in one batch'}).",
        *_test_sentences(response, cite),
    ]
    if response.comparisons > 1:
        tests = count(response.comparisons, "comparison")
        said.append(f"The p values were corrected for {tests} by Holm's method{cite('holm')}.")
    if response.curve and response.curve.halfway:
        why = ", as its AICc was at least 4 under the line's" * (response.question.fit == "auto")
        intervals = ", with intervals by the delta method" * bool(response.curve.low)
        said.append(f"A four-parameter logistic curve was fitted{why}{intervals}.")
    return " ".join(said), cite.cited
