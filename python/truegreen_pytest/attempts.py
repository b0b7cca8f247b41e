"""Each run of a test, with what was really raised beside what pytest reports."""

from __future__ import annotations

import inspect
from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any

import pytest

from .link import Json, link, now
from .places import origin, own, thrown
from .session import announce, worker
from .watch import Attempt, Current

# The redactor takes 4,096 of these off at the cut.
KEPT_AT_EACH_END = 36 * 1024
NO_REASON = ("", "unconditional skip", "<Skipped instance>")


@dataclass
class Running:
    item: pytest.Item
    attempt: Attempt
    # A plugin may change a report until the test is over, so each is read only then.
    results: list[tuple[pytest.TestReport, BaseException | None]] = field(default_factory=list)
    # What unittest's `expectedFailure` excused, which pytest does not keep.
    excused: BaseException | None = None

    def has_failed(self) -> bool:
        # unittest keeps a failure to itself until its `tearDown` is over.
        raised = [it.value for it in vars(self.item).get("_excinfo") or []] + [it for _, it in self.results]
        return not _is_meant_to_fail(self.item) and any(it and not _is_skip(it) for it in raised)


running: list[Running] = []


def _is_skip(error: BaseException | None) -> bool:
    return isinstance(error, (pytest.skip.Exception, pytest.xfail.Exception)) or type(error).__name__ == "SkipTest"


def _is_meant_to_fail(item: pytest.Item) -> bool:
    return bool(item.get_closest_marker("xfail"))


def _failed_as_meant(error: BaseException, when: str | None) -> Json:
    said = thrown(error)
    if when == "setup" or isinstance(error, NameError):
        said["types"].append("NeverChecked")
    return {"status": "passed", "error": said, "expectsFailure": True}


def _hear_excuses(run: Running) -> None:
    def excuse(case: Any, raised: Any, *rest: Any) -> None:
        run.excused = raised[1] if isinstance(raised, tuple) else raised.value
        plain(run.item, case, raised, *rest)

    plain: Any = getattr(type(run.item), "addExpectedFailure", None)
    if plain:
        vars(run.item)["addExpectedFailure"] = excuse


def _outcome(run: Running) -> Json:
    for report, error in run.results:
        if report.outcome not in ("passed", "skipped"):
            said: Json = thrown(error) if error else {"types": ["AssertionError"], "message": report.longreprtext}
            if type(error).__name__ == "FixtureLookupError":
                said["message"] = f"The fixture {getattr(error, 'argname', '')!r} was not found."
            return {"status": "failed", "error": said}
    for report, error in run.results:
        if error and not _is_skip(error):
            # Unless the test is meant to fail, the supervisor takes this for a failure that was relabelled.
            is_meant = hasattr(report, "wasxfail") and _is_meant_to_fail(run.item)
            if is_meant and any(mark.kwargs.get("raises") for mark in run.item.iter_markers("xfail")):
                return {"status": "passed", "expectsFailure": True}
            if is_meant:
                return _failed_as_meant(error, report.when)
            return {"status": "passed", "error": thrown(error), "expectsFailure": False}
    whole = {report.when: (report, error) for report, error in run.results}
    for report, error in (it for when, it in whole.items() if when != "teardown" and it[0].skipped):
        if run.excused:
            return _failed_as_meant(run.excused, report.when)
        reason, at = str(getattr(error, "msg", error) or ""), error and origin(error)
        has_reason = reason not in NO_REASON and reason.strip() != "[NOTRUN]"
        skip = {"at": at, "hasReason": has_reason, "isLate": bool(at) or report.when == "call"}
        return {"status": "skipped", "skip": skip}
    return {"status": "passed" if "call" in whole else "interrupted"}


def _can_watch(item: pytest.Item) -> bool:
    function = inspect.unwrap(getattr(item, "function", None) or _can_watch)
    return bool(own(getattr(getattr(function, "__code__", None), "co_filename", "")))


def _ends_of(text: str) -> Json:
    omitted = len(text) - 2 * KEPT_AT_EACH_END
    if omitted <= 0:
        return {"text": text, "omitted": 0}
    return {"text": text[:KEPT_AT_EACH_END], "tail": text[-KEPT_AT_EACH_END:], "omitted": omitted}


def _end(is_retried: bool) -> None:
    if not running:
        return
    run = running.pop()
    attempt, outcome = run.attempt, _outcome(run)
    attempt.has_failed = lambda: outcome["status"] != "passed"
    for listener in attempt.listeners:
        listener(None)
    Current.attempt = None
    sections = run.results[-1][0].sections if run.results else []
    text = "".join(text for title, text in sections if title.startswith("Captured"))
    link.tell(
        "ended",
        key=attempt.key,
        **outcome,
        durationMs=round((now() - attempt.started) * 1000),
        retriable=is_retried,
        checks=list(attempt.checks.values()) if attempt.checks or _can_watch(run.item) else None,
        waits=attempt.waits,
        typed=attempt.typed,
        output=_ends_of(text),
        trail=attempt.trail(),
    )


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_protocol() -> Generator[None, Any, None]:
    yield
    _end(is_retried=False)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> Generator[None, Any, None]:
    _end(is_retried=bool(running) and running[0].item is item)
    announce([item])
    # Asked, so that it is on record even if this process dies in the next instant.
    (link.ask if worker else link.tell)("began", key=item.nodeid)
    run = Running(item, Attempt(item.nodeid))
    run.attempt.has_failed = run.has_failed
    running.append(run)
    Current.attempt = run.attempt
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_call() -> Generator[None, Any, None]:
    for run in running:
        run.attempt.phase = "body"
        _hear_excuses(run)
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_teardown() -> Generator[None, Any, None]:
    for run in running:
        for listener in run.attempt.listeners:
            listener(run.attempt.phase)
        run.attempt.phase = "after"
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
    raised = call.excinfo
    outcome = yield
    raised = raised or call.excinfo
    for run in [] if outcome.excinfo else running:
        run.results.append((outcome.get_result(), raised.value if raised else None))


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    """xdist's controller makes this report for a test whose worker died."""
    if str(report.when) == "???":
        error = {"types": ["WorkerCrash"], "message": report.longreprtext}
        link.tell("ended", key=report.nodeid, status="failed", durationMs=0, error=error, retriable=not report.failed)
