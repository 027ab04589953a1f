"""The audit's methods paragraph, made from what was really run."""

from ..correction import NONE, correction_described
from ..data.spectra import spans
from ..models.model import MOST_FOR_COMPARISON, MOST_LEARNED
from ..presentation.methods import References, rotation_text, treatment
from ..validation.audit_result import Analysis


def methods_text(analysis: Analysis) -> tuple[str, list[str]]:
    """The paragraph, and the references that it cites by number."""
    cite = References()
    settings, roles = analysis.settings, analysis.settings.roles
    said = [
        treatment(analysis, analysis.spectra, cite),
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
    if len(analysis.ids) > MOST_FOR_COMPARISON and not analysis.settings.exact:
        said.append(f"Shuffled folds and the probe took at most {MOST_FOR_COMPARISON:,}.")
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
    for name in dict.fromkeys(cell.correction for cell in scored if cell.correction != NONE):
        whole = any(cell.descriptive for cell in scored if cell.correction == name)
        how = correction_described(name) + cite(name)
        where = "to the whole set, so those scores are descriptive" if whole else "inside each fold"
        said.append(f"Batches were also corrected by {how}, fitted {where}.")
    if analysis.verdict and (test := analysis.verdict.test):
        which = f"all {len(test.null):,}" if test.exact else f"{len(test.null):,} random"
        on = f",{test.basis}" if test.basis else ""
        said.append(
            f"The pooled held-out score of the uncorrected SVM, chosen beforehand, was compared "
            f"with {which} arrangements of the labels among whole units "
            f"({roles.unit or 'the spectra of one class in one batch'}) within their batch{on}."
        )
    if analysis.verdict and analysis.verdict.difference_p is not None:
        said.append(rotation_text(cite))
    return " ".join([*said, f"The seed was {settings.seed}."]), cite.cited
