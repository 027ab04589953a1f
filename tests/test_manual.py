"""The manual's commands and examples run as written, and its links lead somewhere."""

import re
import subprocess
import sys
from collections import ChainMap
from importlib import import_module

import pytest

from ramanplate.engine.preprocessing.recipe import load_recipe
from ramanplate.main import COMMANDS
from support.manual import PAGES, blocks, commands, write_example_files


@pytest.mark.parametrize("name", [n for n in PAGES if commands(n) or blocks(n, "python")])
def test_its_examples_run(name, tmp_path, monkeypatch, run):
    monkeypatch.chdir(tmp_path)
    write_example_files(tmp_path)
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


SHOWN_BY_RELEASE_0_1_0 = {
    "engine.declared": "setting",
    "engine.interchange": "from_ramanspy to_ramanspy",
    "engine.models": "MODELS",
    "engine.models.linear": "Linear",
    "engine.models.model": "Lesson Model",
    "engine.preprocessing.step": "Piecewise",
    "engine.processing": "process",
    "engine.progress": "Progress",
    "engine.project.store": "Project read_project",
    "engine.readers": "Reader",
    "engine.readers.binary": "foreign",
    "engine.readers.reading": "Reading Source",
    "engine.roles": "Roles",
    "engine.saved.model": "load_model save_model",
    "engine.saved.predicting": "predict",
    "engine.saved.training": "train",
    "engine.validation.analysis": "Settings",
    "engine.validation.audit": "run_audit",
    "hardware.devices": "Clock LaserState",
    "hardware.motion": "Motion",
    "hardware.wiring": "Setup",
}


@pytest.mark.parametrize(("module", "names"), SHOWN_BY_RELEASE_0_1_0.items())
def test_the_names_that_a_release_showed_are_still_defined_there(module, names):
    found = vars(import_module(f"ramanplate.{module}"))
    for name in names.split():
        assert name.isupper() or found[name].__module__ == found["__name__"]
        assert name in found


def test_the_names_to_rely_on_exist_and_say_what_they_do():
    table = PAGES["notebook.md"].read_text("utf-8").partition("| Module |")[2]
    rows = re.findall(r"^\| (`.*?) \| (`.*?) \|", table, re.M)
    assert len(rows) > 10
    for modules, names in ([re.findall("`(.*?)`", cell) for cell in row] for row in rows):
        found = ChainMap(*(vars(import_module(f"ramanplate.engine.{each}")) for each in modules))
        assert all(found[name].__doc__ for name in names)


def test_no_slow_or_gpl_library_is_loaded_before_it_is_needed():
    script = (
        "import sys, ramanplate.main, ramanplate.gui.shell.app\n"
        "assert not {'ramanspy', 'statsmodels', 'sklearn', 'matplotlib'} & set(sys.modules)\n"
        "from ramanplate.engine.interchange import *\n"
        "to_ramanspy(Spectra(np.arange(9.0), np.ones((2, 9)), None))\n"
        "assert 'cvxopt' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
