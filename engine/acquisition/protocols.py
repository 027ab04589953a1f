"""A protocol: the settings, the type of plate and the recipe, to use again in another study."""

import tomllib
from pathlib import Path

import tomli_w
from pydantic import Field, ValidationError

from ..base.errors import UserError, explain_invalid, newer_release
from ..base.files import replacing
from ..base.text import decode
from ..data.plan import Design, Method, Shuffling
from ..data.plate import PlateType, plate_type
from ..declared import Declared, changed
from ..preprocessing.recipe import Recipe, load_recipe, parse_step
from ..project.contents import Contents
from ..project.edits import SetRecipe, Several
from ..project.store import read_project
from . import coverage, layouts
from .relabelling import redesign

FORMAT_VERSION = 1


class Protocol(Declared):
    """As its TOML file has it."""

    format_version: int = Field(FORMAT_VERSION, ge=1)
    shuffling: Shuffling = "wells"
    plate: PlateType = Field(default_factory=lambda: plate_type(96))
    method: Method
    recipe: Recipe = Field(default_factory=lambda: load_recipe("standard"))

    @classmethod
    def of(cls, design: Design, kind: PlateType, recipe: Recipe) -> "Protocol":
        return cls(shuffling=design.shuffling, plate=kind, method=design.method, recipe=recipe)

    def applied_to(self, contents: Contents) -> Several:
        """The edit that gives a project this protocol. Only plates with no samples change type."""
        design, measured = layouts.first_design(contents), coverage.measured_plates(contents)
        for plate in design.plates:
            if plate.is_draft and not any(well.holds_cells for well in plate.wells.values()):
                design = design.with_plate(layouts.with_kind(plate, self.plate))
        if all(plate.kind != self.plate for plate in design.plates):
            design = design.with_plate(layouts.new_plate(design, self.plate, measured))
        design = changed(design, method=self.method, shuffling=self.shuffling)
        return Several(edits=(redesign(contents, design), SetRecipe(recipe=self.recipe)))


def save_protocol(protocol: Protocol, path: Path) -> None:
    """Write it as TOML, with every setting spelled out."""
    with replacing(path) as file:
        tomli_w.dump(protocol.model_dump(), file)


def load_protocol(path: Path) -> Protocol:
    """From its TOML file, or from the project of an earlier study."""
    if path.suffix.lower() == ".h5":
        contents = read_project(path)
        if not contents.design.plates:
            raise UserError(f"No plate was designed in {path.name}, so it has no protocol.")
        method = contents.runs[-1].method if contents.runs else contents.design.method
        design = changed(contents.design, method=method)
        return Protocol.of(design, design.plates[0].kind, contents.recipe)
    try:
        written = tomllib.loads(decode(path.read_bytes()))
    except (OSError, tomllib.TOMLDecodeError, UserError) as error:
        raise UserError(f"Cannot read the protocol {path}: {error}") from error
    if isinstance(version := written.get("format_version"), int) and "steps" in written:
        raise UserError(f"{path} is a recipe and no protocol. Load it in Review.")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise newer_release(path, version, FORMAT_VERSION)
    try:
        protocol = Protocol.model_validate(written)
        for step in protocol.recipe.steps:
            parse_step(step.model_dump())
    except (ValidationError, UserError) as error:
        cause = explain_invalid(error) if isinstance(error, ValidationError) else error
        raise UserError(f"{path} is not a valid protocol: {cause}.") from error
    return protocol
