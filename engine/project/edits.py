"""The changes that can be made to a project. Each is one record of the journal.

An edit's `apply` takes contents and returns the changed ones. Its `inverse`, if it can be undone,
takes the contents from before the edit and returns the edit that restores them.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import (
    Field,
    PlainSerializer,
    PlainValidator,
    SerializationInfo,
    ValidationInfo,
    model_validator,
)

from ..base.wording import timestamp
from ..data.labels import column, find_label
from ..data.plan import Design, Event, Run, RunState
from ..declared import Declared
from ..preprocessing.recipe import Recipe
from ..roles import Roles
from .contents import Block, Contents, Decision, LogEntry, Matches, StoredResult, used_columns
from .growing import GrowingTable
from .parts import RESERVED


def _set_arrays_aside(block: Block, info: SerializationInfo) -> tuple[int, float | None, bool]:
    arrays = info.context
    assert arrays is not None
    arrays += [block.ids, block.axis, block.intensity]
    return len(arrays) - 3, block.laser_nm, block.pixels


def _take_arrays_back(value: Block | list, info: ValidationInfo) -> Block:
    if isinstance(value, Block):
        return value
    assert info.context is not None
    ids, axis, intensity = info.context[value[0] : value[0] + 3]
    return Block(ids, axis, intensity, *value[1:])


# In JSON a block only points into a list of arrays, which the journal stores as they are.
JournalledBlock = Annotated[
    Block, PlainValidator(_take_arrays_back), PlainSerializer(_set_arrays_aside)
]


class AddSpectra(Declared):
    """Adds spectra. `origin` and `labels` are columns with one text for each of `ids`."""

    edit: Literal["add"] = "add"
    ids: list[int]
    blocks: tuple[JournalledBlock, ...]
    origin: dict[str, list[str]]
    labels: dict[str, list[str]]

    def apply(self, contents: Contents) -> Contents:
        """The contents with these spectra after the others."""
        return replace(
            contents,
            blocks=contents.blocks + self.blocks,
            origin_table=contents.origin_table.with_rows(self.ids, self.origin),
            label_table=contents.label_table.with_rows(self.ids, self.labels),
            next_id=max(contents.next_id, max(self.ids) + 1),
        )

    def numbered_from(self, first: int) -> AddSpectra:
        """The same spectra, with their ids moved to start at `first`."""
        by = first - self.ids[0]
        blocks = tuple(replace(block, ids=block.ids + by) for block in self.blocks)
        return self.model_copy(update={"ids": [key + by for key in self.ids], "blocks": blocks})

    def inverse(self, contents: Contents) -> RemoveSpectra:
        """The edit that removes these spectra again."""
        return RemoveSpectra(ids=self.ids)


class RemoveSpectra(Declared):
    """Removes spectra. It is used only to undo an import, whose files still exist."""

    edit: Literal["remove"] = "remove"
    ids: list[int]

    def apply(self, contents: Contents) -> Contents:
        """The contents without these spectra, and without labels that only they had."""
        stays = np.ones(contents.next_id, bool)
        stays[self.ids] = False
        blocks = (block.take(stays[block.ids]) for block in contents.blocks)
        return replace(
            contents,
            blocks=tuple(block for block in blocks if len(block.ids)),
            origin_table=GrowingTable(contents.origin.drop(self.ids)),
            label_table=GrowingTable(used_columns(contents.labels.drop(self.ids))),
        )


class SetLabel(Declared):
    """Sets one label's value for some spectra, by id. "" clears a value."""

    edit: Literal["label"] = "label"
    name: str
    values: dict[int, str]

    def apply(self, contents: Contents) -> Contents:
        """The contents with these values. A label that is left all empty is dropped."""
        labels = contents.labels.copy(deep=False)
        values = column(labels, self.name).copy()
        values.loc[list(self.values)] = list(self.values.values())
        labels[find_label(labels.columns, self.name) or self.name] = values
        return replace(contents, label_table=GrowingTable(used_columns(labels)))

    def inverse(self, contents: Contents) -> SetLabel:
        """The edit that gives these spectra the values that they have in `contents`."""
        return SetLabel(
            name=find_label(contents.labels.columns, self.name) or self.name,
            values=column(contents.labels, self.name).loc[list(self.values)].to_dict(),
        )


class Decide(LogEntry):
    """Keep or reject by hand. The log only grows: undoing adds to it too."""

    edit: Literal["decide"] = "decide"

    @classmethod
    def now(
        cls, ids: np.ndarray, keep: bool | None, reason: str = "", blind: bool = False
    ) -> Decide:
        """Keep or reject these ids, dated now. `keep=None` hands them back to the rules."""
        made = None if keep is None else Decision(keep=keep, reason=reason, blind=blind)
        return cls(decisions=dict.fromkeys(ids.tolist(), made), time=timestamp())

    def apply(self, contents: Contents) -> Contents:
        """The contents with these decisions in force, and added to the log."""
        everything = contents.decisions | self.decisions
        entry = LogEntry(decisions=self.decisions, time=self.time, undoing=self.undoing)
        return replace(
            contents,
            decisions={key: made for key, made in everything.items() if made},
            decision_log=(*contents.decision_log, entry),
        )

    def inverse(self, contents: Contents) -> Decide:
        """The edit that restores the decisions that `contents` has on these spectra."""
        earlier = {key: contents.decisions.get(key) for key in self.decisions}
        return Decide(decisions=earlier, time=self.time, undoing=True)


class SetRecipe(Declared):
    """Replaces the recipe for preprocessing."""

    edit: Literal["recipe"] = "recipe"
    recipe: Recipe

    def apply(self, contents: Contents) -> Contents:
        """The contents with this recipe."""
        return replace(contents, recipe=self.recipe)

    def inverse(self, contents: Contents) -> SetRecipe:
        """The edit that restores the recipe of `contents`."""
        return SetRecipe(recipe=contents.recipe)


class SetRoles(Declared):
    """Chooses which labels are the target, the batch and the unit."""

    edit: Literal["roles"] = "roles"
    roles: Roles

    def apply(self, contents: Contents) -> Contents:
        """The contents with these roles."""
        return replace(contents, roles=self.roles)

    def inverse(self, contents: Contents) -> SetRoles:
        """The edit that restores the roles of `contents`."""
        return SetRoles(roles=contents.roles)


class AddResult(Declared):
    """Stores a result as JSON. It cannot be undone: every analysis tried stays on record."""

    edit: Literal["result"] = "result"
    kind: str
    text: str

    @model_validator(mode="after")
    def _can_name_a_dataset(self) -> Self:
        if not self.kind.isidentifier() or self.kind in RESERVED:
            raise ValueError(f'a kind of result cannot be called "{self.kind}"')
        return self

    def apply(self, contents: Contents) -> Contents:
        """The contents with this result after the others."""
        return replace(contents, results=(*contents.results, StoredResult(self.kind, self.text)))


class SetDesign(Declared):
    """Replaces the plates and the method that are to be measured."""

    edit: Literal["design"] = "design"
    design: Design

    def apply(self, contents: Contents) -> Contents:
        """The contents with this design."""
        return replace(contents, design=self.design)

    def inverse(self, contents: Contents) -> SetDesign:
        """The edit that restores the design of `contents`."""
        return SetDesign(design=contents.design)


class SetMatches(Declared):
    """Stores the user's corrections to the calibration by the spectrum with id `standard`."""

    edit: Literal["matches"] = "matches"
    standard: int
    matches: Matches

    def apply(self, contents: Contents) -> Contents:
        """The contents with these corrections. Ones that change nothing are not kept."""
        everything = contents.matches | {self.standard: self.matches}
        return replace(contents, matches={k: m for k, m in everything.items() if m != Matches()})

    def inverse(self, contents: Contents) -> SetMatches:
        """The edit that restores the corrections that `contents` has for this standard."""
        earlier = contents.matches.get(self.standard, Matches())
        return SetMatches(standard=self.standard, matches=earlier)


class SetChoice(Declared):
    """Replaces the JSON that is kept under a topic. "" removes it."""

    edit: Literal["choice"] = "choice"
    topic: str
    text: str

    def apply(self, contents: Contents) -> Contents:
        """The contents with this text under the topic."""
        everything = contents.choices | {self.topic: self.text}
        return replace(contents, choices={key: text for key, text in everything.items() if text})

    def inverse(self, contents: Contents) -> SetChoice:
        """The edit that restores what `contents` has under the topic."""
        return SetChoice(topic=self.topic, text=contents.choices.get(self.topic, ""))


class StartRun(Declared):
    """Records the plan of a run that begins. It cannot be undone."""

    edit: Literal["run"] = "run"
    run: Run

    def apply(self, contents: Contents) -> Contents:
        """The contents with this run after the others."""
        return replace(contents, runs=(*contents.runs, self.run))


class AdvanceRun(Declared):
    """Records the progress of `contents.runs[number]`. It cannot be undone."""

    edit: Literal["advance"] = "advance"
    number: int
    visits_done: int
    state: RunState
    message: str
    instrument_seconds: float
    events: tuple[Event, ...] = ()

    def apply(self, contents: Contents) -> Contents:
        """The contents with that run's progress brought up to date."""
        runs = list(contents.runs)
        changes = self.model_dump(exclude={"edit", "number", "events"})
        changes["log"] = runs[self.number].log + self.events
        runs[self.number] = runs[self.number].model_copy(update=changes)
        return replace(contents, runs=tuple(runs))


Setting = SetLabel | SetRecipe | SetRoles | SetDesign | SetMatches | SetChoice


class Several(Declared):
    """Edits that are stored, and undone, as one."""

    edit: Literal["several"] = "several"
    edits: tuple[
        Annotated[Setting | AddSpectra | RemoveSpectra | Decide, Field(discriminator="edit")], ...
    ]

    def apply(self, contents: Contents) -> Contents:
        """The contents after each edit in turn."""
        for edit in self.edits:
            contents = edit.apply(contents)
        return contents

    def inverse(self, contents: Contents) -> Several:
        """The inverse of each edit, the last first."""
        inverses = []
        for edit in self.edits:
            assert not isinstance(edit, RemoveSpectra), "an undoing is not undone, but redone"
            inverses.append(edit.inverse(contents))
            contents = edit.apply(contents)
        return Several(edits=tuple(reversed(inverses)))


Undoable = AddSpectra | Decide | Setting | Several
Edit = Annotated[
    Undoable | RemoveSpectra | AddResult | StartRun | AdvanceRun, Field(discriminator="edit")
]
