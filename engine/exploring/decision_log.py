"""The record of every keep and reject by hand, as a table."""

from ..project.contents import Contents


def log_rows(contents: Contents) -> list[list[object]]:
    """A heading, then a row for each spectrum of each decision or undo, oldest first."""
    labels, sources = contents.labels, contents.origin["source"]
    known = dict(zip(labels.index, labels.to_numpy().tolist(), strict=True))
    rows: list[list[object]] = [
        ["time", "decision", "reason", "class hidden", "by undo", "id", "source", *labels.columns]
    ]
    for entry in contents.decision_log:
        for key, made in entry.decisions.items():
            what = "left to the rules" if made is None else "keep" if made.keep else "reject"
            why = [made.reason, "yes" if made.blind else "no"] if made else ["", ""]
            undo = "yes" if entry.undoing else "no"
            rows.append(
                [entry.time, what, *why, undo, key, sources.get(key, ""), *known.get(key, [])]
            )
    return rows
