"""Comparing measures between the groups of a label, or against its amounts."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from ..base.errors import UserError
from ..base.wording import listing
from ..data.amounts import holds_amounts, read_amounts
from ..data.labels import find_label, require_label
from ..measures.definitions import Measures
from ..measures.values import Measured
from ..models.target import Numbers
from ..progress import Progress
from ..project.contents import Contents
from ..validation.analysis import Settings
from ..validation.left_out import left_out_notes
from ..validation.provenance import provenance
from ..validation.study import Study, make_study
from .cautions import design_cautions, measure_cautions, replicate_cautions, scale_cautions
from .curves import course_of
from .effect import effect_of
from .result import Asked, Difference, Effect, Response
from .samples import sample_numbers

# With more groups than this and no control, each is compared with the first.
_MOST_PAIRED = 8
_FEWEST_AMOUNTS = 3


def compare_measures(
    contents: Contents,
    settings: Settings,
    measures: Measures,
    names: Sequence[str],
    values: Measured,
    asked: Asked,
    progress: Progress,
) -> list[Response]:
    """A result for each named measure, by the settings' target. All are corrected as one family.

    Store one with `project.record(result.as_edit())`.
    """
    labels = contents.sample_labels
    by = labels[require_label(labels.columns, settings.roles.target or "")]
    is_series = asked.fit != "groups" if asked.fit != "auto" else _is_series(by, asked)
    settings = settings.model_copy(update={"controls": None})
    study = make_study(contents, settings, progress, numeric=is_series, scores_lone_classes=True)
    cautions = design_cautions(study)
    found = [_response(study, measures.behind(name), values, asked, cautions) for name in names]
    return _corrected(found)


def _is_series(values: pd.Series, asked: Asked) -> bool:
    if asked.against is not None or not holds_amounts(values):
        return False
    try:
        return read_amounts(values).numbers.nunique() >= _FEWEST_AMOUNTS
    except UserError:  # "1 mM NaCl" and "1 mM KCl" are no series, and can still be compared.
        return False


def _response(
    study: Study, measures: Measures, measured: Measured, asked: Asked, cautions: list[str]
) -> Response:
    name, roles = measures.names[-1], study.settings.roles
    values = measured.table[name].reindex(study.spectra.ids).to_numpy()
    known = np.isfinite(values)
    if len(set(study.class_of[known])) < 2:
        why = " ".join(measured.notes.get(each, "") for each in measures.names).strip()
        raise UserError(f"{name} has values for fewer than two kinds of {roles.target}. {why}")
    lacking = dict.fromkeys(study.spectra.ids[~known].tolist(), f"with no value of {name}")
    spectra = pd.DataFrame({"y": values, "group": study.class_of, "batch": study.batch_of})
    spectra["sample"] = sample_numbers(study)
    units = spectra[known].groupby(study.unit_of[known])
    means = units.agg({"y": "mean", "group": "first", "batch": "first", "sample": "first"})
    notes = left_out_notes(study.contents, lacking, roles.batch)
    response = Response(
        **provenance(study, notes, follows_samples=True) | {"left_out": study.left_out | lacking},
        question=asked,
        measures=measures,
        spectra=len(study.excluded),
        ids=study.spectra.ids[known].tolist(),
        values=values[known].tolist(),
        groups=tuple(study.classes),
        group_of=study.class_of[known].tolist(),
        batches=tuple(study.batches),
        batch_of=study.batch_of[known].tolist(),
        unit_of=study.unit_of[known].tolist(),
        samples=means["sample"].nunique(),
        cautions=(
            *cautions,
            *measure_cautions(study, measures, measured),
            *scale_cautions(study, name, values),
        ),
    )
    if not isinstance(study.target, Numbers):
        differences, cautions = _differences(means, study, asked), list(response.cautions)
        if asked.against is None and (groups := means["group"].nunique()) > _MOST_PAIRED:
            cautions.append(
                f"{groups} groups make too many pairs, so each is compared only with "
                f"{differences[0].against}, unless you name another to compare against"
            )
        return response.model_copy(update={"differences": differences, "cautions": tuple(cautions)})
    amounts = np.unique(study.target.values)
    means["x"] = amounts[means["group"]]
    fitted = {"slope": effect_of(means), "curve": course_of(means, asked.fit)}
    return response.model_copy(
        update=fitted | {"amounts": tuple(amounts.tolist()), "unit": study.target.unit}
    )


def _differences(means: pd.DataFrame, study: Study, asked: Asked) -> tuple[Difference, ...]:
    names, present = study.classes, sorted(set(means["group"]))
    pairs = list(combinations(present, 2))
    if asked.against is not None or len(present) > _MOST_PAIRED:
        usable = [names[each] for each in present]
        wanted = usable[0] if asked.against is None else asked.against
        if (found := wanted if wanted in usable else find_label(usable, wanted)) is None:
            raise UserError(f'No kept spectrum is of "{wanted}". There are: {listing(usable, 20)}.')
        pairs = [(names.index(found), each) for each in present if names[each] != found]
    differences = []
    for first, second in pairs:
        both = means[means["group"].isin([first, second])]
        effect = effect_of(both.assign(x=(both["group"] == second).astype(float)))
        differences.append(Difference(**dict(effect), group=names[second], against=names[first]))
    return tuple(differences)


def _corrected(responses: list[Response]) -> list[Response]:
    """With Holm's correction over every test among them, and what their tests call for."""
    from statsmodels.stats.multitest import multipletests

    raw = [effect.p for each in responses for effect in each.effects if effect.p is not None]
    corrected = dict(zip(raw, multipletests(raw, method="holm")[1] if raw else [], strict=True))

    def mended(effect: Effect) -> Effect:
        p = None if effect.p is None else float(corrected[effect.p])
        return effect.model_copy(update={"corrected": p})

    return [
        each.model_copy(
            update={
                "slope": each.slope and mended(each.slope),
                "differences": tuple(map(mended, each.differences)),
                "comparisons": len(raw),
                "cautions": (*each.cautions, *replicate_cautions(each.effects)),
            }
        )
        for each in responses
    ]
