import base64
import re
from html import unescape

import pytest
from pypdf import PdfReader

from ramanplate.engine.project.edits import SetLabel
from ramanplate.engine.project.store import Project
from support.spectra import project_of, study

NAMES = {"s0": "<b>x</b>", "s1": "$a_b", "s2": "Δβ-gal $2$"}


@pytest.fixture
def project(tmp_path, run):
    intensity, labels = study()
    labels["strain"] = [NAMES[name] for name in labels["strain"]]
    path = project_of(tmp_path / "p.h5", intensity, labels)
    run("audit", path, "--target", "strain", "--models", "svm", "--corrections", "none,lmm")
    return path


def test_the_page_stands_alone_keeps_labels_as_typed_and_cites_only_what_ran(project, run):
    assert run("report", project, project.with_suffix(".html"))[0] == 0
    page = project.with_suffix(".html").read_text("utf-8")
    assert "<b>x" not in page
    assert not re.search(r'(src|href)="(?!data:)', page)
    for words in (*NAMES.values(), "better than chance", "Where the spectra went", "scikit-learn"):
        assert words in unescape(page)
    assert "mixed model" in page
    assert not re.search("ComBat|forest|Out of date", page)
    figures = [base64.b64decode(each).decode() for each in re.findall(r'base64,([^"]+)', page)]
    assert sum(all(name in unescape(each) for name in NAMES.values()) for each in figures) >= 3


def test_the_pdf_keeps_labels_as_typed_and_says_when_it_is_out_of_date(project, run):
    with Project(project) as opened:
        opened.record(SetLabel(name="strain", values={0: "$a_b"}))
    assert run("report", project, project.with_suffix(".pdf"))[0] == 0
    text = " ".join(page.extract_text() for page in PdfReader(project.with_suffix(".pdf")).pages)
    assert all(words in text for words in (*NAMES.values(), "Out of date"))


def test_a_report_needs_an_audit_and_a_known_type(project, run, tmp_path):
    assert "end its name in .htm, .html or .pdf" in run("report", project, tmp_path / "r.doc")[2]
    bare = project_of(tmp_path / "bare.h5", *study())
    assert "no finished audit" in run("report", bare, tmp_path / "r.pdf")[2]
    assert not list(tmp_path.glob("r.*"))
