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
# An element that comes this much after its time is still recognised as slow.
LONGEST_OVERTIME_S = 15
RESTLESS_OVERTIME_S = 3
FAMILIAR_WAIT_S = 2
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
        opening = locator.opening = self.attempt.ask({"kind": "used", "call": call, **where})
        if opening["look"] in ("once", "waiting"):
            own = max(wait.seconds if wait else 0, driver.timeouts.implicit_wait)
            sight, waited = self._wait(driver, opening, own)
            late_by_ms = round((waited - own) * 1000) if sight == "fine" and waited > own + POLL_S else None
            repaired = self.attempt.ask({"kind": "decide", "id": opening["id"], "lateByMs": late_by_ms})
            if late_by_ms:
                raise RuntimeError(f"The element appeared {late_by_ms} ms after the time for it had run out.")
            if repaired:
                opening.update(selector=repaired, isRepaired=True)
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

    def _wait(self, driver: Any, opening: Json, own: float) -> tuple[str, float]:
        """A slow element must not be taken for one that is gone: the wait ends early only on a page at rest."""
        started, has_seen_candidate, next_look, idle_rounds, sight = now(), False, 0.0, 0, "nothing"
        if opening["look"] == "once":
            return self._look(driver, opening), 0
        while True:
            waited = now() - started
            state = page.ask(driver, "activity", opening["selector"], (own + LONGEST_OVERTIME_S - waited) * 1000)
            state = state or {"isThere": False, "due": 0, "restless": True}
            idle_rounds = 0 if state["due"] or state["restless"] else idle_rounds + 1
            is_idle, is_familiar = idle_rounds >= 2, opening["isFamiliar"]
            may_overrun = not is_familiar and (has_seen_candidate or opening["isNeeded"] or not next_look)
            overtime = 0 if is_idle or not may_overrun else LONGEST_OVERTIME_S if state["due"] else RESTLESS_OVERTIME_S
            is_over = waited >= own + overtime
            if state["isThere"] or is_over or idle_rounds == 2 or waited >= next_look:
                sight = self._look(driver, opening)
                has_seen_candidate |= sight == "candidate"
                next_look = 1.5 * (now() - started)
            if is_familiar:
                is_sure = is_idle or (sight == "candidate" and waited > FAMILIAR_WAIT_S)
            else:
                is_sure = is_idle and has_seen_candidate
            if sight in ("fine", "too-many") or is_over or is_sure:
                return sight, waited
            sleep(POLL_S)

    def _look(self, driver: Any, opening: Json) -> str:
        """The core says what it needs to know of the page, until it has an answer."""
        answer = self.attempt.ask({"kind": "look", "id": opening["id"], "reads": None})
        while needs := answer.get("needs"):
            reads = page.ask(driver, "read", needs, MOST_ELEMENTS) or [{"paths": []}] * len(needs)
            pairs = [[need["selector"], reads[at]] for at, need in enumerate(needs)]
            answer = self.attempt.ask({"kind": "look", "id": opening["id"], "reads": pairs})
        return str(answer["sight"])
