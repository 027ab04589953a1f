"""Recipes of earlier formats, brought up to date as plain data, so that they do what they did."""

from collections.abc import Callable
from typing import Any

Written = dict[str, Any]

# Format 2 added these settings. Off, each step works as in format 1.
_ADDED_IN_2 = {
    "despike": ["study_bands"],
    "dim": ["study_bands"],
    "modpoly": ["each_piece"],
    "outlier": ["small_wells", "maps"],
}


def _from_1(recipe: Written) -> Written:
    def step(written: object) -> object:
        if isinstance(written, dict) and (added := _ADDED_IN_2.get(str(written.get("step")))):
            return dict.fromkeys(added, False) | written
        return written

    steps = recipe.get("steps")
    return recipe | {"steps": list(map(step, steps))} if isinstance(steps, list | tuple) else recipe


_MIGRATIONS: tuple[Callable[[Written], Written], ...] = (_from_1,)
FORMAT_VERSION = len(_MIGRATIONS) + 1


def migrated(recipe: Written) -> Written:
    """In today's format. What is no valid recipe is left for validation to refuse."""
    for version, migration in enumerate(_MIGRATIONS, 1):
        if recipe.get("format_version") == version:
            recipe = migration(recipe) | {"format_version": version + 1}
    return recipe
