"""Pairing the spectra of an import with those that the project has already."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from ..data.labels import column
from ..project.contents import Contents
from .copies import find_copies
from .entries import Entry, FilePlan
from .origins import imported_labels
from .twins import find_twins, rows_of


@dataclass(eq=False)
class Spectrum:
    """A stored spectrum, with its id as `key`, or an incoming one, with its `entry`.

    values: a number that spectra with the same values share.
    source: the path and the SHA-256 of its file.
    imported: the labels that it came with, where that was recorded.
    """

    values: int
    flat: bool
    source: tuple[str, str]
    position: tuple[str, str]
    labels: dict[str, str]
    imported: dict[str, str] | None = None
    key: int | None = None
    entry: Entry | None = None

    @property
    def description(self) -> Hashable:
        """What tells this spectrum from others with equal values: its position and first labels."""
        labels = self.labels if self.imported is None else self.imported
        given = frozenset((n.casefold(), v) for n, v in labels.items() if v and n != "file")
        return self.values, self.position, given


@dataclass
class Repeats:
    """The spectra of one file that are not new, by their position in the file.

    twins: for each, the earlier spectrum that it repeats.
    partners: the twins that pair one to one, so that their labels can be compared.
    """

    twins: dict[int, Spectrum] = field(default_factory=dict)
    partners: dict[int, Spectrum] = field(default_factory=dict)


def find_repeats(files: Sequence[FilePlan], contents: Contents) -> list[Repeats]:
    """For each file, its spectra that the project or an earlier file has.

    Spectra are never compared within their own file: equal rows in one file are all kept.
    """
    stored_rows = rows_of(contents.blocks)
    if sum(bool(file.blocks) for file in files) + bool(stored_rows) < 2:
        return [Repeats() for _ in files]
    rows = stored_rows + [row for file in files for row in rows_of(file.blocks)]
    twins, flat = find_twins(rows)
    copies = find_copies(rows, len(stored_rows))
    for at, twin in enumerate(twins):
        twins[at] = twins[copies.get(at, twin)]
    if all(twins[at] == at for at in range(len(stored_rows), len(rows))):
        return [Repeats() for _ in files]
    held, found, at = _KnownSpectra(), [], len(stored_rows)
    held.add(_stored(contents, twins[:at], flat[:at]))
    for file in files:
        source, spectra = (file.file.path.as_posix(), file.file.digest), []
        for entry in file.entries:
            position = entry.facts.get("x_um", ""), entry.facts.get("y_um", "")
            if file.file.project:
                source = entry.facts["source"], entry.facts["digest"]
            spectrum = Spectrum(twins[at], flat[at], source, position, entry.labels, entry=entry)
            spectra.append(spectrum)
            at += 1
        found.append(held.match(spectra, file.file.own is not None) if spectra else Repeats())
        held.add([each for place, each in enumerate(spectra) if place not in found[-1].twins])
    return found


def _stored(contents: Contents, twins: list[int], flat: list[bool]) -> list[Spectrum]:
    """The project's spectra, in order of id."""
    origin, imported = contents.origin, imported_labels(contents)
    paths, digests, xs, ys = (
        column(origin, name).tolist() for name in ("source", "digest", "x_um", "y_um")
    )
    names, rows = list(contents.labels), contents.labels.to_numpy().tolist()
    stored = []
    for at, key in enumerate(origin.index.tolist()):
        source, position = (paths[at], digests[at]), (xs[at], ys[at])
        own = dict(zip(names, rows[at], strict=True))
        stored.append(Spectrum(twins[at], flat[at], source, position, own, imported.get(key), key))
    return stored


class _KnownSpectra:
    """The spectra that the project has, and those that it is about to get."""

    def __init__(self) -> None:
        self._by_values: dict[int, list[Spectrum]] = defaultdict(list)
        self._flat_by_source: dict[tuple[str, str], list[Spectrum]] = defaultdict(list)
        self._others_by_source: Counter[tuple[str, str]] = Counter()

    def add(self, spectra: list[Spectrum]) -> None:
        for each in spectra:
            if each.flat:
                self._flat_by_source[each.source].append(each)
            else:
                self._by_values[each.values].append(each)
                self._others_by_source[each.source] += 1

    def match(self, spectra: list[Spectrum], is_export: bool) -> Repeats:
        """Find which of one file's `spectra` are here already.

        Equal flat rows can be distinct samples. So a flat row repeats another only if its file is a
        version of the other's file, or if the files overlap and the two rows are described alike.
        """
        known = [each.values for each in spectra if each.values in self._by_values]
        twins = [twin for values in dict.fromkeys(known) for twin in self._by_values[values]]
        shared = Counter(twin.source for twin in twins)
        # A project's spectra come from many files, or from runs, which have no SHA-256.
        paths = {each.source[0] for each in spectra}
        identities = {each.source[1] or each.source[0] for each in spectra}
        versions, overlapping = [], []
        for source, flat in self._flat_by_source.items():
            has_most_of_it = shared[source] > self._others_by_source[source] / 2
            is_related = bool(shared) and (is_export or source[0] in paths)
            if (source[1] or source[0]) in identities or has_most_of_it or is_related:
                versions += flat
            elif shared[source]:
                overlapping += flat
        partners: dict[int, Spectrum] = {}
        _pair(spectra, twins + versions + overlapping, lambda each: each.description, partners)
        _pair(spectra, twins + versions, lambda each: each.values, partners)
        repeated = {
            at: self._by_values[each.values][0]
            for at, each in enumerate(spectra)
            if each.values in self._by_values
        }
        return Repeats(repeated | partners, partners)


def _pair(
    spectra: list[Spectrum],
    held: list[Spectrum],
    key: Callable[[Spectrum], Hashable],
    partners: dict[int, Spectrum],
) -> None:
    """Add to `partners`: each spectrum without one gets the first free `held` one with its key."""
    free: dict[Hashable, deque[Spectrum]] = defaultdict(deque)
    taken = set(partners.values())
    for each in held:
        if each not in taken:
            free[key(each)].append(each)
    for at, each in enumerate(spectra):
        if free and at not in partners and (alike := free.get(key(each))):
            partners[at] = alike.popleft()
