"""The commands that learn or write, with default options, each beside its peer."""

import io
import tempfile
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path

import pandas as pd
from bench_scale import study

from ramanplate.engine.progress import Progress
from ramanplate.engine.project import hdf5
from ramanplate.engine.project.store import read_project
from ramanplate.engine.roles import Roles
from ramanplate.engine.validation.analysis import Settings
from ramanplate.engine.validation.audit import audit
from ramanplate.main import main
from support.references import ramanspy_yeast
from support.spectra import contents_of
from timing import compared, seconds


def taken(contents, command):
    def run():
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            assert main(command.split()) == 0

    hdf5.write(Path("p.h5"), hdf5.Snapshot("benchmark", 0, contents))
    return seconds(run, 1)[0]


def first_verdict():
    settings = Settings(roles=Roles(target="strain"))
    return next(a for a in audit(read_project(Path("p.h5")), settings, Progress()) if a.verdict)


def in_classes(number):
    """1,200 spectra on three plates."""
    (block,), rows = study(3, 80, 5, 1024).blocks, range(1200)
    labels = {"strain": [f"s{at // 2 % number}" for at in rows]}
    return contents_of(
        block.intensity, labels | {"plate": [f"p{at // 400}" for at in rows]}, block.axis
    )


def rows():
    plates, train = study(3, 96, 25, 2048), "train p.h5 model.h5 --target strain"
    (block,) = plates.blocks
    ramanspy_yeast(block.axis, block.intensity[:2])
    peer = seconds(lambda: ramanspy_yeast(block.axis, block.intensity), 1)[0]
    times = {"audit": taken(plates, "audit p.h5 --target strain")}
    times |= {"its verdict": seconds(first_verdict, 1)[0], "train": taken(plates, train)}
    for name, ours in times.items():
        yield f"{name}: {ours:.3g} s, {ours / peer:.1f} times ramanspy's {peer:.3g} s"
    yield f"train on a tenth of the spectra: {taken(study(3, 80, 3, 2048), train):.3g} s"

    narrow = study(3, 93, 25, 1024)
    lassos = [taken(narrow, f"{train} --model {name}") for name in ("pca_lasso", "lasso")]
    yield compared("train pca_lasso, 7,000 x 1,024", lassos[0], "lasso", lassos[1])
    ours, table = taken(narrow, "export p.h5 out.csv"), pd.read_csv("out.csv", low_memory=False)
    yield compared("export", ours, "to_csv", seconds(lambda: table.to_csv("theirs.csv"), 1)[0])

    many, few = (taken(in_classes(n), "audit p.h5 --target strain --models svm") for n in (200, 4))
    yield f"200 classes: {many:.3g} s; 4 classes: {few:.3g} s; {many / few:.1f} times"


def measure():
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        yield from rows()
