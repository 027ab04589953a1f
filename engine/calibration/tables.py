"""Calibrations as tables."""

import numpy as np
import pandas as pd

from .plates import Calibration, Standard
from .standards import NEON


def standards_table(calibration: Calibration) -> pd.DataFrame:
    """A row for each standard, by id. Drift is from the first standard of the same material."""
    rows = {}
    for standard in calibration.standards:
        fit, drift = standard.fit, calibration.drift(standard)
        unit = "nm" if standard.material == NEON else "cm⁻¹"
        raw_unit = "px" if calibration.in_pixels(standard) else "cm⁻¹"
        rows[standard.id] = [
            standard.group or "all",
            standard.material,
            f"{np.isfinite(fit.measured).sum()} of {len(fit.bands)}" if fit else "",
            f"{fit.rms:.2f} {unit}" if fit else "refused" if standard.problem else "off",
            "" if drift is None else f"{drift:+.1f} {raw_unit}",
            standard.problem,
        ]
    names = [calibration.tie or "for", "material", "matched", "RMS", "drift", "problem"]
    table = pd.DataFrame.from_dict(rows, "index", columns=names)
    return table if table["problem"].any() else table.drop(columns="problem")


def bands_table(standard: Standard) -> pd.DataFrame:
    """A row for each listed band of the standard: where it was found, and the residual."""
    fit, unknown = standard.fit, np.full(len(standard.bands), np.nan)
    columns = {
        "band": standard.bands,
        "found at": fit.measured.round(1) if fit else unknown,
        "residual": fit.residuals.round(2) if fit else unknown,
    }
    return pd.DataFrame(columns)
