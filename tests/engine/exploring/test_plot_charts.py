"""The charts of the live plots draw, and give the numbers that they show."""

import numpy as np
import pandas as pd
import pytest

from ramanplate.engine.calibration.plates import Standard
from ramanplate.engine.data.spectra import Spectra
from ramanplate.engine.exploring.review_charts import standard_chart, step_chart
from ramanplate.engine.exploring.spectrum_chart import live_chart, spectra_chart
from ramanplate.engine.presentation.colours import colours_of
from ramanplate.engine.presentation.figure import Page, Panel, preview
from support.spectra import SHIFT, cells

ROWS = cells(120, np.random.default_rng(0))
SPECTRA = Spectra(SHIFT, ROWS, pd.DataFrame(index=range(120)))
STRAINS = pd.Series(["a", "b"] * 60, name="strain")


def spectra(values, left_out=()):
    return spectra_chart([SPECTRA], values, colours_of(STRAINS), np.array(left_out), "raw", False)


def table(chart):
    assert preview(Page((Panel(chart),)), 300, 300).font_size == 7
    heading, *rows = chart.numbers()
    return pd.DataFrame(rows, columns=heading)


def test_many_spectra_are_drawn_as_medians_with_their_percentiles():
    found = table(spectra(STRAINS)).query("series == 'b'")
    columns = ["band low", "Intensity (counts)", "band high"]
    assert pytest.approx(np.percentile(ROWS[1::2], [10, 50, 90], 0)) == found[columns].to_numpy().T


@pytest.mark.parametrize(("chosen", "names"), [(3, ["a", "b", "Left out"]), (1, ["Left out"])])
def test_spectra_that_were_left_out_are_told_apart(chosen, names):
    chart = spectra(STRAINS[:chosen], left_out=[0])
    assert table(chart)["series"].unique().tolist() == names
    assert "left out of the analyses (n = 1)" in chart.caption


def test_a_baseline_step_shows_what_it_subtracts():
    before = SPECTRA.take(np.arange(2))
    found = table(step_chart(before, before.with_intensity(ROWS[:2] - 5), "baseline", False))
    assert np.allclose(found.query("series == 'Subtracted'")["Intensity (a.u.)"], 5)


def test_a_standard_with_no_fit_and_a_live_spectrum_draw():
    standard = Standard(0, "polystyrene", "", SHIFT, ROWS[0])
    for chart in (standard_chart(standard, True), live_chart(SHIFT, ROWS[0], "Live", True)):
        assert table(chart)["Intensity (counts)"].tolist() == ROWS[0].tolist()
