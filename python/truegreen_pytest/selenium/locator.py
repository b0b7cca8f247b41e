"""A Selenium locator, in the core's terms."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from json import dumps
from typing import Any

from ..link import Json

PLAIN_NAME = re.compile(r"[A-Za-z_][\w-]*")


def selector_of(by: str, value: str) -> str | None:
    quoted, is_plain = dumps(value, ensure_ascii=False), PLAIN_NAME.fullmatch(value)
    return {
        "id": f"#{value}" if is_plain else f"[id={quoted}]",
        "name": f"[name={quoted}]",
        "class name": f".{value}",
        "tag name": value,
        "css selector": value,
        "xpath": f"xpath={value}",
        "link text": f"internal:role=link[name={quoted}s]",
        "partial link text": f"internal:role=link[name={quoted}i]",
    }.get(by)


@dataclass
class Wait:
    """A `WebDriverWait` that is under way."""

    seconds: float
    # It may be content with finding nothing.
    is_negative: bool
    waited_out: set[str] = field(default_factory=set)
    found_nothing: str | None = None


@dataclass
class Locator:
    driver: Any
    # One link for each `find_element` that led here.
    chain: list[Json]
    is_list: bool
    wait: Wait | None
    # In a probing run, the core's answer to this use.
    opening: Json | None = None

    @property
    def selector(self) -> str:
        return str(self.chain[-1]["selector"])

    @property
    def key(self) -> str:
        return f"{self.chain[-1]['stack'][0]} {self.selector}"

    def nth(self, index: int) -> Locator:
        link = {**self.chain[-1], "selector": f"{self.selector} >> nth={index}", "method": "nth"}
        return replace(self, chain=[*self.chain, link], opening=None)

    def as_call(self, method: str, acts: bool = False) -> Json:
        where = {"selector": self.selector, "stack": self.chain[-1]["stack"], "chain": self.chain}
        return {"method": method, "acts": acts, "dialect": "selenium", **where}
