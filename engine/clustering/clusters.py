"""Clustering the kept spectra, once the differences between batches are taken out."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..base.errors import UserError
from ..base.wording import count
from ..data.labels import column, distinct
from ..data.spectra import Spectra, means_by_number
from ..processing import Processed
from ..progress import Progress
from ..project.contents import Contents
from ..roles import batch_names
from ..validation.analysis import Settings
from ..validation.inputs import check_some_are_kept
from ..validation.left_out import left_out_notes
from ..validation.provenance import recorded
from .gaps import DEEP, Cloud, deepest_gap, k_means, parted
from .result import Asked, Clustering

COMPONENTS = 10
# Everything is learned from at most this many spectra, at random. The others are then placed.
MOST_LEARNED = 3000
FEWEST = 10
# Smaller batches are not centred: their means would hold the clusters, more than the day.
SMALLEST_BATCH = 5
_LEAVES = 30
# Beside k-means the tree is only looked at, and is grown from at most this many.
_MOST_IN_A_SKETCH = 800


def find_clusters(
    contents: Contents, settings: Settings, processed: Processed, asked: Asked, progress: Progress
) -> Clustering:
    """The clusters among `processed`, which these settings gave. The target has no say in them.

    Store the result with `project.record(result.as_edit())`.
    """
    roles, excluded = settings.roles, processed.excluded(contents.decisions)
    check_some_are_kept(excluded, excluded, (), processed.recipe)
    is_kept = (excluded == "").to_numpy()
    kept = processed.spectra if is_kept.all() else processed.spectra.take(is_kept)
    some = np.sort(np.random.default_rng(settings.seed).permutation(len(kept))[:MOST_LEARNED])
    if len(kept) < max(FEWEST, asked.number or 0) or not np.ptp(kept.intensity[some], axis=0).any():
        raise UserError(
            f"Clusters need {max(FEWEST, asked.number or 0)} or more kept spectra that differ, "
            f"and there are {count(len(kept))}."
        )
    names, values = batch_names(kept.labels, roles.batch), column(kept.labels, roles.target)
    batches, classes = _values(names), _values(values)
    batch_of = pd.Index(batches).get_indexer(names)
    centred_by = np.where(np.bincount(batch_of)[batch_of] >= SMALLEST_BATCH, batch_of + 1, 0)
    progress.update(0, "Looking for gaps")
    scores, batch_share = _scores(kept, centred_by, some, settings.seed)
    samples = processed.context.neighbours[kept.ids].to_numpy()
    cloud = Cloud(scores, centred_by, samples).take(some)
    part_of = parted(cloud, settings.seed, progress)
    suggested = int(part_of.max()) + 1
    singly = replace(cloud, sample_of=np.arange(len(some)))
    number, start = asked.number or suggested, None
    space = scores
    if number == suggested > 1:
        space = _around_parts(scores, centred_by, some, part_of)
        start = means_by_number(space[some], part_of)
    progress.update(0.7, "Clustering")
    cluster_of, tree, leaves = _clustered(space, some, number, start, asked, settings.seed)
    left_out = excluded[excluded != ""].to_dict()
    notes = [*processed.notes, *left_out_notes(contents, left_out, roles.batch)]
    members = np.eye(cluster_of.max() + 1, dtype=kept.intensity.dtype)[cluster_of].T
    return Clustering(
        **recorded(contents, settings, processed, kept.shift, left_out, notes),
        question=asked,
        spectra=len(excluded),
        ids=kept.ids.tolist(),
        cluster_of=cluster_of.tolist(),
        scores=(np.linalg.svd(space[some], full_matrices=False)[2][:2] @ space.T).tolist(),
        batches=tuple(batches),
        batch_of=batch_of.tolist(),
        classes=tuple(classes),
        class_of=pd.Index(classes).get_indexer(values).tolist(),
        components=scores.shape[1],
        suggested=suggested,
        lumps=suggested == 1 and deepest_gap(singly, settings.seed)[0] >= DEEP,
        batch_share=batch_share,
        means=(members @ kept.intensity / members.sum(axis=1, keepdims=True)).tolist(),
        tree=tree.tolist(),
        leaves=leaves.tolist(),
    )


def _values(texts: pd.Series) -> list[str]:
    return [*distinct(texts), *[""] * bool((texts == "").any())]


def _scores(
    kept: Spectra, batch_of: np.ndarray, some: np.ndarray, seed: int
) -> tuple[np.ndarray, float]:
    """On the main components within batches, and the share of the variance between them."""
    from sklearn.utils.extmath import randomized_svd

    within, sizes = kept.intensity[some], np.bincount(batch_of[some])
    means = means_by_number(within, batch_of[some])
    within -= means[batch_of[some]]
    between = sizes @ ((means - np.average(means, 0, sizes)) ** 2).sum(axis=1)
    share = between / (between + np.vdot(within, within))
    # Single precision is twice as fast, and plenty for directions.
    scaled = within.astype(np.float32)
    axes = randomized_svd(scaled, min(COMPONENTS, *within.shape), n_iter=3, random_state=seed)[2]
    scores = (axes.astype(float) @ kept.intensity.T).T
    centred = scores - means_by_number(scores, batch_of)[batch_of]
    return centred, float(share) if np.ptp(batch_of) else 0


def _around_parts(
    scores: np.ndarray, batch_of: np.ndarray, some: np.ndarray, part_of: np.ndarray
) -> np.ndarray:
    """The scores, moved and scaled so that each part is a round cloud, the same in all batches.

    A batch that is rich in one part has its mean drawn towards it, so centring is not enough.
    """
    offsets = np.zeros((batch_of.max() + 1, scores.shape[1]))
    for _ in range(20):
        centres = means_by_number(scores[some] - offsets[batch_of[some]], part_of)
        moves = means_by_number(scores[some] - centres[part_of], batch_of[some])
        offsets[: len(moves)] = moves
    moved = scores - offsets[batch_of]
    _, sizes, axes = np.linalg.svd(moved[some] - centres[part_of], full_matrices=False)
    return moved @ axes.T / sizes.clip(1e-6 * np.linalg.norm(moved[some]))


def _clustered(
    space: np.ndarray,
    some: np.ndarray,
    number: int,
    start: np.ndarray | None,
    asked: Asked,
    seed: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each spectrum's cluster, the top of Ward's tree, and the commonest cluster of each leaf."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.cluster.vq import vq
    from scipy.spatial import KDTree

    is_ward = asked.method == "hierarchical"
    in_tree = some if is_ward else np.random.default_rng(seed).permutation(some)[:_MOST_IN_A_SKETCH]
    joins = linkage(space[in_tree], "ward")
    number = min(number, len(pd.DataFrame(space[some]).drop_duplicates()))
    if is_ward:
        found = fcluster(joins, number, "maxclust")[KDTree(space[some]).query(space)[1]]
    else:
        found = vq(space, k_means(space[some], number, seed, start))[0]
    cluster_of = pd.Series(found).value_counts().index.get_indexer(found)
    return cluster_of, *_top(joins, cluster_of[in_tree])


def _top(joins: np.ndarray, cluster_of: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The last joins as a tree of their own, and the commonest cluster under each of its leaves."""
    from scipy.cluster.hierarchy import to_tree

    top, nodes = joins[-(_LEAVES - 1) :].copy(), to_tree(joins, rd=True)[1]
    # Renumbered in order, the nodes under these joins become the leaves.
    old, new = np.unique(top[:, :2].astype(int), return_inverse=True)
    top[:, :2] = new.reshape(-1, 2)
    leaves = [np.bincount(cluster_of[nodes[at].pre_order()]).argmax() for at in old[: len(top) + 1]]
    sizes = [1.0] * len(leaves)
    for row in top:
        sizes.append(sizes[int(row[0])] + sizes[int(row[1])])
        row[3] = sizes[-1]
    return top, np.array(leaves)
