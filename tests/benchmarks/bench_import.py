"""7,200 files of 2,048 points into a new project, beside a loop that only reads them."""

import io
import tempfile
from contextlib import redirect_stdout
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd

from ramanplate.main import main
from timing import seconds


def measure():
    rng, shifts = np.random.default_rng(0), [f"{x:.2f}" for x in np.linspace(250, 3300, 2048)]
    with tempfile.TemporaryDirectory() as scratch:
        folder, names = Path(scratch, "in"), count()
        folder.mkdir()
        for number in range(7200):
            rows = zip(shifts, rng.normal(3000, 50, 2048).round(1).tolist(), strict=True)
            text = "Wavenumber,Intensity\n" + "".join(f"{x},{y}\n" for x, y in rows)
            (folder / f"s{number % 8}_{number}.csv").write_text(text)

        def ours():
            with redirect_stdout(io.StringIO()):
                return main(
                    ["import", f"{scratch}/{next(names)}.h5", str(folder), "--pattern", "{s}_{}"]
                )

        plain = seconds(lambda: [pd.read_csv(path) for path in folder.iterdir()], 2)[0]
        taken, status = seconds(ours, 2)
    assert status == 0
    yield f"{taken:.1f} s; pandas.read_csv: {plain:.1f} s; {taken / plain:.2f} times as long"
