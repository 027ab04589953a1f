import pandas as pd
import pytest

from ramanplate.engine.progress import Progress
from ramanplate.engine.project.edits import Decide
from ramanplate.engine.roles import Roles
from ramanplate.engine.saved import predicting
from ramanplate.engine.saved.training import train
from ramanplate.engine.validation.analysis import Settings
from support.rigs import begin, carry_on, small_plate


@pytest.fixture
def growing(connect, empty):
    """A model, and a project as it stood at four moments of a run."""
    instrument, moments = connect(), []
    begin(empty, instrument, small_plate("A1:A6"), grid_rows=2, grid_columns=3)
    after = dict.fromkeys((9, 10, 22), lambda *_: moments.append(empty.contents))
    carry_on(empty, instrument, after=after)
    settings = Settings(roles=Roles(target="strain"), models=("pca_lda",))
    return train(empty.contents, settings, Progress()), [*moments, empty.contents]


@pytest.fixture
def sizes(monkeypatch):
    """How many spectra each prediction took on."""
    seen, real = [], predicting._predicted

    def counted(model, contents, ids, progress):
        seen.append(len(ids))
        return real(model, contents, ids, progress)

    monkeypatch.setattr(predicting, "_predicted", counted)
    return seen


def test_only_new_wells_are_predicted_and_the_answers_are_the_same(growing, sizes):
    (model, moments), found = growing, None
    for contents in moments:
        found = predicting.predict(model, contents, Progress(), found)
    assert sizes[1] <= 6 and sizes[-1] < 24
    whole = predicting.predict(model, moments[-1], Progress())
    assert len(whole.predicted) == len(moments[-1].sample_labels) > 30
    for name in ("predicted", "excluded", "seen"):
        pd.testing.assert_series_equal(getattr(found, name), getattr(whole, name))
    pd.testing.assert_frame_equal(found.scores, whole.scores)


def test_a_rejection_meanwhile_has_everything_predicted_again(growing, sizes):
    model, moments = growing
    earlier = predicting.predict(model, moments[0], Progress())
    first = earlier.predicted.index[:1].to_numpy()
    rejected = Decide.now(first, keep=False).apply(moments[-1])
    assert predicting.predict(model, rejected, Progress(), earlier).excluded[first[0]]
    assert sizes[-1] == len(moments[-1].sample_labels) > 30
