"""Stored results of earlier versions, brought up to date as plain JSON."""

from typing import Any

Json = dict[str, Any]

VERSION = 2
# In the text of a version 1 recipe, this follows a number that may or may not have ended in ".0".
OPTIONAL_DECIMAL = "?"

# Version 1 hashed the `repr` of the steps, which has the names of their classes.
_IRREGULAR_CLASSES = {"modpoly": "ModPoly", "asls": "AsLs", "airpls": "AirPls", "arpls": "ArPls"}
# These defaults showed as "6" when left alone, but as "6.0" when read from a file.
_WHOLE_DEFAULTS = {
    *("threshold=2.0", "threshold=6.0", "threshold=8.0", "width=12.0", "width=150.0"),
    *("low=400.0", "low=1420.0", "low=1800.0", "high=1480.0", "high=2700.0", "high=10000.0"),
    *("stiffness=10.0", "sigma=3.0", "spacing=250.0", "counts=1000.0"),
}


def migrated(result: Json) -> Json:
    """A result of any version so far, as today's version has it.

    A fingerprint of version 1 is a hash of the steps' text and then the data. The migrated recipe
    no longer gives that text, so it is kept after the hash.
    """
    if "version" in result:
        return result
    steps = (_step_text_in_1(step) for step in result["recipe"]["steps"] if step["enabled"])
    return result | {"fingerprint": f"{result['fingerprint']} [{', '.join(steps)}]"}


def _step_text_in_1(step: Json) -> str:
    kind = step["step"]
    name = _IRREGULAR_CLASSES.get(kind) or kind.title().replace("-", "")
    settings = (f"{key}={value!r}" for key, value in step.items())
    shown = (
        text.removesuffix(".0") + OPTIONAL_DECIMAL if text in _WHOLE_DEFAULTS else text
        for text in settings
    )
    return f"{name}({', '.join(shown)})"
