"""The tables that come with the program."""

import tomllib
from importlib.resources import files
from typing import Any


def bundled(name: str) -> dict[str, Any]:
    """The content of the TOML file `name`.toml in the program's resources."""
    return tomllib.loads((files("ramanplate.resources") / f"{name}.toml").read_text("utf-8"))


STANDARD_BANDS: dict[str, list[float]] = bundled("standards")
NEON_NM: list[float] = bundled("lamps")["neon"]
