"""Telling whether a stored result still describes the project."""

import hashlib

from ramanplate.engine.calibration.plates import calibration_inputs
from ramanplate.engine.labels import column
from ramanplate.engine.project.contents import Contents
from ramanplate.engine.sparse.contrast import Contrast
from ramanplate.engine.validation.analysis import Analysis, Settings


def fingerprint(contents: Contents, settings: Settings) -> str:
    """Changes whenever anything that this analysis reads does. An id's spectrum never changes."""
    roles = settings.roles
    digest = hashlib.sha256(
        repr([step for _, step in (settings.recipe or contents.recipe).active]).encode()
    )
    digest.update(contents.origin.index.to_numpy().tobytes())
    digest.update(str(sorted((k, made.keep) for k, made in contents.decisions.items())).encode())
    digest.update(calibration_inputs(contents).encode())
    for name in (
        roles.target,
        roles.batch,
        roles.unit,
        "plate",
        "well",
        *settings.where,
        *(settings.controls or ())[:1],
    ):
        digest.update("\0".join(column(contents.labels, name).tolist()).encode() + b"\1")
    return digest.hexdigest()


def is_out_of_date(analysis: Analysis | Contrast, contents: Contents) -> bool:
    return analysis.fingerprint != fingerprint(contents, analysis.settings)
