"""From the project file to the verdict at the usual size, beside ramanspy's preprocessing alone."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from ramanplate.engine.project import hdf5
from references import ramanspy_yeast
from support import full_plates
from timing import compared, seconds

_TO_VERDICT = """
import sys
from pathlib import Path
from ramanplate.engine.progress import Progress
from ramanplate.engine.project.store import read_project
from ramanplate.engine.roles import Roles
from ramanplate.engine.validation.analysis import Settings
from ramanplate.engine.validation.audit import audit
growing = audit(read_project(Path(sys.argv[1])), Settings(roles=Roles(target="strain")), Progress())
next(each for each in growing if each.verdict)
"""


def measure():
    contents, most = full_plates(), 0
    with tempfile.TemporaryDirectory() as folder:
        hdf5.write(Path(folder, "p.h5"), hdf5.Snapshot("benchmark", 0, contents))
        start = time.perf_counter()
        child = psutil.Popen([sys.executable, "-c", _TO_VERDICT, Path(folder, "p.h5")])
        while child.poll() is None:
            most = max(most, child.memory_info().rss)
            time.sleep(0.02)
        ours = time.perf_counter() - start
        if child.returncode:
            raise subprocess.CalledProcessError(child.returncode, "audit")
    (block,) = contents.blocks
    ramanspy_yeast(block.axis, block.intensity[:2])
    theirs = seconds(lambda: ramanspy_yeast(block.axis, block.intensity), 1)[0]
    yield compared(
        f"7,200 x 2,048 to the verdict, in {most / 2**30:.1f} GiB", ours, "ramanspy", theirs
    )
