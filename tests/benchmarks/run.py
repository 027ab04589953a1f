"""Every benchmark, each beside its peer in the same run. Give names to run only those."""

import importlib
import os
import platform
import sys
from pathlib import Path

HERE = Path(__file__).parent

if __name__ == "__main__":
    sys.path.insert(1, str(HERE.parent))
    os.environ["PYTHONPATH"] = str(HERE.parent)  # For benchmarks that start a process.
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    names = [path.stem.removeprefix("bench_") for path in sorted(HERE.glob("bench_*.py"))]
    for name in sys.argv[1:] or names:
        for line in importlib.import_module(f"bench_{name}").measure():
            print(f"{name}: {line}", flush=True)
