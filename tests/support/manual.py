"""The manual's examples, and the files that they start from."""

import re
import shlex

import numpy as np

from ramanplate.engine.base.bundled import STANDARD_BANDS
from support import ROOT
from support.spectra import SHIFT, peak, study, write_columns

PAGES = {page.name: page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[name].read_text("utf-8"), re.M | re.S)


def commands(name):
    lines = "".join(blocks(name, "sh")).splitlines()
    return [shlex.split(line)[1:] for line in lines if line.startswith("ramanplate ")]


def write_example_files(folder):
    intensity, labels = study(classes=2, plates=4, sites=4, plate_effect=0.02)
    for at, values in enumerate(intensity):
        strain = {"s0": "wt", "s1": "ko"}[labels["strain"][at]]
        write_columns(folder / "spectra" / f"{strain}_{labels['plate'][at]}_{at}.csv", values)
    bands = sum(900 * peak(band + 1, 9) for band in STANDARD_BANDS["polystyrene"])
    noise = np.random.default_rng(0).normal(100, 2, len(SHIFT))
    write_columns(folder / "monday" / "ps.csv", bands + noise)
