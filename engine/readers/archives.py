"""Archives as folders: the files in a zip, tar or gzip file, unpacked in memory."""

import gzip
import io
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from natsort import natsorted

from ..base import limits
from ..base.errors import UserError
from . import unreadable
from .reading import Source

_ZIP, _GZIP = (b"PK\x03\x04", b"PK\x05\x06"), b"\x1f\x8b\x08"
_TAR_AT, _TAR = 257, (b"ustar\x00", b"ustar  \x00")
_ZIPPED_FORMATS = (".xlsx", ".xlsm", ".ods", ".npz")
_NOT_DATA = ("thumbs.db", "desktop.ini", "__macosx")
# The flags of a file in a zip archive.
_ENCRYPTED, _NAME_IS_UTF8 = 0x1, 0x800


def is_archive(source: Source) -> bool:
    """Whether `members` can open it. Workbooks, documents and the like are no archives."""
    is_packed = source.data.startswith((*_ZIP, _GZIP)) or source.data.startswith(_TAR, _TAR_AT)
    is_other_format = source.is_workbook or source.path.suffix.lower() in _ZIPPED_FORMATS
    return is_packed and not is_other_format and not unreadable.format_by_ending(source)


def is_clutter(name: str) -> bool:
    """Whether a file or folder is hidden, or is one that the system or Office leaves behind."""
    return name.startswith((".", "~$")) or name.lower() in _NOT_DATA


def members(source: Source) -> Iterator[Source]:
    """The files in an archive, in natural order, each with the path `source.path / its name`.

    Hidden files are passed over, and an archive inside it is a member like any other. Raises
    UserError, perhaps after some members, if it is too large, encrypted, damaged or empty.
    """
    if source.data.startswith(_ZIP):
        yield from _zip_members(source)
        return
    data = _gunzip(source.data) if source.data.startswith(_GZIP) else source.data
    if data.startswith(_TAR, _TAR_AT):
        yield from _tar_members(Source(source.path, data))
    else:
        yield Source(source.path / source.path.stem, data)


def check_unpacked(sizes: list[int]) -> None:
    """Refuses packed files of these sizes in bytes, if together they are too many or too large."""
    if len(sizes) > limits.MOST_SPECTRA:
        raise UserError(f"it holds more than {limits.MOST_SPECTRA:,} files. Split it into parts.")
    if sum(sizes) > limits.MOST_FILE_BYTES:
        raise UserError(
            f"it unpacks to more than {limits.MOST_FILE_BYTES >> 30} GiB. Unpack it, or split it "
            "into parts."
        )


@contextmanager
def _unpacking(kind: str) -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except NotImplementedError as error:
        raise UserError(
            f"this {kind} archive is packed in a way that cannot be read. Unpack it, and import "
            "the folder."
        ) from error
    except Exception as error:  # Each method of compression has errors of its own.
        raise UserError(
            f"this {kind} archive is damaged or cut short ({str(error)[:80]}). Copy it again."
        ) from error


def _parts(name: str) -> list[str]:
    """The folders and name of a member, without any that would lead out of the archive."""
    parts = name.replace("\\", "/").replace(":", "_").split("/")
    return [part for part in parts if part not in ("", ".", "..")]


def _wanted(names: list[str]) -> list[int]:
    """The positions of the names that could be data, in the order of a search through folders."""
    paths = {at: _parts(name) for at, name in enumerate(names)}
    wanted = [at for at, parts in paths.items() if parts and not any(map(is_clutter, parts))]
    if not wanted:
        raise UserError("this archive holds no files.")
    return natsorted(wanted, key=lambda at: (paths[at][:-1], paths[at][-1]))


def _zip_members(source: Source) -> Iterator[Source]:
    with _unpacking("zip"):
        archive = zipfile.ZipFile(io.BytesIO(source.data))
        entries = [each for each in archive.infolist() if not each.filename.endswith(("/", "\\"))]
    check_unpacked([entry.file_size for entry in entries])
    if any(entry.flag_bits & _ENCRYPTED for entry in entries):
        raise UserError(
            "this zip archive is encrypted. Unpack it with its password, and import the folder."
        )
    names = [_zip_name(entry) for entry in entries]
    for at in _wanted(names):
        with _unpacking("zip"), archive.open(entries[at]) as file:
            # No more is unpacked than was declared. Asking for the end has the checksum tested.
            data = file.read(entries[at].file_size + 1)
        yield Source(source.path.joinpath(*_parts(names[at])), data)


def _zip_name(entry: zipfile.ZipInfo) -> str:
    """macOS and Linux write names in UTF-8 without always saying so."""
    if not entry.flag_bits & _NAME_IS_UTF8:
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename


def _gunzip(data: bytes) -> bytes:
    # A gzip file does not state its size reliably. Seeking measures it, and keeps nothing.
    with _unpacking("gzip"), gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
        check_unpacked([file.seek(limits.MOST_FILE_BYTES + 1)])
        file.seek(0)
        return file.read()


def _tar_members(source: Source) -> Iterator[Source]:
    with _unpacking("tar"):
        archive = tarfile.TarFile(fileobj=io.BytesIO(source.data))
        entries = [entry for entry in archive if entry.isfile()]
        # The library takes a damaged or missing header for the end, which is a block of zeros.
        if not source.data.startswith(bytes(tarfile.BLOCKSIZE), archive.offset):
            raise ValueError("its list of files breaks off")
    check_unpacked([entry.size for entry in entries])
    for at in _wanted([entry.name for entry in entries]):
        with _unpacking("tar"):
            file = archive.extractfile(entries[at])
            data = file.read() if file else b""
        yield Source(source.path.joinpath(*_parts(entries[at].name)), data)
