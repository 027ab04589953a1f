"""Single bits flipped in a project: is anything changed silently, and what does rescue save?"""

import shutil
import tempfile
from pathlib import Path

from support import FIXTURES
from support.flips import project_of_everything, survey

FORMAT_1 = FIXTURES / "release-0.1.0" / "results.h5"


def measure():
    with tempfile.TemporaryDirectory() as folder:
        small = project_of_everything(Path(folder, "small.h5"))
        larger = project_of_everything(Path(folder, "larger.h5"), sites=25, every=1)
        old = Path(shutil.copy(FORMAT_1, folder))
        for title, path, outside in (
            ("20 spectra, anywhere", small, False),
            ("204 spectra, anywhere", larger, False),
            ("204 spectra, outside the spectra", larger, True),
            ("format 1, outside the spectra", old, True),
        ):
            found = survey(path, 500, seed=0, outside_spectra=outside)
            yield f"{title}: " + ", ".join(f"{n} {name}" for name, n in found.most_common())
