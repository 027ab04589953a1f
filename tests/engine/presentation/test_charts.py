import csv

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

from ramanplate.engine.auditing import audit_charts
from ramanplate.engine.base.spreadsheet import write_rows
from ramanplate.engine.presentation.chart import picture_bytes, render
from ramanplate.engine.presentation.colours import Theme, colours_of
from support.spectra import audited, contents_of, study

NAMES = {"s0": "$a_b$", "s1": "_<b>x</b>", "s2": "=1+1"}


@pytest.fixture(scope="module")
def analysis():
    intensity, labels = study(signal=0.05)
    return audited(
        contents_of(intensity, labels | {"strain": [NAMES[s] for s in labels["strain"]]})
    )


def test_labels_appear_as_typed(analysis):
    chart = audit_charts.means_chart(analysis, colours_of(analysis.classes))
    drawn = picture_bytes(chart, "svg").decode()
    assert "<!-- $a_b$ -->" in drawn
    assert "<!-- _&lt;b&gt;x&lt;/b&gt; -->" in drawn
    assert "Oblique" not in drawn


def test_confusion_numbers_are_shares_of_the_true_class_and_run_no_formula(analysis, tmp_path):
    write_rows(audit_charts.confusion_chart(analysis, "svm", "none").numbers(), tmp_path / "c.csv")
    with (tmp_path / "c.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["scheme"] == "held_out"]
    expected = confusion_matrix(
        analysis.class_of, analysis.cell("held_out").predicted, normalize="true"
    )
    assert [float(row["share of true"]) for row in rows] == pytest.approx(expected[expected > 0])
    assert {row["true"] for row in rows} == {"$a_b$", "_<b>x</b>", "'=1+1"}


def test_each_confusion_cell_knows_its_spectra(analysis):
    picture = render(audit_charts.confusion_chart(analysis, "svm", "none"), 900, 300, 1, Theme())
    held_out = [r for r, box in zip(picture.regions, picture.boxes, strict=True) if box[2] < 0.52]
    assert sorted(np.concatenate([region.ids for region in held_out])) == list(analysis.ids)
