"""The lock that gives a project one writer."""

import os
from pathlib import Path

from filelock import FileLock, Timeout

from ..base.errors import UserError
from ..base.files import cannot_write


class AlreadyOpen(UserError):
    """Another writer holds the lock."""


class WriterLock:
    """A project's lock, taken on creation. The system frees it however the process ends."""

    def __init__(self, project: Path) -> None:
        self._project = project
        self._path = project.with_name(f".{project.name}.lock")
        self._lock = FileLock(self._path, thread_local=False, fallback_to_soft=False)
        self._acquire()
        self.released = False

    def release(self) -> None:
        """Give up the lock for good, so that another writer can open the project."""
        self._lock.release()
        self.released = True

    def is_taken_over(self) -> bool:
        """Whether another writer has the lock now. If its file is only gone, it is taken again."""
        if self._lock.is_locked and self._inode_now() == self._inode:
            return False
        self._lock.release()
        try:
            self._acquire()
        except UserError as error:  # If the folder is gone, writing to it will say so.
            return isinstance(error, AlreadyOpen)
        return False

    def _inode_now(self) -> int | None:
        try:
            return self._path.stat().st_ino
        except OSError:
            return None

    def _acquire(self) -> None:
        path = self._project
        if not os.path.isdir(path.parent):  # noqa: PTH112 (Path.is_dir can raise)
            raise UserError(f"Cannot write {path}: the folder {path.parent} does not exist.")
        if not os.access(path.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
            raise UserError(
                f"Cannot write {path}: the file or its folder is read-only. "
                "Keep the project in a folder that you can write to."
            )
        try:
            self._lock.acquire(blocking=False)
        except Timeout as error:
            raise AlreadyOpen(
                f"{path} is already open in another RamanPlate window or command. "
                "Close it there first."
            ) from error
        except OSError as error:
            raise cannot_write(path, error) from error
        self._inode = self._inode_now()
