"""This process's line to the supervisor. `crates/runner/src/adapter/messages.rs` is the other end."""

from __future__ import annotations

import _thread
import atexit
import os
import re
import signal
import socket
import sys
import time
from functools import partial
from json import dumps, loads
from typing import Any

Json = dict[str, Any]

TIME_TO_TEAR_DOWN_S = 3
HALF_A_PAIR = re.compile("[\ud800-\udfff]")

# Out of the reach of libraries that freeze the clock.
now = partial(time.monotonic)
sleep = partial(time.sleep)


def _open(address: str) -> Any:
    if sys.platform == "win32":
        return open(address, "r+b")
    with socket.socket(socket.AF_UNIX) as line:
        line.connect(address)
        return line.makefile("rwb")


def _end_with_the_supervisor(lifeline: Any) -> None:
    try:
        lifeline.read()
    finally:
        os.killpg(0, signal.SIGINT)
        sleep(TIME_TO_TEAR_DOWN_S)
        os.killpg(0, signal.SIGKILL)


class Link:
    def __init__(self, address: str | None) -> None:
        self.is_connected = bool(address)
        self.settings: Json = {}
        if not address:
            return
        self._stream, self._lock, self._pid = _open(address), _thread.RLock(), os.getpid()
        self.settings = self._send("hello", has_answer=True)["handshake"]
        atexit.register(self._send, "goodbye")
        if sys.platform != "win32" and os.getpgrp() == self._pid:
            _thread.start_new_thread(_end_with_the_supervisor, (_open(address),))

    def _send(self, message: object, has_answer: bool = False) -> Any:
        # A fork has the same socket.
        if os.getpid() != self._pid:
            return None
        line = HALF_A_PAIR.sub("\ufffd", dumps(message, ensure_ascii=False)).encode() + b"\n"
        with self._lock:
            try:
                self._stream.write(line)
                self._stream.flush()
                return loads(self._stream.readline() or "null") if has_answer else None
            except OSError:
                return None

    def tell(self, kind: str, **fields: object) -> None:
        self._send({"tell": {"type": kind, **fields}})

    def ask(self, kind: str, **fields: object) -> Any:
        return self._send({"ask": {"type": kind, **fields}}, has_answer=True)


link = Link(os.environ.get("TRUEGREEN_CHANNEL"))
