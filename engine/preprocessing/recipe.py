"""A recipe is an ordered list of steps, written as TOML."""

from __future__ import annotations

import tomllib
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import numpy as np
import tomli_w
from pydantic import BeforeValidator, Field, SerializeAsAny, ValidationError, model_validator

from ..base.errors import UserError, explain_invalid, newer_release
from ..base.files import replacing
from ..base.text import decode
from ..declared import Declared, changed
from .aligning import Align
from .baseline import ModPoly, Snip, Spline
from .despike import Despike
from .emsc import Emsc
from .library_baselines import AirPls, RubberBand
from .normalising import Area, MinMax, Peak, Snv, Vector
from .penalised import ArPls, AsLs
from .quality.outliers import Outlier
from .quality.published import Elbow, LowMean
from .quality.rules import Dim, Saturated
from .ranges import HIGHEST, LOWEST, Background, Calibrate, Crop, Cut
from .recipe_migrations import FORMAT_VERSION, migrated
from .response import Intensity
from .smoothing import Derivative, Gaussian, SavitzkyGolay, Whittaker
from .step import Range, Step, Transform, UnknownStep
from .whitaker_hayes import WhitakerHayes

# In the order in which the recipe editor offers them.
STEPS: list[type[Step]] = [
    *(Despike, WhitakerHayes, Calibrate, Align, Background, Intensity, Crop, Cut),
    *(SavitzkyGolay, Whittaker, Gaussian, Derivative),
    *(ModPoly, Spline, AsLs, AirPls, ArPls, Snip, RubberBand),
    *(Area, Vector, Snv, Peak, MinMax, Emsc),
    *(Saturated, Dim, Outlier, LowMean, Elbow),
]
PRESETS = ("standard", "yeast-plates", "yeast-plates-code", "single-cell", "none")
_EDITED = ", edited"


def parse_step(written: dict) -> Step:
    """The step that this plain data describes. Raises UserError if there is no such step."""
    known = {kind.model_fields["step"].default: kind for kind in STEPS}
    if (name := str(written.get("step"))) not in known:
        raise UserError(f'there is no step "{name}". The steps are: {", ".join(known)}')
    try:
        return known[name].model_validate(written)
    except ValidationError as error:
        raise UserError(f"{name} {explain_invalid(error)}") from error


def _stored_step(written: object) -> object:
    """A project may come from an installation that has more steps or settings."""
    try:
        return parse_step(written) if isinstance(written, dict) else written
    except UserError:
        return UnknownStep.model_validate(written)


class Recipe(Declared):
    """Steps in the order in which they run."""

    format_version: int = Field(FORMAT_VERSION, ge=FORMAT_VERSION, le=FORMAT_VERSION)
    name: str
    description: str = ""
    steps: tuple[Annotated[SerializeAsAny[Step], BeforeValidator(_stored_step)], ...]

    @model_validator(mode="before")
    @classmethod
    def _of_any_format(cls, written: object) -> object:
        """Here, so that a recipe is migrated wherever it is stored: in a result or a model too."""
        return migrated(written) if isinstance(written, dict) else written

    @property
    def active(self) -> list[tuple[int, Step]]:
        """The steps that are switched on, each with its place in the recipe."""
        return [(at, step) for at, step in enumerate(self.steps) if step.enabled]

    @property
    def wanted(self) -> Range:
        """What the crops and cuts leave, whatever was measured."""
        crops = [step for _, step in self.active if isinstance(step, Crop)]
        return Range(
            max((crop.low for crop in crops), default=-np.inf),
            min((crop.high for crop in crops), default=np.inf),
            tuple((step.low, step.high) for _, step in self.active if isinstance(step, Cut)),
        )

    @property
    def finds_regions(self) -> bool:
        """Whether a crop keeps only the regions that hold bands."""
        return any(isinstance(step, Crop) and step.only_bands for _, step in self.active)

    @property
    def is_earlier_preset(self) -> bool:
        """Whether it is a preset as an earlier release had it, which its project has kept."""
        return self.name in PRESETS and self.steps != load_recipe(self.name).steps

    @property
    def calibrates(self) -> bool:
        """Whether the axis is corrected from standards."""
        return any(isinstance(step, Calibrate) for _, step in self.active)

    @property
    def aligns(self) -> tuple[Align, ...]:
        """The steps that move each batch's axis onto a band of its own."""
        return tuple(step for _, step in self.active if isinstance(step, Align))

    @property
    def stages(self) -> list[str]:
        """The names under which values can be looked at, in order."""
        steps = (step.stage for _, step in self.active if isinstance(step, Transform))
        return ["raw", *dict.fromkeys(steps), "processed"]

    def with_steps(self, steps: Iterable[Step]) -> Recipe:
        """A copy with these steps. Its name says that it is edited."""
        name = self.name.removesuffix(_EDITED) + _EDITED
        return changed(self, steps=tuple(steps), name=name, description="")

    def with_step(self, at: int, step: Step) -> Recipe:
        """A copy in which this step replaces the one at place `at`."""
        return self.with_steps([*self.steps[:at], step, *self.steps[at + 1 :]])

    def with_alignment(self) -> Recipe:
        """A copy that aligns on phenylalanine, in place of any other alignment."""
        steps = [step for step in self.steps if not isinstance(step, Align)]
        after = max((at for at, s in enumerate(steps) if isinstance(s, Calibrate)), default=-1)
        return self.with_steps([*steps[: after + 1], Align(), *steps[after + 1 :]])

    def with_range(self, low: float, high: float) -> Recipe:
        """A copy whose last crop is this range, in cm⁻¹. Earlier crops are widened to it."""
        crop = changed(Crop(), low=max(low, LOWEST), high=min(high, HIGHEST))
        steps: list[Step] = list(self.steps)
        crops = [(at, step) for at, step in self.active if isinstance(step, Crop)]
        for at, step in crops:
            steps[at] = Crop(low=min(step.low, crop.low), high=max(step.high, crop.high))
        if crops:
            steps[crops[-1][0]] = crop
        return self.with_steps(steps if crops else [crop, *steps])


def save_recipe(recipe: Recipe, path: Path) -> None:
    """Write it as TOML, with every setting spelled out, so that no later default changes it."""
    with replacing(path) as file:
        tomli_w.dump(recipe.model_dump(exclude={"name"}), file)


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
        written = tomllib.loads(decode(source.read_bytes()))
    except (OSError, tomllib.TOMLDecodeError, UserError) as error:
        raise UserError(f"Cannot read the recipe {path}: {error}") from error
    if isinstance(version := written.get("format_version"), int) and version > FORMAT_VERSION:
        raise newer_release(path, version, FORMAT_VERSION)
    try:
        recipe = Recipe.model_validate({"name": path.stem, **written})
        for step in recipe.steps:  # In a file that the user writes, an unknown step is a slip.
            parse_step(step.model_dump())
    except (ValidationError, UserError) as error:
        cause = explain_invalid(error) if isinstance(error, ValidationError) else error
        raise UserError(f"{path} is not a valid recipe: {cause}.") from error
    return recipe
