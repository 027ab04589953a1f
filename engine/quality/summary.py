"""Reasons for leaving spectra out, in words."""

import pandas as pd

REASONS = {
    "dim": "no Raman signal above the noise",
    "saturated": "clipped by the detector inside the analysed range",
    "outlier": "unlike the spectra measured beside it",
    "invalid": "missing values inside the analysed range, or flat",
    "rejected": "rejected by hand",
}


def tally(excluded: pd.Series) -> str:
    counts = excluded[excluded != ""].value_counts()
    return ", ".join(f"{number:,} {reason}" for reason, number in counts.items())
