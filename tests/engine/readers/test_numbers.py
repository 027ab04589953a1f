import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ramanplate.engine.readers.numbers import unsplit_numbers

NUMBERS = st.floats(-1e300, 1e300) | st.integers(-(10**25), 10**25)


@given(
    rows=st.lists(st.tuples(NUMBERS, NUMBERS), min_size=1, max_size=4),
    form=st.sampled_from(["{}", "{:.3f}", "{:.18e}", "{:.5E}"]),
    marks=st.sampled_from([",.", "\t.", "\t,", ";,", " .", " ,", "|."]),
    ending=st.sampled_from(["\n", "\r\n"]),
)
def test_unsplit_numbers_are_exactly_pythons(rows, form, marks, ending):
    cells = [[form.format(number) for number in row] for row in rows]
    text = ending.join(",".join(row) for row in cells).translate(str.maketrans(",.", marks))
    expected = [[float(cell) for cell in row] for row in cells]
    assert np.array_equal(unsplit_numbers(text.encode(), *marks), expected)


@pytest.mark.parametrize(
    "text",
    ["", "1;2\n3", "1;2;3\n4", "1;\n3;4", "1;2\n\n3;4", "1;1.234", "1;1 234", "1;null", "1;[2]"],
)
def test_anything_else_is_left_to_be_read_cell_by_cell(text):
    assert unsplit_numbers(text.encode(), ";", ",") is None
