"""A simulated 384-well plate at full speed, with audits of three other plates running beside it."""

import tempfile
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import psutil

from ramanplate.engine.acquisition.runner import Runner
from ramanplate.engine.data.plan import Layout, Well
from ramanplate.engine.data.plate import plate_type
from ramanplate.engine.demo import open_demo
from ramanplate.engine.progress import Cancelled, Progress
from ramanplate.engine.roles import Roles
from ramanplate.engine.validation.analysis import Settings
from ramanplate.engine.validation.audit import run_audit
from ramanplate.engine.validation.audit_result import Analysis
from ramanplate.hardware.instrument import Instrument
from support.rigs import FAST, begin, stored_sites

AUDIT = Settings(roles=Roles(target="strain"), where={"plate": ("1", "2", "3")}, models=("svm",))
_KIND = plate_type(384)


def begin_full_plate(project, instrument):
    wells = dict.fromkeys(_KIND.wells, Well(labels={"s": "x"}))
    plate = Layout(name="p", kind=_KIND, wells=wells)
    begin(project, instrument, plate, prescan=False, pause_after=0)


def sites_stored(path):
    sites = stored_sites(path)
    wanted = sorted((well, site) for well in _KIND.wells for site in range(1, 26))
    return f"{len(sites):,} sites stored, {'each once' if sites == wanted else 'NOT AS PLANNED'}"


def gains(held):
    eighths = [np.median(each) for each in np.array_split(np.array(held) / 2**20, 8)]
    return f"MiB gained since the first eighth of the run: {np.round(eighths - eighths[0])[1:]}"


def measure():
    auditing, held = Progress(), []
    with (
        tempfile.TemporaryDirectory() as folder,
        open_demo(Path(folder, "soak.h5"), 0, Progress()) as project,
        closing(Instrument(FAST)) as instrument,
    ):

        def keep_auditing():
            with suppress(Cancelled):
                while True:
                    run_audit(project, AUDIT, auditing)

        run_audit(project, AUDIT, auditing)
        begin_full_plate(project, instrument)
        auditor, start, process = (
            threading.Thread(target=keep_auditing),
            time.time(),
            psutil.Process(),
        )
        auditor.start()
        runner = Runner(project, 0, instrument, lambda _: held.append(process.memory_info().rss))
        ending = runner.run(Progress())
        auditing.cancel()
        auditor.join()
        seconds, audits = time.time() - start, len(Analysis.all_in(project.contents)) - 1
        yield f"{ending.state} in {seconds:.0f} s, beside {audits} audits"
        yield sites_stored(project.path)
        project.save()
        size = project.path.stat().st_size / 2**20
    yield gains(held)
    yield f"the project's file has {size:.0f} MiB"
