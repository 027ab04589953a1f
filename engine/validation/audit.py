"""The audit: every model, by every correction, by every way of splitting."""

import hashlib
from collections.abc import Callable, Iterator
from importlib.metadata import version

import pandas as pd

from ramanplate.engine.acquisition.plan import BLANK
from ramanplate.engine.calibration.plates import calibration_inputs
from ramanplate.engine.calibration.standards import STANDARDS
from ramanplate.engine.correction import CONTROLS, NONE, TITLES
from ramanplate.engine.errors import UserError
from ramanplate.engine.labels import clean_value, column, matching
from ramanplate.engine.models import MODELS
from ramanplate.engine.parallel import processes, results, threads
from ramanplate.engine.preprocessing.recipe import Recipe
from ramanplate.engine.processing import Processed, process
from ramanplate.engine.progress import Progress
from ramanplate.engine.project.contents import Contents
from ramanplate.engine.project.edits import AddAnalysis
from ramanplate.engine.project.store import Project
from ramanplate.engine.quality.summary import loss_warnings, losses, tally
from ramanplate.engine.sparse.contrast import Contrast
from ramanplate.engine.spectra import Spectra
from ramanplate.engine.validation.analysis import (
    HEADLINE_MODEL,
    SCHEMES,
    Analysis,
    Scheme,
    Settings,
    Verdict,
)
from ramanplate.engine.validation.arrangements import Arrangements
from ramanplate.engine.validation.cells import probe, scored, start_cell
from ramanplate.engine.validation.design import Design, make_design
from ramanplate.engine.validation.evidence import variance_shares
from ramanplate.engine.validation.nuisances import caveats, earlier_tries, probe_values
from ramanplate.engine.validation.permutation import permutation_test
from ramanplate.engine.validation.sentences import method_title
from ramanplate.engine.validation.verdict import verdict
from ramanplate.engine.wording import count, timestamp

_LIBRARIES = ("ramanplate", "numpy", "scipy", "pandas", "scikit-learn")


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
    analysis, design = _prepare(contents, settings, processed)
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
                update={"verdict": _verdict(contents, analysis, design, progress)}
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


def _verdict(contents: Contents, analysis: Analysis, design: Design, progress: Progress) -> Verdict:
    settings, cell = analysis.settings, analysis.cell("held_out")
    if cell is None or cell.declined:
        return verdict(analysis, None, [], [])
    test = permutation_test(design, settings.permutations, settings.seed, progress)
    counts = Arrangements(design.class_of, design.batch_of, design.unit_of).counts
    target = settings.roles.target or ""
    cautions = caveats(contents, design, target) + earlier_tries(contents, target)
    return verdict(analysis, test, counts, cautions)


def fingerprint(contents: Contents, settings: Settings) -> str:
    """Changes whenever anything that this analysis reads does. An id's spectrum never changes."""
    roles = settings.roles
    digest = hashlib.sha256(
        repr([step for _, step in (settings.recipe or contents.recipe).active]).encode()
    )
    digest.update(contents.origin.index.to_numpy().tobytes())
    digest.update(str(sorted((k, made.keep) for k, made in contents.decisions.items())).encode())
    digest.update(calibration_inputs(contents).encode())
    for name in (
        roles.target,
        roles.batch,
        roles.unit,
        "plate",
        "well",
        *settings.where,
        *(settings.controls or ())[:1],
    ):
        digest.update("\0".join(column(contents.labels, name).tolist()).encode() + b"\1")
    return digest.hexdigest()


def is_out_of_date(analysis: Analysis | Contrast, contents: Contents) -> bool:
    return analysis.fingerprint != fingerprint(contents, analysis.settings)


def checked(settings: Settings, contents: Contents) -> Settings:
    for what, asked, known in (
        ("model", settings.models, list(MODELS)),
        ("correction", settings.corrections, list(TITLES)),
    ):
        if unknown := set(asked) - set(known):
            raise UserError(
                f'There is no {what} "{min(unknown)}". Choose from: {", ".join(known)}.'
            )
    if not len(contents.sample_labels):
        raise UserError("The project has no sample spectra. Import some first.")
    roles = settings.roles.resolved(contents.sample_labels)
    if roles.target is None:
        raise UserError("Choose the label to predict.")
    if roles.target == roles.batch:
        raise UserError(
            f"{roles.target} cannot be both what is predicted and the batch. The audit reports "
            "how well the batch can be predicted in any case."
        )
    controls = settings.controls
    if controls:
        matching(contents.sample_labels, {controls[0]: [controls[1]]})
        controls = controls[0].strip(), clean_value(*controls)
    elif CONTROLS in settings.corrections:
        raise UserError("Say which label and value mark the controls.")
    return settings.model_copy(update={"roles": roles, "controls": controls})


def kept_of(spectra: Spectra, excluded: pd.Series, recipe: Recipe) -> Spectra:
    if (excluded != "").all():
        raise UserError(
            f"Every spectrum was rejected ({tally(excluded)}), so there is nothing to analyse. "
            f"Check that the recipe {recipe.name} and its range suit these spectra."
        )
    return spectra.take((excluded == "").to_numpy())


def idle_steps(contents: Contents) -> tuple[str, ...]:
    roles = set(contents.origin["role"])
    return (*["background"] * (BLANK not in roles), *["calibrate"] * roles.isdisjoint(STANDARDS))


def versions() -> dict[str, str]:
    return {name: version(name) for name in _LIBRARIES}


def _prepare(
    contents: Contents, settings: Settings, processed: Processed
) -> tuple[Analysis, Design]:
    recipe = settings.recipe or contents.recipe
    excluded = processed.excluded(contents.decisions)
    kept = kept_of(processed.spectra, excluded, recipe)
    design = make_design(kept, contents.checksums(), settings)
    notes = processed.notes + design.notes
    notes += loss_warnings(excluded, contents.labels, settings.roles)
    if by_hand := int((excluded != processed.flags).sum()):
        notes.append(f"{count(by_hand)} kept or rejected by hand, against the rules.")
    lost = losses(excluded, contents.labels, settings.roles)[0]
    intensity = design.spectra.intensity
    analysis = Analysis(
        settings=settings,
        recipe=recipe,
        idle_steps=idle_steps(contents),
        model_texts={name: model.described for name, model in MODELS.items()},
        time=timestamp(),
        versions=versions(),
        fingerprint=fingerprint(contents, settings),
        simulated=contents.simulated,
        spectra=len(excluded),
        kept=len(kept),
        notes=tuple(notes),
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
    return analysis, design
