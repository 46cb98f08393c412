"""A private name of Numba or CPython that goes missing costs a nicety, and never an answer."""

import ctypes
import re
import sys
from pathlib import Path

import pytest

import theorytools as tt
from tests.core.test_watchdog import checked_by, spin
from tests.test_processes import python

KERNEL = """
from theorytools.runtime.bitset import popcount
from theorytools.runtime.jit import hot

@hot
def ones_and_next(word):
    return popcount(word), word + 1
"""

# Numba itself needs these names, so each is missing only while the package is imported.
WITHOUT_EACH = """
import importlib, sys
from unittest.mock import patch
import numba.core.caching, numba.core.cpu

plain_init = numba.core.caching.FunctionCache.__init__
def renamed_field(cache, function):
    plain_init(cache, function)
    del cache._cache_file

changes = {{"nothing": patch.dict({{}})}}
for name in ("caching", "serialize", "cpu", "event", "compiler_lock"):
    changes[name] = patch.dict(sys.modules, {{"numba.core." + name: None}})
changes["_signal"] = patch.dict(sys.modules, _signal=None)
changes["_cache_file"] = patch.object(numba.core.caching.FunctionCache, "__init__", renamed_field)

numba.njit(lambda: 0)()
sys.path.insert(0, {folder!r})
for name, change in changes.items():
    for module in [m for m in sys.modules if m.startswith(("theorytools", "toy"))]:
        del sys.modules[module]
    with change:
        kernel = importlib.import_module("toy").ones_and_next
    assert kernel(7) == (3, 8)
    print(name + ":" + ("cached" if kernel.stats.cache_path else "uncached"))
"""


def test_kernels_run_without_each_private_name(tmp_path):
    (tmp_path / "toy.py").write_text(KERNEL)
    outcomes = dict(line.split(":") for line in python(WITHOUT_EACH.format(folder=str(tmp_path))))
    uncached = {name for name, outcome in outcomes.items() if outcome == "uncached"}
    assert len(outcomes) == 8 and uncached == {"caching", "serialize", "_cache_file"}


@pytest.mark.parametrize("owner, name", [(sys, "_current_frames"), (ctypes, "pythonapi")])
@pytest.mark.filterwarnings("error")
def test_a_checker_that_cannot_be_interrupted_still_misses_its_deadline(owner, name, monkeypatch):
    ended = []
    result = checked_by(lambda: ended.append(spin(0.2)) or (1, 1))
    with monkeypatch.context() as patch, pytest.raises(tt.Unfinished):
        patch.delattr(owner, name)
        result.verify(timeout=0.1)
    assert ended


def test_only_two_modules_name_the_private_parts():
    private = re.compile(r"numba\.core|\b(_signal|_nrt)\b|\bsys\._[a-z]|pythonapi")
    users = set()
    for path in Path(tt.__file__).parent.rglob("*.py"):
        if private.search(path.read_text(encoding="utf-8")):
            users.add(path.name)
    assert users == {"cpython_internals.py", "numba_internals.py"}
