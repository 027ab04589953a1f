"""An axis whose numbers a program has made into names: X400.5, x400_5, wn_600 or "400 cm-1"."""

import re
from dataclasses import dataclass

import numpy as np

from ..axis import other_quantity

_PER_CM = re.compile(r"cm ?\^?[-−._]1(?![.,]?\d)|1/cm", re.IGNORECASE)
_NAME = re.compile(r"(\D*?)([-._ ]*)(\d+(?:[.,_]\d+)?)(\s*\.?[^\d\s.,].*)?")


@dataclass(frozen=True)
class Name:
    """A heading such as "wn_600", taken apart.

    words: the text around the number.
    joint: the punctuation right before the number.
    digits: the number, with any minus sign.
    """

    words: str
    joint: str
    digits: str


def name_in(cell: str) -> Name | None:
    """A heading's number and words. None if it has no number, or is an amount such as "10 nM"."""
    found = _NAME.fullmatch(_PER_CM.sub("cm⁻¹", cell.strip()))
    if not found or other_quantity((found[4] or "").strip()):
        return None
    before, joint, digits, after = found.groups("")
    is_minus = joint.endswith("-") and (not before or len(joint) > 1)  # Not so in "wn-600".
    if is_minus:
        joint, digits = joint[:-1], f"-{digits}"
    return Name(f"{before} {after}".strip(), joint, digits.replace("_", "."))


def with_signs(sizes: np.ndarray, names: list[Name]) -> np.ndarray:
    """The shifts, (points,), with the minus signs that were lost in making names of them.

    R writes -99.5 as X.99.5 and MATLAB as x_99_5. R's janitor package drops the sign, and then only
    the order of the `sizes` shows it.
    """
    joints = np.array([len(name.joint) for name in names])
    is_negative = joints > joints.min()
    if is_negative.any():
        return np.where(is_negative, -sizes, sizes)
    turn, step = int(sizes.argmin()), np.median(np.abs(np.diff(sizes)))
    before, after = np.diff(sizes[:turn]), np.diff(sizes[turn + 1 :])
    if not 0 <= sizes[turn] < step / 2 + 1e-9 or (before >= 0).any() or (after <= 0).any():
        return sizes
    # Zero lies between the smallest and the smaller of its neighbours.
    left, _, right = np.pad(sizes, 1, constant_values=0.9 * step)[turn : turn + 3]
    zero = turn + (right < left)
    is_before = np.arange(len(sizes)) < zero
    return np.where(is_before == (zero < len(sizes) / 2), -sizes, sizes)
