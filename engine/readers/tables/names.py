"""What the headings of a table say of their columns or rows."""

import re
from collections.abc import Sequence

# The heading of a column that is the position or the time of each spectrum, and our name for it.
PLACES = {"x": "x_um", "y": "y_um", "z": "z_um", "time": "time_s"}
_NUMBERED = r"([ ._#]*\d+)?"
# Where a file has columns of one of these, its others (raw, dark, reference) are no spectra.
_THE_SPECTRA = (
    re.compile(rf"(processed|dark.subtracted|corrected)([ _](data|spectrum))?{_NUMBERED}", re.I),
    re.compile(
        rf"#?intensity{_NUMBERED}( ?[(\[](a\.? ?u\.?|counts|cts|cps)[)\]])?{_NUMBERED}", re.I
    ),
)
_VALUES = re.compile(r"#?(intensit|value|count|signal|response).*", re.I)
_IDS = re.compile(r"(.*[ _])?(id|index|sample|spectrum|name|no|nr|row)", re.I)
_FILLERS = {"data", "counts", "intensity", "spectrum", "signal", "value", "a", "u", "au", "of"}
_PROCESSED = {"processed", "corrected", "subtracted"}
_DARK = {"dark", "background", "bkg", "bg", "baseline"}
_MEAN = {"mean", "average", "averaged", "avg", "median"}
_SPREAD = {"std", "stdev", "stddev", "deviation", "sem", "variance", "error", "err"}
# These name other things too, such as a yeast medium, so they count only beside a mean.
_SPREAD_BESIDE_A_MEAN = {"sd", "se", "min", "max", "minimum", "maximum", "cv", "ci"}


def names_samples(heading: str) -> bool:
    """Whether it heads a column of ids, which may count up as an axis does."""
    return _IDS.fullmatch(heading) is not None


def names_values(heading: str) -> bool:
    """Whether it is a word for intensities, such as "counts", rather than a sample's name."""
    return any(each.fullmatch(heading) for each in (_VALUES, *_THE_SPECTRA))


def columns_not_samples(headings: Sequence[str]) -> dict[int, str]:
    """By place, why a column of numbers is no spectrum of a sample."""
    for the_spectra in _THE_SPECTRA:
        if found := [each for each in headings if the_spectra.fullmatch(each)]:
            why = f'the spectra are under "{found[0]}"'
            return {at: why for at, each in enumerate(headings) if not the_spectra.fullmatch(each)}
    return not_samples(headings)


def not_samples(names: Sequence[str]) -> dict[int, str]:
    """By place, why the spectrum of this name is no sample. Some always stay.

    "Raw" and "dark" may be classes too, so the other names decide.
    """
    words = {name: set(re.findall("[a-z]+", name.lower())) - _FILLERS for name in set(names)}
    everywhere = set().union(*words.values())
    why: dict[str, str] = {}
    for name, own in words.items():
        if own & _SPREAD or (own & _SPREAD_BESIDE_A_MEAN and everywhere & _MEAN):
            why[name] = "a measure of scatter"
        elif own & _PROCESSED:
            continue
        elif own & _DARK and _is_dark(name, own, names, everywhere):
            why[name] = "a dark or a background"
        elif "raw" in own and everywhere & _PROCESSED:
            why[name] = "raw values beside the processed ones"
    means = {name for name, own in words.items() if own & _MEAN or own in ({"sum"}, {"total"})}
    if words.keys() - why.keys() - means:
        why = dict.fromkeys(means, "a summary of other spectra") | why
    return {at: why[n] for at, n in enumerate(names) if n in why} if len(why) < len(words) else {}


def _is_dark(name: str, own: set[str], names: Sequence[str], everywhere: set[str]) -> bool:
    if everywhere & {*_PROCESSED, "raw"}:
        return True
    is_one_of_a_class = "light" in everywhere or names.count(name) > 1 or re.search(r"\d", name)
    return own <= _DARK and not is_one_of_a_class
