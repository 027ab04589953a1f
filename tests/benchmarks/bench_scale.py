"""Every command and action at three sizes, as a table. It needs 12 GB of disk."""

import os
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

import stages
from ramanplate.engine.project import hdf5
from ramanplate.engine.project.contents import SIMULATOR
from ramanplate.engine.project.edits import SetRoles
from ramanplate.engine.roles import Roles
from support.spectra import CENTRES, cells, contents_of

# Plates, wells on each, sites in each, and points. The first is the size of the yeast paper.
SIZES = [(3, 9, 9, 1400), (3, 96, 25, 2048), (30, 96, 25, 2048)]


def study(plates, wells, sites, points):
    """Nine strains that differ about as much as plates and wells do, with doses and cosmic rays."""
    rng, shift = np.random.default_rng(20), np.linspace(300, 3200, points)
    well = np.arange(plates * wells * sites) // sites
    plate, place = np.divmod(well, wells)
    strain, dose = place % 9, (place + place // 9 + plate) % 5
    heights = 1 + 0.05 * np.outer(dose, CENTRES == 1250)
    for group, spread in ((strain, 0.05), (plate, 0.05), (well, 0.04)):
        heights = heights * rng.lognormal(0, spread, (group.max() + 1, len(CENTRES)))[group]
    intensity = cells(len(well), rng, heights, noise=20, shift=shift)
    intensity[np.arange(0, len(well), 10), rng.integers(points, size=len(well[::10]))] += 5000
    labels = {
        "strain": [f"s{each}" if each else "wt" for each in strain],
        "dose": dose.astype(str).tolist(),
        "plate": (plate + 1).astype(str).tolist(),
        "well": [f"{'ABCDEFGH'[each // 12]}{each % 12 + 1}" for each in place],
    }
    roles = Roles(target="strain", batch="plate", wells_share_a_culture=True)
    return SetRoles(roles=roles).apply(contents_of(intensity, labels, shift, device=SIMULATOR))


def prepare(folder, size):
    """As a project, and as a plate run's files."""
    contents = study(*size)
    hdf5.write(folder / "p.h5", hdf5.Snapshot("benchmark", 0, contents))
    (block,) = contents.blocks
    text = "Wavenumber,Intensity\n" + "".join(f"{x:.2f},%.1f\n" for x in block.axis)
    places = contents.labels[["plate", "well"]].to_numpy()
    for at, (plate, well) in enumerate(places):
        (folder / "files" / plate).mkdir(parents=True, exist_ok=True)
        path = folder / "files" / plate / f"{well}-Site_{at % size[2]}.csv"
        path.write_text(text % tuple(block.intensity[at].tolist()))


def leave_only_on_disk(folder):
    """Else the small set is read from the system's cache, and the large one from disk. Linux."""
    os.sync()
    for path in folder.rglob("*.csv"):
        with path.open() as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def cost(stage, folder):
    """Seconds, the window's longest pause, and the peak GiB of the process and its workers."""
    with tempfile.TemporaryFile() as said:
        command = [sys.executable, stages.__file__, stage, folder]
        child, most = psutil.Popen(command, stdout=said, stderr=said), 0
        while child.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [child, *child.children()]
                most = max(most, sum(each.memory_info().rss for each in family))
            time.sleep(0.05)
        said.seek(0)
        text = said.read().decode()
    assert child.returncode == 0, text
    taken, pause = map(float, text.split("took:")[-1].split()[:2])
    return taken, pause, most / 2**30


def measure():
    costs = {stage: [] for stage in [*stages.COMMANDS, *stages.ACTIONS]}
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            prepare(Path(folder), size)
            leave_only_on_disk(Path(folder))
            for stage, own in costs.items():
                own.append(cost(stage, folder))
                print(stage, size, np.round(own[-1], 2), file=sys.stderr)
    for stage, (small, usual, large) in costs.items():
        name = stage if stage in stages.ACTIONS else f"`{stage.split()[0]}`"
        name += " with components" * ("--components" in stage)
        sizes = " | ".join(f"{s:.3g} s, {gib:.1f} GiB" for s, _, gib in (usual, large))
        pauses = f"{usual[1]:.2f}, {large[1]:.2f} s" if usual[1] else ""
        growth = f"{large[0] / usual[0]:.1f}, {large[2] / usual[2]:.1f}"
        yield f"| {name} | {small[0]:.1f} s | {sizes} | {growth} | {pauses} |"
