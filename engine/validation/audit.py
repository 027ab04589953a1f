"""The audit: every model, by every correction, by every way of splitting."""

from collections.abc import Callable, Iterator

from ..base.parallel import processes, results, threads
from ..base.wording import timestamp
from ..correction import NONE
from ..models import MODELS
from ..preprocessing.quality.summary import losses
from ..processing import Processed, process
from ..progress import Progress
from ..project.contents import Contents
from ..project.edits import AddAnalysis
from ..project.store import Project
from .analysis import HEADLINE_MODEL, SCHEMES, Analysis, Scheme, Settings, Verdict
from .arrangements import Arrangements
from .cells import probe, scored, start_cell
from .evidence import variance_shares
from .fingerprint import fingerprint
from .inputs import checked, idle_steps, versions
from .nuisances import caveats, probe_values
from .permutation import permutation_test
from .rivals import rivals
from .sentences import method_title
from .study import Study, make_study
from .tries import earlier_tries
from .verdict import verdict


def run_audit(
    project: Project,
    settings: Settings,
    progress: Progress,
    on_result: Callable[[Analysis], None] = lambda analysis: None,
) -> Analysis:
    """Audit and store. One that is cancelled is stored too, since its scores have been seen."""
    latest = None
    try:
        for latest in audit(project.contents, settings, progress):
            on_result(latest)
    finally:
        if latest is not None:
            project.record(AddAnalysis(analysis=latest))
    assert latest is not None
    return latest


def audit(contents: Contents, settings: Settings, progress: Progress) -> Iterator[Analysis]:
    """The analysis as it grows, a cell at a time and the headline first."""
    settings = checked(settings, contents)
    processed = process(
        contents, settings.recipe or contents.recipe, settings.roles, progress, settings.where
    )
    analysis, study = _prepare(contents, settings, processed)
    design = study.design
    nuisance = {name: probe_values(contents, design, name) for name in settings.probes}
    rounds = _rounds(settings)
    total = sum(len(wanted) for _, wanted in rounds)
    for model, wanted in rounds:
        with processes() if MODELS[model].needs_processes else threads() as pool:
            started = [
                start_cell(pool, design, settings, model, correction, scheme)
                for scheme, correction in wanted
            ]
            for cell, futures in started:
                what = f"Auditing {settings.roles.target}: {method_title(model, cell.correction)}"
                progress.update(len(analysis.cells) / total, what)
                cells = (*analysis.cells, scored(cell, design, results(futures, progress)))
                analysis = analysis.model_copy(update={"cells": cells})
                yield analysis
        if analysis.verdict is None:
            analysis = analysis.model_copy(
                update={"verdict": _verdict(contents, analysis, study, progress)}
            )
            yield analysis
    probes = {name: probe(design, values) for name, values in nuisance.items()}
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


def _verdict(contents: Contents, analysis: Analysis, study: Study, progress: Progress) -> Verdict:
    settings, cell, design = analysis.settings, analysis.cell("held_out"), study.design
    if cell is None or cell.declined:
        return verdict(analysis, None, [], [])
    test = permutation_test(design, settings.permutations, settings.seed, progress)
    counts = Arrangements(design.class_of, design.batch_of, design.unit_of).counts
    cautions = caveats(contents, study, settings.roles) + earlier_tries(contents, analysis)
    others = rivals(contents, design, settings.roles, cell.pooled_mcc or 0)
    return verdict(analysis, test, counts, cautions, others)


def _prepare(
    contents: Contents, settings: Settings, processed: Processed
) -> tuple[Analysis, Study]:
    excluded = processed.excluded(contents.decisions)
    study = make_study(contents, settings, processed, processed.spectra, excluded)
    design = study.design
    lost = losses(excluded, contents.labels, settings.roles)[0]
    intensity = design.spectra.intensity
    analysis = Analysis(
        settings=settings,
        recipe=processed.recipe,
        idle_steps=idle_steps(contents),
        model_texts={name: model.described for name, model in MODELS.items()},
        time=timestamp(),
        versions=versions(),
        fingerprint=fingerprint(contents, settings),
        simulated=contents.simulated,
        spectra=len(excluded),
        kept=int((excluded == "").sum()),
        notes=tuple(study.notes),
        left_out=study.left_out,
        unjudged=processed.unjudged,
        classes=tuple(design.classes),
        batches=tuple(design.batches),
        ids=design.spectra.ids.tolist(),
        class_of=design.class_of.tolist(),
        batch_of=design.batch_of.tolist(),
        unit_of=design.unit_of.tolist(),
        voter="unit" if design.well_of is None else "well",
        voter_of=(design.unit_of if design.well_of is None else design.well_of).tolist(),
        losses=(tuple(lost.columns), *map(tuple, lost.astype(str).to_numpy().tolist())),
        variance=variance_shares(intensity, design.class_of, design.batch_of, design.unit_of)
        .round(4)
        .tolist(),
        shift=design.spectra.shift.tolist(),
        class_means=tuple(
            intensity[design.class_of == number].mean(axis=0).tolist()
            for number in range(len(design.classes))
        ),
    )
    return analysis, study
