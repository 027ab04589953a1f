"""Archives, opened as folders."""

import gzip
import io
import tarfile
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest

from ramanplate.engine.base import limits
from ramanplate.engine.base.errors import UserError
from ramanplate.engine.readers.archives import is_archive, members
from ramanplate.engine.readers.reading import Source
from support.vendor_files import damaged_copies, read

NAMES = ["p1/a10.txt", "p1/a2.txt", "top.txt", "p10/é.txt", "p2/a.txt", "../../out.txt"]
HIDDEN = [".DS_Store", "__MACOSX/p1/._a2.txt", "p1/.git/x", "p1/Thumbs.db"]


def zipped(names):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(zipfile.ZipInfo(name), name * 20, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def tarred(names):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name in names:
            entry = tarfile.TarInfo(name)
            entry.size = 20 * len(name.encode())
            archive.addfile(entry, io.BytesIO(name.encode() * 20))
    return buffer.getvalue()


def tar_gz(names):
    return gzip.compress(tarred(names), mtime=0)


def unpacked(data, name="study"):
    source = Source(Path(name), data)
    assert is_archive(source)
    return {member.path.as_posix(): member.data for member in members(source)}


@pytest.mark.parametrize("pack", [zipped, tarred, tar_gz])
def test_members_come_in_natural_order_under_the_archive_without_hidden_files(pack):
    found = unpacked(pack(HIDDEN + NAMES))
    names = ["out.txt", "top.txt", "p1/a2.txt", "p1/a10.txt", "p2/a.txt", "p10/é.txt"]
    assert list(found) == [f"study/{name}" for name in names]
    assert found["study/p1/a2.txt"] == b"p1/a2.txt" * 20


def test_a_gzip_file_has_one_member():
    assert unpacked(gzip.compress(b"1 2"), "wt.txt.gz") == {"wt.txt.gz/wt.txt": b"1 2"}


@pytest.mark.parametrize("name", ["a.xlsx", "a.ods", "a.npz", "a.docx", "a.rds", "a.RData"])
def test_formats_that_are_packed_inside_are_no_archives(name):
    assert not is_archive(Source(Path(name), zipped(NAMES)))
    assert not is_archive(Source(Path(name), gzip.compress(b"X")))


@pytest.mark.parametrize("pack", [zipped, tarred, tar_gz])
@pytest.mark.parametrize(
    ("limit", "words"), [("MOST_FILE_BYTES", "unpacks to more"), ("MOST_SPECTRA", "than 5 files")]
)
def test_too_much_is_refused_before_the_first_member(pack, limit, words, monkeypatch):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(UserError, match=words):
        next(members(Source(Path("a"), pack(NAMES))))


def test_encrypted_empty_and_inner_archives_are_named():
    data = bytearray(zipped(NAMES))
    data[data.index(b"PK\1\2") + 8] |= 1
    with pytest.raises(UserError, match="encrypted"):
        unpacked(bytes(data))
    with pytest.raises(UserError, match="holds no files"):
        unpacked(zipped(HIDDEN))
    with pytest.raises(UserError, match="Unpack it"):
        read("outer.zip/inner.zip", zipped(NAMES))


@pytest.mark.parametrize("pack", [zipped, tar_gz])
def test_damage_never_gives_other_content(pack):
    whole = set(unpacked(pack(NAMES)).values())
    for data in damaged_copies(pack(NAMES), 100):
        source = Source(Path("a"), data)
        with suppress(UserError):
            assert not is_archive(source) or {each.data for each in members(source)} <= whole


@pytest.mark.parametrize("pack", [zipped, tarred, tar_gz])
def test_an_archive_that_is_cut_short_is_refused(pack):
    data = pack(NAMES)
    with pytest.raises(UserError, match="damaged or cut short"):
        unpacked(data[: min(len(data) // 2, 2048)])
