"""A hundred kills during a run, and how soon the fake laser is off after a kill."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from support import kills
from support.rigs import EXPOSING, FakeBench, eventually


def measure():
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        bench, delays = FakeBench(Path(folder) / "bench", patch), []
        for _ in range(5):
            with subprocess.Popen(
                [sys.executable, "-c", EXPOSING], stdout=subprocess.DEVNULL
            ) as program:
                eventually(lambda: bench.laser_on)
                time.sleep(0.3)
                program.kill()
                start = time.perf_counter()
                eventually(lambda: not bench.laser_on)
                delays.append(time.perf_counter() - start)
            time.sleep(1)
        yield f"laser off at most {max(delays):.2f} s after a kill during an exposure"
        for adaptive in (False, True):
            (own := Path(folder, str(adaptive))).mkdir()
            yield f"adaptive {adaptive}: {kills.survive(own, 100, 1, adaptive)}"
