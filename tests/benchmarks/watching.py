"""The real program in a process of its own, led by a script, with its longest pauses."""

import os
import subprocess
import sys
import time


def launch(script, folder):
    """Run a file that calls `watch`, with settings of its own. Gives what it printed."""
    environment = os.environ | {"RAMANPLATE_HOME": folder}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An installation is compiled.
    command = [sys.executable, script, folder, str(time.time())]
    return subprocess.check_output(command, env=environment, text=True).strip()


def watch(script):
    """`script(window, folder)` does each thing, and yields its name and what to wait for."""
    from pathlib import Path

    import psutil
    from PySide6.QtCore import QTimer

    import ramanplate.main  # noqa: F401 (as the program starts)
    from ramanplate.gui.shell import app

    said, timers = [], []

    def ticks(window):
        began = float(sys.argv[2])
        for name, reached in script(window, Path(sys.argv[1])):
            last, pauses = time.time(), []
            while True:
                yield
                pauses.append(time.time() - last)
                last = time.time()
                if reached():
                    break
            if name:
                long = sum(pause > 0.1 for pause in pauses)
                worst = f"pause {1000 * max(pauses):.0f} ms" + f", {long} over 100" * bool(long)
                said.append(f"{name} after {last - began:.2f} s ({worst})")
            began = last
        said.append(f"{psutil.Process().memory_info().rss / 2**30:.1f} GiB")
        window.stop_and_close()

    def begin(window):
        steps = ticks(window)
        timers.append(QTimer(interval=5, timeout=lambda: next(steps, None)))
        timers[0].start()

    app.run(begin)
    print("; ".join(said))
