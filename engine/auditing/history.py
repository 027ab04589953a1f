"""The analyses of a project, side by side."""

from datetime import datetime

from ..base.wording import versions_text
from ..data.spectra import spans
from ..project.edits import SetRecipe, SetRoles, Several
from ..roles import Roles
from ..validation.audit_result import Analysis
from ..validation.sentences import is_sound, method_title, score_text

# The answer card's verdicts, short enough for a table.
CODES = {
    "confounded": "Cannot tell",
    "too_few_replicates": "Too few replicates",
    "generalises": "Better than chance",
    "no_evidence": "Could be chance",
}


def facts(analysis: Analysis) -> dict[str, str]:
    """An audit's outcome, settings and inputs, as text by name."""
    settings, verdict, cell = analysis.settings, analysis.verdict, analysis.cell("held_out")
    outcome = CODES[verdict.code] if verdict else "Unfinished"
    if verdict and verdict.code == "generalises" and not is_sound(analysis):
        outcome += ", with a caution" if verdict.caveats else ", but often wrong"
    steps = (
        " ".join(map(str, step.model_dump(exclude={"enabled"}).values()))
        for _, step in analysis.recipe.active
    )
    return {
        "when": datetime.fromisoformat(analysis.time).strftime("%d %b %Y %H:%M"),
        "target": settings.roles.target or "",
        "verdict": outcome,
        "MCC": score_text(cell.pooled_mcc if cell else None),
        "p": f"{verdict.test.p:.3g}" if verdict and verdict.test else "none",
        "batch": settings.roles.batch or "none",
        "unit": settings.roles.unit or "class in batch",
        "recipe": analysis.recipe.name,
        "kept": f"{analysis.kept:,} of {analysis.spectra:,}",
        "range": spans(analysis.shift),
        "seed": str(settings.seed),
        "steps": "; ".join(steps) or "none",
        "only": "; ".join(settings.subset.conditions) or "all",
        "controls": " = ".join(settings.controls or ()) or "none",
        "methods": "; ".join(method_title(*each) for each in analysis.methods),
        "p of a difference": f"{verdict.difference_p:.3g}"
        if verdict and verdict.difference_p
        else "none",
        "exact models": "yes" if settings.exact else "no",
        "as published": "yes" if settings.as_published else "no",
        "permutations": str(settings.permutations),
        "inputs": analysis.fingerprint[:12],
        "versions": versions_text(analysis.versions),
    }


def restoring(analysis: Analysis, now: Roles) -> Several:
    """The edit that puts an audit's recipe and roles in force again.

    Labels and decisions are the user's, and stay as they are. So does the answer that wells share a
    culture: it is a fact about the samples.
    """
    then = analysis.settings.roles
    answered = then.wells_share_a_culture or now.wells_share_a_culture
    roles = then.model_copy(update={"wells_share_a_culture": answered})
    return Several(edits=(SetRecipe(recipe=analysis.recipe), SetRoles(roles=roles)))
