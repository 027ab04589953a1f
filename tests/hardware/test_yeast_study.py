import numpy as np
import pytest

from ramanplate.engine.data.labels import counts
from ramanplate.engine.demo import open_demo
from ramanplate.engine.progress import Progress
from ramanplate.hardware.simulator import yeast_study
from support.spectra import audited, processed


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_the_demo_has_the_papers_design_and_pattern(tmp_path, seed):
    with open_demo(tmp_path / "demo.h5", seed, Progress()) as project:
        contents = project.contents
    labels = counts(contents.sample_labels)
    assert [len(labels[name]) for name in ("strain", "species", "plate", "culture")] == [
        9,
        2,
        3,
        27,
    ]
    assert set(labels["culture"].values()) == {25}
    assert (processed(contents).flags == "dim").mean() == pytest.approx(0.4, abs=0.07)
    strain, species = audited(contents), audited(contents, "species")
    assert strain.simulated
    assert strain.cell("held_out").pooled_mcc < 0.5
    assert strain.cell("shuffled").pooled_mcc > strain.cell("held_out").pooled_mcc + 0.3
    assert strain.cell("batch_probe").pooled_mcc > 0.7
    assert species.cell("held_out").pooled_mcc > 0.8


def test_a_seed_gives_the_same_counts_every_time():
    first, again, other = (next(yeast_study.simulate(seed)).counts for seed in (3, 3, 4))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
