"""7,200 files of 2,048 points into a new project, beside a loop that only reads them."""

import io
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd

from ramanplate.main import main
from timing import seconds

SHIFTS = np.linspace(250, 3300, 2048)


def two_columns(number, shifts=SHIFTS):
    return "Wavenumber,Intensity\n" + "".join(f"{x:.2f},%s\n" for x in shifts.tolist())


def own_axes(number):
    return two_columns(number, SHIFTS + number / 1000)


def titled(number):
    return f"Sample {number} of the study\n" + two_columns(number)


def from_enlighten(number):
    settings = {"ENLIGHTEN Version": "4.1.6", "Measurement ID": number, "Label": f"site {number}"}
    settings |= {"Integration Time": 5000, "Temperature": 10 + number % 7 / 10}
    settings |= {f"Setting {name}": name for name in range(45)}
    lines = [f"{name},{value}" for name, value in settings.items()]
    lines += ["", "Pixel,Wavelength,Wavenumber,Processed"]
    lines += [f"{n},{800 + x / 10:.2f},{x:.2f},%s" for n, x in enumerate(SHIFTS.tolist())]
    return "\r\n".join([*lines, ""])


# What a file looks like, and what pandas must be told of it.
KINDS = {
    "two columns": (two_columns, {}),
    "ENLIGHTEN's, each with its own settings": (from_enlighten, {"skiprows": 51}),
    "each with its own title": (titled, {"skiprows": 1}),
    "each with its own axis": (own_axes, {}),
}


def timed(form, options):
    rng, names = np.random.default_rng(0), count()
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "in")).mkdir()
        for number in range(7200):
            text = form(number) % tuple(rng.normal(3000, 50, 2048).round(1).tolist())
            (folder / f"s{number % 8}_{number}.csv").write_text(text, newline="")

        def ours():
            with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                project = f"{scratch}/{next(names)}.h5"
                return main(["import", project, str(folder), "--pattern", "{s}_{}"])

        plain = seconds(lambda: [pd.read_csv(path, **options) for path in folder.iterdir()], 3)[0]
        taken, status = seconds(ours, 3)
    assert status == 0
    return taken, plain


def measure():
    for name, kind in KINDS.items():
        taken, plain = timed(*kind)
        yield f"{name}: {taken:.2f} s; pandas.read_csv: {plain:.2f} s; ratio {plain / taken:.2f}"
