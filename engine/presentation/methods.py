"""A methods paragraph made from what was really run."""

from functools import partial

from ..bands.contrast import Contrast
from ..base.wording import count
from ..data.spectra import spans
from ..models import MODELS
from ..models.model import MOST_LEARNED
from ..preprocessing.step import Step
from ..validation.analysis import Analysis

_YEAST = (
    "Arcadia Science (2026). Cross-validation reveals strong batch effects in Raman spectra of "
    "biological samples. doi:10.57844/arcadia-xdmk-yq0w"
)
_SOURCES = {
    "whitaker-hayes": "Whitaker and Hayes, Chemometr. Intell. Lab. Syst. 179:82 (2018)",
    "savitzky-golay": "Savitzky and Golay, Anal. Chem. 36:1627 (1964)",
    "derivative": "Savitzky and Golay, Anal. Chem. 36:1627 (1964)",
    "whittaker": "Eilers, Anal. Chem. 75:3631 (2003)",
    "asls": "Eilers, Anal. Chem. 75:3631 (2003)",
    "airpls": "Zhang, Chen and Liang, Analyst 135:1138 (2010)",
    "arpls": "Baek et al., Analyst 140:250 (2015)",
    "snip": "Ryan et al., Nucl. Instrum. Meth. B 34:396 (1988)",
    "modpoly": "Lieber and Mahadevan-Jansen, Appl. Spectrosc. 57:1363 (2003)",
    "elbow": _YEAST,
    "lmm": _YEAST,
    "audit": _YEAST,
    "combat": "Johnson, Li and Rabinovic, Biostatistics 8:118 (2007)",
    "sparse": "Pavillon and Smith (2021). Deriving accurate molecular indicators of protein "
    "synthesis through Raman-based sparse classification. Analyst. doi:10.1039/D1AN00412C",
    "lasso": "Friedman, Hastie and Tibshirani, J. Stat. Softw. 33:1 (2010)",
    "fdr": "Benjamini and Hochberg, J. R. Stat. Soc. B 57:289 (1995)",
    "mcc": "Gorodkin, Comput. Biol. Chem. 28:367 (2004)",
    "sklearn": "Pedregosa et al., J. Mach. Learn. Res. 12:2825 (2011)",
}
_CORRECTIONS = {
    "lmm": "a linear mixed model at each wavenumber",
    "combat": "ComBat",
    "controls": "the mean of each batch's control units",
}


def methods_text(analysis: Analysis) -> tuple[str, list[str]]:
    """The paragraph, and the references that it cites by number."""
    references: list[str] = []
    cite = partial(_cite, references)
    settings, roles = analysis.settings, analysis.settings.roles
    said = [
        _treatment(analysis, analysis.spectra, references),
        f"Of these, {analysis.kept:,} were kept and {len(analysis.ids):,} scored, over "
        f"{spans(analysis.shift)}.",
    ]
    scored = [cell for cell in analysis.cells if not cell.declined]
    models = (
        analysis.model_texts[name] + cite(name)
        for name in dict.fromkeys(cell.model for cell in scored)
    )
    said.append(f"We predicted {roles.target} with {' and '.join(models)}{cite('sklearn')}.")
    if len(analysis.ids) > MOST_LEARNED:
        said.append(f"Each fit took at most {MOST_LEARNED:,} spectra, at random, evenly by unit.")
    splits = {
        "held_out": f"{{}} folds that held out each {roles.batch} whole",
        "shuffled": "{} folds of shuffled spectra, for comparison",
        "batch_probe": f"a probe that predicted the {roles.batch} with one class left out",
    }
    folds = {cell.scheme: len(cell.folds) for cell in scored}
    used = "; ".join(splits[scheme].replace("{}", str(n), 1) for scheme, n in folds.items())
    said.append(
        f"It was scored by the Matthews correlation{cite('mcc')} in: {used}{cite('audit')}."
    )
    for name in dict.fromkeys(
        cell.correction for cell in scored if cell.correction in _CORRECTIONS
    ):
        whole = any(cell.descriptive for cell in scored if cell.correction == name)
        where = "to the whole set, so those scores are descriptive" if whole else "inside each fold"
        said.append(
            f"Batches were also corrected by {_CORRECTIONS[name]}{cite(name)}, fitted {where}."
        )
    if analysis.verdict and (test := analysis.verdict.test):
        which = f"all {len(test.null):,}" if test.exact else f"{len(test.null):,} random"
        on = f",{test.basis}" if test.basis else ""
        said.append(
            f"The pooled held-out score of the uncorrected SVM, chosen beforehand, was compared "
            f"with {which} arrangements of the labels among whole units "
            f"({roles.unit or 'the spectra of one class in one batch'}) within their batch{on}."
        )
    return " ".join([*said, f"The seed was {settings.seed}."]), references


def contrast_methods(contrast: Contrast) -> tuple[str, list[str]]:
    references: list[str] = []
    cite, settings = partial(_cite, references), contrast.settings
    scored = len(contrast.class_of)
    said = [
        _treatment(contrast, scored + len(contrast.left_out), references),
        f"Of these, {scored:,} were used, over {spans(contrast.shift)}.",
    ]
    if settings.controls:
        said.append(f"Batches were corrected by {_CORRECTIONS['controls']}.")
    models = "; ".join(MODELS[name].described + cite(name) for name in contrast.outcomes)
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
    if contrast.by_unit:
        said.append(
            f"Student's t compared the means of units, with false-discovery control{cite('fdr')}."
        )
    return " ".join([*said, f"The seed was {settings.seed}."]), references


def _cite(references: list[str], key: str) -> str:
    if key in _SOURCES and _SOURCES[key] not in references:
        references.append(_SOURCES[key])
    return f" [{references.index(_SOURCES[key]) + 1}]" if key in _SOURCES else ""


def _treatment(result: Analysis | Contrast, spectra: int, references: list[str]) -> str:
    done = []
    for _, step in result.recipe.active:
        passed_over, given = result.unjudged.get(step.step, (0, 1))
        if step.step not in result.idle_steps and passed_over < given:
            partly = f", which could judge only {given - passed_over:,} of {given:,}"
            done.append(_described(step) + _cite(references, step.step))
            done[-1] += partly if passed_over else ""
    steps = "; ".join(done)
    only = "".join(f" with {n} {' or '.join(v)}" for n, v in result.settings.where.items())
    how = f"treated in this order: {steps}" if steps else "used as imported"
    return f"{count(spectra)}{' (simulated)' * result.simulated}{only} were {how}."


def _described(step: Step) -> str:
    settings = []
    for name, field in type(step).model_fields.items():
        value, extra = getattr(step, name), field.json_schema_extra
        if field.title and value is not False:
            unit = extra.get("unit", "") if isinstance(extra, dict) else ""
            settings.append(
                f"{field.title.lower()} {'' if value is True else f'{value:g} {unit}'}".strip()
            )
    title = step.title[0].lower() + step.title[1:]
    return f"{title} ({', '.join(settings)})" if settings else title
