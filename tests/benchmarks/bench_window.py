"""From launch to the window, the open project and the verdict, with the window's longest pauses."""

import tempfile
from pathlib import Path

from watching import launch, watch


def measure():
    from ramanplate.engine.project import hdf5
    from ramanplate.engine.project.edits import SetRoles
    from ramanplate.engine.roles import Roles
    from support.spectra import full_plates

    roles = Roles(target="strain", batch="plate", wells_share_a_culture=True)
    snapshot = hdf5.Snapshot("benchmark", 0, SetRoles(roles=roles).apply(full_plates()))
    for _ in range(4):
        with tempfile.TemporaryDirectory() as folder:
            hdf5.write(Path(folder, "p.h5"), snapshot)
            yield launch(__file__, folder)


def _script(window, folder):
    yield "window up", lambda: window.windowHandle().isExposed()
    yield None, lambda: not window.jobs.busy
    window.open_project(folder / "p.h5")
    yield "project open", lambda: window.workspace and window.workspace.plate_map.wells.looks
    document = window.workspace.document
    yield "preprocessed", lambda: document.processed
    window.workspace.audit.run.click()
    yield "verdict", lambda: any(each.verdict for each in document.analyses)
    yield "drawn", lambda: window.workspace.results.pages["Audit"].view.chart.picture


if __name__ == "__main__":
    watch(_script)
