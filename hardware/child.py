"""The process in which one real driver lives. It has no Qt and no HDF5.

Requests and answers are lines of JSON on its standard streams. It switches the laser off when
that input closes or the heartbeat stops, whatever else it is doing.
"""

import ctypes
import dataclasses
import json
import logging
import os
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import numpy as np

from .devices import DeviceError
from .drivers.micromanager import MicroManagerDriver
from .drivers.wasatch import WasatchDriver
from .wiring import Setup

DRIVERS: dict[str, type[WasatchDriver | MicroManagerDriver]] = {
    "wasatch": WasatchDriver,
    "micro-manager": MicroManagerDriver,
}
HEARTBEAT_LOST_S = 3.0
_SHUTDOWN_S = 1.5
# Calls in one lane keep their order, and wait for no other lane.
_LANES = {"frame": "frames", "switch": "laser", "set_power": "laser", "laser_state": "laser"}


class Server:
    """Answers the program's calls to the driver of this name, and switches off when abandoned."""

    def __init__(self, name: str) -> None:
        self._kind = DRIVERS[name]
        self._driver: Any = None
        # Drivers print, so the answers take standard output for themselves.
        self._answers = os.fdopen(os.dup(1), "w", encoding="utf-8")
        os.dup2(2, 1)
        self._answering = threading.Lock()
        self._lanes = {lane: ThreadPoolExecutor(1) for lane in ("frames", "laser", "rest")}
        self._beat = time.monotonic()
        self._ending = threading.Event()

    def serve(self) -> None:
        """Answer requests until the input closes. Then switch the laser off and end the process."""
        signal.signal(signal.SIGTERM, lambda *_: self._end())
        if sys.platform == "win32":  # When Windows shuts down, it then ends this process last.
            ctypes.windll.kernel32.SetProcessShutdownParameters(0x100, 0)
        threading.Thread(target=self._watch, daemon=True).start()
        try:
            for line in sys.stdin:
                request = json.loads(line)
                self._beat = time.monotonic()
                if request:
                    self._lanes[_LANES.get(request["call"], "rest")].submit(self._answer, request)
        finally:
            self._end()

    def _answer(self, request: dict[str, Any]) -> None:
        answer = {"id": request["id"]}
        try:
            answer["result"] = self._call(request["call"], request["arguments"])
        except DeviceError as error:
            answer["error"] = str(error)
        except Exception as error:
            logging.exception("%s failed", request["call"])
            answer["error"] = (
                f"The device reported: {str(error).strip()[:200]}. {self._kind.remedy}"
            )
        with self._answering, suppress(OSError):
            print(json.dumps(answer, default=_plain), file=self._answers, flush=True)

    def _call(self, call: str, arguments: list[Any]) -> object:
        if call == "connect":
            self._driver = self._kind(Setup(**arguments[0]))
            return self._driver.switch(False)
        if call == "frame":
            return self._driver.frame(arguments[0], lambda: None)
        if call == "switch" and arguments[0] and self._abandoned():
            raise DeviceError("The laser stays off, because the program had stopped answering.")
        return getattr(self._driver, call)(*arguments)

    def _abandoned(self) -> bool:
        return self._ending.is_set() or time.monotonic() - self._beat > HEARTBEAT_LOST_S

    def _watch(self) -> None:
        while True:
            time.sleep(0.1)
            if self._abandoned():
                self._off()

    def _off(self) -> bool:
        """Switch the laser off, and return whether it then reports being off."""
        with suppress(Exception):
            self._driver.switch(False)
            return not self._driver.laser_state().on
        return False

    def _end(self) -> None:
        def shut_down() -> None:
            # Queued behind any "on" that is under way. Meanwhile `_watch` sends "off" directly.
            while not self._lanes["laser"].submit(self._off).result():
                time.sleep(0.05)
            with suppress(Exception):
                self._driver.close()

        self._ending.set()
        if self._driver:
            thread = threading.Thread(target=shut_down, daemon=True)
            thread.start()
            thread.join(_SHUTDOWN_S)
        os._exit(0)  # A call to a dead Micro-Manager never returns, and would hold up exit.


def _plain(value: Any) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return dataclasses.asdict(value)


if __name__ == "__main__":
    Server(sys.argv[1]).serve()
