"""What is seen of the attempt that is under way."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from contextvars import ContextVar
from types import TracebackType
from typing import Any

from .link import Json, link, now

MOST_STEPS = 200


class Attempt:
    def __init__(self, key: str) -> None:
        self.key = key
        self.started = now()
        self.phase = "before"
        self.checks: dict[tuple[object, ...], Json] = {}
        self.waits: list[Json] = []
        self.typed: list[str] = []
        self.steps: deque[Json] = deque(maxlen=MOST_STEPS)
        self.step_count = 0
        self.had_page = False
        self.has_failed: Callable[[], bool] = lambda: False
        # Called as each phase ends, and then with `None` as the attempt does.
        self.listeners: list[Callable[[str | None], None]] = []

    def step(self, title: str, at: Json, started: float, has_failed: bool) -> None:
        self.step_count += 1
        timing = {"durationMs": round((now() - started) * 1000), "failed": has_failed}
        self.steps.append({"id": str(self.step_count), "title": title, "depth": 0, "at": at, **timing})

    def needs_a_picture(self) -> bool:
        is_swallowed = any(it["endsFailed"] and not it["nested"] for it in self.checks.values())
        return bool(link.settings["picturesPasses"]) or is_swallowed or self.has_failed()

    def ask(self, question: Json) -> Any:
        return link.ask("locators", key=self.key, typed=self.typed, question=question)

    def trail(self) -> Json:
        heard = {
            "requests": [],
            "requestsLeftOut": 0,
            "complaints": [],
            "complaintsLeftOut": 0,
            "hadPage": self.had_page,
        }
        return {"steps": list(self.steps), "stepsLeftOut": self.step_count - len(self.steps), "heard": heard}


class Current:
    attempt: Attempt | None = None


_open_check: ContextVar[Check | None] = ContextVar("truegreen_check", default=None)


class Check:
    """One run of a statement that checks something."""

    def __init__(self, file: str, line: int, column: int, matcher: str) -> None:
        self.key = (file, line, column, matcher)
        self.has_inner = False

    def __enter__(self) -> None:
        self.outer = _open_check.get()
        self.is_nested: bool = bool(self.outer and (self.outer.is_nested or self.outer.expects_trouble()))
        _open_check.set(self)

    def expects_trouble(self) -> bool:
        return "raises" in self.key[3].lower() or self.key[3] == "try"

    def __exit__(self, kind: type[BaseException] | None, _error: object, _trace: TracebackType | None) -> None:
        _open_check.set(self.outer)
        attempt, (file, line, column, matcher) = Current.attempt, self.key
        if not attempt or (kind and kind.__name__ in ("Skipped", "SkipTest", "XFailed", "GeneratorExit")):
            return
        at = {"file": file, "line": line, "column": column}
        if matcher == "wait":
            attempt.waits += [at] * (not kind and attempt.phase == "body")
            return
        if self.outer:
            self.outer.has_inner = True
        # A helper of the project's own is counted by the checks within it.
        is_nested = self.is_nested or (
            self.has_inner and matcher not in ("assert", "if") and not self.expects_trouble()
        )
        blank = {"at": at, "matcher": matcher, "phase": attempt.phase, "nested": is_nested, "passed": 0, "failed": 0}
        tally = attempt.checks.setdefault((*self.key, attempt.phase, is_nested), blank)
        tally["failed" if kind else "passed"] += 1
        tally["endsFailed"] = bool(kind)
