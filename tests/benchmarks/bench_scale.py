"""Time and memory of each stage at the usual size and at ten times that. It needs 8 GB of disk."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

import stages
from ramanplate.engine.project import hdf5
from support.references import ramanspy_yeast
from support.spectra import full_plates
from timing import compared, seconds


def prepare(folder, plates):
    """As a project, and as a plate run's files."""
    contents = full_plates(plates)
    hdf5.write(folder / "p.h5", hdf5.Snapshot("benchmark", 0, contents))
    (block,) = contents.blocks
    text = "Wavenumber,Intensity\n" + "".join(f"{x:.2f},%.1f\n" for x in block.axis)
    places = contents.labels[["plate", "well"]].to_numpy()
    for at, (plate, well) in enumerate(places):
        (folder / "files" / plate).mkdir(parents=True, exist_ok=True)
        path = folder / "files" / plate / f"{well}-Site_{at % 25}.csv"
        path.write_text(text % tuple(block.intensity[at].tolist()))


def leave_only_on_disk(folder):
    """Else the small set is read from the system's cache, and the large one from disk. Linux."""
    os.sync()
    for path in folder.rglob("*.csv"):
        with path.open() as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def cost(stage, folder):
    """Seconds, and the most GiB that the process and its workers held."""
    command = [sys.executable, stages.__file__, stage, folder]
    child, most = psutil.Popen(command, stdout=subprocess.PIPE), 0
    while child.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [child, *child.children()]
            most = max(most, sum(each.memory_info().rss for each in family))
        time.sleep(0.02)
    assert child.returncode == 0
    return float(child.stdout.read().split()[-1]), most / 2**30


def measure():
    costs = []
    for plates in (3, 30):
        with tempfile.TemporaryDirectory() as folder:
            prepare(Path(folder), plates)
            leave_only_on_disk(Path(folder))
            costs.append({stage: cost(stage, folder) for stage in stages.STAGES})
    for stage in stages.STAGES:
        (s, gib), (more_s, more_gib) = (each[stage] for each in costs)
        yield (
            f"| {stage} | {s:.3g} s, {gib:.1f} GiB | {more_s:.3g} s, {more_gib:.1f} GiB | "
            f"{more_s / s:.1f}, {more_gib / gib:.1f} |"
        )
    (block,) = full_plates().blocks
    ramanspy_yeast(block.axis, block.intensity[:2])
    theirs = seconds(lambda: ramanspy_yeast(block.axis, block.intensity), 1)[0]
    yield compared("file to verdict", costs[0]["verdict"][0], "ramanspy's preprocessing", theirs)
