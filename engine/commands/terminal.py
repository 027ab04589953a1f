"""Notes and progress, which go to standard error so that results stand alone."""

import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from ..progress import Progress, Stopwatch

_REDRAW_S = 0.2

# tqdm's own lock is one between processes, which a kill would leave behind.
tqdm.set_lock(threading.RLock())


def say(notes: Iterable[str]) -> None:
    """Print each note on standard error, without breaking the progress bar."""
    for note in notes:
        tqdm.write(note, file=sys.stderr)


def show(result: str) -> None:
    """Print a result on standard output at once."""
    tqdm.write(result, file=sys.stdout)
    sys.stdout.flush()


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A `Progress` that draws a bar, if standard error is a terminal."""
    with tqdm(total=1, disable=None, leave=False, bar_format="{bar:20} {desc}") as bar:
        watch, ended, doing = Stopwatch(), threading.Event(), ""

        def report(share: float, text: str) -> None:
            nonlocal doing
            doing, bar.n = text, share
            watch.note(share)

        def keep_drawing() -> None:
            while not ended.wait(_REDRAW_S):
                bar.set_description_str(doing + watch.text())

        drawer = threading.Thread(target=keep_drawing, daemon=True)
        drawer.start()
        try:
            yield Progress(report)
        finally:
            ended.set()
            drawer.join()
