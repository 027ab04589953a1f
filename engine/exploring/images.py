"""Spectra that have positions, as an image to scale."""

from dataclasses import dataclass

import numpy as np

from ..metadata.places import Map

# Along the longer side of an image.
_PIXELS = 800


@dataclass(frozen=True, eq=False)
class Image:
    """ids: (spectra,). places: (spectra, 2) x and y in `unit`. box: left, bottom, right and top.

    nearest: (rows, columns) the number among `ids` of each pixel's spectrum, or -1 where there
    is none. Row 0 is at the least y.
    """

    name: str
    ids: np.ndarray
    places: np.ndarray
    box: tuple[float, float, float, float]
    nearest: np.ndarray
    unit: str

    def painted(self, colours: np.ndarray) -> np.ndarray:
        """(rows, columns, 4) RGBA, from (spectra, 3) colours of 0 to 255."""
        table = np.zeros((len(colours) + 1, 4), np.uint8)
        table[:-1, :3], table[:-1, 3] = colours, 255
        return table.take(self.nearest, axis=0)

    def at(self, x: float, y: float) -> np.ndarray:
        """The id of the spectrum that is drawn there, or none."""
        (left, bottom, right, top), (rows, columns) = self.box, self.nearest.shape
        if not (left <= x < right and bottom <= y < top):
            return self.ids[:0]
        row, across = rows * (y - bottom) / (top - bottom), columns * (x - left) / (right - left)
        found = self.nearest[int(row), int(across)]
        return self.ids[[found] if found >= 0 else []]

    def within(self, outline: np.ndarray) -> np.ndarray:
        """The ids of the spectra inside an outline of (corners, 2)."""
        from matplotlib.path import Path

        return self.ids[Path(outline).contains_points(self.places)]

    @property
    def axis_titles(self) -> list[str]:
        return [f"{axis} ({self.unit})" for axis in "xy"]

    @property
    def bar(self) -> float:
        """A round length for a scale bar, of up to a quarter of the width."""
        most = (self.box[2] - self.box[0]) / 4
        power = 10 ** np.floor(np.log10(most))
        return float(max(each * power for each in (1, 2, 5) if each * power <= most))


def image_of(name: str, found_at: Map) -> Image:
    """Each pixel shows the nearest spectrum, so a grid may be turned or have holes."""
    from scipy.spatial import KDTree

    points = found_at.places.to_numpy(float)
    spots, firsts = np.unique(points, axis=0, return_index=True)
    tree = KDTree(spots)
    apart = tree.query(spots, 2)[0][:, 1]
    step = float(np.median(apart))
    is_grid = np.isclose(apart, step, rtol=0.1).mean() >= 0.8
    steps = np.array([_pitch(values, step) if is_grid else step for values in spots.T])
    low, high = spots.min(axis=0) - steps / 2, spots.max(axis=0) + steps / 2
    # Scattered spots are drawn as dots, since nothing is known of the ground between them.
    reach = 0.51 * np.hypot(*steps) if is_grid else min(step / 2, (high - low).max() / 40)
    columns, rows = (_PIXELS * (high - low) / (high - low).max()).round().clip(1).astype(int)
    x, y = (
        start + (np.arange(size) + 0.5) * (end - start) / size
        for start, end, size in zip(low, high, (columns, rows), strict=True)
    )
    pixels, lines = np.dstack(np.meshgrid(x, y)), (spots - spots[0]) / steps
    if is_grid and np.isclose(lines, lines.round(), atol=0.1).all(axis=1).mean() >= 0.8:
        # On a grid along the axes, each spectrum fills just its own rectangle, also beside a hole.
        found = KDTree(spots / steps).query(pixels / steps, p=np.inf, distance_upper_bound=0.55)[1]
    else:
        found = tree.query(pixels, distance_upper_bound=reach)[1]
    box = low[0], low[1], high[0], high[1]
    ids = found_at.places.index.to_numpy()
    return Image(name, ids, points, box, np.append(firsts, -1)[found], found_at.unit)


def _pitch(values: np.ndarray, step: float) -> float:
    """The distance between a grid's lines along one axis, which can be more than its least step."""
    gaps = np.diff(np.sort(values))
    gaps = gaps[gaps > step / 2]
    return float(np.clip(np.median(gaps), step, 10 * step)) if len(gaps) else step
