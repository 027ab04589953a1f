"""When so many wells in a row have had no sample that a person should look."""

from .sites import Finding

# A few empty sites in a row are chance, however many wells they span.
_FEWEST_BAD_SITES = 25


class BadWells:
    """Counts wells in a row with no sample. `limit` is how many pause a run, or 0 for never."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._wells: list[list[Finding]] = []

    def add(self, found: list[Finding]) -> None:
        """Take in what was found at each site of one more well. Any sample restarts the count."""
        if found and "sample" not in found:
            self._wells.append(found)
        else:
            self._wells = []

    def reason_to_pause(self) -> str:
        """Why the run should pause and what the user can do about it, or "" to go on."""
        wells = self._wells
        if not 0 < self._limit <= len(wells) or sum(map(len, wells)) < _FEWEST_BAD_SITES:
            return ""
        kinds = sorted({"saturated" if "saturated" in found else "empty" for found in wells})
        remedy = (
            "Start again with a shorter exposure or less power."
            if "saturated" in kinds
            else "Check the focus, the beam and the registration. Those wells get a second try."
        )
        return f"{len(wells)} wells in a row were {' or '.join(kinds)}. {remedy}"
