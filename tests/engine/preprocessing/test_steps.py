"""The contract that every step keeps, and each one's numbers against a reference."""

import numpy as np
import pytest

from ramanplate.engine.base.errors import UserError
from ramanplate.engine.declared import changed
from ramanplate.engine.preprocessing.baseline import ModPoly
from ramanplate.engine.preprocessing.despike import Despike
from ramanplate.engine.preprocessing.ranges import Crop, Cut
from ramanplate.engine.preprocessing.recipe import STEPS, Recipe, load_recipe, save_recipe
from ramanplate.engine.preprocessing.step import Referenced, StepFailed, Transform
from ramanplate.engine.processing import Pipeline
from ramanplate.engine.progress import Progress
from ramanplate.engine.roles import Roles
from support.spectra import SHIFT, cells, contents_of, processed, study

BY_NAME = {kind.model_fields["step"].default: kind for kind in STEPS}
every_step = pytest.mark.parametrize("name", BY_NAME)


def recipe_of(*steps):
    return Recipe(name="test", steps=steps)


def run(intensity, *steps, shift=SHIFT):
    return processed(contents_of(intensity, shift=shift), recipe_of(*steps))


@pytest.fixture
def intensity():
    values = cells(6, np.random.default_rng(3))
    values[2, 400] += 3000
    return values


@every_step
def test_a_step_is_repeatable_leaves_its_input_and_ignores_axis_order(intensity, name):
    step, contents = BY_NAME[name](), contents_of(intensity.copy())
    first, again = (processed(contents, recipe_of(step)) for _ in range(2))
    backwards = run(intensity[:, ::-1], step, shift=SHIFT[::-1])
    assert np.array_equal(first.spectra.intensity, again.spectra.intensity)
    assert np.allclose(first.spectra.intensity, backwards.spectra.intensity, rtol=1e-9)
    assert first.flags.equals(backwards.flags)
    assert np.array_equal(contents.blocks[0].intensity, intensity)


@every_step
def test_a_step_copes_with_flat_missing_and_lone_spectra(intensity, name):
    step = BY_NAME[name]()
    odd = run(np.vstack([intensity, 0 * SHIFT + 5, np.nan * SHIFT, 2 * SHIFT]), step)
    assert odd.flags[[6, 7]].tolist() == ["invalid"] * 2
    assert np.isfinite(odd.spectra.intensity[:7]).all()
    for count in (1, 2):
        few = run(intensity[:count], step)
        assert few.flags.tolist() == [""] * count
        alone = few.spectra
        if isinstance(step, Referenced):  # Others count only through the reference.
            alone = step.against(odd.learned[0], few.at("raw"), few.context)
        assert np.allclose(alone.intensity, odd.spectra.intensity[:count], rtol=1e-7, atol=1e-9)


@every_step
def test_a_step_is_declared_for_its_form_and_survives_a_file(name, tmp_path):
    step = BY_NAME[name]()
    settings = set(type(step).model_fields) - {"step", "enabled"}
    assert all(
        type(step).model_fields[each].title and type(step).model_fields[each].description
        for each in settings
    )
    assert step.title
    assert type(step).__doc__
    recipe = recipe_of(step, changed(step, enabled=False))
    save_recipe(recipe, tmp_path / "test.toml")
    assert load_recipe(str(tmp_path / "test.toml")) == recipe


@every_step
def test_a_step_that_is_off_does_nothing(intensity, name):
    assert np.array_equal(run(intensity, BY_NAME[name](enabled=False)).spectra.intensity, intensity)


@pytest.mark.parametrize(
    "name", ["savitzky-golay", "gaussian", "whittaker", "derivative", "asls", "snip"]
)
def test_nothing_reaches_across_a_cut(intensity, name):
    other = intensity + 5000 * (SHIFT > 1300) * np.sin(SHIFT / 9)
    below = [
        run(each, Cut(low=1100, high=1300), BY_NAME[name]()).spectra.between(0, 1100)
        for each in (intensity, other)
    ]
    assert np.array_equal(below[0].intensity, below[1].intensity)


def test_the_steps_equal_ramanspy_and_plain_formulas(intensity):
    from ramanspy import SpectralContainer
    from ramanspy import preprocessing as rp

    def theirs(step):
        lowered = intensity - intensity.min(axis=1, keepdims=True) * (
            "baseline" in type(step).__module__
        )
        return step.apply(SpectralContainer(lowered, SHIFT)).spectral_data

    kernel = np.exp(-0.5 * (np.arange(-5, 6) * 2.5 / 3) ** 2)
    band = (SHIFT >= 1420) & (SHIFT <= 1480)
    expected = {
        "asls": theirs(rp.baseline.ASLS(lam=1e6, p=0.01)),
        "airpls": theirs(rp.baseline.AIRPLS(lam=1e6)),
        "arpls": theirs(rp.baseline.ARPLS(lam=1e5)),
        "whittaker": theirs(rp.denoise.Whittaker(lam=10, d=2)),
        "vector": theirs(rp.normalise.Vector()),
        "min-max": theirs(rp.normalise.MinMax()),
        "snv": np.array([(row - row.mean()) / row.std() for row in intensity]),
        "peak": intensity / intensity[:, band].max(axis=1)[:, None],
        "gaussian": np.array(
            [np.convolve(row, kernel / kernel.sum(), "same") for row in intensity]
        ),
    }
    for name, values in expected.items():
        ours = run(intensity, BY_NAME[name]()).spectra.intensity
        assert np.allclose(ours[:, 5:-5], values[:, 5:-5], rtol=1e-6, atol=1e-5), name


def test_derivatives_are_per_wavenumber():
    for order, expected in ((1, 6 * SHIFT), (2, 6)):
        assert np.allclose(
            run(3 * SHIFT**2, BY_NAME["derivative"](derivative=order)).spectra.intensity, expected
        )


@pytest.mark.parametrize("name", ["snip", "rubber-band"])
def test_geometric_baselines_leave_the_bands_of_a_sloping_spectrum(name):
    bands = 500 * np.exp(-(((SHIFT - 1000) / 10) ** 2))
    assert np.allclose(run(bands + 4000 - SHIFT, BY_NAME[name]()).spectra.intensity, bands, atol=1)


def test_a_cut_region_has_no_area_and_its_faults_do_not_count(intensity):
    intensity[0, 400] = np.nan
    result = run(intensity, Cut(low=1100, high=1300), BY_NAME["area"]())
    sides = result.spectra.between(0, 1100), result.spectra.between(1300, 3000)
    assert sum(np.trapezoid(side.intensity, side.shift) for side in sides) == pytest.approx(1)
    assert set(result.flags) == {""}


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (Crop(low=2500, high=2600), "Crop: The spectra cover 250 to 1950"),
        (Cut(low=0, high=3000), "leaves too little"),
        (BY_NAME["peak"](low=2900, high=2950), "No point is left in 2900 to 2950"),
    ],
)
def test_a_step_that_cannot_run_is_the_one_blamed(intensity, step, message):
    with pytest.raises(StepFailed, match=message) as failure:
        run(intensity, Despike(), step, ModPoly())
    assert failure.value.at == 1
    assert isinstance(failure.value, UserError)


def test_a_change_runs_only_the_steps_from_there_on_and_gives_the_same_result(monkeypatch):
    contents, recipe, ran = contents_of(*study()), load_recipe("standard"), []
    pipeline = Pipeline(contents, Roles())
    pipeline.run(recipe, Progress())
    for kind in {type(step) for step in recipe.steps}:
        method = "apply" if issubclass(kind, Transform) else "judge"

        def spy(self, *arguments, real=getattr(kind, method)):  # noqa: B008
            ran.append(self.stage)
            return real(self, *arguments)

        monkeypatch.setattr(kind, method, spy)
    for at, change, again in (
        (8, {"order": 3}, ["baseline", "normalise", "outlier"]),
        (6, {"threshold": 30}, ["dim", "outlier"]),
        (
            5,
            {"low": 600},
            ["saturated", "crop", "dim", "smooth", "baseline", "normalise", "outlier"],
        ),
    ):
        recipe = recipe.with_step(at, changed(recipe.steps[at], **change))
        ran.clear()
        result = pipeline.run(recipe, Progress())
        assert list(dict.fromkeys(ran)) == again
        fresh = processed(contents, recipe)
        assert np.array_equal(result.spectra.intensity, fresh.spectra.intensity)
        assert result.flags.equals(fresh.flags)


def test_a_preview_shows_what_the_whole_run_gives():
    contents, recipe, ids = contents_of(*study()), load_recipe("standard"), np.array([9, 10])
    pipeline = Pipeline(contents, Roles())
    whole = pipeline.run(recipe, Progress())
    for spectra, stage in zip(
        pipeline.preview(recipe, 8, ids), ("smooth", "baseline"), strict=True
    ):
        assert np.allclose(spectra.intensity, whole.at(stage).intensity[ids])


@pytest.mark.parametrize("name", ["standard", "single-cell"])
def test_a_stage_that_was_not_kept_is_worked_out_to_the_same_values(name):
    contents, recipe = contents_of(*study()), load_recipe(name)
    kept, lean = (Pipeline(contents, Roles()).run(recipe, Progress(), keep) for keep in (1, 0))
    for stage in recipe.stages:
        assert np.array_equal(lean.at(stage).intensity, kept.at(stage).intensity)
    assert not np.array_equal(lean.at("raw").intensity, lean.at(recipe.stages[-2]).intensity)


@pytest.mark.parametrize("spectra", [3, 260])
def test_baselines_of_many_spectra_at_once_are_those_of_pybaselines(spectra):
    from pybaselines import Baseline

    rows, fitter = cells(spectra, np.random.default_rng(1)), Baseline(SHIFT)
    peers = {
        "asls": lambda row: fitter.asls(row, 1e6, 0.01),
        "arpls": lambda row: fitter.arpls(row, 1e5),
        "snip": lambda row: fitter.snip(row, 30),
    }
    for name, peer in peers.items():
        ours = BY_NAME[name]().piece(SHIFT, np.vstack([rows, 0 * SHIFT + 7]))
        assert np.allclose(ours[:-1], [row - peer(row)[0] for row in rows], atol=0.01), name
        assert np.allclose(ours[-1], 0), name
