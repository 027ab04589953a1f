"""The one guard between a name that the user gives for output and whatever is already there.

A file is replaced only if it is known to be an earlier export. So data is safe under any name,
through any link, and whether or not it has been imported.
"""

from collections.abc import Sequence
from pathlib import Path

from ..base import written
from ..base.errors import UserError
from ..base.files import cannot_write, check_writable, file_type
from ..imports.origins import files_used
from ..project.contents import Contents
from ..readers.own_files import PNG, recognise
from ..readers.reading import Source


def check_output(path: Path, types: Sequence[str], contents: Contents) -> None:
    """Raises UserError unless a file of one of these `types` can be written here with no loss.

    `contents` is the project in use. Call this before the work that makes the file.
    """
    check_writable(path)
    try:
        data = path.read_bytes() if path.exists() else b""
    except OSError as error:
        raise cannot_write(path, error) from error
    if data.strip() and (reason := _reason_to_keep(Source(path, data), contents)):
        raise UserError(f"{path} {reason}, and was left as it is. Choose another name.")
    file_type(path, types)


def _reason_to_keep(source: Source, contents: Contents) -> str:
    """Why the file must not be overwritten, or "" if it is an earlier export."""
    own, used = recognise(source), files_used(contents)
    if own and own.of_report:
        return "belongs to the folder of a report"
    is_as_written = own is not None and own.note is not None
    may_be_used = not is_as_written or any(source.digest == digest for _, digest in used)
    if may_be_used and any(_is_the_file(source, *each) for each in used):
        return "is a file that this project's spectra or labels came from"
    if own and not is_as_written and (written.was_written_at(source.path) or own.has_additions):
        return "has been changed since it was exported"
    # Pictures of the window from release 0.1.0 have no mark of their maker.
    is_picture = source.data.startswith(PNG) and source.path.suffix.lower() == ".png"
    return "" if own or is_picture else "is not an earlier export"


def _is_the_file(source: Source, used_path: str, used_digest: str) -> bool:
    """Whether this is a file that was used, by any name or link, or where it was moved to."""
    try:
        return source.path.samefile(used_path)
    except OSError:
        return source.digest == used_digest or source.path.name == Path(used_path).name
