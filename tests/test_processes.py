"""What only a whole process can show: Ctrl-C, the kernel cache, forks, threads and leaks."""

import gc
import os
import shutil
import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import theorytools as tt

ROOT = Path(tt.__file__).parents[1]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals, fork or a terminal")

PRELUDE = """
import os, signal, sys, threading, time
import numpy as np
import theorytools as tt
def bernoulli(*shape, density=0.5):
    return tt.FunctionClass(np.random.default_rng(0).random(shape) < density)
"""


def python(code, cwd=ROOT, **options):
    done = subprocess.run(
        [sys.executable, "-c", PRELUDE + code],
        cwd=cwd,
        text=True,
        timeout=600,
        stdout=subprocess.PIPE,
        **options,
    )
    assert done.returncode == 0
    return done.stdout.split()


@posix
def test_ctrl_c_leaves_the_next_call_working():
    code = """
from tests.solvers.test_sat import Run, Solver, pigeons
def sat(count):
    with Solver(pigeons(count, count - 1)) as solver:
        return solver.attempt(Run())
easy, hard = bernoulli(300, 20), bernoulli(100000, 400, density=0.3)
def apple(functions):
    return tt.apple_tasting_mistakes.solve(bernoulli(functions, 30), rounds=functions)
for search, small, large in [
    (tt.littlestone_dimension.solve, easy, hard), (tt.vc_dimension.solve, easy, hard), (sat, 6, 16),
    (apple, 3, 500),
    (tt.membership_query_complexity.solve, easy, bernoulli(3000, 300, density=0.1)),
]:
    before = search(small)
    for _ in range(2):
        timer = threading.Timer(0.4, os.kill, (os.getpid(), signal.SIGINT))
        timer.start()
        try:
            search(large)
        except KeyboardInterrupt:
            timer.join()
            print(search(small) == before and threading.active_count() == 1)
"""
    assert (
        python("signal.signal(signal.SIGINT, signal.default_int_handler)" + code) == ["True"] * 10
    )


def test_a_second_process_loads_the_kernels_from_the_cache():
    assert tt.littlestone_dimension(tt.classes.thresholds(7)) == 3
    code = """
from theorytools.define.small_tables import word_values
print(tt.littlestone_dimension(tt.classes.thresholds(7)), len(word_values.stats.cache_misses))
"""
    assert python(code) == ["3", "0"]


def test_it_works_with_nowhere_to_cache_and_compiling_is_outside_the_timeout(tmp_path):
    package = tmp_path / "theorytools"
    shutil.copytree(ROOT / "theorytools", package, ignore=shutil.ignore_patterns("__pycache__"))
    # A file where a folder should be stops even the superuser from writing there.
    for folder in [path.parent for path in package.rglob("__init__.py")]:
        (folder / "__pycache__").touch()
    nowhere = dict.fromkeys(
        ("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(package / "py.typed")
    )
    code = "print(tt.vc_dimension(tt.classes.intervals(9), timeout=2), os.getcwd() in tt.__file__)"
    assert python(code, cwd=tmp_path, env=os.environ | nowhere) == ["2", "True"]


@posix
def test_a_forked_child_gets_the_same_answers():
    code = """
F = bernoulli(700, 32)
def answers():
    return tt.vc_dimension.solve(F), tt.littlestone_dimension.solve(F)
before = answers()
if (child := os.fork()) == 0:
    os._exit(int(answers() != before))
print(os.waitpid(child, 0)[1])
"""
    assert python(code) == ["0"]


@posix
def test_progress_shows_on_a_terminal_only():
    code = """
import theorytools.core.run
theorytools.core.run.QUIET_SECONDS = 0
tt.vc_dimension.solve(bernoulli(5000, 200), timeout=0.5)
"""
    reader, terminal = os.openpty()
    try:
        python(code, stderr=terminal, env=os.environ | {"TERM": "xterm"})
        assert b"vc_dimension: between" in os.read(reader, 4096)
    finally:
        os.close(reader)
        os.close(terminal)
    assert python(code, stderr=subprocess.STDOUT) == []


def test_calls_from_several_threads_agree_with_calls_in_turn():
    classes = [
        tt.FunctionClass(np.random.default_rng(seed).random((600, 28)) < 0.4) for seed in range(6)
    ]
    for quantity in (tt.vc_dimension, tt.littlestone_dimension):
        with ThreadPoolExecutor(3) as pool:
            assert list(pool.map(quantity.solve, classes)) == list(map(quantity.solve, classes))


def test_small_calls_leak_nothing():
    def calls(count):
        for seed in range(count):
            F = tt.FunctionClass(np.random.default_rng(seed).integers(0, 3, (8, 4)))
            z = tt.sequential_fat_shattering_dimension.solve(F, 1).witness.points
            tt.fat_shattering_dimension(F, 1)
            tt.sequential_covering_number(F, z, "1/2")
            tt.weak_packing_number(F, z, 1)
        gc.collect()
        return tracemalloc.get_traced_memory()[0], threading.active_count()

    calls(300)
    tracemalloc.start()
    try:
        (memory, threads), (later_memory, later_threads) = calls(30), calls(300)
    finally:
        tracemalloc.stop()
    assert later_memory - memory < 100_000 and later_threads <= threads
