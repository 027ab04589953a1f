"""Which spectra an audit called wrongly when their batch was held out."""

import numpy as np
import pandas as pd

from ..models.metrics import UNTESTED
from ..validation.audit_result import Analysis


def held_out_calls(analysis: Analysis) -> pd.DataFrame:
    """By id, the class that each spectrum was `called`, and whether that was `wrong`.

    These are the calls behind the verdict. Spectra that were never tested have no row.
    """
    cell = analysis.cell("held_out")
    if cell is None or not cell.predicted:
        return pd.DataFrame({"called": [], "wrong": []})
    called = np.array(cell.predicted)
    columns = {"called": np.array(analysis.classes)[called], "wrong": called != analysis.class_of}
    return pd.DataFrame(columns, index=list(analysis.ids))[called != UNTESTED]
