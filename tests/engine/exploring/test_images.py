import numpy as np
import pandas as pd
import pytest

from ramanplate.engine.exploring.images import image_of
from ramanplate.engine.metadata.places import Map, maps_of
from support.spectra import DATA, imported, needs_data


def drawn(places):
    return image_of("", Map(places))


def grid(across, up, dx=1.0, dy=1.0):
    x, y = np.meshgrid(np.arange(across) * dx, np.arange(up) * dy)
    return pd.DataFrame({"x": x.ravel(), "y": y.ravel()}, 100 + np.arange(x.size))


@pytest.mark.parametrize("steps", [(1, 1), (0.5, 2), (300, 100)])
@pytest.mark.parametrize("degrees", [0, 30])
def test_every_spectrum_shows_where_it_was_measured(steps, degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    places = grid(8, 5, *steps) @ np.array([[cos, sin], [-sin, cos]])
    image = drawn(places)
    assert [image.at(*place).tolist() for place in places.to_numpy()] == [[n] for n in places.index]
    left, bottom, right, top = image.box
    rows, columns = image.nearest.shape
    assert rows / columns == pytest.approx((top - bottom) / (right - left), rel=0.01)
    assert (image.nearest >= 0).all() == (degrees == 0)


def test_a_missing_spectrum_is_a_hole_and_a_line_is_a_strip():
    holed = drawn(grid(9, 9).drop(140))
    assert not len(holed.at(4, 4)) + len(holed.at(4.35, 4))
    line = drawn(grid(40, 1))
    assert (line.nearest.shape, line.bar) == ((20, 800), 10)


def test_scattered_spots_do_not_colour_the_ground_between_them():
    image = drawn(pd.DataFrame({"x": [0, 100, 400], "y": [0, 50, 300]}))
    assert (image.nearest >= 0).mean() < 0.02
    assert image.at(400, 300).tolist() == [2]


def test_a_drawn_region_gives_the_spectra_inside_it():
    outline = np.array([[-0.5, -0.5], [2, -0.5], [-0.5, 2]])
    assert drawn(grid(4, 4)).within(outline).tolist() == [100, 101, 104]


@needs_data
@pytest.mark.parametrize(
    ("name", "spectra", "width", "unit", "y_down"),
    [
        ("chondrocytes", 875, 35, "µm", False),
        ("formats/horiba_txt/map.txt", 398, 120, "µm", True),
        ("formats/renishaw_wdf/6x6.wdf", 36, 36, "µm", True),
        ("formats/witec_mat/3D THP1 map 001 L5 (B+R) (Sub BG).mat", 1600, 25, "µm", True),
        ("formats/witec_txt/Witec-Map_full.txt", 25, 5, "pixels", True),
    ],
)
def test_real_maps_show_every_spectrum_to_scale(name, spectra, width, unit, y_down):
    ((title, found),) = maps_of(imported([DATA / name])[1]).items()
    image = image_of(title, found)
    assert len(np.setdiff1d(image.nearest, -1)) == spectra
    assert (image.unit, found.y_down) == (unit, y_down)
    assert image.box[2] - image.box[0] == pytest.approx(width, rel=0.1)
