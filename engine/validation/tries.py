"""How often a question was asked before in another way. The best of several tries flatters."""

from ..bands.contrast import Contrast
from ..base.wording import count
from ..project.contents import Contents
from .analysis import Analysis


def earlier_tries(contents: Contents, analysis: Analysis) -> list[str]:
    """The caveat, if other audits or comparisons of this target showed a held-out score."""
    target = analysis.settings.roles.target
    audits = {
        _audit_try(each) for each in contents.analyses if each.settings.roles.target == target
    }
    comparisons = {
        _comparison_try(each)
        for each in contents.contrasts
        if each.settings.roles.target == target and each.folds
    }
    tries = len(audits - {None, _audit_try(analysis)}) + len(comparisons)
    said = (
        f"{target} was analysed {count(tries, 'time')} before in another way, by audit or "
        "comparison, and the best of several tries flatters"
    )
    return [said] if tries else []


def _audit_try(analysis: Analysis) -> tuple[object, ...] | None:
    """Equal for audits that made the same held-out calls and test them in the same way."""
    cell, settings = analysis.cell("held_out"), analysis.settings
    if cell is None or cell.declined:
        return None
    design = analysis.ids, analysis.class_of, analysis.batch_of, analysis.unit_of
    return *design, analysis.shift, cell.predicted, settings.seed, settings.permutations


def _comparison_try(contrast: Contrast) -> tuple[object, ...]:
    steps = tuple(step for _, step in contrast.recipe.active)
    how = steps, contrast.settings.seed, contrast.question.shuffled_tuning
    return frozenset(contrast.question.classes), contrast.fold_of, contrast.shift, *how
