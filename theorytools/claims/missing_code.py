"""What ``verify`` left unchecked because a file holds none of the user's Python code."""

from contextvars import ContextVar

MISSING_CODE: ContextVar[set[str]] = ContextVar("missing_code")
"""A caller of ``verify`` that wants to know puts a set here."""


def note_missing(*names: str) -> None:
    MISSING_CODE.get(set()).update(names)
