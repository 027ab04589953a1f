"""Work shared out over the cores, in threads that share their arrays."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from ramanplate.engine.progress import Progress

Task = TypeVar("Task")
Result = TypeVar("Result")

THREADS = min(os.cpu_count() or 1, 8)
# Few enough values for a chunk and its temporaries to stay in a core's cache.
_CHUNK_VALUES = 100_000


def fan_out(work: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
    """The result of each task, in order. The first error drops the tasks not yet begun."""
    if len(tasks) < 2:
        return [work(task) for task in tasks]
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(work, tasks))


def by_chunks(
    work: Callable[[np.ndarray], np.ndarray], matrix: np.ndarray, progress: Progress
) -> np.ndarray:
    """Apply `work`, which treats each row by itself, to a few rows at a time."""
    rows = max(1, _CHUNK_VALUES // matrix.shape[1])
    first = work(matrix[:rows])
    result = np.empty((len(matrix), *first.shape[1:]), first.dtype)
    result[:rows] = first

    def fill(start: int) -> None:
        progress.check()
        result[start : start + rows] = work(matrix[start : start + rows])

    fan_out(fill, range(rows, len(matrix), rows))
    return result
