"""Our own time for each site of a 384-well plate, and the live view's frame rate."""

import os
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np

from ramanplate.engine.acquisition.runner import Runner
from ramanplate.engine.data.plan import Layout, Well
from ramanplate.engine.data.plate import plate_type
from ramanplate.engine.progress import Progress
from ramanplate.engine.project.store import Project
from ramanplate.hardware.instrument import Instrument
from ramanplate.hardware.wiring import Setup
from support.rigs import FAST, begin
from support.window import opened_window, settle


def measure():
    with tempfile.TemporaryDirectory() as folder:
        yield from _per_site(Path(folder))
        yield from _live(Path(folder))


def _per_site(folder):
    kind = plate_type(384)
    plate = Layout(name="p", kind=kind, wells=dict.fromkeys(kind.wells, Well(labels={"s": "x"})))
    with (
        Project(folder / "run.h5", create=True) as project,
        closing(Instrument(FAST)) as instrument,
    ):
        # Ready-made frames, so that the simulator's own time is left out.
        dark = instrument.frame(5000, lambda: None)
        instrument.laser.on(30)
        frames = [instrument.frame(5000, lambda: None) for _ in range(11)]

        def next_frame(*_):
            frames.append(frames.pop(0))
            return frames[0] if instrument.laser.state.on else dark

        instrument.bench.frame = next_frame
        begin(project, instrument, plate, prescan=False, pause_after=0)
        times = []
        Runner(project, 0, instrument, lambda _: times.append(time.perf_counter())).run(Progress())
    ms = 1000 * np.diff(times)
    with (folder / "plain").open("wb", buffering=0) as file:
        start = time.perf_counter()
        for _ in range(200):
            file.write(frames[0].astype("float32").tobytes())
            os.fsync(file.fileno())
    plain = 1000 * (time.perf_counter() - start) / 200
    yield (
        f"{len(times):,} sites of 10 frames: {ms[:500].mean():.1f} ms each for the first 500, "
        f"{ms[-500:].mean():.1f} ms for the last 500, {ms.mean():.1f} ms overall; "
        f"a bare write and sync of a spectrum: {plain:.2f} ms"
    )


def _live(folder):
    with opened_window(folder / "run.h5") as window:
        window.station.connect_to(Setup())
        window.workspace.go_to("Acquire")
        settle(window)
        live, painted = window.workspace.live.view, set()
        live.exposure.setValue(10)
        live.toggle.click()
        live.lit.click()
        live.plot.scene().sigPrepareForPaint.connect(lambda: painted.add(live.frames_drawn))
        end = time.monotonic() + 5
        settle(window, lambda: time.monotonic() > end)
    yield f"live view at 10 ms exposures: {len(painted) / 5:.0f} new frames painted a second"
