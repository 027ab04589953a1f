"""The manual's commands and examples run as written, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from ramanplate.engine.base.bundled import STANDARD_BANDS
from ramanplate.engine.preprocessing.recipe import load_recipe
from ramanplate.main import COMMANDS
from support.spectra import SHIFT, peak, study, write_columns

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[name].read_text("utf-8"), re.M | re.S)


def commands(name):
    lines = "".join(blocks(name, "sh")).splitlines()
    return [shlex.split(line)[1:] for line in lines if line.startswith("ramanplate ")]


@pytest.mark.parametrize("name", [n for n in PAGES if commands(n) or blocks(n, "python")])
def test_its_examples_run(name, tmp_path, monkeypatch, run):
    monkeypatch.chdir(tmp_path)
    intensity, labels = study(classes=2, plates=4, sites=4, plate_effect=0.02)
    for at, values in enumerate(intensity):
        strain = {"s0": "wt", "s1": "ko"}[labels["strain"][at]]
        write_columns(tmp_path / "spectra" / f"{strain}_{labels['plate'][at]}_{at}.csv", values)
    bands = sum(900 * peak(band + 1, 9) for band in STANDARD_BANDS["polystyrene"])
    noise = np.random.default_rng(0).normal(100, 2, len(SHIFT))
    write_columns(tmp_path / "monday" / "ps.csv", bands + noise)
    first = commands("start.md")[0]
    for arguments in [first, *(each for each in commands(name) if each != first)]:
        status, _, said = run(*arguments)
        assert status == 0, said
    if examples := blocks(name, "python"):
        subprocess.run([sys.executable, "-c", "\n".join(examples)], check=True)


def test_its_recipe_loads(tmp_path):
    (tmp_path / "r.toml").write_text(blocks("preprocessing.md", "toml")[0])
    assert [step.step for step in load_recipe(str(tmp_path / "r.toml")).steps] == [
        "crop",
        "modpoly",
    ]


def test_it_names_every_option_and_no_other(run):
    helped = " ".join(run(name, "--help")[1] for name in COMMANDS) + run("--help")[1]
    written = PAGES["commands.md"].read_text("utf-8")
    real, named = (set(re.findall(r"--[a-z][a-z-]+", text)) for text in (helped, written))
    assert named == real


@pytest.mark.parametrize("name", PAGES)
def test_its_links_lead_somewhere(name):
    for target, place in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[name].read_text("utf-8")
    ):
        path = PAGES[name].parent / target if target else PAGES[name]
        assert path.is_file(), target
        if place:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert place in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
