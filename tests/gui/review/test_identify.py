import numpy as np

from support.spectra import cells, peak, project_of


def test_a_spectrum_from_one_project_names_an_outlier_in_the_next(user, tmp_path):
    rng, plastic = np.random.default_rng(0), sum(2000 * peak(at) for at in (620, 1155, 1602))
    first, second = cells(20, rng), cells(30, rng)
    first[7], second[11] = cells(1, rng, 0)[0] + plastic, second[11] + 0.4 * plastic
    user.open(project_of(tmp_path / "a.h5", first))
    user.step("Review")
    user.results("Identify")
    user.press("Next (N)")
    user.settle()
    tab = user.workspace.results.pages["Identify"].view
    assert tab.card.effect.text().startswith("There is nothing")
    user.type(tab.name, "<b>plastic</b>")
    user.press("Add to my library")
    user.settle()

    user.window.open_project(project_of(tmp_path / "b.h5", second))
    user.settle()
    user.step("Review")
    user.press("Next (N)")
    user.settle()
    assert "with <b>plastic</b> added" in user.workspace.review.selected.text()
    user.results("Identify")
    tab = user.workspace.results.pages["Identify"].view
    assert user.document.selection.tolist() == [11]
    assert tab.table.source.frame["score"][0] > 0.9
    assert tab.chart.isVisible()
