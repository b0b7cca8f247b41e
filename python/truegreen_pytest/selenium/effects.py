"""What each action causes, up to the next one. The page keeps the record, and is asked for it."""

from __future__ import annotations

from typing import Any

from ..link import Json
from . import page

MOST_READS_A_SPAN = 3


class Effects:
    def __init__(self) -> None:
        self.log: list[Json] = []
        self.open: tuple[Any, Json] | None = None

    def begin(self, driver: Any) -> Json | None:
        begun = page.ask(driver, "begin")
        if not begun:
            return None
        span = {**begun, "from": len(self.log), "to": len(self.log), "messages": None, "reads": 0}
        self.open = (driver, span)
        return span

    def listen(self, is_last: bool = False) -> None:
        if not self.open:
            return
        driver, span = self.open
        wants_messages = span["reads"] < MOST_READS_A_SPAN
        if is_last:
            self.open = None
        heard = (wants_messages or is_last) and page.ask(driver, "hear", span["address"], wants_messages, is_last)
        if heard:
            self.log[span["from"] :] = heard["happenings"]
            span["to"] = len(self.log)
            span["reads"] += 1
            span["messages"] = (span["messages"] or []) + heard["messages"]
