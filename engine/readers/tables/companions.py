"""Means, errors, darks and raw values, which stand among the samples of a table but are none.

Most such words are names of samples too, so a word alone seldom decides. It counts beside a
partner, as "wt SD" does beside "wt mean", or where the values bear it out.
"""

import re
from collections.abc import Callable, Sequence

import numpy as np

from .names import words_of

Words = frozenset[str]
# The intensities of the spectrum at a place.
Values = Callable[[int], np.ndarray]

_FILLERS = {"data", "counts", "cts", "cps", "spectrum", "spectra", "signal", "value", "raman"}
_FILLERS |= {"intensity", "au", "arb", "units", "of", "all", "row", "col", "standard", "st"}
_PROCESSED = {"processed", "corrected", "subtracted"}
_DARK = {"dark", "background", "bkg", "bg"}
_UNPROCESSED = {"raw", "baseline", "reference", *_DARK}
_MEAN = {"mean", "means", "average", "averaged", "avg", "median", "medians"}
_SUM = {"sum", "sums", "total"}
_SCATTER = {"stdev", "stddev", "stderr", "deviation", "sem", "variance", "sds"}
_MAYBE_SCATTER = {"sd", "se", "std", "dev", "var", "error", "err", "cv", "ci", "rsd", "sigma"}
_EXTREMES = {"min", "max", "minimum", "maximum"}
_KEYWORDS = _PROCESSED | _UNPROCESSED | _MEAN | _SUM | _SCATTER | _MAYBE_SCATTER | _EXTREMES
_DIFFERENCE = re.compile(r"(raw|signal|sample) ?(-|−|_?minus_?) ?(dark|background|bg)\b", re.I)
_OF_A_PLATE_RUN = "Intensity (dark-subtracted)"
_SUMMARY = "a summary of other spectra"


def may_be_companion(name: str) -> bool:
    """Whether a name has a word such as "mean", "SD", "dark" or "raw"."""
    return bool(_words(name) & _KEYWORDS)


def columns_not_samples(headings: Sequence[str], values: Values) -> dict[int, str]:
    """For each column that is no sample's spectrum, by its index in `headings`, the reason."""
    if len(headings) < 2:
        return {}
    processed = [each for each in headings if _names_processed(each)]
    plain = [each for each in headings if "intensity" in words_of(each) and not _letters(each)]
    # A plate run's dark is imported as its blank, and must not be taken off twice.
    processed = [each for each in processed if not plain or each != _OF_A_PLATE_RUN]
    # Alone among samples' names, "corrected" is one more of them.
    has_source = any(_letters(each) <= _UNPROCESSED for each in headings if words_of(each))
    is_a_name = all(words_of(each) == {"corrected"} for each in processed) and not has_source
    if found := plain if is_a_name else processed or plain:
        why, kept = f'the spectra are under "{found[0]}"', set(found)
        return {at: why for at, each in enumerate(headings) if each not in kept}
    return not_samples(headings, values)


def not_samples(names: Sequence[str], values: Values) -> dict[int, str]:
    """For each spectrum that is no sample, by its index in `names`, the reason. Never all."""
    distinct = dict.fromkeys(names)
    telling = [name for name in distinct if may_be_companion(name)]
    if not telling:
        return {}
    together = _SpectrumNames(names, values)
    why = {name: reason for name in telling if (reason := together.why_no_sample(name))}
    if len(why) == len(distinct):  # Means are all that it has.
        why = {name: reason for name, reason in why.items() if reason != _SUMMARY}
    found = {at: why[name] for at, name in enumerate(names) if name in why}
    return found if len(why) < len(distinct) else {}


class _SpectrumNames:
    """The names of a table's spectra. A name's stem is its words other than "mean" and the like."""

    def __init__(self, names: Sequence[str], values: Values) -> None:
        self._names, self._values = names, values
        self._by_stem: dict[Words, list[Words]] = {}
        for words in map(_words, dict.fromkeys(filter(str.strip, names))):
            self._by_stem.setdefault(words - _KEYWORDS, []).append(words & _KEYWORDS)
        self._all = frozenset[str]().union(*map(_words, set(names)))
        plain = {name for name in set(names) if not may_be_companion(name)}
        self._plain = [at for at, name in enumerate(names) if name in plain][:50]

    def why_no_sample(self, name: str) -> str:
        """Why the spectrum of this name is no sample, or "" if it is one."""
        own, stem = _words(name) & _KEYWORDS, _words(name) - _KEYWORDS
        partners = [each for each in self._by_stem[stem] if each != own]
        beside = frozenset[str]().union(*partners)
        # "Std 1" and "avg3" are numbered as samples are.
        is_numbered = bool(stem) and all(map(str.isdecimal, stem)) and not beside
        is_numbered &= own not in self._by_stem.get(frozenset(), ())  # pandas' Mean, Mean.1.
        if is_numbered and not own & (_SCATTER | _DARK):
            return ""
        if own & _SCATTER or (own & _MAYBE_SCATTER and self._is_scatter(name, stem, partners)):
            return "a measure of scatter"
        if own & _EXTREMES and beside & _MEAN:
            return "a measure of scatter"
        if own & _MEAN or (own & _SUM and not stem and self._size(name) > 1.5):
            return _SUMMARY
        if own & _PROCESSED:
            return ""
        has_sample = beside & {*_PROCESSED, "raw"} or (partners and not stem)
        is_baseline = "baseline" in own and has_sample
        if is_baseline or (own & _DARK and self._is_dark(name, stem, beside)):
            return "a dark or a background"
        if "raw" in own and beside & _PROCESSED and not self._is_a_kind_of(stem):
            return "raw values beside the processed ones"
        return ""

    def _is_scatter(self, name: str, stem: Words, partners: list[Words]) -> bool:
        if any(each & _MEAN for each in partners) or (not stem and self._all & _MEAN):
            return True
        is_a_class = self._names.count(name) > 1
        return bool(partners or not (stem or is_a_class)) and not 0.5 < self._size(name) < 2

    def _is_dark(self, name: str, stem: Words, beside: Words) -> bool:
        if (beside if stem else self._all) & {*_PROCESSED, "raw"}:
            return True
        return not stem and "light" not in self._all and self._names.count(name) == 1

    def _is_a_kind_of(self, stem: Words) -> bool:
        """Whether the stem is part of a plain sample's name, as in "raw milk" and "UHT milk"."""
        return bool(stem) and any(stem < _words(self._names[at]) for at in self._plain)

    def _size(self, name: str) -> float:
        """This spectrum's level over that of the sample nearest in size, or 1 if unknown."""
        own = self._level(self._names.index(name))
        ratios = [own / level for level in map(self._level, self._plain) if level]
        return min(ratios, key=lambda ratio: abs(ratio - 1) / (ratio + 1), default=1)

    def _level(self, place: int) -> float:
        values = self._values(place)
        return float(np.abs(values[np.isfinite(values)]).sum() / max(np.isfinite(values).sum(), 1))


def _words(name: str) -> Words:
    """A name's words, without fillers and without the "of 3" or "n=3" of a mean."""
    name = _DIFFERENCE.sub("subtracted", re.sub(r"\b(of|n ?=) ?\d+", "", name))
    return words_of(name) - _FILLERS


def _letters(name: str) -> Words:
    return frozenset(word for word in _words(name) if not word.isdecimal())


def _names_processed(heading: str) -> bool:
    """Whether a heading names processed values, as "Dark Subtracted #1" and "Raw-Dark" do."""
    words = _letters(heading)
    return bool(words & _PROCESSED) and words <= _PROCESSED | _UNPROCESSED
