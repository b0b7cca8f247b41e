"""Reads what a locator found, when the core says that this is new or stale. The test's calls go on unchanged."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..link import Json, now
from ..watch import Attempt
from . import page
from .effects import Effects
from .locator import Locator

MOST_ELEMENTS = 300


class Learner:
    declined: set[str] = set()
    spent = 0.0
    first_use = now()

    def __init__(self, attempt: Attempt) -> None:
        self.attempt = attempt
        self.effects = Effects()
        self.asked: set[str] = set()
        self.learned: list[Json] = []
        # What was found, and of which nothing has been asked yet.
        self.unused: dict[str, Locator] = {}

    def find(self, locator: Locator, find: Callable[[], Any]) -> Any:
        self.unused.pop(locator.key, None)
        found = find()
        self.effects.listen()
        if found and not (locator.wait and locator.wait.is_negative):
            self.unused[locator.key] = locator
        return found

    def read(self, locator: Locator, method: str) -> None:
        self.unused.pop(locator.key, None)
        self._learn(locator, method)

    def act(self, locator: Locator | None, method: str) -> None:
        """Before anything that may change the page."""
        if locator:
            self.unused.pop(locator.key, None)
        self.settle()
        if locator and (use := self._learn(locator, method, acts=True)):
            use["span"] = self.effects.begin(locator.driver)

    def is_busy(self) -> bool:
        return bool(self.unused or self.effects.open)

    def settle(self) -> None:
        unused, self.unused = self.unused, {}
        for locator in unused.values():
            self._learn(locator, "evalOnSelectorAll" if locator.is_list else "waitForSelector")
        self.effects.listen(is_last=True)

    def end(self) -> None:
        if self.learned and not self.attempt.has_failed():
            self.attempt.ask({"kind": "learned", "uses": self.learned, "log": self.effects.log})

    def _learn(self, locator: Locator, method: str, acts: bool = False) -> Json | None:
        key = f"{acts} {locator.key}"
        if key in self.declined or key in self.asked:
            return None
        call, started = locator.as_call(method, acts), now()
        budget = {"spentMs": Learner.spent * 1000, "ageMs": (started - self.first_use) * 1000}
        lesson = self.attempt.ask({"kind": "worth-learning", "call": call, **budget})
        (self.asked if lesson else self.declined).add(key)
        steps = lesson and page.ask(locator.driver, "read", lesson, MOST_ELEMENTS)
        Learner.spent += now() - started
        if not steps or not all(step["paths"] for step in steps):
            return None
        self.learned.append({"call": call, "steps": steps})
        return self.learned[-1]
