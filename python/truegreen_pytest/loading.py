"""Loads the project's test code with its checks watched, and with the edits that `heal` is trying."""

from __future__ import annotations

import ast
import builtins
import linecache
import os
import re
import sys
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from io import FileIO
from os import listdir
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from _pytest.assertion import rewrite

from . import instrument
from .link import link
from .places import own
from .watch import Check

NAMED_FOR_TESTS = re.compile(
    r"(?<![a-z])(test|testing|e2e|spec|helper|support|step|fixture|assert|assertion)s?(?![a-z])", re.IGNORECASE
)
USED_BY_TESTS = re.compile(rb"selenium|playwright|pytest|unittest|find_element|driver\b|\.locator\(|\.get_by_role")
MAY_CHECK = re.compile(rb"assert|expect|raises|warns|should|fail|wait_for|check\.", re.IGNORECASE)

overlay: dict[str, str] = link.settings["overlay"]


def _read(file: str) -> bytes:
    """By names that were bound before any test, which may import a module while it has the usual ones mocked."""
    with FileIO(file) as stream:
        return stream.readall()


@cache
def _holds_tests(folder: str) -> bool:
    return any(name.startswith("test_") for name in listdir(folder))


def _is_support(file: str) -> bool:
    """The app's own `assert` is no check of a test's."""
    source = _read(file)
    is_named = NAMED_FOR_TESTS.search(os.path.relpath(file, link.settings["root"]))
    return bool(
        MAY_CHECK.search(source) and (is_named or USED_BY_TESTS.search(source) or _holds_tests(os.path.dirname(file)))
    )


def _source_of(file: str, name: str) -> bytes:
    if file not in overlay:
        return _read(file)
    linecache.cache[name] = (len(overlay[file]), None, overlay[file].splitlines(True), name)
    return overlay[file].encode()


class SupportLoader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        file = os.path.realpath(self.path)
        tree = ast.parse(_source_of(file, self.path), self.path)
        instrument.Instrumenter(file).visit(tree)
        return compile(tree, self.path, "exec", dont_inherit=True)


class SeleniumLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        from .selenium import hooks

        hooks.BY_MODULE[self.name](module)


class Finder:
    """For the modules that pytest does not rewrite."""

    HOOKED = {f"selenium.webdriver.{it}" for it in ("remote.webdriver", "support.wait", "support.select")}

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec and spec.origin and type(spec.loader) is SourceFileLoader:
            if name in self.HOOKED:
                spec.loader = SeleniumLoader(name, spec.origin)
                return spec
            with suppress(Exception):
                if (file := own(spec.origin)) and (file in overlay or _is_support(file)):
                    spec.loader = SupportLoader(name, spec.origin)
        return spec


def _join_rewriting(rewriter: Any) -> None:
    rewrite_asserts, read_pyc, write_pyc = rewriter.rewrite_asserts, rewriter._read_pyc, rewriter._write_pyc

    def rewrite_watched(tree: ast.Module, source: bytes, name: str | None = None, *rest: Any) -> None:
        if name and (file := own(name)):
            if file in overlay:
                source = _source_of(file, name)
                tree.body = ast.parse(source, name).body
            instrument.Instrumenter(file).visit(tree)
        rewrite_asserts(tree, source, name, *rest)

    def read_unless_edited(path: Path, *rest: Any) -> Any:
        return None if own(str(path)) in overlay else read_pyc(path, *rest)

    def write_unless_edited(state: Any, code: CodeType, *rest: Any) -> Any:
        return own(code.co_filename) not in overlay and write_pyc(state, code, *rest)

    rewriter.rewrite_asserts, rewriter._read_pyc = rewrite_watched, read_unless_edited
    rewriter._write_pyc = write_unless_edited
    # A plain pytest must never load what we compiled. The code holds real paths, so the root is part of the name.
    mark = zlib.crc32(Path(instrument.__file__).read_bytes() + os.fsencode(link.settings["root"]))
    rewriter.PYC_TAIL = f".truegreen-{mark:x}{rewriter.PYC_TAIL}"


def install() -> None:
    vars(builtins)["_truegreen_check"] = Check
    _join_rewriting(rewrite)
    finders: list[Any] = sys.meta_path
    finders.insert(finders.index(PathFinder) if PathFinder in finders else len(finders), Finder())
