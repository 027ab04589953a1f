"""A text map of 250 MB in each layout: time, peak memory, and how often the progress moves."""

import io
import re
import subprocess
import sys
import tempfile
import time
from contextlib import nullcontext, redirect_stderr, redirect_stdout
from pathlib import Path

import numpy as np

BYTES, POINTS = 250_000_000, 1024
AXIS = np.linspace(1800, 400, POINTS)


def _write(path, layout):
    """Whole counts are the worst case: as numbers they take more room than as text."""
    rng = np.random.default_rng(0)
    with path.open("w") as file:
        if layout == "columns":
            for shift in AXIS:
                counts = rng.integers(1000, 9999, BYTES // POINTS // 5)
                file.write(f"{shift:.4f}\t" + "\t".join(map(str, counts.tolist())) + "\n")
            return
        heading = "\t\t" + "\t".join(f"{shift:.4f}" for shift in AXIS)
        file.write(f"{heading}\n" if layout == "rows" else "#X\t\t#Y\t\t#Wave\t\t#Intensity\n")
        number, shifts = 0, [f"{shift:.6f}" for shift in AXIS]
        while file.tell() < BYTES:
            place = f"{number // 200 * 1.5:.6f}\t{number % 200 * 1.5:.6f}\t"
            counts, number = rng.integers(1000, 9999, POINTS).tolist(), number + 1
            if layout == "rows":
                file.write(place + "\t".join(map(str, counts)) + "\n")
            else:
                pairs = zip(shifts, counts, strict=True)
                file.writelines(f"{place}{shift}\t{count}.250000\n" for shift, count in pairs)


def measure():
    for layout in ("long", "rows", "columns"):
        with tempfile.TemporaryDirectory() as folder:
            _write(Path(folder, "map.txt"), layout)
            done = subprocess.run(
                [sys.executable, __file__, folder], capture_output=True, text=True
            )
            yield f"{layout}: {done.stdout.strip()}{done.stderr[-500:]}"


def _import(folder):
    from ramanplate.engine.commands import import_
    from ramanplate.engine.progress import Progress
    from ramanplate.main import main

    moves = [time.perf_counter()]
    import_.progress_bar = lambda: nullcontext(
        Progress(lambda *_: moves.append(time.perf_counter()))
    )
    with redirect_stdout(io.StringIO()) as said, redirect_stderr(io.StringIO()):
        assert main(["import", str(folder / "map.h5"), str(folder / "map.txt")]) == 0
    moves.append(time.perf_counter())
    # getrusage would give the parent's peak, if an earlier benchmark made that higher.
    peak = 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
    spectra = said.getvalue().split()[1]
    print(
        f"{spectra} spectra in {moves[-1] - moves[0]:.0f} s and {peak / BYTES:.1f} times "
        f"its size; progress moved {len(moves) - 2} times, and stood {max(np.diff(moves)):.1f} s"
    )


if __name__ == "__main__":
    _import(Path(sys.argv[1]))
