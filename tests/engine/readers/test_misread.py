"""Small files of the kinds that were once misread, against their right results."""

import gzip
import json
import shutil

import numpy as np
import pytest

from ramanplate.engine.project.store import read_project
from support.spectra import DATA, needs_data

pytestmark = needs_data
FOLDER = DATA / "misread"
CASES = json.loads((FOLDER / "cases.json").read_text("utf-8")) if DATA.is_dir() else []
# Our names for the labels that a case only describes.
NAMES = {"(first column)": "column 1", "(second column)": "column 2"}


def spectrum(contents, key):
    block = next(block for block in contents.blocks if key in block.ids)
    return block.shift, contents.counts(key)


def facts(contents, key):
    shift, values = spectrum(contents, key)
    return {
        "n_spectra": len(contents.labels),
        "n_points": len(shift),
        "x_min": shift.min(),
        "x_max": shift.max(),
        "y_at_x_min": values[shift.argmin()],
        "y_at_x_max": values[shift.argmax()],
        "y_max": values.max(),
    }


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_a_case_gives_its_right_result(case, run, tmp_path, monkeypatch):
    monkeypatch.chdir(FOLDER)
    source, right, project = FOLDER / case["file"], case["right"], tmp_path / "p.h5"
    if "prepare" in case:
        source = tmp_path / "folder"
        source.mkdir()
        shutil.copy(FOLDER / case["file"] / "good.txt", source)
        packed = (FOLDER / case["file"] / "frames.json.gz").read_bytes()
        (source / "frames.json").write_bytes(gzip.decompress(packed))
    status, _, said = run("import", project, source, *case["options"])
    said = said.replace(case["file"], "").lower()
    if "message_must_name" in right or (status and "or_message_must_name" in right):
        named = right.get("message_must_name") or right["or_message_must_name"]
        assert (status, project.exists()) == (1, False)
        assert all(word.lower() in said for word in named), said
        return
    assert project.exists(), said
    contents = read_project(project)
    for key, wanted in enumerate((right, right.get("second_spectrum"))):
        found = facts(contents, key) if wanted else {}
        for name in found.keys() & (wanted or {}).keys():
            assert found[name] == pytest.approx(wanted[name], abs=1e-3), name
    for name, values in right.get("labels", {}).items():
        assert contents.labels[NAMES.get(name, name)].tolist() == values
    assert all(word.lower() in said for word in right.get("and_message_must_name", ()))
    if "label_values" in right:
        assert "encoding cp1252" in said
    if band := right.get("tallest_band_of_each"):
        for shift, values in (spectrum(contents, key) for key in contents.labels.index):
            assert shift[np.argmax(values)] == pytest.approx(band, abs=3)
