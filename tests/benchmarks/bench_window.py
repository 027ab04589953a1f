"""From launch to the window, the open project and the verdict, with the window's longest pauses."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def measure():
    from ramanplate.engine.project import hdf5
    from ramanplate.engine.project.edits import SetRoles
    from ramanplate.engine.roles import Roles
    from support import full_plates

    roles = Roles(target="strain", batch="plate", wells_share_a_culture=True)
    snapshot = hdf5.Snapshot("benchmark", 0, SetRoles(roles=roles).apply(full_plates()))
    for _ in range(4):
        with tempfile.TemporaryDirectory() as folder:
            hdf5.write(Path(folder, "p.h5"), snapshot)
            command = [sys.executable, __file__, f"{folder}/p.h5", str(time.time())]
            environment = os.environ | {"XDG_CONFIG_HOME": folder, "XDG_STATE_HOME": folder}
            environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An installation is compiled.
            yield subprocess.check_output(command, env=environment, text=True).strip()


def _script(window, path):
    """Does each thing, and yields its name and what to wait for."""
    yield "window up", lambda: window.windowHandle().isExposed()
    yield None, lambda: not window.jobs.busy
    window.open_project(path)
    yield "project open", lambda: window.workspace and window.workspace.plate_map.wells.looks
    document = window.workspace.document
    yield "preprocessed", lambda: document.processed
    window.workspace.analyse.run.click()
    yield "verdict", lambda: any(each.verdict for each in document.analyses)
    yield "drawn", lambda: window.workspace.results.pages["Audit"].view.chart.picture


def _watch(path, launched):
    import psutil

    import ramanplate.main  # noqa: F401 (as the program starts)
    from ramanplate.gui import app

    said, timers = [], []

    def ticks(window):
        began = launched
        for name, reached in _script(window, path):
            last, longest = time.time(), 0
            while True:
                yield
                longest, last = max(longest, time.time() - last), time.time()
                if reached():
                    break
            if name:
                said.append(f"{name} after {last - began:.2f} s (pause {1000 * longest:.0f} ms)")
            began = last
        said.append(f"{psutil.Process().memory_info().rss / 2**30:.1f} GiB")
        window.close()

    def begin(window):
        from PySide6.QtCore import QTimer

        steps = ticks(window)
        timers.append(QTimer(interval=5, timeout=lambda: next(steps, None)))
        timers[0].start()

    app.run(begin)
    print("; ".join(said))


if __name__ == "__main__":
    _watch(Path(sys.argv[1]), float(sys.argv[2]))
