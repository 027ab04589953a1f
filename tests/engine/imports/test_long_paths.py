"""Paths past the 259 characters that Windows takes in their usual form."""

import os
import sys
from pathlib import Path

import numpy as np
import pytest

from ramanplate.engine.base.places import in_long_form, reachable
from ramanplate.engine.project.store import read_project
from support.spectra import SHIFT, cells


def test_files_a_project_and_an_export_deep_in_folders_of_other_scripts(run, tmp_path, rng):
    deep = tmp_path.joinpath("data", *(f"Спектры 酵母 {'x' * 40} {n}" for n in range(6)))
    os.makedirs(in_long_form(deep))  # noqa: PTH103
    values = cells(3, rng)
    for number, own in enumerate(values):
        with in_long_form(deep / f"株_{number}.txt").open("w") as file:
            np.savetxt(file, np.column_stack([SHIFT, own]))
    assert run("import", deep / "p.h5", tmp_path / "data", "--pattern", "{strain}_{}")[0] == 0
    contents = read_project(deep / "p.h5")
    assert np.array_equal(contents.blocks[0].intensity, values)
    assert set(contents.labels["strain"]) == {"株"}
    assert contents.origin["source"][0] == (deep / "株_0.txt").as_posix()
    assert run("export", deep / "p.h5", deep / "out.csv")[0] == 0
    assert "株" in in_long_form(deep / "out.csv").read_text("utf-8")


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has this form")
def test_only_long_paths_take_the_long_form_on_a_drive_or_a_share():
    tail = "x" * 220
    assert str(reachable(Path("C:/a/b.h5"))) == r"C:\a\b.h5"
    assert str(reachable(Path(f"C:/a/../{tail}"))) == rf"\\?\C:\{tail}"
    assert str(reachable(Path(f"//lab/data/{tail}"))) == rf"\\?\UNC\lab\data\{tail}"
