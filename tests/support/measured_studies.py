"""Whole studies that the real runner measures on the simulator, kept in memory."""

from contextlib import closing
from unittest.mock import patch

import numpy as np

from ramanplate.engine.acquisition import layouts, session
from ramanplate.engine.acquisition.route import plan_run
from ramanplate.engine.acquisition.runner import Runner
from ramanplate.engine.data.plan import Layout, Method, Well
from ramanplate.engine.progress import Progress
from ramanplate.engine.project.contents import Contents
from ramanplate.engine.validation.study import make_study
from ramanplate.hardware.instrument import Instrument
from ramanplate.hardware.simulator import bench
from support.rigs import FAST
from support.spectra import audited

# How far the strains' compositions lie apart. The fixed default then scores about 0.65 by well.
SPREAD = 0.165


class InMemory:
    """A project without its journal."""

    wants_saving = False

    def __init__(self):
        self.contents = Contents()

    def record(self, edit):
        self.contents = edit.apply(self.contents)

    def add(self, spectra):
        self.record(spectra.numbered_from(self.contents.next_id))


def measured(seed, adaptive, brightness=1, spread=SPREAD, dimmest=1, plates=3, **method):
    """Nine strains. `dimmest` is the light of the last strain, as a share of the first's."""
    rng, project = np.random.default_rng(seed), InMemory()
    light = dict(zip((f"{seed}-{n}" for n in range(9)), np.geomspace(1, dimmest, 9), strict=True))
    with closing(Instrument(FAST)) as instrument, patch.object(bench, "_KIND_SPREAD", spread):
        usual = instrument.bench._light_at

        def light_at(place):
            own = instrument.bench._wells[
                ((instrument.bench._centres - place) ** 2).sum(1).argmin()
            ]
            steel, gain = instrument.bench._plate.steel, light[own.names[0]] if own.names else 1
            return brightness * (steel + gain * (usual(place) - steel))

        instrument.bench._light_at = light_at
        for number in range(plates):
            wells = {f"A{n + 1}": Well(labels={"strain": name}) for n, name in enumerate(light)}
            plate = Layout(name=f"{seed}/{number}", wells=wells | {"H12": Well(role="blank")})
            how = Method(adaptive=adaptive, **method)
            run = plan_run(layouts.shuffled(plate, rng), how, True, seed=seed + number)
            Runner(project, session.begin(project, run), instrument).run(Progress())
    return project.contents


def outcome(seed, adaptive, permutations=0, **case):
    """Its hours, its held-out MCC by well, and whether the verdict is that it generalises."""
    contents = measured(seed, adaptive, **case)
    analysis = audited(contents, permutations=permutations)
    hours = sum(run.instrument_seconds for run in contents.runs) / 3600
    study = make_study(contents, analysis.settings, Progress())
    held_out = next(cell for cell in analysis.cells if cell.scheme == "held_out")
    score = study.target.score_by_group(np.array(held_out.predicted), study.well_of)
    return hours, score, analysis.verdict.code == "generalises"
