"""What the readers of vendors' files share for getting at bytes, and for calling libraries."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ..base.errors import UserError
from .reading import Source

_HEAD_BYTES = 4096


@contextmanager
def foreign(kind: str) -> Iterator[None]:
    """Around a parser: silences what it prints, and turns whatever it raises into a UserError."""
    try:
        with (
            redirect_stdout(io.StringIO()),
            redirect_stderr(io.StringIO()),
            np.errstate(all="ignore"),
        ):
            yield
    except UserError:
        raise
    except Exception as error:
        raise UserError(
            f"it is damaged, cut short, or a kind of {kind} that cannot be read "
            f"({str(error)[:80] or type(error).__name__}). Copy it again, or export it as text."
        ) from error


@contextmanager
def as_file(data: bytes) -> Iterator[Path]:
    """A temporary file with these bytes, for a library that insists on a path."""
    with TemporaryDirectory(prefix="ramanplate-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, "spectra")
        path.write_bytes(data)
        yield path


def numbers_at(data: bytes, offset: int, dtype: str, count: int) -> np.ndarray:
    """`count` numbers of a NumPy type such as "<f4". Raises ValueError if the bytes end sooner."""
    if count < 0 or offset + count * np.dtype(dtype).itemsize > len(data):
        raise ValueError("it ends before its values do")
    return np.frombuffer(data, dtype, count, offset)


def text_at(data: bytes, offset: int, length: int) -> str:
    """The Windows text in a field of `length` bytes, up to its first zero byte."""
    return data[offset : offset + length].partition(b"\0")[0].decode("cp1252", "replace").strip()


def head(source: Source) -> str:
    """The start of a file in lower case, to look for ASCII keywords without decoding all of it.

    Zero bytes and byte order marks are dropped, so that it serves for UTF-16 too.
    """
    start = source.data[:_HEAD_BYTES].replace(b"\0", b"")
    return start.decode("ascii", "ignore").lstrip().lower()


def is_binary(source: Source) -> bool:
    """Whether a file starts with zero bytes among the rest, and is not marked as UTF-16."""
    is_utf16 = source.data.startswith((b"\xff\xfe", b"\xfe\xff"))
    return b"\0" in source.data[:_HEAD_BYTES] and not is_utf16
