"""What commands print, and their exit statuses."""

import json
import re
import sys
from collections.abc import Mapping
from enum import IntEnum
from typing import Any


class Status(IntEnum):
    YES = 0
    NO = 1
    BAD_INPUT = 2
    UNKNOWN = 3
    BUG = 70
    INTERRUPTED = 130
    PIPE_CLOSED = 141


# The library's messages name its keywords. These are the same options in a shell.
_SPELLINGS = {
    r"\b(header|comments)=True": r"--\1",
    r"\b(header|comments)=False": r"--no-\1",
    r"\brow_names=True": "--row-names",
    r"\brow_names=False": "--no-row-names",
    r"\bformat='edgelist'": "--graph",
    r"\bdrop_columns=": "--drop-column ",
    r"\bskip_lines=": "--skip-lines ",
    r"\bclosed=": "--open ",
    r"\b(format|delimiter|decimal|missing|labels|sheet|encoding)=": r"--\1 ",
    r"\btt\.settings\.memory": "--memory",
    r", or call \.solve\(\.\.\.\) to work with the bounds": "",
    r"\bpass its range\b": "give it with --let",
    r"(--[a-z-]+) (?=[ ,;]|$)": r"\1",
}


def complain(message: str, status: Status) -> Status:
    """Print one error. Lines after the first quote the user's own text, and stay as they are."""
    first, newline, rest = message.partition("\n")
    for keyword, option in _SPELLINGS.items():
        first = re.sub(keyword, option, first)
    print(f"theorytools: {first}{newline}{rest}", file=sys.stderr)
    return status


def print_json(value: Any) -> None:
    print(json.dumps(plain(value), indent=2))


def plain(value: Any) -> Any:
    """A value for scripts to read. A number that JSON cannot hold exactly is text, like "1/3"."""
    from dataclasses import fields, is_dataclass

    from ..core import FunctionClass, Interval, LearningProblem, MistakeTree, Result, Tree
    from ..display.words import exact

    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, int):
        return value if abs(value) <= 2**53 else exact(value)
    if isinstance(value, Mapping):
        return {str(key): plain(part) for key, part in value.items()}
    if isinstance(value, tuple | list):
        return list(map(plain, value))
    if isinstance(value, set | frozenset):
        return sorted(map(plain, value), key=repr)
    if isinstance(value, Result):
        parts = {"quantity": value.quantity, "arguments": dict([*value.arguments.items()][1:])}
        number = value.value if value.exact else None
        bounds = {"exact": value.exact, "value": number, "lower": value.lower, "upper": value.upper}
        return plain(parts | bounds | {"witness": value.witness})
    if isinstance(value, FunctionClass) and len(value) * len(value.points) <= 10**6:
        return plain({"points": value.points, "labels": value.labels, "rows": list(value)})
    if isinstance(value, LearningProblem):
        names = "losses", "hypotheses", "instances", "comparators"
        return {name: plain(getattr(value, name)) for name in names}
    if isinstance(value, Tree) and value.depth <= 16:
        return {"levels": plain(value.levels)}
    if isinstance(value, Tree | MistakeTree):
        return {"nodes": plain(value.to_nodes())}
    if isinstance(value, Interval):
        return {"lower": plain(value.lower), "upper": plain(value.upper)}
    if is_dataclass(value) and not hasattr(value, "radicand"):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    return repr(value) if isinstance(value, FunctionClass) else exact(value)
