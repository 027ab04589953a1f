"""JCAMP-DX in all its forms."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from ramanplate.engine.base.errors import UserError
from support.vendor_files import AXIS, VALUES, jcamp, plain_jcamp, read

TEN = [1, 2, 3, 3, 2, 1, 0, -1, -2, -3]
PEAKS = jcamp("1001,1100\n1031,300", "PEAK TABLE=(XY..XY)", 2, TITLE="bands")


@pytest.mark.parametrize(
    ("table", "values"),
    [
        ("400 1 2 3 3 2 1 0 -1 -2 -3", TEN),
        ("400,1,2,3,3,2 $$ a comment\n462.5,1,0,-1,-2,-3", TEN),
        ("400+1+2+3+3+2+1+0-1-2-3", TEN),
        ("400ABCCBA@abc", TEN),
        ("400AJJ%jjjjjj", TEN),
        ("400AJT%jX", TEN),
        ("400AJT%j\n450BjW\n512.5c", TEN),
        ("400AJT%jX\n512.5@", TEN),
        ("400ABCT\n450BA@abc", TEN),
        ("400A0S2J", [10] * 12 + [11]),
        ("400AJS1\n537.5A2T", [*range(1, 13), 12]),
        ("400E1E2e3", [51, 52, -53]),
        ("4.0E+02 1.5E+01 2E1 -2.5e-1", [15, 20, -0.25]),
        ("400 1 ? 3", [1, np.nan, 3]),
        ("400,0 1,5 2,5\n425,0 3,25", [1.5, 2.5, 3.25]),
    ],
)
def test_every_form_of_numbers(table, values):
    (reading,) = read("a.jdx", jcamp(table, points=len(values), YFACTOR="2,0"))
    assert_array_equal(reading.intensity, [2 * np.array(values)])
    assert_array_equal(reading.axis, AXIS[: len(values)])
    assert reading.notes == ()


@pytest.mark.parametrize(
    ("table", "values"),
    [
        ("400,5; 410,6\n420,7", [[400, 410, 420], [5, 6, 7]]),
        ("400.5, 5.5\n410.5, 6\n420.5, 7", [[400.5, 410.5, 420.5], [5.5, 6, 7]]),
        ("400,5; 5,5\n410,5; 6,0\n420,5; 7,0", [[400.5, 410.5, 420.5], [5.5, 6, 7]]),
    ],
)
def test_the_count_of_pairs_tells_what_a_comma_is(table, values):
    (reading,) = read("a.jdx", jcamp(table, "XYPOINTS=(XY..XY)", 3))
    assert_array_equal([reading.axis, reading.intensity[0]], values)


def test_an_uneven_axis_is_kept_if_it_is_listed_and_else_noted():
    (listed,) = read("a.jdx", jcamp("400 1\n405.5 2\n425 3", points=3))
    assert listed.axis.tolist() == [400, 405.5, 425]
    assert "from the axis in its header" in read("a.jdx", plain_jcamp(LASTX=2000))[0].notes[0]


@pytest.mark.parametrize("linked", [False, True])
def test_blocks_are_spectra_and_peak_tables_are_named(linked):
    text = plain_jcamp() + PEAKS + plain_jcamp(VALUES[1], TITLE="b", XUNITS="NANOMETERS")
    first, second = read("a.jdx", f"##TITLE=x\n##DATA TYPE=LINK\n{text}##END=" if linked else text)
    assert_array_equal([first.intensity[0], second.intensity[0]], VALUES[:2])
    assert (first.declared, second.declared, second.labels) == ("shift", "nm", {"name": ["b"]})
    assert "skipped: bands" in first.notes[0]


def test_each_page_of_ntuples_is_a_spectrum():
    text = (
        "##TITLE=a\n##DATA TYPE=RAMAN SPECTRUM\n##NTUPLES=RAMAN SPECTRUM\n##SYMBOL=X, Y, T\n"
        "##VAR_DIM=3, 3, 2\n##UNITS=1/CM, COUNTS, SECONDS\n##FIRST=400, 1, 0\n##LAST=420, 3, 5\n"
        "##FACTOR=10, 2, 1\n##PAGE=T=0\n##DATA TABLE=(X++(Y..Y)), XYDATA\n40 1 2 3\n"
        "##PAGE=T=5\n##DATA TABLE=(X++(Y..Y)), XYDATA\n40DJT\n##END NTUPLES=\n##END=\n"
    )
    first, second = read("a.jdx", text)
    assert first.intensity.tolist() + second.intensity.tolist() == [[2, 4, 6], [8, 10, 12]]
    assert (second.axis.tolist(), second.labels) == ([400, 410, 420], {"name": ["T=5"]})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (plain_jcamp(DATA_TYPE="INFRARED SPECTRUM"), "infrared or absorbance"),
        (plain_jcamp(DATA_TYPE="CHROMATOGRAM", XUNITS="MINUTES"), "minutes"),
        (plain_jcamp(XUNITS="MINUTES"), "minutes"),
        (PEAKS, "table of peaks"),
        (plain_jcamp(NPOINTS=41), "NPOINTS"),
        (jcamp("400AJT%j\n450CjW", points=10), "fails its check"),
        (jcamp("400As99999999999"), "limit"),
    ],
    ids=range(7),
)
def test_what_is_no_raman_spectrum_or_is_damaged_is_refused(text, words):
    with pytest.raises(UserError, match=words):
        read("a.jdx", text)
