"""The soak as a user would run it: a 384-well plate and the audits beside it, in the window."""

import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
import psutil

from bench_soak import AUDIT, begin_full_plate, gains, sites_stored
from ramanplate.engine.demo import open_demo
from ramanplate.engine.progress import Progress
from ramanplate.hardware.instrument import Instrument
from support.rigs import FAST
from watching import launch, watch


def measure():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "p.h5")
        with open_demo(path, 0, Progress()) as project, closing(Instrument(FAST)) as instrument:
            begin_full_plate(project, instrument)
        yield from launch(__file__, folder).splitlines()
        yield f"{sites_stored(path)}, in a file of {path.stat().st_size / 2**20:.0f} MiB"


def _script(window, folder):
    held, process = [], psutil.Process()
    window.open_project(folder / "p.h5")
    window.station.connect_to(FAST)
    yield None, lambda: window.workspace and window.station.instrument and not window.jobs.busy
    document = window.workspace.document
    document.audit(AUDIT)
    yield None, lambda: not window.jobs.busy

    def has_ended():
        held.append(process.memory_info().rss)
        if window.station.runner and not window.jobs.is_running(("audit", "strain")):
            document.audit(AUDIT)
        return window.station.runner is None

    window.workspace.acquire.main.click()
    yield "run ended", has_ended
    yield "all shown", lambda: not window.jobs.busy
    print(f"beside {len(document.analyses) - 1} audits, at most {np.max(held) / 2**30:.2f} GiB")
    print(gains(held))


if __name__ == "__main__":
    watch(_script)
