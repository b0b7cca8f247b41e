"""The run as a whole: its tools, its plan, and what goes wrong outside a test."""

from __future__ import annotations

import os
import platform
from collections.abc import Generator, Sequence
from importlib import metadata
from typing import Any

import pytest

from .link import Json, link, sleep
from .places import loaded_files, own, place, thrown

OUTPUT_OPTIONS = ("xmlpath", "htmlpath", "allure_report_dir", "json_report_file", "output")
FILTERS = ("-k", "-m", "--deselect", "--lf", "--last-failed", "--sw", "--stepwise")
# A run of `heal`'s own goes through all its tests once, and leaves the user's reports alone.
OF_AN_INNER_RUN = {"maxfail": 0, "reruns": 0, "xmlpath": None, "htmlpath": None, "allure_report_dir": None}

worker = os.environ.get("PYTEST_XDIST_WORKER")
deselected: set[str] = set()
dropped: list[Json] = []
skipped_files: list[pytest.CollectReport] = []
announced: set[str] = set()


def declaration(item: pytest.Item) -> Json:
    file, line, _ = item.reportinfo()
    return place(file, line + 1) if line is not None and own(str(file)) else place(item.path, 1)


def announce(items: Sequence[pytest.Item]) -> None:
    tests = []
    for item in items:
        if item.nodeid not in announced:
            announced.add(item.nodeid)
            names, bracket, parameters = item.nodeid.partition("[")
            titles = names.split("::")[1:] or [item.name]
            titles[-1] += bracket + parameters
            tests.append(
                {"key": item.nodeid, "file": os.path.realpath(item.path), "titles": titles, "line": declaration(item)}
            )
    if tests:
        link.tell("tests", tests=tests)


def _wait_until_ready(is_late: bool) -> bool:
    while (is_ready := link.ask("ready", isLate=is_late)) is None:
        sleep(0.05)
    return bool(is_ready)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests() -> Generator[None, Any, None]:
    outcome = yield
    if outcome.excinfo and hasattr(error := outcome.excinfo[1], "path"):
        link.tell("error", **thrown(getattr(error, "cause", None) or error.__cause__ or error))
        link.tell("finished")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    if link.settings["isInner"]:
        vars(config.option).update({name: it for name, it in OF_AN_INNER_RUN.items() if hasattr(config.option, name)})
        coverage = config.pluginmanager.getplugin("_cov")
        if coverage:
            coverage.options.cov_fail_under = 0


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart() -> None:
    if worker:
        return
    versions = {"python": platform.python_version(), "pytest": pytest.__version__}
    for name in ("selenium", "playwright"):
        for installed in metadata.distributions(name=name):
            versions.setdefault(name, installed.version)
    link.tell("tools", versions=versions)
    if not (_wait_until_ready(False) and _wait_until_ready(True)):
        link.tell("finished")
        pytest.exit("truegreen: the environment is not ready.", 1)


def pytest_deselected(items: Sequence[pytest.Item]) -> None:
    deselected.update(item.nodeid for item in items)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> Generator[None, Any, None]:
    before = list(items)
    yield
    kept = set(map(id, items))
    dropped.extend(declaration(it) for it in before if id(it) not in kept and it.nodeid not in deselected)


def pytest_collectreport(report: pytest.CollectReport) -> None:
    if report.skipped:
        skipped_files.append(report)


def pytest_exception_interact(node: pytest.Item | pytest.Collector, call: pytest.CallInfo[Any]) -> None:
    if call.when == "collect" and call.excinfo:
        error = call.excinfo.value
        said = thrown((isinstance(error, pytest.Collector.CollectError) and error.__cause__) or error)
        link.tell("error", **{**said, "at": said["at"] or place(node.path, 1)})


def pytest_internalerror(excinfo: pytest.ExceptionInfo[BaseException]) -> None:
    link.tell("error", **{**thrown(excinfo.value), "types": ["WorkerCrash"]})


def pytest_collection_finish(session: pytest.Session) -> None:
    config = session.config
    announce(session.items)
    if deselected and not any(it.startswith(FILTERS) for it in config.invocation_params.args):
        link.tell("not-observed", what=f"tests that the project's own settings deselect ({len(deselected)})")
    skips = []
    # A file that skips itself shows no tests, so it stands as one.
    for report in skipped_files if worker in (None, "gw0") else []:
        file, line, reason = report.longrepr if isinstance(report.longrepr, tuple) else ("", 1, "")
        test = {
            "key": report.nodeid,
            "file": os.path.realpath(config.rootpath / report.fspath),
            "titles": ["(whole file)"],
        }
        link.tell("tests", tests=[test])
        at = place(file, line) if own(file) else None
        skips.append(
            (report.nodeid, {"at": at, "hasReason": reason.strip() not in ("Skipped", "Skipped:"), "isLate": False})
        )
    outputs = [getattr(config.option, name, None) for name in OUTPUT_OPTIONS] + [
        ".coverage",
        config.rootpath / ".pytest_cache",
    ]
    outputs = [os.path.realpath(it) for it in outputs if isinstance(it, (str, os.PathLike)) and it]
    files = loaded_files() + ([os.path.realpath(config.inipath)] if config.inipath else [])
    # Another worker could otherwise end the plan before those files are in it.
    if worker in (None, "gw0"):
        link.ask("planned", files=files, outputs=outputs, dropped=dropped)
    for key, skip in [] if config.option.collectonly else skips:
        link.tell("began", key=key)
        link.tell("ended", key=key, status="skipped", durationMs=0, skip=skip)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_sessionfinish() -> Generator[None, Any, None]:
    # Asked, so that all that a worker told has been heard before the controller says that the run is over.
    link.ask("loaded", files=loaded_files())
    yield
    if not worker:
        link.tell("finished")
