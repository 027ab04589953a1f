"""The audit: every model, by every correction, by every way of splitting."""

from collections.abc import Callable, Iterator

import numpy as np

from ..correction import NONE
from ..models import MODELS
from ..preprocessing.summary import losses
from ..progress import Progress
from ..project.contents import Contents
from ..project.store import Project
from .analysis import Settings
from .arrangements import Arrangements
from .audit_result import HEADLINE_MODEL, SCHEMES, Analysis, Scheme, Verdict
from .cells import probe, scored, start_cell
from .evidence import variance_shares
from .nuisances import caveats, probe_values
from .permutation import permutation_test
from .provenance import provenance
from .rivals import rivals
from .rotation import difference_p
from .sentences import method_title
from .study import Study, make_study
from .tries import earlier_tries
from .verdict import verdict

# Of the test against chance, in the units of `Learner.effort`.
_TEST_EFFORT = 6


def run_audit(
    project: Project,
    settings: Settings,
    progress: Progress,
    on_result: Callable[[Analysis], None] = lambda analysis: None,
) -> Analysis:
    """Audit the project, and store the result in it. `on_result` is given each stage of it.

    One that is cancelled is stored too, since its scores have been seen.
    """
    latest = None
    try:
        for latest in audit(project.contents, settings, progress):
            on_result(latest)
    finally:
        if latest is not None:
            project.record(latest.as_edit())
    assert latest is not None
    return latest


def audit(contents: Contents, settings: Settings, progress: Progress) -> Iterator[Analysis]:
    """The analysis as it grows, a cell at a time and the headline first."""
    study = make_study(contents, settings, progress)
    settings, analysis = study.settings, _unscored(study)
    nuisance = {name: probe_values(study, name) for name in settings.probes}
    rounds = _rounds(settings)
    total, done = _TEST_EFFORT + sum(MODELS[name].effort * len(cells) for name, cells in rounds), 0

    def next_part(effort: int) -> Progress:
        nonlocal done
        done += effort
        return progress.between((done - effort) / total, done / total)

    for model, wanted in rounds:
        with MODELS[model].pool() as pool:
            started = [start_cell(pool, study, model, c, scheme, progress) for scheme, c in wanted]
            for cell, running in started:
                what = f"Auditing {settings.roles.target}: {method_title(model, cell.correction)}"
                part = next_part(MODELS[model].effort)
                cells = (
                    *analysis.cells,
                    scored(cell, running.wait(part, what)) if running else cell,
                )
                analysis = analysis.model_copy(update={"cells": cells})
                yield analysis
        if analysis.verdict is None:
            found = _verdict(analysis, study, next_part(_TEST_EFFORT))
            analysis = analysis.model_copy(update={"verdict": found})
            yield analysis
    probes = {name: probe(study, values, progress) for name, values in nuisance.items()}
    yield analysis.model_copy(update={"probes": probes, "complete": True})


def _rounds(settings: Settings) -> list[tuple[str, list[tuple[Scheme, str]]]]:
    """Each model with its schemes and corrections. The verdict's cell has a first round alone."""
    corrections = {HEADLINE_MODEL: [NONE]}
    for model in MODELS:
        if model in settings.models:
            corrections.setdefault(model, []).extend(settings.corrections)
    cells = {
        model: [(scheme, name) for name in dict.fromkeys(names) for scheme in SCHEMES]
        for model, names in corrections.items()
    }
    first = cells[HEADLINE_MODEL].pop(0)
    return [(HEADLINE_MODEL, [first]), *cells.items()]


def _verdict(analysis: Analysis, study: Study, progress: Progress) -> Verdict:
    cell = analysis.cell("held_out")
    differ = {"difference_p": difference_p(study)}
    if cell is None or cell.declined:
        warnings = [] if differ["difference_p"] is None else caveats(study, "the difference")
        return verdict(analysis, None, [], warnings).model_copy(update=differ)
    test = permutation_test(study, MODELS[HEADLINE_MODEL], progress)
    counts = Arrangements(study.class_of, study.batch_of, study.unit_of).counts
    warnings = caveats(study) + earlier_tries(study.contents, analysis)
    found = rivals(study, cell.pooled_mcc or 0)
    return verdict(analysis, test, counts, warnings, found).model_copy(update=differ)


def _unscored(study: Study) -> Analysis:
    """The analysis before its first cell."""
    lost = losses(study.excluded, study.contents.labels, study.settings.roles)[0]
    intensity, class_of = study.spectra.intensity, study.class_of
    variance = variance_shares(intensity, class_of, study.batch_of, study.unit_of)
    notes = study.quicker_notes(study.settings.models)
    for model in map(study.model, study.settings.models):
        if (lighter := model.for_comparison()) != model:
            notes.append(f"Shuffled folds and the batch probe take {lighter.described}.")
    if len(intensity) > (most := study.most_for_comparison):
        notes.append(
            f"Shuffled folds and the batch probe learned from at most {most:,} "
            "spectra each. Every spectrum was tested."
        )
    return Analysis(
        **provenance(study, notes),
        model_texts={name: study.model(name).described for name in MODELS},
        spectra=len(study.excluded),
        kept=int((study.excluded == "").sum()),
        classes=tuple(study.classes),
        batches=tuple(study.batches),
        ids=study.spectra.ids.tolist(),
        class_of=class_of.tolist(),
        batch_of=study.batch_of.tolist(),
        unit_of=study.unit_of.tolist(),
        voter="unit" if study.well_of is None else "well",
        voter_of=(study.unit_of if study.well_of is None else study.well_of).tolist(),
        losses=(tuple(lost.columns), *map(tuple, lost.astype(str).to_numpy().tolist())),
        variance=variance.round(4).tolist(),
        class_means=tuple(
            intensity[class_of == n].mean(axis=0).tolist() for n in np.unique(class_of)
        ),
        class_sds=tuple(
            intensity[class_of == n].std(axis=0, ddof=int((class_of == n).sum() > 1)).tolist()
            for n in np.unique(class_of)
        ),
        over_units=tuple(
            _over_units(intensity[class_of == n], study.unit_of[class_of == n])
            for n in np.unique(class_of)
        ),
    )


def _over_units(intensity: np.ndarray, unit_of: np.ndarray) -> tuple[list[float], list[float]]:
    """The mean and the SD, (points,), of the units' mean spectra."""
    means = np.array([intensity[unit_of == unit].mean(axis=0) for unit in np.unique(unit_of)])
    return means.mean(axis=0).tolist(), means.std(axis=0, ddof=int(len(means) > 1)).tolist()
