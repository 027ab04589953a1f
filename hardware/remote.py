"""A real driver as seen from the program: every call has a deadline."""

import json
import logging
import os
import queue
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from .child import DRIVERS
from .detach import NO_CONSOLE
from .devices import Check, Detector, Glitch, LaserState
from .wiring import Setup

CONNECT_S = 90.0
ANSWER_S = 4.0


class RemoteDriver:
    """Starts a driver in a process of its own, and passes the calls of `devices` on to it.

    It is safe to call from several threads.
    """

    def __init__(self, name: str) -> None:
        self._driver, self._name = name, name.title()
        self._remedy = DRIVERS[name].remedy
        # A file, because a driver that wrote to a full or broken pipe could not switch off.
        output, self._output_path = tempfile.mkstemp(".txt", f"ramanplate-{name}-")
        starter = subprocess.Popen(
            [sys.executable, "-P", "-u", "-m", "ramanplate.hardware.detach", name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=output,
            encoding="utf-8",
            # Out of reach of the terminal's Ctrl+C, so that it lives to switch the laser off.
            start_new_session=True,
            creationflags=NO_CONSOLE,
        )
        os.close(output)
        assert starter.stdin is not None and starter.stdout is not None
        self._requests, self._answers = starter.stdin, starter.stdout
        self._process: psutil.Process | None = None
        with suppress(ValueError, psutil.NoSuchProcess):  # The first call will say that it stopped.
            self._process = psutil.Process(int(self._answers.readline()))
        starter.wait()
        self._ended = threading.Event()
        self._ids, self._exposed_at = count(), 0.0
        self._waiting: dict[int, Future[dict[str, Any]]] = {}
        # A pipe to a stopped process fills up, so only one thread ever waits on it.
        self._outbox: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        tasks = self._send, self._listen, self._log_output
        self._threads = [threading.Thread(target=task, daemon=True) for task in tasks]
        for thread in self._threads:
            thread.start()

    def connect(self, setup: Setup, check: Check) -> None:
        """Have the child connect to its devices and switch the laser off."""

        def keep_beating() -> None:
            # On Windows, loading a library can wait for the child's read of its input to return.
            self.heartbeat()
            check()

        self._call("connect", setup.model_dump(), seconds=CONNECT_S, check=keep_beating)

    def heartbeat(self) -> None:
        """Tell the child that the program is alive. Without this, it switches the laser off."""
        self._outbox.put("{}")

    def close(self) -> None:
        """Close the child's input, so that it switches off and ends. Kill it if it does not."""
        self._outbox.put(None)
        if not self._ended.wait(ANSWER_S) and self._process:
            with suppress(psutil.NoSuchProcess):
                self._process.kill()
        for thread in self._threads:
            thread.join(1)

    def detector(self) -> Detector:
        fields = self._call("detector")
        arrays = {name: np.array(value) for name, value in fields.items() if type(value) is list}
        return Detector(**fields | arrays)

    def frame(self, exposure_ms: float, check: Check) -> np.ndarray:
        # A frame that was given up on still has to finish first.
        now = time.monotonic()
        self._exposed_at = max(now, self._exposed_at) + exposure_ms / 1000
        seconds = self._exposed_at - now + exposure_ms / 1000 + 2 * ANSWER_S
        counts = self._call("frame", exposure_ms, seconds=seconds, check=check)
        self._exposed_at = 0.0
        return np.array(counts, float)

    def temperature_c(self) -> float | None:
        return self._call("temperature_c")

    def set_power(self, percent: float) -> bool:
        return self._call("set_power", percent)

    def switch(self, on: bool) -> None:
        # Some shutters return only when they have moved, which can take four seconds.
        self._call("switch", on, seconds=2 * ANSWER_S)

    def laser_state(self) -> LaserState:
        return LaserState(**self._call("laser_state"))

    def start_move(self, x_um: float, y_um: float) -> None:
        # Some adapters return only when the stage has arrived.
        self._call("start_move", x_um, y_um, seconds=8 * ANSWER_S)

    def moving(self) -> bool:
        return self._call("moving")

    def position(self) -> tuple[float, float]:
        x_um, y_um = self._call("position")
        return x_um, y_um

    def halt(self) -> None:
        self._call("halt")

    def start_focus(self, z_um: float) -> None:
        self._call("start_focus", z_um)

    def focusing(self) -> bool:
        return self._call("focusing")

    def focus_position(self) -> float:
        return self._call("focus_position")

    def _call(
        self, call: str, *arguments: object, seconds: float = 0, check: Check = lambda: None
    ) -> Any:
        number, deadline = next(self._ids), time.monotonic() + (seconds or ANSWER_S)
        future = self._waiting[number] = Future()
        self._outbox.put(json.dumps({"id": number, "call": call, "arguments": arguments}))
        try:
            while True:
                with suppress(TimeoutError):
                    answer = future.result(0.02)
                    break
                check()
                if self._ended.is_set() and not future.done():
                    raise Glitch(
                        f"The {self._name} driver has stopped. {self._remedy}", self._driver
                    )
                if time.monotonic() > deadline:
                    raise Glitch(f"{self._name} does not answer. {self._remedy}", self._driver)
        finally:
            del self._waiting[number]
        if "error" in answer:
            raise Glitch(f"{self._name}: {answer['error']}", self._driver)
        return answer["result"]

    def _send(self) -> None:
        with suppress(OSError), self._requests as pipe:
            for line in iter(self._outbox.get, None):
                print(line, file=pipe, flush=True)

    def _listen(self) -> None:
        with self._answers as pipe:
            for line in pipe:
                with suppress(ValueError, KeyError):  # A cut-off line, or a late answer.
                    answer = json.loads(line)
                    self._waiting[answer["id"]].set_result(answer)
        self._ended.set()

    def _log_output(self) -> None:
        """Copy what the driver prints to the program's log, until it has ended."""
        path, running = Path(self._output_path), True
        with path.open(encoding="utf-8", errors="replace") as output:
            while running:
                running = not self._ended.wait(0.2)
                if text := output.read().strip():
                    logging.getLogger("ramanplate").info("%s driver: %s", self._name, text)
        with suppress(OSError):
            path.unlink()
