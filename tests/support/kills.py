"""Kill the acquire command at random moments, while it also saves over and over."""

import random
import subprocess
import sys
import time

from ramanplate.engine.acquisition.summary import run_rows, unfinished
from ramanplate.engine.project.store import read_project
from support.rigs import stored_sites

SAVING_ALL_THE_TIME = (
    "import sys; from ramanplate.engine.project import store; from ramanplate.main import main\n"
    "store._LARGE_JOURNAL_BYTES = 0; sys.exit(main(sys.argv[1:]))"
)
START = "--plate p --wells A1:B4 --instrument simulator --averages 2 --no-prescan"
EVERY_SITE = sorted((f"{r}{c}", site) for r in "AB" for c in range(1, 5) for site in range(1, 26))


def survive(folder, kills, seed, adaptive=False):
    """Counts kills, those that fell in a save, spectra lost, and runs that ended wrongly."""
    rng, outcome = (
        random.Random(seed),
        dict.fromkeys(("kills", "in a save", "lost", "wrong", "runs"), 0),
    )
    start = START.replace("--averages 2", "--adaptive").split() if adaptive else START.split()
    while outcome["kills"] < kills:
        path, shown = folder / f"{outcome['runs']}.h5", set()
        half_saved = path.with_name(f".{path.name}.saving")
        while not path.exists() or unfinished(read_project(path)) is not None:
            options = ["--resume"] if path.exists() else start
            command = [sys.executable, "-c", SAVING_ALL_THE_TIME, "acquire", path, "--speed", "1e9"]
            with subprocess.Popen(
                [*command, *options], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
            ) as program:
                said = program.stderr.readline()
                if outcome["kills"] < kills:
                    time.sleep(rng.uniform(0, 0.4))
                    aim_until = time.monotonic() + 0.3 * (rng.random() < 0.5)
                    while time.monotonic() < aim_until and not half_saved.exists():
                        pass
                    outcome["kills"] += program.poll() is None
                    program.kill()
                said += program.stderr.read()
            outcome["in a save"] += half_saved.exists()
            half_saved.unlink(missing_ok=True)
            lines = [line.split() for line in said.splitlines(True) if line.endswith("\n")]
            assert all(line[0] == "saved" for line in lines), said
            shown |= {(well, int(site)) for _, well, site in lines}
            outcome["lost"] += len(shown - set(stored_sites(path)))
        outcome["wrong"] += stored_sites(path) != (
            _each_to_its_end(path) if adaptive else EVERY_SITE
        )
        outcome["runs"] += 1
    return outcome


def _each_to_its_end(path):
    """Every site of each well, up to the first at which the run had a reason to stop."""
    rows = run_rows(read_project(path), 0)
    ends = rows[rows["why_sites"] != ""].groupby("well")["site"].min()
    return [(well, site) for well, site in EVERY_SITE if site <= ends.get(well, 25)]
