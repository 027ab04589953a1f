"""From starting the program to the demo's first result, simulation included."""

import subprocess
import sys
import tempfile
import time


def measure():
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "ramanplate.main", "demo", f"{folder}/d.h5", "--no-window"]
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as demo:
            assert b"MCC" in demo.stdout.readline()
            first = time.perf_counter() - start
            demo.communicate()
    yield f"first result after {first:.1f} s; both audits after {time.perf_counter() - start:.0f} s"
