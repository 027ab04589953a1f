import numpy as np
import pandas as pd

from support.spectra import SHIFT, cells, imported, peak, processed


def flagged(tmp_path, rng, **places):
    rows = cells(400, rng)
    rows[[45, 46, 65]] += np.outer([3000, 1500, 700], peak(1560))
    rows[300] += 3000 * peak(640)
    pd.DataFrame(rows, columns=SHIFT).assign(**places).set_index(list(places)).to_csv(
        tmp_path / "m.csv"
    )
    flags = processed(imported([tmp_path / "m.csv"])[1]).flags
    return flags.index[flags == "outlier"].tolist()


def test_a_small_cell_stays_in_a_map_and_a_lone_speck_goes(tmp_path, rng):
    y, x = np.divmod(np.arange(400), 20)
    assert flagged(tmp_path, rng, x=x, y=y) == [300]


def test_without_positions_both_go(tmp_path, rng):
    assert flagged(tmp_path, rng, strain="a") == [45, 46, 65, 300]
