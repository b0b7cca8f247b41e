"""Keeps Schemathesis's calls on the server under test, and lets most of them reach its project."""

import os
from pathlib import Path
from typing import Any

import schemathesis

OWN = os.environ["OWN_ORIGIN"] + "/panel.css"
PROJECT = Path(os.environ["PROJECT"])
ADDRESSES = ("url", "urls", "target", "waitFor")


@schemathesis.hook
def before_call(_context: Any, case: Any, _kwargs: Any) -> None:
    # Each `repro` leaves a spec, and a run of hundreds would outlast the request's time.
    for spec in PROJECT.glob("*.spec.*"):
        spec.unlink()
    # A made-up address must lead nowhere else.
    if isinstance(case.body, dict):
        for name in ADDRESSES:
            if isinstance(case.body.get(name), str):
                case.body[name] = OWN
            elif isinstance(case.body.get(name), list):
                case.body[name] = [OWN]
    # A made-up project would end each call at 404.
    if isinstance(case.query, dict) and len(str(case.query.get("project"))) != 1:
        case.query.pop("project", None)
