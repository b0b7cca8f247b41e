"""Joins Selenium's classes as they are loaded. Each call goes on as the test made it."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from types import ModuleType
from typing import Any

from ..link import link, now
from ..places import stack
from . import page
from .locator import Locator, Wait, selector_of
from .scene import Scene, scene_of

Call = Callable[..., Any]

ACTIONS = {"click": "click", "send_keys": "fill", "clear": "fill", "submit": "press"}
READS = {"text": "innerText", "is_enabled": "isEnabled", "is_selected": "isChecked"}
READS.update(dict.fromkeys(["get_attribute", "get_dom_attribute", "get_property"], "getAttribute"))
CHANGES_THE_PAGE = {"get", "goBack", "goForward", "refresh", "actions", "w3cExecuteScript", "w3cExecuteScriptAsync"}
LEAVES_THE_PAGE = {"close", "switchToWindow", "switchToFrame", "switchToParentFrame", "newWindow"}
CONTENT_WITH_NOTHING = ("invisibility", "staleness", "none_of", "any_of")


def _around(owner: Any, name: str, hook: Call) -> None:
    """`hook` is given the scene, the plain call, and then that call's own arguments."""
    member = getattr(owner, name, None)
    original = member.fget if isinstance(member, property) else member
    if not original:
        return

    @wraps(original)
    def hooked(self: Any, *args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        scene = scene_of(self if hasattr(self, "caps") else getattr(self, "_parent", vars(self).get("session")))
        if not scene:
            return original(self, *args, **kwargs)
        return hook(scene, lambda: original(self, *args, **kwargs), self, *args, **kwargs)

    setattr(owner, name, property(hooked) if isinstance(member, property) else hooked)


def _step(scene: Scene, title: str, work: Call) -> Any:
    __tracebackhide__ = True
    started, has_failed = now(), True
    try:
        with page.unwatched():
            result = work()
        has_failed = False
        return result
    except Exception as error:
        with suppress(AttributeError):
            vars(error)["truegreen_of_driver"] = True
        raise
    finally:
        for at in [] if scene.wait else stack()[:1]:
            scene.attempt.step(title, at, started, has_failed)


def _locator_of(element: Any) -> Locator | None:
    locator: Locator | None = vars(element).get("_truegreen_locator")
    return locator


def _finder(is_list: bool) -> Call:
    def find(scene: Scene, plain: Call, source: Any, by: Any = "id", value: Any = None) -> Any:
        __tracebackhide__ = True
        title, frames, outer = f"find {by} {value!r}", stack(), _locator_of(source)
        own = isinstance(by, str) and isinstance(value, str) and selector_of(by, value)
        if not own or not frames or not scene.driver or (source is not scene.driver and not outer):
            return _step(scene, title, plain)
        link = {"selector": f"{outer.selector} >> {own}" if outer else own, "method": f"{by}={value}", "stack": frames}
        locator = Locator(scene.driver, [*(outer.chain if outer else []), link], is_list, scene.wait)
        scene.last_selector, handler = locator.selector, scene.handler
        if scene.wait:
            scene.wait.found_nothing = f"{by} {value!r}"
        found = _step(scene, title, (lambda: handler.find(locator, plain)) if handler else plain)
        if scene.wait and found:
            scene.wait.found_nothing = None
        for index, element in enumerate(found if is_list else [found]):
            vars(element)["_truegreen_locator"] = locator.nth(index) if is_list else locator
        if not is_list and not scene.wait and scene.attempt.phase == "body":
            scene.attempt.waits = [*scene.attempt.waits[-50:], frames[0]]
        return found

    return find


def _single(element: Any) -> Locator | None:
    locator = _locator_of(element)
    return locator if locator and not locator.is_list else None


def _act(scene: Scene, title: str, plain: Call, locator: Locator | None, method: str) -> Any:
    __tracebackhide__ = True
    if scene.attempt.phase == "body":
        scene.attempt.waits.clear()
    if scene.handler:
        scene.handler.act(locator, method)
    return _step(scene, title, plain)


def _action(name: str, method: str) -> Call:
    def act(scene: Scene, plain: Call, source: Any, *args: Any, **_: Any) -> Any:
        __tracebackhide__ = True
        element = getattr(source, "_el", source)
        if name == "send_keys":
            # Keys such as Enter are characters of the private use area.
            text = "".join(it for it in "".join(map(str, args)) if not "\ue000" <= it <= "\uf8ff")
            scene.attempt.typed += [text] * (text not in scene.attempt.typed)
        locator = _single(element)
        scene.last_selector = locator.selector if locator else None
        return _act(scene, f"{name} {scene.last_selector or ''}".strip(), plain, locator, method)

    return act


def _reading(method: str | None) -> Call:
    def read(scene: Scene, plain: Call, element: Any, *_: Any, **__: Any) -> Any:
        __tracebackhide__ = True
        with page.unwatched():
            result = plain()
        if method and scene.handler and (locator := _single(element)):
            scene.handler.read(locator, method)
        return result

    return read


def _shadow_root(_scene: Scene, plain: Call, element: Any) -> Any:
    root = plain()
    root._truegreen_locator = _locator_of(element)
    return root


def _execute(scene: Scene, plain: Call, driver: Any, driver_command: Any, params: Any = None) -> Any:
    __tracebackhide__ = True
    command = str(driver_command)
    if command == "quit":
        scene.leave(is_failing=isinstance(sys.exc_info()[1], Exception))
        scene.driver = None
    elif command in LEAVES_THE_PAGE:
        scene.leave()
    elif command in CHANGES_THE_PAGE and not scene.wait:
        title = f"get {params['url']}" if command == "get" else command
        return _act(scene, title, plain, None, command)
    try:
        return plain()
    except Exception as error:
        vars(error)["truegreen_of_driver"] = True
        raise


def _start_session(scene: Scene, plain: Call, driver: Any, *_: Any, **__: Any) -> Any:
    __tracebackhide__ = True
    result = _step(scene, "start the browser", plain)
    capabilities = getattr(driver, "caps", {})
    if capabilities.get("browserName"):
        link.tell("tools", versions={str(capabilities["browserName"]): str(capabilities.get("browserVersion"))})
    if link.settings["locators"] == "probe":
        # Only Chromium can run a script before the page's own. Other pages never count as being at rest.
        with suppress(Exception), page.unwatched():
            source = page.script() + "window[Symbol.for('truegreen.remote')].track();"
            driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": source})
    return result


def _waiter(is_negated: bool) -> Call:
    def until(scene: Scene, plain: Call, waiter: Any, method: Any, *_: Any, **__: Any) -> Any:
        __tracebackhide__ = True
        name = getattr(method, "__qualname__", type(method).__name__).partition(".")[0]
        wait = Wait(float(waiter._timeout), is_negated or name.startswith(CONTENT_WITH_NOTHING))
        outer, scene.wait, started, has_failed = scene.wait, wait, now(), True
        try:
            result = plain()
            has_failed = False
        except Exception as error:
            if type(error).__name__ == "TimeoutException":
                vars(error)["truegreen_wait"] = f"It waited {wait.seconds:g} s until {'not ' * is_negated}{name}."
                vars(error)["truegreen_looked_for"] = None if wait.is_negative else wait.found_nothing
            raise
        finally:
            scene.wait = outer
            for at in stack()[:1]:
                scene.attempt.step(f"wait until {'not ' * is_negated}{name}", at, started, has_failed)
                scene.attempt.waits += [at] * (not has_failed and scene.attempt.phase == "body")
        return result

    return until


def _join_driver(module: ModuleType) -> None:
    shadow = getattr(sys.modules.get("selenium.webdriver.remote.shadowroot"), "ShadowRoot", None)
    _around(module.WebElement, "shadow_root", _shadow_root)
    for owner in (module.WebDriver, module.WebElement, shadow):
        _around(owner, "find_element", _finder(is_list=False))
        _around(owner, "find_elements", _finder(is_list=True))
    for name, method in ACTIONS.items():
        _around(module.WebElement, name, _action(name, method))
    for name in [*READS, "is_displayed"]:
        _around(module.WebElement, name, _reading(READS.get(name)))
    _around(module.WebDriver, "execute", _execute)
    _around(module.WebDriver, "start_session", _start_session)


def _join_wait(module: ModuleType) -> None:
    _around(module.WebDriverWait, "until", _waiter(is_negated=False))
    _around(module.WebDriverWait, "until_not", _waiter(is_negated=True))


def _join_select(module: ModuleType) -> None:
    for name in ("select_by_value", "select_by_index", "select_by_visible_text"):
        _around(module.Select, name, _action(name, "selectOption"))


BY_MODULE = {
    "selenium.webdriver.remote.webdriver": _join_driver,
    "selenium.webdriver.support.wait": _join_wait,
    "selenium.webdriver.support.select": _join_select,
}
