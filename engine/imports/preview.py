"""What an import would do, as a table and in a sentence."""

import pandas as pd

from ramanplate.engine.acquisition.plan import SAMPLE
from ramanplate.engine.imports.entries import FilePlan
from ramanplate.engine.imports.plan import Plan
from ramanplate.engine.labels import distinct
from ramanplate.engine.wording import count, listing

# These name single spectra, so not every spectrum needs one.
_OWN = ("file", "name")


def summary(planned: Plan) -> str:
    left = [f for f in planned.files if not f.blocks and (f.problem or f.file.readings)]
    left = [f for f in left if not f.repeats]
    said = f"{count(planned.spectra)} from {count(planned.files_used, 'file')}."
    if repeats := sum(file.repeats for file in planned.files):
        said += f" Already imported, and not added again: {count(repeats)}."
    if planned.updates:
        said += f" {count(len(planned.updates), 'label')} will be updated."
    samples = [e for file in planned.files for e in file.entries if e.role == SAMPLE]
    names = dict.fromkeys(name for entry in samples for name in entry.labels if name not in _OWN)
    lacking = {name: [e for e in samples if not e.labels.get(name)] for name in names}
    if patchy := [name for name, entries in lacking.items() if entries]:
        most = max(lacking.values(), key=len)
        folders = listing(distinct(entry.path.parent.name for entry in most), 2)
        said += f" ⚠ No {listing(patchy, 3)} yet for up to {len(most):,} of them, in {folders}."
    if left:
        reason = f"{left[0].file.path.name}: {left[0].problem or left[0].skipped}"
        said += f" {count(len(left), 'file')} will be left out. {reason}"
    return said


def files_table(files: list[FilePlan]) -> pd.DataFrame:
    names = dict.fromkeys(
        name for file in files for entry in file.entries[:1] for name in entry.labels
    )
    names.pop("file", None)
    rows = [
        [
            file.file.path.name,
            len(file.entries),
            *(listing(distinct(each.labels.get(n, "") for each in file.entries), 2) for n in names),
            file.problem or file.skipped or _recognised(file),
        ]
        for file in files
    ]
    return pd.DataFrame(rows, columns=["file", "spectra", *names, "read as"])


def _recognised(file: FilePlan) -> str:
    block, reading, role = file.blocks[0], file.file.readings[0], file.entries[0].role
    axis = "shift" if reading.declared == "shift" else "shift (assumed)"
    axis = "pixels" if block.pixels else f"nm, laser {block.laser_nm:g}" if block.laser_nm else axis
    return ", ".join([*([role] if role != SAMPLE else []), reading.kind, axis])
