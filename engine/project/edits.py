"""The changes that can be made to a project. Each is one record of the journal."""

from __future__ import annotations

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
import pandas as pd
from pydantic import Field, PlainSerializer, PlainValidator, SerializationInfo, ValidationInfo

from ramanplate.engine.declared import Declared
from ramanplate.engine.labels import clean_name, clean_value, column, find_label
from ramanplate.engine.preprocessing.recipe import Recipe
from ramanplate.engine.project.contents import Block, Contents, Decision, text_table, used_columns
from ramanplate.engine.roles import Roles
from ramanplate.engine.validation.analysis import Analysis
from ramanplate.engine.wording import timestamp


def _set_arrays_aside(block: Block, info: SerializationInfo) -> tuple[int, float | None]:
    arrays = info.context
    assert arrays is not None
    arrays += [block.ids, block.axis, block.intensity]
    return len(arrays) - 3, block.laser_nm


def _take_arrays_back(value: Block | list, info: ValidationInfo) -> Block:
    if isinstance(value, Block):
        return value
    assert info.context is not None
    ids, axis, intensity = info.context[value[0] : value[0] + 3]
    return Block(ids, axis, intensity, value[1])


# In JSON a block only points into a list of arrays, which the journal stores as they are.
JournalledBlock = Annotated[
    Block, PlainValidator(_take_arrays_back), PlainSerializer(_set_arrays_aside)
]


class AddSpectra(Declared):
    edit: Literal["add"] = "add"
    ids: list[int]
    blocks: tuple[JournalledBlock, ...]
    origin: dict[str, list[str]]
    labels: dict[str, list[str]]

    def apply(self, contents: Contents) -> Contents:
        known = contents.labels.columns
        labels = {find_label(known, name) or name: values for name, values in self.labels.items()}
        return replace(
            contents,
            blocks=contents.blocks + self.blocks,
            origin=pd.concat([contents.origin, text_table(self.ids, self.origin)]),
            labels=pd.concat([contents.labels, text_table(self.ids, labels)]).fillna(""),
            next_id=max(contents.next_id, max(self.ids) + 1),
        )

    def inverse(self, contents: Contents) -> RemoveSpectra:
        return RemoveSpectra(ids=self.ids)


class RemoveSpectra(Declared):
    """Only ever the undoing of an import, whose files are still where they were."""

    edit: Literal["remove"] = "remove"
    ids: list[int]

    def apply(self, contents: Contents) -> Contents:
        stays = np.ones(contents.next_id, bool)
        stays[self.ids] = False
        blocks = (block.take(stays[block.ids]) for block in contents.blocks)
        return replace(
            contents,
            blocks=tuple(block for block in blocks if len(block.ids)),
            origin=contents.origin.drop(self.ids),
            labels=used_columns(contents.labels.drop(self.ids)),
        )


class SetLabel(Declared):
    edit: Literal["label"] = "label"
    name: str
    values: dict[int, str]

    @classmethod
    def typed(cls, name: str, value: str, ids: np.ndarray) -> SetLabel:
        name = clean_name(name)
        return cls(name=name, values=dict.fromkeys(ids.tolist(), clean_value(name, value)))

    def apply(self, contents: Contents) -> Contents:
        labels = contents.labels.copy()
        values = column(labels, self.name).copy()
        values.loc[list(self.values)] = list(self.values.values())
        labels[find_label(labels.columns, self.name) or self.name] = values
        return replace(contents, labels=used_columns(labels))

    def inverse(self, contents: Contents) -> SetLabel:
        return SetLabel(
            name=find_label(contents.labels.columns, self.name) or self.name,
            values=column(contents.labels, self.name).loc[list(self.values)].to_dict(),
        )


class Decide(Declared):
    """Keep or reject by hand. None hands a spectrum back to the rules."""

    edit: Literal["decide"] = "decide"
    decisions: dict[int, Decision | None]

    @classmethod
    def now(cls, ids: np.ndarray, keep: bool | None) -> Decide:
        made = None if keep is None else Decision(keep=keep, time=timestamp())
        return cls(decisions=dict.fromkeys(ids.tolist(), made))

    def apply(self, contents: Contents) -> Contents:
        everything = contents.decisions | self.decisions
        return replace(contents, decisions={key: made for key, made in everything.items() if made})

    def inverse(self, contents: Contents) -> Decide:
        return Decide(decisions={key: contents.decisions.get(key) for key in self.decisions})


class SetRecipe(Declared):
    edit: Literal["recipe"] = "recipe"
    recipe: Recipe

    def apply(self, contents: Contents) -> Contents:
        return replace(contents, recipe=self.recipe)

    def inverse(self, contents: Contents) -> SetRecipe:
        return SetRecipe(recipe=contents.recipe)


class SetRoles(Declared):
    edit: Literal["roles"] = "roles"
    roles: Roles

    def apply(self, contents: Contents) -> Contents:
        return replace(contents, roles=self.roles)

    def inverse(self, contents: Contents) -> SetRoles:
        return SetRoles(roles=contents.roles)


class AddAnalysis(Declared):
    """Has no inverse: the analyses that were tried are part of the record."""

    edit: Literal["analysis"] = "analysis"
    analysis: Analysis

    def apply(self, contents: Contents) -> Contents:
        return replace(contents, analyses=(*contents.analyses, self.analysis))


Undoable = AddSpectra | SetLabel | Decide | SetRecipe | SetRoles
Edit = Annotated[Undoable | RemoveSpectra | AddAnalysis, Field(discriminator="edit")]
