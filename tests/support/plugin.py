"""Fixtures for the tests and for the examples in docstrings and docs."""

import os

import pytest

import theorytools as tt
from theorytools.core.quantities import _DECLARED

# Most tests are small enough to be interpreted, and would then never reach the machine code.
os.environ.setdefault("THEORYTOOLS_ALWAYS_COMPILE", "1")


@pytest.fixture(autouse=True)
def _clean_slate(doctest_namespace):
    doctest_namespace["tt"] = tt
    saved = tt.settings.threads, tt.settings.memory
    yield
    tt.settings.threads, tt.settings.memory = saved
    # A later test of every quantity would run those that this one declared, and some never end.
    for name, declared in list(_DECLARED.items()):
        is_temporary = "<locals>" in declared.__qualname__ or declared.__module__ == "__main__"
        if is_temporary and not declared.__module__.startswith("theorytools"):
            del _DECLARED[name]
