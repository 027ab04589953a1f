"""A trial reading, in another process, of an HDF5 file that no seal vouches for.

If HDF5 hangs or crashes on the file, only that process ends. Run as a program, this module is
that process, so it imports little.
"""

import faulthandler
import io
import json
import math
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from operator import getitem
from pathlib import Path
from typing import Any, BinaryIO

import h5py
import numpy as np

# One item may take this long, and a second more for each so many bytes of the file.
_PATIENCE_S = 4.0
_BYTES_PER_SECOND = 20e6
# Once a file has hung or crashed HDF5, further delays are taken for hangs sooner.
_LATER_PATIENCE_S = 0.5
_MOST_CRASHES = 40
_DEEPEST_GROUP = 4
# HDF5's superblock, and where in it the length of the file is stated.
_SUPERBLOCK_BYTES = 96
_LENGTH_AT = 40
_ENDLESS = 1 << 60


@dataclass(frozen=True)
class Trial:
    """`readable` names the datasets ("raw/0/axis") and attributes ("raw/0/axis@unit") that were
    read without a fault. `crashed` says whether anything hung or crashed HDF5.
    """

    readable: frozenset[str]
    crashed: bool


def try_reading(path: Path, *, thorough: bool = False, mended: bool = False) -> Trial:
    """Read all of a file in another process.

    A `thorough` trial goes on past whatever crashes HDF5. `mended` is as for `bytes_of`.
    """
    fatal: list[str] = []
    while True:
        patience = _LATER_PATIENCE_S if fatal else _PATIENCE_S
        events, crashed = _read_once([str(path), mended, fatal, patience])
        if crashed:
            fatal.append(events[-1][1])
        if not (crashed and thorough and len(fatal) < _MOST_CRASHES):
            readable = frozenset(name for event, name in events if event == "read")
            return Trial(readable, bool(fatal))


def _read_once(task: list[object]) -> tuple[list[list[str]], bool]:
    """What the process reported, and whether it hung or crashed."""
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, json.dumps(task)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as process:
        assert process.stdout is not None
        events, line = [], b""
        for line in process.stdout:
            if line.startswith(b'["'):
                events.append(json.loads(line))
            elif line.startswith(b"Timeout ("):  # From faulthandler.
                process.kill()
                break
    if not events:
        raise ChildProcessError(line.decode(errors="replace").strip()[-200:])
    return events, bool(process.returncode)


class _Mended(io.FileIO):
    """A file under a sound superblock, which goes on in zeros where the file was cut short."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        empty = io.BytesIO()
        h5py.File(empty, "w").close()
        superblock = bytearray(empty.getvalue()[:_SUPERBLOCK_BYTES])
        superblock[_LENGTH_AT : _LENGTH_AT + 8] = _ENDLESS.to_bytes(8, "little")
        self._superblock = np.frombuffer(superblock, np.uint8)
        self._position = 0

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        self._position = _ENDLESS if whence == io.SEEK_END else offset
        return self._position

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any, /) -> int:
        view, filled = np.frombuffer(buffer, np.uint8), 0
        super().seek(self._position)
        while more := super().readinto(view[filled:].data):
            filled += more
        view[filled:] = 0
        mended = self._superblock[self._position :][: len(view)]
        view[: len(mended)] = mended
        self._position += len(view)
        return len(view)


def bytes_of(path: Path, mended: bool) -> BinaryIO:
    """Open a file to read. If `mended`, HDF5 accepts it even if cut or with a bad superblock."""
    return _Mended(path) if mended else path.open("rb")


class _Reader:
    """Reads every item but the `fatal` ones, and prints what it tries and what it has read."""

    def __init__(self, size: int, fatal: list[str], patience: float) -> None:
        self._size, self._fatal = size, fatal
        self._seconds = patience + size / _BYTES_PER_SECOND

    def attempt(self, name: str, read: Callable[[], Any]) -> Any:
        """What `read` gives, or None if it fails."""
        if name in self._fatal:
            return None
        print(json.dumps(["trying", name]), flush=True)
        # On Windows, a process that exits waits for HDF5 to finish. So there it must be killed.
        faulthandler.dump_traceback_later(self._seconds, exit=sys.platform != "win32")
        with suppress(Exception):
            value = read()
            print(json.dumps(["read", name]), flush=True)
            return value
        return None

    def walk(self, item: Any, name: str, depth: int) -> None:
        for key in self.attempt(f"attributes of {name}", lambda: list(item.attrs)) or ():
            self.attempt(f"{name}@{key}", partial(getitem, item.attrs, key))
        if isinstance(item, h5py.Dataset):
            self.attempt(name, lambda: self._read(item))
        elif isinstance(item, h5py.Group) and depth < _DEEPEST_GROUP:
            for key in self.attempt(f"members of {name}", lambda: list(item)) or ():
                inner = f"{name}/{key}".removeprefix("/")
                member = self.attempt(f"header of {inner}", partial(getitem, item, key))
                if member is not None:
                    self.walk(member, inner, depth + 1)

    def _read(self, dataset: h5py.Dataset) -> None:
        # A damaged shape could ask for all the memory there is. A cut copy may lack much, though.
        if math.prod(dataset.shape) > max(self._size * 100, 1 << 24):
            raise ValueError("too large for its file")
        if dataset.dtype.kind in "fiu" and dataset.ndim == 2 and dataset.chunks is None:
            dataset[-1:]  # Plain numbers hold nothing that HDF5 interprets.
        else:
            dataset[()]


def _main() -> None:
    name, mended, fatal, patience = json.loads(sys.argv[1])
    path = Path(name)
    print(json.dumps(["trying", "the disk"]), flush=True)
    with path.open("rb") as stream:  # So that a slow disk is not taken for a hang.
        while stream.read(1 << 20):
            pass
    reader = _Reader(path.stat().st_size, fatal, patience)
    with bytes_of(path, mended) as source:
        file = reader.attempt("the file", lambda: h5py.File(source, "r"))
        if file is not None:
            reader.walk(file, "", 0)
            reader.attempt("closing", file.close)


if __name__ == "__main__":
    _main()
