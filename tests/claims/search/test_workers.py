"""Workers decide the claim that was asked, with its settings, and end with the sweep."""

import importlib
import os
import subprocess
import sys
import threading
from concurrent.futures import Executor, Future, ThreadPoolExecutor

import loky
import mpmath
import pytest

import theorytools as tt
from tests.test_processes import posix
from theorytools.claims.search import workers

classes = tt.spaces.classes


@pytest.fixture
def mine(tmp_path, monkeypatch):
    """A user's module, with a global that was changed after it was imported."""
    (tmp_path / "mine.py").write_text("LIMIT = 99\ndef small(F):\n    return len(F) <= LIMIT\n")
    monkeypatch.syspath_prepend(tmp_path)
    module = importlib.import_module("mine")
    module.LIMIT = 7
    yield module
    del sys.modules["mine"]


@pytest.fixture
def eager(monkeypatch):
    """The default workers start at once, and the sweep waits for each of their answers."""

    class Prompt(loky.ProcessPoolExecutor):
        def submit(self, *task):
            future = super().submit(*task)
            future.exception()
            return future

    tt.settings.threads = 2
    monkeypatch.setattr(workers, "SECONDS_BEFORE_PROCESSES", -1)
    monkeypatch.setattr(loky, "ProcessPoolExecutor", Prompt)


def test_the_default_workers_do_not_decide_another_predicate(mine, eager):
    assert len(tt.check(mine.small, classes(3)).counterexample) == 8


@pytest.mark.filterwarnings("error")
def test_an_executors_workers_have_our_globals_and_settings(mine, monkeypatch):
    here = os.getpid()
    monkeypatch.setattr(mpmath.mp, "prec", 200)
    tt.settings.threads, tt.settings.memory = 5, 10**8

    def elsewhere(F):
        ours = tt.settings.threads, tt.settings.memory, mpmath.mp.prec
        return mine.small(F) and os.getpid() != here and ours == (5, 10**8, 200)

    with loky.ProcessPoolExecutor(1) as executor:
        assert len(tt.check(elsewhere, classes(3), executor=executor).counterexample) == 8
        mine.LIMIT = 99
        assert tt.check(elsewhere, classes(3), executor=executor).status == "holds"


def test_a_system_without_worker_processes_sweeps_here(eager, monkeypatch):
    def refuse(*_, **__):
        raise NotImplementedError("no semaphores")

    monkeypatch.setattr(loky, "ProcessPoolExecutor", refuse)
    assert tt.check(lambda F: len(F) < 8, classes(3)).status == "refuted"


def test_the_default_workers_futures_are_not_cancelled(eager, monkeypatch):
    futures = []

    class Stuck:
        def __init__(self, *_, **__):
            self.shutdown = lambda kill_workers: None

        def submit(self, *task):
            futures.append(Future())
            if len(futures) == 3:
                raise KeyboardInterrupt
            if len(futures) == 1:
                futures[0].set_result(True)
            return futures[-1]

    monkeypatch.setattr(loky, "ProcessPoolExecutor", Stuck)
    with pytest.raises(KeyboardInterrupt):
        tt.check(lambda F: True, classes(3))
    assert not futures[1].cancelled()


def test_an_executor_that_closes_without_a_word_ends_the_sweep(monkeypatch):
    class Closed(Executor):
        def submit(self, task, *arguments):
            if task is bool:
                raise RuntimeError("closed")
            return Future()

    monkeypatch.setattr(workers, "SECONDS_BETWEEN_PROBES", 0)
    with pytest.raises(RuntimeError, match="closed"):
        tt.check("vc >= 0", classes(2), executor=Closed(), timeout=60)


def test_a_chunk_on_a_thread_stops_when_the_sweep_has_its_answer():
    started, answered, seen = threading.Event(), threading.Event(), []

    def predicate(F):
        if len(F) == 1:
            return not started.wait(60)
        started.set()
        answered.wait(60)
        seen.append(F)
        return True

    with ThreadPoolExecutor(2) as executor:
        assert tt.check(predicate, classes(3), executor=executor).status == "refuted"
        answered.set()
    assert len(seen) <= 2


@posix
def test_workers_end_when_the_process_that_asked_is_killed():
    code = """
import os, theorytools as tt
from theorytools.claims.search import workers
workers.SECONDS_BEFORE_PROCESSES, tt.settings.threads, here = 0, 2, os.getpid()
def fatal(F):
    return os.getppid() != here or not os.kill(here, 9)
tt.check(fatal, tt.spaces.classes(6), timeout=100)
"""
    # The workers hold the pipes, so this returns only once they are gone.
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=200)
    assert done.returncode == -9
