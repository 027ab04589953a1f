"""Work shared out over the cores."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from ..progress import Progress

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

THREADS = min(os.cpu_count() or 1, 8)
# Few enough values for a chunk and its temporaries to stay in a core's cache.
CHUNK_VALUES = 100_000
# So many tasks are handed to a process at a time, so that it is never idle.
_AHEAD = 3


@lru_cache(maxsize=1)
def _libraries(modules: int) -> ThreadpoolController:
    """The loaded BLAS libraries. The search is slow, so it is repeated only after an import."""
    return ThreadpoolController()


@contextmanager
def threads() -> Iterator[Executor]:
    """A thread pool for numpy's work. Leaving the block drops the tasks not yet begun."""
    with _libraries(len(sys.modules)).limit(limits=1, user_api="blas"):
        pool = ThreadPoolExecutor(THREADS)
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def one_openmp_thread() -> Iterator[None]:
    """For small fits by scikit-learn, whose threads would only wait for each other."""
    with _libraries(len(sys.modules)).limit(limits=1, user_api="openmp"):
        yield


@contextmanager
def processes(number: int = THREADS) -> Iterator[Executor]:
    """A process pool for pure Python, which would freeze the window. Leaving the block kills it."""
    from loky import ProcessPoolExecutor

    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    pool = ProcessPoolExecutor(number, env=one_thread, initializer=_serve, initargs=(os.getpid(),))
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


def shared_out(
    work: Callable[[Task], Outcome],
    tasks: Sequence[Task],
    progress: Progress,
    on_done: Callable[[Outcome], object],
) -> list[Outcome]:
    """The result of each short task, in order. `on_done` is told of each, and may raise.

    This thread takes tasks too, so the work does not wait for the processes to start.
    """
    helpers, waiting = max(THREADS - 1, 1), deque(enumerate(tasks))
    handed: deque[tuple[int, Future[Outcome]]] = deque()
    found: dict[int, Outcome] = {}
    with processes(helpers) as pool:
        while waiting or handed:
            while waiting and len(handed) < _AHEAD * helpers:
                at, task = waiting.popleft()
                handed.append((at, pool.submit(work, task)))
            if waiting and not handed[0][1].done():
                at, task = waiting.popleft()
                found[at] = work(task)
            else:
                at, future = handed.popleft()
                (found[at],) = results([future], progress)
            on_done(found[at])
    return [found[at] for at in range(len(tasks))]


def _serve(parent: int) -> None:
    """Lower a worker's priority, and end it with its parent, or it would wait for ever."""
    import psutil

    give_streams()

    def end_with_parent() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    with suppress(psutil.AccessDenied):  # It was even lower already.
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5))


def give_streams() -> None:
    """A process with no console has None for its output, on which libraries fail."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115


def results(futures: Sequence[Future[Outcome]], progress: Progress) -> list[Outcome]:
    """The futures' results, in order. Raises Cancelled if the user cancels meanwhile."""
    while wait(futures, timeout=0.05).not_done:
        progress.check()
    return [future.result() for future in futures]


def reported(futures: Sequence[Future[Outcome]], progress: Progress, text: str) -> list[Outcome]:
    """As `results`, and shows the share that is done under the caption `text`."""
    found: list[Outcome] = []
    for future in futures:
        progress.update(len(found) / len(futures), text)
        found += results([future], progress)
    return found


def fan_out(work: Callable[[Task], Outcome], tasks: Sequence[Task]) -> list[Outcome]:
    """The result of each task, in order, worked out in threads."""
    if len(tasks) < 2:
        return [work(task) for task in tasks]
    with threads() as pool:
        return list(pool.map(work, tasks))


def by_chunks(
    work: Callable[[np.ndarray], np.ndarray],
    matrix: np.ndarray,
    progress: Progress,
    values: int = CHUNK_VALUES,
) -> np.ndarray:
    """Apply `work`, which treats each row by itself, to a few rows at a time in threads.

    `matrix` is (spectra, points). The result has what `work` gives for each row, in order.
    """
    rows, sampled = max(1, values // matrix.shape[1]), max(1, CHUNK_VALUES // matrix.shape[1])
    first = work(matrix[:sampled])
    result = np.empty((len(matrix), *first.shape[1:]), first.dtype)
    result[:sampled] = first

    def fill(start: int) -> None:
        progress.check()
        result[start : start + rows] = work(matrix[start : start + rows])

    fan_out(fill, range(sampled, len(matrix), rows))
    return result
