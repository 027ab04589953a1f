"""Tables of labels, with a row for each file or well."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from ramanplate.engine.errors import UserError
from ramanplate.engine.labels import clean_name, clean_text, find_label
from ramanplate.engine.readers.reading import Source
from ramanplate.engine.spreadsheet import unguarded

Rows = list[tuple[int, list[str]]]


def word_tables(source: Source) -> Iterator[Rows]:
    """The rows of a text file, or of each sheet, all of one width."""
    for table in source.tables:
        rows = list(table if source.is_workbook else table.by_commonest_separator())
        width = max((len(cells) for _, cells in rows), default=0)
        yield [
            (line, [unguarded(clean_text(cell)) for cell in cells] + [""] * (width - len(cells)))
            for line, cells in rows
        ]


def keyed_records(
    rows: Rows, key: int, is_key: Callable[[str], object]
) -> list[tuple[str, dict[str, str]]]:
    """The key and the other cells of each row, named by the heading above them.

    The heading is the first row as wide as any above the first key, which a title is not.
    """
    first = next(at for at, (_, cells) in enumerate(rows) if is_key(cells[key]))
    if not first:
        raise UserError("it has no heading. Add a row that names its columns.")
    top = max(range(first), key=lambda at: sum(map(bool, rows[at][1])))
    names: dict[int, str] = {}
    for at, name in enumerate(rows[top][1]):
        if at != key and name and not name.replace(".", "").isdecimal():
            if find_label(names.values(), name):
                raise UserError(f'two columns are headed "{name}". Rename one of them.')
            names[at] = clean_name(name)
    return [
        (cells[key], {name: cells[at] for at, name in names.items() if cells[at]})
        for _, cells in rows[top + 1 :]
        if cells[key] and not cells[0].startswith("# ")
    ]


@dataclass(frozen=True)
class SampleTable:
    """`rows` has the labels under each name, folded as `file_key` folds it."""

    rows: dict[str, dict[str, str]]
    spelled: dict[str, str]


def file_key(text: str) -> str:
    return clean_text(text).replace("\\", "/").removeprefix("./").casefold()


def names_of(path: PurePosixPath, labels: Mapping[str, str]) -> list[str]:
    """What a table may call a spectrum, the most telling first."""
    own = [value for name, value in labels.items() if name.casefold() in ("file", "name", "id")]
    tails = ["/".join(path.parts[at:]) for at in range(len(path.parts))]
    names = [*own, *(each for tail in tails for each in (tail, tail.removesuffix(path.suffix)))]
    return [file_key(name) for name in names]


def read_sample_table(source: Source, known: Sequence[list[str]]) -> SampleTable:
    """By whichever column names the most of the spectra, each known by several names."""
    wanted = {name for names in known for name in names}
    for rows in word_tables(source):
        hits = Counter(
            at for _, cells in rows for at, cell in enumerate(cells) if file_key(cell) in wanted
        )
        if not hits:
            continue
        table = SampleTable({}, {})
        for name, labels in keyed_records(
            rows, hits.most_common(1)[0][0], lambda cell: file_key(cell) in wanted
        ):
            if table.rows.setdefault(file_key(name), labels) != labels:
                raise UserError(f'"{name}" has two rows with different labels. Remove one.')
            table.spelled[file_key(name)] = name
        return table
    raise UserError("none of its columns names any of the files.")
