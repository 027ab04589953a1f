"""What the measured plates would have scored with fewer sites, frames or plates."""

from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean

import numpy as np
import pandas as pd

from ..base.errors import UserError
from ..base.parallel import threads
from ..base.wording import count
from ..data.labels import column
from ..models import MODELS
from ..preprocessing.noise import local_noise
from ..presentation.chart import Chart
from ..presentation.colours import PALETTE
from ..presentation.series import Graph, Series, series_chart
from ..progress import Progress
from ..project.contents import Contents, merged
from ..roles import Roles
from ..validation import splits
from ..validation.analysis import Settings
from ..validation.cross_validation import cross_validate
from ..validation.study import Study, make_study

KINDS = ("sites", "frames", "plates")
# Each point is the mean of this many random draws, and is at about these shares of what was used.
_DRAWS, _SHARES = 4, (1 / 8, 1 / 4, 1 / 2)
# A smaller rise of the MCC is within the scatter of the draws.
_LEAST_GAIN = 0.03


@dataclass(frozen=True, eq=False)
class Curves:
    """table: a row for each point, with its `kind`, the `number` of those, `hours` and `score`.

    by_wells: whether wells were held out, for want of a second plate.
    """

    table: pd.DataFrame
    target: str
    by_wells: bool
    simulated: bool

    def gains(self) -> pd.DataFrame:
        """By kind: what its last step gained in `score`, and cost in `hours`."""
        steps = self.table.groupby("kind")[["hours", "score"]]
        return steps.agg(lambda own: own.diff().iloc[-1]).dropna()

    @property
    def advice(self) -> str:
        """Where the next hour is best spent."""
        gains, now = self.gains(), self.table.loc[self.table["hours"].idxmax()]
        said = f"{now['hours']:.1f} hours of exposure gave an MCC of {now['score']:.2f} by well. "
        gains = gains[gains["score"] >= _LEAST_GAIN]
        if len(gains):
            best = (gains["score"] / gains["hours"]).idxmax()
            said += (
                f"The next hour is best spent on more {best}: their last step gained "
                f"{gains.at[best, 'score']:.2f} in {gains.at[best, 'hours']:.1f} hours."
            )
        else:
            said += "Half the sites or frames did as well. Spend the next hour on a new plate."
        flattered = " With one plate, wells were held out, which flatters. Measure two more."
        return said + flattered * self.by_wells


def learning_curves(contents: Contents, roles: Roles, progress: Progress) -> Curves:
    """The SVM's MCC by well on held-out plates, for less and less of what was measured."""
    labels = contents.sample_labels
    origin = contents.origin.loc[labels.index]
    frames, exposure_ms = (
        pd.to_numeric(column(origin, n), errors="coerce") for n in ("averages", "exposure_ms")
    )
    if not len(labels) or frames.isna().any() or exposure_ms.isna().any():
        raise UserError("This needs spectra whose exposure and averages are known, as a run's are.")
    if roles.target is None:
        raise UserError("This needs a label with classes, such as strain.")
    by_wells = column(labels, roles.batch).nunique() < 2
    settings = Settings(roles=Roles(target=roles.target, batch="well") if by_wells else roles)
    study = make_study(contents, settings, progress)
    if study.untestable:
        raise UserError(study.untestable)
    rng, hours = np.random.default_rng(0), float((frames * exposure_ms).sum() / 3.6e6)
    wells = study.unit_of if study.well_of is None else study.well_of
    everything, whole = np.arange(len(wells)), _score(study, np.arange(len(wells)), progress)
    sites, rows = round(np.bincount(wells).mean()), list[tuple[str, int, float, float]]()
    for number in _fewer(sites):
        progress.update(0.3 * number / sites, "Trying fewer sites")
        ranks = [pd.Series(rng.random(len(wells))).groupby(wells).rank() for _ in range(_DRAWS)]
        score = fmean([_score(study, everything[each <= number], progress) for each in ranks])
        rows.append(("sites", number, hours * (ranks[0] <= number).mean(), score))
    for number in _fewer(most := round(frames.mean())):
        progress.update(0.3 + 0.5 * number / most, "Trying fewer frames")
        noisier = make_study(_with_frames(contents, frames, number, rng), settings, progress)
        score = _score(noisier, np.arange(len(noisier.spectra)), progress)
        rows.append(
            (
                "frames",
                number,
                float((frames.clip(upper=number) * exposure_ms).sum() / 3.6e6),
                score,
            )
        )
    plates = 1 if by_wells else len(study.batches)
    for number in sorted({*_fewer(plates), plates - 1} - {0, 1}):
        progress.update(0.8, "Trying fewer plates")
        some = _some_of(plates, number, rng)
        score = fmean(
            [_score(study, everything[np.isin(study.batch_of, each)], progress) for each in some]
        )
        rows.append(("plates", number, hours * number / plates, score))
    rows += [(kind, n, hours, whole) for kind, n in zip(KINDS, (sites, most, plates), strict=True)]
    table = pd.DataFrame(rows, columns=["kind", "number", "hours", "score"])
    return Curves(table, str(roles.target), by_wells, contents.simulated)


def curves_chart(curves: Curves) -> Chart:
    """The three curves, which meet at what was measured."""
    lines = []
    for kind, colour in zip(KINDS, PALETTE, strict=False):
        own = curves.table[curves.table["kind"] == kind]
        name = f"{kind.title()}: {', '.join(map(str, own['number']))}"
        x, y = own["hours"].to_numpy(), own["score"].to_numpy()
        lines += [Series(name, colour, x, y, "limit"), Series(name, colour, x, y, "dots")]
    held = "wells" if curves.by_wells else "plates"
    caption = (
        f"The SVM's MCC for {curves.target}, by well on held-out {held}, with less measured. "
        f"Sites and plates were drawn at random, up to {count(_DRAWS, 'time')}. Fewer frames were "
        "imitated by adding noise. Hours count the exposure of samples alone."
    )
    graph = Graph(lines, "MCC by well", "Hours of exposure")
    return series_chart("Score against hours", [graph], caption, curves.simulated)


def _fewer(number: int) -> list[int]:
    return sorted({max(round(number * share), 1) for share in _SHARES} - {number})


def _some_of(plates: int, number: int, rng: np.random.Generator) -> list[np.ndarray]:
    if plates <= _DRAWS:
        return [np.array(each) for each in combinations(range(plates), number)][:_DRAWS]
    return [rng.permutation(plates)[:number] for _ in range(_DRAWS)]


def _score(study: Study, rows: np.ndarray, progress: Progress) -> float:
    """Of these rows of the study alone. 0 if they cannot be scored."""
    lesson = study.lesson(progress).take(rows)
    folds = splits.held_out(np.unique(lesson.batches, return_inverse=True)[1], 0)
    with threads() as pool:
        predicted = cross_validate(pool, MODELS["svm"], lesson, folds).wait(progress).predicted
    wells = study.unit_of if study.well_of is None else study.well_of
    return lesson.target.score_by_group(predicted, wells[rows]) or 0


def _with_frames(
    contents: Contents, frames: pd.Series, number: int, rng: np.random.Generator
) -> Contents:
    """The contents with as much noise in each sample as a mean of only this many frames has."""
    more, blocks = np.sqrt((frames / number - 1).clip(lower=0)), []
    more = more.reindex(range(contents.next_id), fill_value=0).to_numpy()
    for block in merged(contents.blocks):
        counts = block.intensity.astype(float)
        noise = local_noise(counts) * more[block.ids, None] * rng.standard_normal(counts.shape)
        is_clipped = counts == counts.max(axis=1, keepdims=True)  # Saturation must still show.
        blocks.append(replace(block, intensity=np.where(is_clipped, counts, counts + noise)))
    return replace(contents, blocks=tuple(blocks))
