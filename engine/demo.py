"""The demo: a simulated study of the yeast paper's design, and the audits that it calls for."""

from pathlib import Path

import numpy as np
from platformdirs import user_data_path

from ramanplate.engine.acquisition.plan import BLANK, SAMPLE
from ramanplate.engine.errors import UserError
from ramanplate.engine.files import cannot_write
from ramanplate.engine.plate import well_name
from ramanplate.engine.progress import Progress
from ramanplate.engine.project.contents import SIMULATOR, Block, Contents
from ramanplate.engine.project.edits import AddSpectra, SetRoles
from ramanplate.engine.project.store import Project
from ramanplate.engine.roles import Roles
from ramanplate.engine.validation.analysis import Settings
from ramanplate.engine.validation.audit import is_out_of_date
from ramanplate.hardware.simulator import spectrometer, yeast_study

ROLES = (Roles(target="strain", batch="plate"), Roles(target="species", batch="plate"))


def open_demo(path: Path | None, seed: int, progress: Progress) -> Project:
    """The demo of this seed, simulated unless it is there already. Never mixed with other data."""
    if path is None:
        path = user_data_path("RamanPlate", appauthor=False) / f"Demo {seed}.h5"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise cannot_write(path, error) from error
    source = f"simulated yeast study, seed {seed}"
    project = Project(path, create=True)
    try:
        if not len(project.contents.origin):
            project.add(_simulated(seed, source, progress))
            project.record(SetRoles(roles=ROLES[0]))
        elif source not in set(project.contents.origin["source"]):
            raise UserError(f"{path} already holds other spectra. Give the demo a new file.")
    except BaseException:
        project.close()
        raise
    return project


def audits_to_run(contents: Contents, seed: int) -> list[Settings]:
    """Those of the demo's audits that the project has no whole and current result for."""
    current = [a for a in contents.analyses if a.complete and not is_out_of_date(a, contents)]
    done = {analysis.settings.roles.target for analysis in current}
    return [Settings(roles=roles, seed=seed) for roles in ROLES if roles.target not in done]


def _simulated(seed: int, source: str, progress: Progress) -> AddSpectra:
    taken = []
    for measurement in yeast_study.simulate(seed):
        progress.update((measurement.plate - 1) / 3, f"Simulating plate {measurement.plate}")
        taken.append(measurement)
    ids = np.arange(len(taken))
    counts = np.array([each.counts for each in taken], np.float32)
    return AddSpectra(
        ids=ids.tolist(),
        blocks=(Block(ids, spectrometer.SHIFT.copy(), counts),),
        origin={
            "role": [SAMPLE if each.well else BLANK for each in taken],
            "source": [source] * len(taken),
            "digest": [""] * len(taken),
            "device": [SIMULATOR] * len(taken),
        },
        labels={
            "strain": [each.strain for each in taken],
            "species": [each.species for each in taken],
            "plate": [str(each.plate) for each in taken],
            "well": [well_name(*each.well) if each.well else "" for each in taken],
            "culture": [f"{each.strain}/{each.plate}" if each.well else "" for each in taken],
        },
    )
