"""One attempt's dealings with its browsers."""

from __future__ import annotations

from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

from ..link import link
from ..watch import Attempt, Current
from . import page
from .learner import Learner
from .locator import Wait
from .prober import Prober

HANDLERS: dict[str | None, type[Learner | Prober]] = {"learn": Learner, "probe": Prober}


class Scene:
    def __init__(self, attempt: Attempt) -> None:
        self.attempt = attempt
        kind = HANDLERS.get(link.settings["locators"])
        self.handler = kind(attempt) if kind else None
        self.driver: Any = None
        self.wait: Wait | None = None
        self.last_selector: str | None = None
        self.is_pictured = False
        attempt.had_page = True
        attempt.listeners.append(self.phase_ended)

    def leave(self, is_failing: bool = False) -> None:
        """Before the page goes. Reading it would close an open dialog, which the test may still want."""
        wants_a_picture = not self.is_pictured and (is_failing or self.attempt.needs_a_picture())
        if not self.driver or not (wants_a_picture or (self.handler and self.handler.is_busy())):
            return
        if page.has_a_dialog(self.driver):
            return
        with suppress(Exception):
            if self.handler:
                self.handler.settle()
            for is_last_try in (False, True) if wants_a_picture else ():
                self.is_pictured = True
                shot, who = page.picture(self.driver, self.last_selector), self.attempt
                if link.ask("screenshot", key=who.key, typed=who.typed, shot=shot, isLastTry=is_last_try):
                    break

    def phase_ended(self, phase: str | None) -> None:
        if phase:
            self.leave()
        elif self.handler:
            self.handler.end()


_scenes: WeakKeyDictionary[Attempt, Scene] = WeakKeyDictionary()


def scene_of(driver: Any) -> Scene | None:
    """None outside a test, and within a call that is already being watched."""
    attempt = Current.attempt
    if page.inside.is_set or not attempt:
        return None
    if attempt not in _scenes:
        _scenes.clear()
        _scenes[attempt] = Scene(attempt)
    # A native app has no page.
    if getattr(driver, "session_id", None) and (getattr(driver, "caps", None) or {}).get("browserName"):
        _scenes[attempt].driver = driver
    return _scenes[attempt]
