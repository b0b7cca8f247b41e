"""In a probing run: waits for a locator as the test would, and has the core look for what it meant."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from selenium.common.exceptions import NoSuchElementException

from ..link import Json, now, sleep
from ..watch import Attempt
from . import page
from .effects import Effects
from .locator import Locator

POLL_S = 0.15
MOST_ELEMENTS = 100_000


class Prober:
    def __init__(self, attempt: Attempt) -> None:
        self.attempt = attempt
        self.effects = Effects()
        self.spans: list[Json] = []
        self.has_repairs = False

    def find(self, locator: Locator, find: Callable[[], Any]) -> Any:
        driver, wait = locator.driver, locator.wait
        if wait and locator.key in wait.waited_out:
            return find()
        call = locator.as_call("isVisible" if wait and wait.is_negative else "find-all" if locator.is_list else "find")
        call["check"] = "waited-for" if wait else ""
        where = {"testIdAttribute": "data-testid", "address": page.call(driver, "address") or ""}
        own_ms = 1000 * max(wait.seconds if wait else 0, driver.timeouts.implicit_wait)
        opening = locator.opening = self.attempt.ask({"kind": "used", "call": call, "ownMs": own_ms, **where})
        if opening["look"] in ("once", "waiting"):
            sight, waited_ms = self._wait(driver, opening)
            decided = self.attempt.ask({"kind": "decide", "id": opening["id"], "waitedMs": waited_ms})
            if decided["error"]:
                raise RuntimeError(decided["error"])
            if decided["selector"]:
                opening.update(selector=decided["selector"], isRepaired=True)
            elif sight != "fine" and wait:
                wait.waited_out.add(locator.key)
        if opening["isRepaired"]:
            self.has_repairs = True
            all_found = page.call(driver, "find", opening["selector"]) or []
            if not all_found and not locator.is_list:
                raise NoSuchElementException(f"Unable to locate element: {opening['selector']}")
            found = all_found if locator.is_list else all_found[0]
        else:
            found = find()
        self.effects.listen()
        return found

    def read(self, locator: Locator, method: str) -> None:
        """The core has already been told of it, as it was found."""

    def act(self, locator: Locator | None, method: str) -> None:
        self.settle()
        if locator and locator.opening and (span := self.effects.begin(locator.driver)):
            self.spans.append({"id": locator.opening["id"], "span": span})

    def is_busy(self) -> bool:
        return bool(self.effects.open)

    def settle(self) -> None:
        self.effects.listen(is_last=True)

    def end(self) -> None:
        if self.has_repairs:
            self.attempt.ask({"kind": "caused", "spans": self.spans, "log": self.effects.log})

    def _wait(self, driver: Any, opening: Json) -> tuple[str, float]:
        started, sight = now(), "nothing"
        if opening["look"] == "once":
            return self._look(driver, opening), 0
        while True:
            waited_ms = (now() - started) * 1000
            activity = page.ask(driver, "activity", opening["selector"], opening["horizonMs"] - waited_ms)
            activity = activity or {"isThere": False, "due": 0, "restless": True}
            if self.attempt.ask({"kind": "waited", "id": opening["id"], "waitedMs": waited_ms, "activity": activity}):
                sight = self._look(driver, opening)
            if self.attempt.ask({"kind": "is-over", "id": opening["id"], "waitedMs": (now() - started) * 1000}):
                return sight, waited_ms
            sleep(POLL_S)

    def _look(self, driver: Any, opening: Json) -> str:
        """The core says what it needs to know of the page, until it has an answer."""
        answer = self.attempt.ask({"kind": "look", "id": opening["id"], "reads": None})
        while needs := answer.get("needs"):
            reads = page.ask(driver, "read", needs, MOST_ELEMENTS) or [{"paths": []}] * len(needs)
            pairs = [[need["selector"], reads[at]] for at, need in enumerate(needs)]
            answer = self.attempt.ask({"kind": "look", "id": opening["id"], "reads": pairs})
        return str(answer["sight"])
