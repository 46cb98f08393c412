"""Fixtures for the tests and for the examples in docstrings and docs."""

import os
import sys

import pytest

import theorytools as tt
from theorytools.core import quantities
from theorytools.core.quantities import _DECLARED

# Most tests are small enough to be interpreted, and would then never reach the machine code.
os.environ.setdefault("THEORYTOOLS_ALWAYS_COMPILE", "1")


def _is_built_in(declared):
    return declared.__module__.startswith("theorytools")


@pytest.fixture(autouse=True)
def _clean_slate(doctest_namespace):
    doctest_namespace["tt"] = tt
    saved, earlier = (tt.settings.threads, tt.settings.memory), dict(_DECLARED)
    yield
    tt.settings.threads, tt.settings.memory = saved
    # Forget the quantities that this test declared, unless it did so by importing their module.
    for name, q in list(_DECLARED.items()):
        is_imported = getattr(sys.modules.get(q.__module__), name, None) is q
        if earlier.get(name) is not q and not _is_built_in(q) and not is_imported:
            del _DECLARED[name]


@pytest.fixture
def only_built_ins(monkeypatch):
    """For a test that runs every quantity: hides those that test modules declare."""
    ours = {q.name: q for q in quantities.all_quantities() if _is_built_in(q)}
    monkeypatch.setattr(quantities, "_DECLARED", ours)
