"""Calls `js/page/remote.ts` in the page, by way of the test's own driver."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from json import loads
from pathlib import Path
from typing import Any

from ..link import Json, link

CALL = (
    "var it = window[Symbol.for('truegreen.remote')]; return it ? [it[arguments[0]].apply(null, arguments[1])] : null;"
)


class Inside(threading.local):
    """Set within a call that is already being watched, or that is our own."""

    is_set = False


inside = Inside()


@contextmanager
def unwatched() -> Iterator[None]:
    before, inside.is_set = inside.is_set, True
    try:
        yield
    finally:
        inside.is_set = before


@cache
def script() -> str:
    return Path(link.settings["pageScript"]).read_text("utf-8")


def call(driver: Any, name: str, *arguments: object) -> Any:
    """None if the page cannot be asked."""
    try:
        with unwatched():
            answer = driver.execute_script(CALL, name, arguments) or driver.execute_script(
                script() + CALL, name, arguments
            )
        return answer[0]
    except Exception as error:
        # The driver has now closed the dialog, so the test's own call would no longer hear of it.
        if type(error).__name__ == "UnexpectedAlertPresentException":
            raise
        return None


def ask(driver: Any, name: str, *arguments: object) -> Any:
    """For what comes back as JSON text."""
    return loads(call(driver, name, *arguments) or "null")


def has_a_dialog(driver: Any) -> bool:
    try:
        with unwatched():
            return bool(driver.switch_to.alert)
    except Exception:
        return False


def picture(driver: Any, selector: str | None) -> Json:
    masks = link.settings["masks"] or []
    before = ask(driver, "shown", masks) or [{}]
    try:
        with unwatched():
            png, url = driver.get_screenshot_as_base64() if before[0] else "", driver.current_url
    except Exception:
        png, url = "", ""
    shot = {"png": png, "before": before, "after": ask(driver, "shown", masks) or [{}]}
    return {"shot": shot, "url": url, **(ask(driver, "look", selector) or {})}
