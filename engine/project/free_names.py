"""Writing a project where no file is yet."""

import os
from datetime import datetime
from itertools import count
from pathlib import Path

from ..base.errors import UserError
from ..base.hdf5_seal import Seal
from . import hdf5
from .snapshot import Snapshot


def write_under_free_name(path: Path, state: Snapshot) -> Seal:
    """Write a project file and return its seal. Refuses a name that is, or gets, in use."""

    def refuse_if_in_use() -> None:
        if os.path.exists(path):  # noqa: PTH110
            raise UserError(f"{path} exists, and was left as it is. Choose another name.")

    refuse_if_in_use()
    return hdf5.write(path, state, refuse_if_in_use)


def free_name(path: Path, purpose: str) -> Path:
    """An unused path beside `path`, such as "study rescued 2027-01-31 093000.h5"."""
    stem = f"{path.stem} {purpose} {datetime.now():%Y-%m-%d %H%M%S}"
    names = (path.with_stem(stem if number == 1 else f"{stem} {number}") for number in count(1))
    return next(name for name in names if not os.path.exists(name))  # noqa: PTH110
