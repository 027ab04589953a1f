"""Everything that a project holds, as one immutable value."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from pydantic import Field

from ..data.plan import SAMPLE, Design, Run
from ..data.spectra import Spectra, ascending
from ..declared import Declared
from ..preprocessing.recipe import Recipe, load_recipe
from ..roles import Roles
from .growing import GrowingTable, text_table

SIMULATOR = "simulator"
ORIGIN_COLUMNS = ("role", "source", "digest", "device")


@dataclass(frozen=True, eq=False)
class Block:
    """Raw spectra that share an axis, in the order and precision in which they came.

    ids: (spectra,). axis: (points,). intensity: (spectra, points).
    The axis is Raman shift in cm⁻¹, wavelength in nm where `laser_nm` is given, or `pixels`.
    """

    ids: np.ndarray
    axis: np.ndarray
    intensity: np.ndarray
    laser_nm: float | None = None
    pixels: bool = False

    def __post_init__(self) -> None:
        for values in (self.ids, self.axis, self.intensity):
            values.flags.writeable = False

    @property
    def shift(self) -> np.ndarray:
        """The axis as Raman shift in cm⁻¹, (points,). An axis of pixels is left as it is."""
        return self.axis if self.laser_nm is None else 1e7 / self.laser_nm - 1e7 / self.axis

    def take(self, rows: np.ndarray) -> Block:
        """The spectra for which the mask `rows`, (spectra,), is true."""
        if rows.all():
            return self
        return replace(self, ids=self.ids[rows], intensity=self.intensity[rows])


def by_axis(blocks: tuple[Block, ...]) -> list[list[Block]]:
    """The blocks in groups that share an axis, in the order of their first ids."""
    found = defaultdict(list)
    for block in sorted(blocks, key=lambda block: block.ids[0]):
        found[block.axis.tobytes(), block.laser_nm, block.pixels].append(block)
    return list(found.values())


def merged(blocks: tuple[Block, ...]) -> tuple[Block, ...]:
    """The same spectra in one block for each axis."""
    joined = []
    for block, *others in by_axis(blocks):
        if others:
            ids = np.concatenate([each.ids for each in (block, *others)])
            intensity = np.concatenate([each.intensity for each in (block, *others)])
            block = replace(block, ids=ids, intensity=intensity)
        joined.append(block)
    return tuple(joined)


@dataclass(frozen=True, eq=False)
class StoredResult:
    """A result as JSON text, which storage never reads. So any kind is kept, known or not."""

    kind: str
    text: str


class Decision(Declared):
    """The user's own keep or reject, which overrules the quality rules."""

    keep: bool
    reason: str = ""
    # Whether the target was hidden while it was made.
    blind: bool = False


class Matches(Declared):
    """The user's corrections to the calibration by one standard.

    `peaks` gives each known band the position of its peak, or None to leave the band out.
    """

    used: bool = True
    peaks: dict[float, float | None] = Field(default_factory=dict)


class LogEntry(Declared):
    """Decisions that were made together, by id. None hands a spectrum back to the rules."""

    decisions: dict[int, Decision | None]
    time: str
    undoing: bool = False


@dataclass(frozen=True, eq=False)
class Contents:
    """All of a project's spectra, labels, settings and results.

    Ids rise in the order of import and are never used twice. They index `origin` and `labels`.
    """

    blocks: tuple[Block, ...] = ()
    origin_table: GrowingTable = field(
        default_factory=lambda: GrowingTable(text_table([], {name: [] for name in ORIGIN_COLUMNS}))
    )
    label_table: GrowingTable = field(default_factory=lambda: GrowingTable(text_table([], {})))
    next_id: int = 0
    recipe: Recipe = field(default_factory=lambda: load_recipe("standard"))
    roles: Roles = field(default_factory=Roles)
    decisions: dict[int, Decision] = field(default_factory=dict)
    decision_log: tuple[LogEntry, ...] = ()
    matches: dict[int, Matches] = field(default_factory=dict)
    results: tuple[StoredResult, ...] = ()
    design: Design = field(default_factory=Design)
    runs: tuple[Run, ...] = ()
    # By topic, JSON text that storage never reads. See `choices.py`.
    choices: dict[str, str] = field(default_factory=dict)

    @property
    def origin(self) -> pd.DataFrame:
        """A row of text for each spectrum, by id, with all that is known of its measuring.

        It always has role (sample, blank, dark or a standard's material), source, digest (the
        source's SHA-256) and device.
        """
        return self.origin_table.frame

    @property
    def labels(self) -> pd.DataFrame:
        """A row of text for each spectrum of any role, by id. "" means no label."""
        return self.label_table.frame

    def counts(self, key: int) -> np.ndarray:
        """The raw intensities, (points,), of the spectrum with id `key`, in its axis's order."""
        return next(b.intensity[b.ids == key][0] for b in reversed(self.blocks) if key in b.ids)

    def ids(self, role: str) -> np.ndarray:
        """The ids, ascending, of the spectra with this role, such as SAMPLE or BLANK."""
        return self.origin.index[self.origin["role"] == role].to_numpy()

    @property
    def sample_labels(self) -> pd.DataFrame:
        """The rows of `labels` that are samples, without the labels that no sample has."""
        # Cached with the table of labels, since most edits leave that as it is.
        return self.label_table.derived(
            "samples", lambda: used_columns(self.labels.loc[self.ids(SAMPLE)])
        )

    @cached_property
    def simulated(self) -> bool:
        """Whether any spectrum came from the simulator."""
        return bool((self.origin["device"] == SIMULATOR).any())

    def checksums(self, ids: np.ndarray | None = None) -> pd.Series:
        """By id, a hash of the intensities of these spectra, or of all. Copies have the same."""
        wanted = None if ids is None else set(ids.tolist())
        return pd.Series(
            {
                key: hashlib.sha1(row.astype(np.float32).tobytes()).hexdigest()
                for block in self.blocks
                for key, row in zip(block.ids.tolist(), block.intensity, strict=True)
                if wanted is None or key in wanted
            }
        )

    def raw(self, ids: np.ndarray) -> list[Spectra]:
        """These spectra in float64 over ascending Raman shift: one `Spectra` for each axis."""
        wanted = np.zeros(self.next_id, bool)
        wanted[ids] = True
        present = (block for block in self.blocks if wanted[block.ids].any())
        parts = []
        for block in merged(tuple(block.take(wanted[block.ids]) for block in present)):
            shift, intensity = ascending(block.shift, block.intensity.astype(float, copy=False))
            parts.append(Spectra(shift, intensity, self.labels.loc[block.ids]))
        return parts


def used_columns(labels: pd.DataFrame) -> pd.DataFrame:
    """The table without the columns that are empty in every row."""
    return labels[[name for name in labels.columns if (labels[name] != "").any()]]
