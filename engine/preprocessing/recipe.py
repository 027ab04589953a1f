"""A recipe is an ordered list of steps, written as TOML."""

from __future__ import annotations

import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field, ValidationError

from ramanplate.engine.declared import Declared
from ramanplate.engine.errors import UserError, explain_invalid
from ramanplate.engine.preprocessing.baseline import ModPoly
from ramanplate.engine.preprocessing.basic import Area, Background, Crop, SavitzkyGolay
from ramanplate.engine.preprocessing.despike import Despike
from ramanplate.engine.preprocessing.step import Transform
from ramanplate.engine.preprocessing.whitaker_hayes import WhitakerHayes
from ramanplate.engine.quality.published import Elbow, LowMean
from ramanplate.engine.quality.rules import Dim, Outlier, Saturated
from ramanplate.engine.text import decode

AnyTransform = Despike | WhitakerHayes | Background | Crop | SavitzkyGolay | ModPoly | Area
AnyRule = Saturated | Dim | Outlier | LowMean | Elbow

PRESETS = ("standard", "yeast-plates", "yeast-plates-code", "none")
FORMAT_VERSION = 1


class Recipe(Declared):
    format_version: int = Field(FORMAT_VERSION, ge=1, le=FORMAT_VERSION)
    name: str
    description: str = ""
    steps: tuple[Annotated[AnyTransform | AnyRule, Field(discriminator="step")], ...] = ()

    @property
    def limits(self) -> tuple[float, float]:
        """The range, in cm⁻¹, that the crops leave."""
        crops = [(-np.inf, np.inf), *(step.limits for step in self.steps if isinstance(step, Crop))]
        return max(low for low, _ in crops), min(high for _, high in crops)

    @property
    def stages(self) -> list[str]:
        """The names under which values can be looked at, in order."""
        steps = (step.stage for step in self.steps if isinstance(step, Transform))
        return ["raw", *dict.fromkeys(steps), "processed"]

    def with_range(self, low: float, high: float) -> Recipe:
        """With its last crop replaced, and any earlier one widened to let the range through."""
        try:
            crop = Crop(low=low, high=high)
        except ValidationError as error:
            raise UserError(f"Cannot use {low:g}:{high:g}: {explain_invalid(error)}.") from error
        steps = list(self.steps)
        crops = [(at, step) for at, step in enumerate(steps) if isinstance(step, Crop)]
        for at, step in crops:
            steps[at] = Crop(low=min(step.low, low), high=step.high and max(step.high, high))
        if crops:
            steps[crops[-1][0]] = crop
        else:
            steps.insert(0, crop)
        return self.model_copy(update={"steps": tuple(steps)})


def load_recipe(name_or_path: str) -> Recipe:
    """A preset by its name, or a recipe file."""
    path = Path(name_or_path)
    source = (
        files("ramanplate.resources") / "recipes" / f"{name_or_path.lower()}.toml"
        if name_or_path.lower() in PRESETS
        else path
    )
    if not source.is_file():
        raise UserError(
            f'There is no recipe "{name_or_path}". Give a TOML file or one of: '
            f"{', '.join(PRESETS)}."
        )
    try:
        return Recipe.model_validate(
            {"name": path.stem, **tomllib.loads(decode(source.read_bytes()))}
        )
    except ValidationError as error:
        raise UserError(f"{path} is not a valid recipe: {explain_invalid(error)}.") from error
    except (OSError, tomllib.TOMLDecodeError, UserError) as error:
        raise UserError(f"Cannot read the recipe {path}: {error}") from error
