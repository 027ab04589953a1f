"""A table of text that takes new rows in constant time, as a run adds them one by one."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

Rows = tuple[Sequence[int], dict[str, list[str]]]


def text_table(ids: np.ndarray | Sequence[int], columns: dict[str, list[str]]) -> pd.DataFrame:
    """A table of these columns of text, indexed by spectrum id."""
    return pd.DataFrame(columns, index=pd.Index(ids, dtype="int64"), dtype=str)


class GrowingTable:
    """An immutable table of text. New rows wait in a list until `frame` is asked for."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.rows = len(frame)
        self._state: tuple[pd.DataFrame, tuple[Rows, ...]] = frame, ()
        self._derived: dict[str, pd.DataFrame] = {}

    def derived(self, name: str, work: Callable[[], pd.DataFrame]) -> pd.DataFrame:
        """The result of `work`, computed once for this table and cached under `name`."""
        if name not in self._derived:
            self._derived[name] = work()
        return self._derived[name]

    def with_rows(self, ids: Sequence[int], columns: dict[str, list[str]]) -> GrowingTable:
        """A new table with a row more for each id. Cells that are not given are ""."""
        frame, waiting = self._state
        grown = GrowingTable(frame)
        grown.rows, grown._state = self.rows + len(ids), (frame, (*waiting, (ids, columns)))
        return grown

    @property
    def frame(self) -> pd.DataFrame:
        """All the rows, in order of id. Names that differ only in letter case are one column."""
        frame, waiting = self._state
        if waiting:
            names = {name.casefold(): name for name in frame.columns}
            ids: list[int] = []
            added: dict[str, list[str]] = {}
            for more, columns in waiting:
                for name, values in columns.items():
                    column = added.setdefault(names.setdefault(name.casefold(), name), [])
                    column += [""] * (len(ids) - len(column)) + values
                ids += more
            added = {name: each + [""] * (len(ids) - len(each)) for name, each in added.items()}
            both = (frame, text_table(ids, added))
            filled = [each.reindex(columns=list(names.values()), fill_value="") for each in both]
            frame = pd.concat(filled).astype(str).sort_index()
            self._state = frame, ()
        return frame
