import re

import numpy as np
import pytest

from ramanplate.engine.base.errors import UserError
from ramanplate.engine.identifying.answer import suggestion
from ramanplate.engine.identifying.known import known_in_library, known_in_project, library_entries
from ramanplate.engine.identifying.matching import References, matches
from ramanplate.engine.preprocessing.step import Range
from ramanplate.engine.project.contents import Contents
from support.spectra import DATA, SHIFT, cells, contents_of, imported, needs_data, peak


def plastic(shift=SHIFT):
    return sum(1500 * peak(at, 12, shift) for at in (620, 1001, 1032, 1155, 1602))


def library(rng):
    shift = np.linspace(500, 2400, 1500)
    rows = [plastic(shift - 3), 900 * peak(1090, 150, shift) + 700 * peak(560, 90, shift)]
    return contents_of(rng.normal(rows, 5), {"name": ["plastic", "glass"]}, shift)


def said(rows, known):
    found = matches(
        contents_of(rows), np.array([0]), np.arange(len(rows)), References.of(known), Range()
    )
    return re.sub(r" \(.*?\)|\.$", "", suggestion(found))


def test_a_thing_is_named_alone_or_on_top_of_a_cell_but_a_cell_is_not(rng):
    known, rows = known_in_library(library(rng)), cells(20, rng)
    assert said(rows, known) == ""
    rows[0] += 0.15 * plastic()
    assert said(rows, known) == "Looks like a usual spectrum with plastic added"
    rows[0] = cells(1, rng, heights=0)[0] * 5 + plastic()
    rows[0, 300] += 50_000
    assert said(rows, known) == "Looks like plastic"


def test_what_all_the_spectra_look_like_does_not_hide_a_contaminant(rng):
    cell = contents_of(cells(1, rng, np.linspace(0.8, 1.2, 10)), {"name": ["yeast"]})
    known, rows = known_in_library(library(rng)) + known_in_library(cell), cells(20, rng)
    assert said(rows, known) == "Looks like yeast, but is still more like the spectra beside it"
    rows[0] += 0.15 * plastic()
    assert said(rows, known) == "Looks like a usual spectrum with plastic added"


def test_an_empty_spot_looks_like_the_blank(rng):
    rows, glass = cells(20, rng, np.array([[0]] + [[1]] * 19)), 900 * peak(1090, 120)
    blanks = contents_of(cells(3, rng, 0) + glass, role="blank")
    assert said(rows + glass, known_in_project(blanks)) == "Looks like the blank"


def test_what_shares_too_little_of_the_axis_is_not_tried(rng):
    far = contents_of(rng.normal(size=(1, 400)), {"name": ["far"]}, np.linspace(1900, 3000, 400))
    known = References.of(known_in_library(far))
    assert matches(contents_of(cells(5, rng)), np.array([0]), np.arange(5), known, Range()) == []


def test_the_library_gets_the_raw_counts_and_needs_a_name(rng):
    contents = contents_of(cells(5, rng))
    (entry,) = library_entries(contents, np.array([1, 3]), " dust ")
    stored = entry.apply(Contents())
    assert [each.name for each in known_in_library(stored)] == ["dust"]
    np.testing.assert_array_equal(stored.counts(1), contents.counts(3))
    with pytest.raises(UserError, match="Type what"):
        library_entries(contents, np.array([1]), " ")


@needs_data
@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("horiba_txt/polystyrene.txt", "polystyrene"),
        ("renishaw_txt/paracetamol.txt", "acetaminophen"),
        ("enlighten_csv/acetonitrile.csv", "acetonitrile"),
    ],
)
def test_real_substances_are_named_from_another_instruments_spectra(file, name):
    names = ("polystyrene", "acetaminophen", "acetonitrile", "cyclohexane", "ethanol")
    files = [DATA / f"formats/standards/{each}.csv" for each in names]
    known = References.of([k for f in files for k in known_in_library(imported([f])[1])])
    found = matches(
        imported([DATA / "formats" / file])[1], np.array([0]), np.array([]), known, Range(400)
    )
    assert suggestion(found).startswith(f"Looks like {name}")
