"""What an import would do, as a table and in a sentence."""

import pandas as pd

from ramanplate.engine.acquisition.plan import SAMPLE
from ramanplate.engine.imports.plan import FilePlan, Plan
from ramanplate.engine.labels import distinct
from ramanplate.engine.wording import count, listing


def summary(planned: Plan) -> str:
    left = [f for f in planned.files if not f.blocks and (f.problem or f.file.readings)]
    said = f"{count(planned.spectra)} from {count(planned.files_used, 'file')}."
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
