"""What goes into any analysis, checked before the work starts."""

from importlib.metadata import version

import pandas as pd

from ..base.errors import UserError
from ..base.limits import MOST_CLASSES
from ..base.wording import listing
from ..calibration.standards import STANDARDS
from ..correction import CONTROLS, TITLES
from ..data.labels import clean_value, distinct, is_amount, matching
from ..data.plan import BLANK
from ..data.spectra import Spectra
from ..models import MODELS
from ..preprocessing.quality.summary import tally
from ..preprocessing.recipe import Recipe
from ..processing import chosen_ids
from ..project.contents import Contents
from ..roles import batch_names
from .analysis import Settings

_LIBRARIES = ("ramanplate", "numpy", "scipy", "pandas", "scikit-learn")


def checked(settings: Settings, contents: Contents, every_class: bool = True) -> Settings:
    """The settings in the project's spelling. `every_class` is off where only two are compared."""
    for what, asked, known in (
        ("model", settings.models, list(MODELS)),
        ("correction", settings.corrections, list(TITLES)),
    ):
        if unknown := set(asked) - set(known):
            raise UserError(
                f'There is no {what} "{min(unknown)}". Choose from: {", ".join(known)}.'
            )
    labels, ids = contents.sample_labels, chosen_ids(contents, settings.where)
    roles = settings.roles.resolved(labels)
    if roles.target is None:
        raise UserError("Choose the label to predict.")
    if roles.target == roles.batch:
        raise UserError(
            f"{roles.target} cannot be both what is predicted and the batch. The audit reports "
            "how well the batch can be predicted in any case."
        )
    targets = labels.loc[ids, roles.target]
    classes = len(distinct(targets))
    if every_class and is_amount(targets, batch_names(labels.loc[ids], roles.batch)):
        raise UserError(
            f"{roles.target} is a number with {classes:,} different values "
            f"({listing(distinct(targets), 3)}). This analysis tells classes apart: it would take "
            "each value for a class of its own, and call a near miss as wrong as a far one. More "
            "replicates would not help. Merge the values into a few groups, such as low and high, "
            "under Labels. If they are only names, put a letter before them."
        )
    if classes > MOST_CLASSES:
        raise UserError(
            f"{roles.target} has {classes:,} values, and an analysis takes up to {MOST_CLASSES} "
            "classes. Merge some, or choose another label."
        )
    controls = settings.controls
    if controls:
        matching(labels, {controls[0]: [controls[1]]})
        controls = controls[0].strip(), clean_value(*controls)
    elif CONTROLS in settings.corrections:
        raise UserError("Say which label and value mark the controls.")
    return settings.model_copy(update={"roles": roles, "controls": controls})


def kept_of(spectra: Spectra, excluded: pd.Series, recipe: Recipe) -> Spectra:
    if (excluded != "").all():
        raise UserError(
            f"Every spectrum was rejected ({tally(excluded)}), so there is nothing to analyse. "
            f"Check that the recipe {recipe.name} and its range suit these spectra."
        )
    return spectra.take((excluded[spectra.ids] == "").to_numpy())


def idle_steps(contents: Contents) -> tuple[str, ...]:
    roles = set(contents.origin["role"])
    return (*["background"] * (BLANK not in roles), *["calibrate"] * roles.isdisjoint(STANDARDS))


def versions() -> dict[str, str]:
    return {name: version(name) for name in _LIBRARIES}
