"""Three full 96-well plates through a recipe, quality rules included, beside ramanspy."""

import numpy as np

from support.references import ramanspy_yeast
from support.spectra import full_plates, processed
from timing import compared, seconds


def measure():
    contents = full_plates()
    (block,) = contents.blocks
    ramanspy_yeast(block.axis, block.intensity[:2])
    theirs, (_, expected) = seconds(lambda: ramanspy_yeast(block.axis, block.intensity), 2)
    ours, result = seconds(lambda: processed(contents, "yeast-plates"))
    difference = np.abs(result.spectra.intensity - expected).max() / np.abs(expected).max()
    yield compared("yeast-plates, 7,200 x 2,048", ours, "ramanspy", theirs)
    yield f"largest difference, as a share of the largest value: {difference:.1e}"
    yield compared(
        "standard", seconds(lambda: processed(contents))[0], "ramanspy, as above", theirs
    )
