"""Places in the project's own source."""

from __future__ import annotations

import os
import sys
import traceback
from functools import cache
from types import FrameType

from .link import Json, link

MOST_FRAMES = 12
FOREIGN = {"site-packages", "dist-packages", "node_modules", "truegreen_pytest"}


@cache
def own(file: str) -> str | None:
    """Its real path, if it is the project's."""
    real, root = os.path.realpath(file), os.path.join(link.settings["root"], "")
    is_within = real.startswith(root) and real.endswith(".py") and not real.startswith(os.path.dirname(os.__file__))
    return real if is_within and FOREIGN.isdisjoint(real[len(root) :].split(os.sep)) else None


def place(file: object, line: int | None) -> Json:
    return {"file": os.path.realpath(str(file)), "line": max(line or 1, 1), "column": 1}


def _own_among(frames: list[tuple[FrameType, int]]) -> list[Json]:
    files = ((own(frame.f_code.co_filename), line) for frame, line in frames)
    return [{"file": file, "line": line or 1, "column": 1} for file, line in files if file][:MOST_FRAMES]


def stack() -> list[Json]:
    """Innermost first."""
    return _own_among(list(traceback.walk_stack(sys._getframe())))


def origin(error: BaseException) -> Json | None:
    if isinstance(error, SyntaxError) and error.filename and own(error.filename):
        return place(error.filename, error.lineno)
    return next(iter(_own_among(list(traceback.walk_tb(error.__traceback__))[::-1])), None)


def thrown(error: BaseException) -> Json:
    types = [kind.__name__ for kind in type(error).__mro__]
    try:
        words = str(error)
    except Exception:
        words = ""
    # A driver adds its own stack, which is only addresses.
    words = words.partition("\nStacktrace:")[0].partition("; For documentation on this error")[0]
    words = words.removeprefix("Message:").strip() or getattr(error, "truegreen_wait", "")
    looked_for = getattr(error, "truegreen_looked_for", None)
    return {
        "types": types + ["DriverCall"] * hasattr(error, "truegreen_of_driver"),
        "message": f"{types[0]}: {words}" + (f"\nNo element was found by {looked_for}." if looked_for else ""),
        "at": origin(error),
        "foundNothing": bool(looked_for),
    }


def loaded_files() -> list[str]:
    # Not by `getattr`, which would wake a lazy module.
    modules = [it for it in list(sys.modules.values()) if issubclass(type(it), type(sys))]
    files = (object.__getattribute__(module, "__dict__").get("__file__") for module in modules)
    return sorted({real for file in files if isinstance(file, str) and (real := own(file))})
