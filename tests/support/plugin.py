"""Fixtures for the tests and for the examples in docstrings and docs."""

import pytest

import theorytools as tt
from theorytools.core.quantities import _DECLARED


@pytest.fixture(autouse=True)
def _clean_slate(doctest_namespace):
    doctest_namespace["tt"] = tt
    saved = tt.settings.threads, tt.settings.memory
    yield
    tt.settings.threads, tt.settings.memory = saved
    # A later test of every quantity would run those that this one declared, and some never end.
    for name, declared in list(_DECLARED.items()):
        if "<locals>" in declared.__qualname__ and not declared.__module__.startswith(
            "theorytools"
        ):
            del _DECLARED[name]
