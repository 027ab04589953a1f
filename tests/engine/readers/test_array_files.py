"""MATLAB and NumPy files, whose arrays are told apart by shape and name."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.io import savemat

from ramanplate.engine.base.errors import UserError
from support.vendor_files import AXIS, VALUES, mat73, read, saved

STRAINS = ["wt", "wt", "wt", "mutant", "mutant", "mutant"]


def npz(**arrays):
    return read("a.npz", saved(np.savez, **arrays))


def mat(**arrays):
    return read("a.mat", saved(savemat, arrays))


def structure(**arrays):
    return mat(study=arrays | {"strain": np.array(arrays["strain"], object)})


def hdf5(**arrays):
    return read("a.mat", mat73(**arrays))


@pytest.mark.parametrize("load", [npz, mat, structure, hdf5])
@pytest.mark.parametrize("spectra", [VALUES, VALUES.T], ids=["rows", "columns"])
def test_an_axis_a_matrix_and_labels(load, spectra):
    dose = np.arange(6) / 2
    (reading,) = load(a=AXIS, b=spectra, strain=STRAINS, dose=dose, laser_nm=785, spare=np.eye(3))
    assert_array_equal(reading.axis, AXIS)
    assert_array_equal(reading.intensity, VALUES)
    assert reading.labels == {"strain": STRAINS, "dose": ["0", "0.5", "1", "1.5", "2", "2.5"]}
    assert reading.laser_nm == 785
    assert reading.notes[1].endswith("spare")


@pytest.mark.parametrize("turn", [np.asarray, np.transpose])
def test_one_matrix_may_start_with_its_axis(turn):
    (reading,) = read("a.npy", saved(np.save, turn(np.vstack([AXIS, VALUES]))))
    assert_array_equal(reading.axis, AXIS)
    assert_array_equal(reading.intensity, VALUES)


def test_names_choose_among_arrays_that_fit():
    (reading,) = npz(wavelength=AXIS + 400, raman_shift=AXIS, raw=VALUES + 9, spectra=VALUES)
    assert_array_equal(reading.axis, AXIS)
    assert_array_equal(reading.intensity, VALUES)
    assert reading.notes[1] == "these were not used: wavelength, raw"
    assert npz(wavelength=AXIS, y=VALUES[0], dark=VALUES[1])[0].declared == "nm"


def test_a_cube_and_its_map_of_classes_stay_in_step():
    cube = np.moveaxis(VALUES.reshape(2, 3, 40), -1, 0)
    (reading,) = npz(wn=AXIS, cube=cube, kind=np.arange(6).reshape(2, 3))
    assert_array_equal(reading.intensity, VALUES)
    assert reading.labels == {"kind": list("012345")}


def test_an_array_of_structures_is_a_spectrum_each():
    records = np.array(list(zip([AXIS] * 6, VALUES, STRAINS, strict=True)), "O,O,O")
    records.dtype.names = "x", "y", "strain"
    (reading,) = mat(scans=records)
    assert_array_equal(reading.intensity, VALUES)
    assert reading.labels == {"strain": STRAINS}


def test_a_witec_export_has_its_positions():
    def cells(*rows):
        table = np.empty((2, 2), object)
        for at, row in enumerate(rows):
            table[at, 0], table[at, 1] = row
        return table

    scan = {"data": VALUES, "axisscale": cells(("", ""), (AXIS, "rel. 1/cm")), "imagesize": [2, 3]}
    (reading,) = mat(scan=scan | {"imageaxisscale": cells(([0, 1], "µm"), ([5, 6, 7], "µm"))})
    assert_array_equal(reading.intensity, VALUES)
    assert (reading.facts["x_um"], reading.facts["y_um"]) == (list("556677"), list("010101"))


@pytest.mark.parametrize(
    ("arrays", "words"),
    [
        ({"spectra": VALUES}, r"no spectra with an axis.*spectra \(6 × 40\)"),
        ({"spectra": VALUES.T, "time": AXIS}, "no spectra with an axis"),
        ({"a": AXIS, "b": AXIS + 1, "c": VALUES}, "any of a, b could be its axis"),
        ({"shift": AXIS, "wt": VALUES, "ko": VALUES[:3]}, "any of wt, ko could be its spectra"),
        ({"shift": AXIS, "spectra": np.ones((40, 40))}, "rows or columns"),
        ({"spectra": np.array([{}, {}])}, "pickled"),
    ],
)
def test_doubt_is_refused_with_the_cause(arrays, words):
    with pytest.raises(UserError, match=words):
        npz(**arrays)


def test_pickled_labels_are_named_and_not_loaded():
    (reading,) = npz(shift=AXIS, spectra=VALUES, strain=np.array(STRAINS, object))
    assert reading.labels == {}
    assert "strain (Python objects" in reading.notes[1]
