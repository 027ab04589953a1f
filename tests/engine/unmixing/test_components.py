import json

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import lsq_linear

from ramanplate.engine.base.errors import UserError
from ramanplate.engine.declared import changed
from ramanplate.engine.measures.definitions import Formula, Measures
from ramanplate.engine.measures.mixture import amounts_of
from ramanplate.engine.measures.values import measured
from ramanplate.engine.progress import Progress
from ramanplate.engine.unmixing import sentences
from support.mixtures import agreement, mixed, paired, unmixed
from support.spectra import DATA, SHIFT, contents_of, imported, needs_data, project_of


# VCA needs some spectra that are nearly pure.
@pytest.mark.parametrize(("method", "evenness"), [("NMF", 1), ("VCA", 0.3)])
@pytest.mark.parametrize("number", [2, 3, 5])
def test_the_spectra_and_the_amounts_of_mixtures_are_found(method, evenness, number):
    assert min(agreement(number, number, method, evenness)) > 0.95


def test_amounts_are_those_of_a_bounded_fit_with_a_free_polynomial(rng):
    intensity, pure = mixed(rng.dirichlet([0.05] * 3, 20), rng)
    powers = np.vander(np.linspace(-1, 1, len(SHIFT)), 7)
    design, lowest = np.column_stack([pure.T, powers]), [0] * 3 + [-np.inf] * 7
    expected = [lsq_linear(design, row, (lowest, np.inf), "bvls").x[:3] for row in intensity]
    assert (np.array(expected) == 0).any()
    np.testing.assert_allclose(amounts_of(pure, SHIFT, intensity), expected, atol=1e-6)


def test_a_component_of_one_plate_is_called_so(rng):
    amounts = rng.uniform(0, 1, (200, 3))
    amounts[:, 2] = np.repeat([0, 1], 100) * rng.uniform(0.8, 1, 200)
    found = unmixed(contents_of(mixed(amounts, rng)[0], {"plate": "a" * 100 + "b" * 100}), 3)[0]
    assert not sentences.is_sound(found)
    assert sorted(share > 0.5 for share in found.batch_shares) == [False, False, True]
    assert "mostly follows the plate" in sentences.headline(found)


def test_too_many_components_are_called_so(rng):
    contents = contents_of(mixed(rng.dirichlet([1] * 2, 200), rng)[0])
    assert sentences.is_sound(unmixed(contents, 2)[0])
    assert "only 2 ways" in sentences.headline(unmixed(contents, 3)[0])


def test_too_few_spectra_are_refused(rng):
    with pytest.raises(UserError, match="3 components need 12"):
        unmixed(contents_of(mixed(rng.dirichlet([1] * 3, 8), rng)[0]), 3)


def test_a_new_search_replaces_its_measures_but_keeps_what_the_user_built(rng):
    contents = contents_of(mixed(rng.dirichlet([1] * 4, 80), rng)[0])
    measures = unmixed(contents, 4)[0].measures
    share = changed(measures.items[0], name="lipid", figure="share")
    measures = measures.with_measure(share, [], replacing="component 1")
    measures = measures.with_measure(Formula(name="r", expression="component 2 / lipid"), [])
    measures = unmixed(contents, 2)[0].added_to(measures, [])
    assert measures.names == ["lipid", "component 2", "r", "component 1"]
    stored = Measures.of(measures.as_edit().apply(contents))
    assert measured(contents, stored, Progress()).table["lipid"].between(0, 1).all()


def test_the_command_stores_amounts_that_can_be_compared_and_reported(run, tmp_path, rng):
    amounts = rng.uniform(0.1, 1, (120, 3)) + np.outer(np.tile([0, 1], 60), [0.5, 0, 0])
    labels = {"strain": "ab" * 60, "plate": np.repeat(list("1234"), 30).tolist()}
    out = tmp_path / "o.csv"
    path = project_of(tmp_path / "p.h5", mixed(amounts, rng)[0], labels)
    said = json.loads(run("explore", path, out, "--components", 3, "--store", "--json")[1])
    table = pd.read_csv(out)[[each["name"] for each in said["components"]]]
    assert paired(amounts.T, table.to_numpy().T).min() > 0.97
    compared = json.loads(run("measure", path, out, "--by", "strain", "--json")[1])
    raised = table.corrwith(pd.Series(amounts[:, 0])).idxmax()
    assert {each["measure"]: each["significant"] for each in compared["comparisons"]}[raised]
    run("report", path, tmp_path / "r.html")
    assert "3 components explain" in (tmp_path / "r.html").read_text("utf-8")


@needs_data
def test_five_components_follow_the_four_sugars():
    contents = imported([DATA / "sugars/exposure_5s.csv"])[1]
    known = contents.sample_labels[["sucrose", "fructose", "maltose", "glucose"]].astype(float)
    assert paired(known.to_numpy().T, unmixed(contents, 5)[1].to_numpy().T).min() > 0.98
