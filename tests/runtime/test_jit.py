"""The kernel cache, Ctrl-C and forks, on a small package of kernels."""

import importlib
import os
import signal
import sys
import threading
from pathlib import Path

import numba
import pytest
from numba.core.compiler_lock import global_compiler_lock

from tests.test_processes import posix, python
from theorytools.core.ball_arithmetic import precision
from theorytools.core.run import Run

HEAD = "from theorytools.runtime.jit import hot\n"


@pytest.fixture
def package(tmp_path, monkeypatch):
    """``package(step)`` imports, as a new process would, a kernel that adds ``step``."""
    folder = tmp_path / "toy"
    folder.mkdir()
    (folder / "middle.py").write_text("from . import steps\nSTEP = steps.STEP\n")
    (folder / "outer.py").write_text(
        HEAD + "from .middle import STEP\n@hot\ndef add(x):\n    return x + STEP\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")

    def forget():
        for name in [name for name in sys.modules if name.partition(".")[0] == "toy"]:
            del sys.modules[name]
        importlib.invalidate_caches()

    def load(step):
        (folder / "steps.py").write_text(f"STEP = {step}\n")
        forget()
        return importlib.import_module("toy.outer").add

    yield load
    forget()


def files(kernel):
    return sorted(Path(kernel.stats.cache_path).iterdir())


def test_a_change_to_an_imported_file_renews_the_kernel(package):
    assert package(1)(1) == 2
    again = package(1)
    assert again(1) == 2 and not again.stats.cache_misses
    os.utime(*files(again), (0, 0))
    assert package(5)(1) == 6
    assert len(files(again)) == 1


def test_a_damaged_or_misplaced_file_is_compiled_again(package):
    add = package(1)
    assert (add(1), add(0.5)) == (2, 1.5)
    first, second = files(add)
    second.write_bytes(first.read_bytes())
    first.write_bytes(first.read_bytes()[:-100])
    add = package(1)
    assert (add(1), add(0.5)) == (2, 1.5) and len(add.stats.cache_misses) == 2


def test_a_folder_that_stops_taking_files_costs_only_the_cache(package):
    add = package(1)
    folder = Path(add.stats.cache_path)
    folder.rmdir()
    folder.touch()
    assert add(1) == 2


@pytest.mark.parametrize(
    "importing, call",
    [
        ("from ..far.helpers import step", "step"),
        ("from ..far import helpers", "helpers.step"),
        ("import toy.far.helpers", "toy.far.helpers.step"),
    ],
)
def test_a_change_to_a_function_in_another_folder_renews_the_kernel_that_inlines_it(
    package, tmp_path, importing, call
):
    for folder in ("near", "far"):
        (tmp_path / "toy" / folder).mkdir()
    (tmp_path / "toy/near/caller.py").write_text(
        f"{HEAD}{importing}\n@hot\ndef twice(x):\n    return {call}({call}(x))\n"
    )

    def load(body):
        helper = f"{HEAD.replace('hot', 'inlined')}@inlined\ndef step(x):\n    {body}\n"
        (tmp_path / "toy/far/helpers.py").write_text(helper)
        package(0)
        return importlib.import_module("toy.near.caller").twice

    assert load("return x + 1")(1) == 3
    assert load("return x * 5")(1) == 25
    commented = load("# Only a comment is new.\n    return x * 5")
    assert commented(1) == 25 and not commented.stats.cache_misses


def test_reordering_the_fields_of_an_argument_renews_the_kernel(package, tmp_path):
    def first(fields):
        (tmp_path / "toy/pairs.py").write_text(
            f"{HEAD}from collections import namedtuple\nPair = namedtuple('Pair', {fields!r})\n"
            "@hot\ndef read(pair):\n    return pair.a\n"
        )
        package(0)
        pairs = importlib.import_module("toy.pairs")
        return pairs.read(pairs.Pair(a=1, b=2))

    assert first("a b") == first("b a") == 1


def test_closures_over_different_values_have_their_own_code(package, tmp_path):
    (tmp_path / "toy/adders.py").write_text(
        f"{HEAD}def adder(step):\n    return hot(lambda x: x + step)\n"
    )
    package(0)
    adder = importlib.import_module("toy.adders").adder
    assert (adder(1)(1), adder(5)(1)) == (2, 6)
    again = adder(5)
    assert again(1) == 6 and not again.stats.cache_misses


def test_ctrl_c_in_a_call_from_llvm_is_not_lost(package, monkeypatch):
    from llvmlite.binding import ExecutionEngine

    find = ExecutionEngine._find_module_ptr

    def interrupted(*arguments):
        signal.raise_signal(signal.SIGINT)
        return find(*arguments)

    add, before = package(1), signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with monkeypatch.context() as patch, Run(), pytest.raises(KeyboardInterrupt):
            patch.setattr(ExecutionEngine, "_find_module_ptr", interrupted)
            add(1)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, before)
    assert add(1) == 2


@pytest.mark.skipif(os.name != "posix", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("lock", [lambda: global_compiler_lock, lambda: precision(64)])
def test_a_child_can_take_a_lock_that_another_thread_held_at_the_fork(package, lock):
    held, forked = threading.Event(), threading.Event()

    def hold():
        with lock():
            held.set()
            forked.wait(0.2)

    package(1)
    thread = threading.Thread(target=hold)
    thread.start()
    held.wait()
    if (child := os.fork()) == 0:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(30)
        with lock():
            os._exit(0)
    forked.set()
    thread.join()
    assert os.waitpid(child, 0)[1] == 0


@posix
def test_ctrl_c_during_a_kernel_that_returns_a_named_tuple_does_not_crash():
    code = """
from theorytools.solvers.literals import literals
signal.signal(signal.SIGINT, signal.default_int_handler)
codes = np.random.default_rng(0).integers(0, 50, (4000, 100), np.int8)
literals(codes, 50)
for _ in range(3):
    try:
        threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
        while True:
            literals(codes, 50)
    except KeyboardInterrupt:
        print(signal.getsignal(signal.SIGINT) is signal.default_int_handler)
"""
    assert python(code) == ["True"] * 3
