import numpy as np
import pytest

from ramanplate.engine.preprocessing.emsc import Emsc
from ramanplate.engine.preprocessing.ranges import Cut
from ramanplate.engine.preprocessing.recipe import Recipe, load_recipe
from ramanplate.engine.processing import Pipeline
from ramanplate.engine.progress import Progress
from ramanplate.engine.roles import Roles
from ramanplate.engine.saved.model import load_model, save_model
from ramanplate.engine.saved.training import train
from ramanplate.engine.validation.analysis import Settings
from support.spectra import SHIFT, cells, contents_of, processed, study


def run(intensity, *steps, labels=None):
    return processed(contents_of(intensity, labels), Recipe(name="test", steps=steps))


def with_emsc():
    standard = load_recipe("standard")
    return standard.with_steps(Emsc() if s.step == "area" else s for s in standard.steps)


@pytest.mark.parametrize("order", [0, 2, 6])
@pytest.mark.parametrize("has_gap", [False, True])
def test_it_equals_one_least_squares_fit_with_a_polynomial_for_each_piece(order, has_gap):
    intensity = cells(9, np.random.default_rng(0)) * np.linspace(0.5, 3, 9)[:, None]
    result = run(intensity, Cut(low=1100, high=1200, enabled=has_gap), Emsc(order=order))
    shift = result.spectra.shift
    rows, sides = intensity[:, np.isin(SHIFT, shift)], [shift < 1150, shift > 1150]
    powers = np.vander((shift - 1100) / 800, order + 1)
    powers = np.hstack([powers * side[:, None] for side in sides]) if has_gap else powers
    sizes = np.sqrt(np.linalg.lstsq(powers, rows.T, rcond=None)[1])
    reference = (rows / sizes[:, None]).mean(axis=0) * np.median(sizes)
    fit = np.linalg.lstsq(np.column_stack([reference, powers]), rows.T, rcond=None)[0]
    assert result.spectra.intensity == pytest.approx(((rows.T - powers @ fit[1:]) / fit[0]).T)


def test_brightness_and_glow_go_and_noise_is_not_blown_up():
    rng = np.random.default_rng(0)
    one = cells(1, rng)[0]
    copies = [scale * one + glow * (SHIFT / 1000) ** 3 for scale, glow in ((1, 0), (7, 900))] * 10
    done = run(np.vstack([*copies, rng.normal(size=(3, len(SHIFT)))]), Emsc()).spectra.intensity
    assert done[0] == pytest.approx(done[1])
    assert done[20:].std(axis=1).max() < 11 * done[0].std()


def test_no_label_has_a_say_and_a_preview_uses_the_whole_study():
    intensity, labels = study()
    assert np.array_equal(
        *(run(intensity, Emsc(), labels=each).spectra.intensity for each in (labels, None))
    )
    pipeline, ids = Pipeline(contents_of(intensity, labels), Roles()), np.array([9, 10])
    first = pipeline.preview(with_emsc(), 9, ids)[1]
    whole = pipeline.run(with_emsc(), Progress()).spectra.intensity[ids]
    assert first.intensity == pytest.approx(whole)
    assert pipeline.preview(with_emsc(), 9, ids)[1].intensity == pytest.approx(whole)


def test_a_saved_model_keeps_its_reference(tmp_path):
    intensity, labels = study()
    contents, recipe = contents_of(intensity, labels), with_emsc()
    settings = Settings(roles=Roles(target="strain"), recipe=recipe, models=("replicate_lda",))
    save_model(train(contents, settings, Progress()), tmp_path / "m.h5")
    preparation = load_model(tmp_path / "m.h5").preparation
    alone, _ = preparation.apply(contents_of(intensity[5]), np.array([0]), Progress(), [])
    assert alone.intensity[0] == pytest.approx(processed(contents, recipe).spectra.intensity[5])
