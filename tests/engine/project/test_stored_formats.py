import json

import pytest

from ramanplate.engine.bands.contrast import Contrast
from ramanplate.engine.preprocessing.recipe import load_recipe
from ramanplate.engine.project.store import read_project
from ramanplate.engine.validation.audit_result import Analysis
from ramanplate.engine.validation.fingerprint import is_out_of_date
from support import FIXTURES, ROOT
from support.formats import facts

FOLDERS = sorted(FIXTURES.glob("format-*"))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_what_a_release_stored_opens_whole(folder):
    expected = json.loads((folder / "expected.json").read_text())
    assert facts(folder) == expected
    assert expected["labels"]["note"][0] == "Δ <b>"
    steps = load_recipe(str(folder / "recipe.toml")).steps
    assert [step.step for step in steps] == expected["steps"]
    contents = read_project(folder / "project.h5")
    for result in (*Analysis.all_in(contents), *Contrast.all_in(contents)):
        assert not is_out_of_date(result, contents)


def test_the_changelogs_recipe_is_the_standard_one_of_the_first_release(tmp_path):
    changelog = (ROOT / "CHANGELOG.md").read_text("utf-8")
    (tmp_path / "old.toml").write_text(changelog.split("```toml")[1].split("```")[0])
    stored = load_recipe(str(FOLDERS[0] / "recipe.toml"))
    assert load_recipe(str(tmp_path / "old.toml")).steps == stored.steps
    assert stored.steps != load_recipe("standard").steps
