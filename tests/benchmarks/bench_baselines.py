"""Three baselines on 7,200 x 2,048, beside ramanspy with the same settings."""

from functools import partial

import numpy as np
import pybaselines
import ramanspy
from ramanspy.preprocessing import baseline

from ramanplate.engine.preprocessing.baseline import Snip
from ramanplate.engine.preprocessing.penalised import ArPls, AsLs
from ramanplate.engine.preprocessing.step import Context
from support.spectra import full_plates
from timing import compared, seconds


def measure():
    contents = full_plates()
    (spectra,) = contents.raw(contents.origin.index.to_numpy())
    theirs = ramanspy.SpectralContainer(spectra.intensity, spectra.shift)
    # ramanspy has no SNIP of its own, so it wraps the library that its other baselines come from.
    snip = baseline.PybaselinesCorrector(pybaselines.smooth.snip, max_half_window=50)
    for step, peer in ((AsLs(), baseline.ASLS()), (ArPls(), baseline.ARPLS()), (Snip(), snip)):
        ours, found = seconds(partial(step.apply, spectra, Context()), 1)
        taken, expected = seconds(partial(peer.apply, theirs), 1)
        apart = np.abs(found.intensity - expected.spectral_data).max()
        yield compared(step.step, ours, "ramanspy", taken) + f"; at most {apart:.1g} counts apart"
