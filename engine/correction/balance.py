"""When centring each batch on its own mean would remove biology along with the batch effect."""

import numpy as np
import pandas as pd

from ..base.wording import count

FEWEST_IN_BATCH = 5
MOST_SHARE_GAP = 0.2


def reason_to_decline(
    batches: np.ndarray, classes: np.ndarray | None = None, units: np.ndarray | None = None
) -> str | None:
    """Why these spectra must not be corrected, if so. Each argument has one entry a spectrum."""
    sizes = pd.Series(batches).value_counts()
    if len(sizes) < 2:
        return "There is only one batch, so there is no difference between batches to correct."
    if sizes.min() < FEWEST_IN_BATCH:
        return (
            f"Batch {sizes.idxmin()} has {count(sizes.min())}, and at least {FEWEST_IN_BATCH} are "
            "needed to tell a batch's effect from its samples."
        )
    if classes is None:
        return None
    spectra = pd.DataFrame({"batch": batches, "class": classes, "unit": units})
    for what, rows in (("spectra", spectra), ("units", spectra.drop_duplicates())):
        shares = pd.crosstab(rows["batch"], rows["class"], normalize="index")
        gaps = shares.max() - shares.min()
        if gaps.max() > MOST_SHARE_GAP + 1e-9:
            share = shares[gaps.idxmax()]
            return (
                f"{gaps.idxmax()} makes up {share.max():.0%} of the {what} in batch "
                f"{share.idxmax()} but {share.min():.0%} in batch {share.idxmin()}, so correcting "
                "the batches would also remove real differences between classes."
            )
    return None
