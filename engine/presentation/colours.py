"""One colour for each value of a label, the same in every view."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..data.labels import distinct

# Ten colours that stay apart under colour blindness: Petroff, arXiv:2107.02270.
PALETTE = (
    *("#3f90da", "#ffa90e", "#bd1f01", "#94a4a2", "#832db6"),
    *("#a96b59", "#e76300", "#b9ac70", "#717581", "#92dadd"),
)
NO_VALUE = "#b0b0b0"


@dataclass(frozen=True)
class Theme:
    """The colours of a figure's background, text and guide lines."""

    paper: str = "#ffffff"
    ink: str = "#202020"
    faint: str = "#909090"


def colours_of(values: Iterable[str]) -> dict[str, str]:
    """A colour for each value. Give all of the label's values, so a subset keeps its colours."""
    return {value: _nth(at) for at, value in enumerate(distinct(values))} | {"": NO_VALUE}


def _nth(number: int) -> str:
    """Past ten, the palette comes round again lighter, and then darker."""
    turn, at = divmod(number, len(PALETTE))
    towards, share = ((0, 0), (255, 0.45), (0, 0.4))[turn % 3]
    channels = bytes.fromhex(PALETTE[at][1:])
    return "#" + bytes(round(c + (towards - c) * share) for c in channels).hex()
