"""Bringing what an older release stored up to today's format, as plain JSON and arrays.

To make a new format, write a function for the file's parts and one for a journal's record, each
from the format before, and add the pair to `_MIGRATIONS`. A new field with a default needs none.
A recipe has a version of its own, and migrates itself wherever it is embedded.
"""

import json
from typing import Any

from ..validation.fingerprint import OPTIONAL_DECIMAL, format_1_fingerprint
from .parts import Parts, texts

Json = dict[str, Any]

# Format 1 hashed the `repr` of the steps, which has the names of their classes.
_IRREGULAR_CLASSES = {"modpoly": "ModPoly", "asls": "AsLs", "airpls": "AirPls", "arpls": "ArPls"}
# These defaults showed as "6" when left alone, but as "6.0" when read from a file.
_WHOLE_DEFAULTS = {
    *("threshold=2.0", "threshold=6.0", "threshold=8.0", "width=12.0", "width=150.0"),
    *("low=400.0", "low=1420.0", "low=1800.0", "high=1480.0", "high=2700.0", "high=10000.0"),
    *("stiffness=10.0", "sigma=3.0", "spacing=250.0", "counts=1000.0"),
}


def _parts_from_1(parts: Parts) -> Parts:
    """Format 2 names the writers of its edits, and keeps the recipe out of fingerprints."""
    results = {
        name: texts([json.dumps(_result_from_1(json.loads(text))) for text in parts[name]])
        for name in ("analyses", "contrasts")
    }
    return parts | results | {"writers": json.dumps({"": parts["@sequence"]})}


def _record_from_1(record: Json) -> Json:
    edit = record["edit"]
    if (kind := edit["edit"]) in ("analysis", "contrast"):
        edit = edit | {kind: _result_from_1(edit[kind])}
    return record | {"edit": edit, "writer": "", "follows": ""}


def _result_from_1(result: Json) -> Json:
    """With the text of its steps kept, since the migrated recipe no longer gives it."""
    steps = (_step_text_in_1(step) for step in result["recipe"]["steps"] if step["enabled"])
    marked = format_1_fingerprint(result["fingerprint"], f"[{', '.join(steps)}]")
    return result | {"fingerprint": marked}


def _step_text_in_1(step: Json) -> str:
    kind = step["step"]
    name = _IRREGULAR_CLASSES.get(kind) or kind.title().replace("-", "")
    settings = (f"{key}={value!r}" for key, value in step.items())
    shown = (
        text.removesuffix(".0") + OPTIONAL_DECIMAL if text in _WHOLE_DEFAULTS else text
        for text in settings
    )
    return f"{name}({', '.join(shown)})"


# By the format that they start from: the migration of a file's parts, and that of a record.
_MIGRATIONS = {1: (_parts_from_1, _record_from_1)}
FORMAT_VERSION = max(_MIGRATIONS) + 1


def migrated_parts(parts: Parts) -> Parts:
    """The parts of a project file of any format so far, as today's format has them."""
    for version in range(parts["@format_version"], FORMAT_VERSION):
        migrate, _ = _MIGRATIONS[version]
        parts = migrate(parts) | {"@format_version": version + 1}
    return parts


def migrated_record(record: Json) -> Json:
    """A journal's record of any format so far, as today's format has it."""
    # Records of format 1 do not state their version.
    for version in range(record.get("format_version", 1), FORMAT_VERSION):
        _, migrate = _MIGRATIONS[version]
        record = migrate(record) | {"format_version": version + 1}
    return record
