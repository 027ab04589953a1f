import numpy as np

from ramanplate.gui.state.measurer import measurer_of
from support.mixtures import mixed, paired
from support.spectra import project_of


def test_components_become_measures_that_can_be_shares(user, tmp_path):
    rng = np.random.default_rng(0)
    amounts = rng.dirichlet([1] * 3, 90)
    user.open(project_of(tmp_path / "p.h5", mixed(amounts, rng)[0]))
    user.ask("Explore")
    user.press("Find components")
    user.settle()
    pages, measurer = user.workspace.results.pages, measurer_of(user.document)
    assert "each is found again" in pages["Components"].view.card.effect.text()
    assert paired(amounts.T, measurer.table.to_numpy().T).min() > 0.95

    user.ask("Measure a band")
    user.pick(pages["Measures"].view.form.figure, "Share of all components")
    user.settle()
    assert measurer.table["component 3"].between(0, 1).all()
