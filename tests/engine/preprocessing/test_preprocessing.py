import numpy as np
import pandas as pd
import pytest

from ramanplate.engine.base.errors import UserError
from ramanplate.engine.preprocessing.recipe import load_recipe
from ramanplate.engine.project.edits import Decide
from ramanplate.engine.roles import Roles, neighbours
from support.references import ramanspy_yeast
from support.spectra import SHIFT, cells, contents_of, peak, processed, study


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def spiky(rng, count=30):
    intensity = cells(count, rng) + 2000 * peak(1003, 7)
    for row in intensity:
        for start in (*rng.integers(0, len(SHIFT), 3), rng.choice([0, len(SHIFT) - 2])):
            row[start : start + rng.integers(1, 9)] += rng.uniform(500, 9000)
    return intensity


@pytest.mark.parametrize("preset", ["yeast-plates", "yeast-plates-code"])
@pytest.mark.parametrize("descending", [False, True])
def test_the_published_presets_equal_ramanspy(rng, preset, descending):
    intensity, order = spiky(rng), slice(None, None, -1 if descending else 1)
    ours = processed(contents_of(intensity[:, order], shift=SHIFT[order]), preset).spectra
    shift, expected = ramanspy_yeast(SHIFT, intensity, crop_first=preset.endswith("code"))
    assert np.array_equal(ours.shift, shift)
    assert np.abs(ours.intensity - expected).max() < 1e-8 * np.abs(expected).max()


def test_the_blank_is_one_consensus_in_which_each_plate_counts_once(rng):
    intensity, slope = spiky(rng), np.sin(SHIFT / 200)
    blanks = np.outer([100, 200, 450], slope)
    contents = contents_of(intensity, {"plate": ["1"] * 15 + ["2"] * 15})
    contents = contents_of(blanks, {"plate": ["1", "1", "2"]}, onto=contents, role="blank")
    ours = processed(contents, "yeast-plates").spectra
    expected = ramanspy_yeast(SHIFT, intensity, blank=300 * slope)[1]
    assert np.abs(ours.intensity - expected).max() < 1e-8 * np.abs(expected).max()


def test_a_cosmic_ray_in_the_blank_reaches_no_sample(rng):
    blank = rng.normal(100, 3, len(SHIFT))
    blank[300] += 5000
    intensity = cells(3, rng)
    contents = contents_of(blank, onto=contents_of(intensity), role="blank")
    values = processed(contents, stage="background").spectra.intensity
    assert np.abs(values - (intensity - 100)).max() < 20


def test_the_standard_recipe_depends_on_no_scale_or_offset(rng):
    intensity = np.vstack([spiky(rng), cells(3, rng, heights=0), cells(1, rng).clip(max=2300)])
    plain = processed(contents_of(intensity))
    for changed in (intensity * 0.001, intensity + 50_000):
        other = processed(contents_of(changed))
        assert other.flags.equals(plain.flags)
        assert np.allclose(other.spectra.intensity, plain.spectra.intensity, atol=1e-9)
    assert np.trapezoid(np.abs(plain.spectra.intensity), plain.spectra.shift) == pytest.approx(1)


@pytest.mark.parametrize(("group", "widths"), [(1, (1, 2)), (12, (1, 2, 3))])
def test_the_despiker_removes_spikes_and_spares_a_sharp_band(rng, group, widths):
    clean = cells(240, rng) + 20_000 * peak(1601, 7.5)
    spiked, places = clean.copy(), []
    for at, row in enumerate(spiked):
        width = rng.choice(widths)
        start = {0: 0, 1: len(SHIFT) - width}.get(at % 24, rng.integers(len(SHIFT) - width))
        row[start : start + width] += rng.uniform(1000, 8000) * rng.uniform(0.5, 1, width)
        places.append(slice(start, start + width))
    wells = {"culture": [str(at // group) for at in range(240)]}
    left = processed(contents_of(spiked, wells), stage="despike").spectra.intensity - clean
    assert (
        np.mean([np.abs(row[at]).max() < 200 for row, at in zip(left, places, strict=True)]) >= 0.95
    )
    untouched = processed(contents_of(clean, wells), stage="despike").spectra.intensity
    assert np.array_equal(untouched, clean)


def test_a_line_one_point_wide_stays_if_the_neighbours_have_it(rng):
    intensity = cells(10, rng)
    intensity[:, 333] += 3000
    assert np.array_equal(
        processed(contents_of(intensity), stage="despike").spectra.intensity, intensity
    )


def test_different_axes_share_a_grid_with_nothing_extrapolated(rng):
    other = np.arange(500.0, 2400, 3)
    contents = contents_of(2 * other, shift=other, onto=contents_of([SHIFT, 3 * SHIFT]))
    spectra = processed(contents, "none").spectra
    assert np.array_equal(spectra.shift, SHIFT[SHIFT >= 500])
    assert np.allclose(spectra.intensity, np.outer([1, 3, 2], spectra.shift))


def test_axes_that_do_not_overlap_are_named_and_rejecting_one_kind_resolves_it(rng):
    contents = contents_of(cells(3, rng), source="a/low.csv")
    contents = contents_of(cells(3, rng), shift=SHIFT + 2000, onto=contents, source="a/high.csv")
    with pytest.raises(UserError, match=r"do not overlap: low\.csv covers 250 to 1950.*high\.csv"):
        processed(contents)
    contents = Decide.now(np.arange(3, 6), False).apply(contents)
    assert processed(contents).excluded(contents.decisions).tolist() == [""] * 3 + ["rejected"] * 3


@pytest.mark.parametrize("preset", ["standard", "yeast-plates"])
def test_a_missing_value_counts_only_inside_the_range_and_is_never_filled_in(rng, preset):
    intensity = cells(2, rng)
    intensity[0, 3] = intensity[1, 300] = np.nan
    result = processed(contents_of(intensity), preset)
    assert result.flags.tolist() == ["", "invalid"]
    assert np.argwhere(np.isnan(result.spectra.intensity)).tolist() == [
        [1, np.searchsorted(result.spectra.shift, SHIFT[300])]
    ]


def test_a_repeated_shift_is_averaged():
    shift = np.array([9, 8, 7, 6, 6, 5, 4, 3, 2.0])
    spectra = processed(contents_of([1, 2, 3, 4, 8, 5, 6, 7, 9.0], shift=shift), "none").spectra
    assert spectra.intensity.tolist() == [[9, 7, 6, 5, 6, 3, 2, 1]]


@pytest.mark.parametrize("preset", ["standard", "yeast-plates", "yeast-plates-code", "none"])
def test_a_range_replaces_the_crop(preset):
    shift = processed(
        contents_of(*study()), load_recipe(preset).with_range(260, 1900)
    ).spectra.shift
    assert np.array_equal(shift, SHIFT[(SHIFT >= 260) & (SHIFT <= 1900)])


def test_a_range_outside_the_axis_is_explained():
    with pytest.raises(UserError, match=r"cover 250 to 1950.*2500 to 3000"):
        processed(contents_of(*study()), load_recipe("standard").with_range(2500, 3000))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[[steps]]\nstep = "magic"', "magic"),
        ('[[steps]]\nstep = "modpoly"\norder = 99', "order"),
        ('[[steps]]\nstep = "crop"\nlow = 9\nhigh = 1', "start below its end"),
        ("steps = [", "Cannot read"),
    ],
)
def test_a_bad_recipe_file_is_refused_with_the_cause(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(UserError, match=message):
        load_recipe(str(tmp_path / "mine.toml"))


def test_neighbours_follow_well_then_unit_then_file_then_folder_within_a_batch():
    rows = [
        ("1", "A1", "c1", "x/a"), ("1", "A1", "c2", "x/b"), ("2", "A1", "c1", "x/c"),
        ("1", "", "c1", "x/d"), ("1", "", "c1", "y/e"),
        ("1", "", "", "x/table"), ("1", "", "", "x/table"),
        ("1", "", "", "x/f"), ("1", "", "", "x/g"), ("1", "", "", "y/h"),
    ]  # fmt: skip
    table = pd.DataFrame(rows, columns=["plate", "well", "culture", "source"])
    roles = Roles(batch="plate", unit="culture")
    assert neighbours(table, table["source"], roles).tolist() == [0, 0, 1, 2, 2, 3, 3, 4, 4, 5]
    by_target = Roles(target="culture", batch="plate", unit="culture")
    assert neighbours(table, table["source"], by_target).tolist() == [0, 0, 1, 2, 3, 4, 4, 2, 2, 3]
