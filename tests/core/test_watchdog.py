"""``verify`` under a timeout and under Ctrl-C, with checkers that never look at a clock."""

import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from time import monotonic

import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import seeds
from tests.test_processes import posix, python
from theorytools.checkers.shattering import Exhaustion
from theorytools.core.run import CURRENT, Run, Stop


def checked_by(checker):
    return tt.Result("one", {}, 1, 1, checker=lambda result: checker())


def spin(seconds=float("inf")):
    end = monotonic() + seconds
    while monotonic() < end:
        pass
    return 1, 1


def endless_exhaustion():
    """A bound that takes years to check."""
    table = np.random.default_rng(0).random((1 << 15, 200)) < 0.5
    F = tt.FunctionClass(table)
    return tt.Result("vc_dimension", {"F": F}, 0, 12, (), Exhaustion(12), "shattering")


def test_a_long_exhaustion_stops_and_the_witness_can_still_be_checked():
    result = endless_exhaustion()
    with pytest.raises(tt.Unfinished, match="not checked in time") as caught:
        result.verify(timeout=0.1)
    assert caught.value.result.verify() == set()
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    assert replace(result, proof=None).verify(timeout=600) == {"lower"}


def test_it_stops_a_checker_in_any_thread_and_no_other_thread():
    with ThreadPoolExecutor(2) as pool:
        endless = pool.submit(checked_by(spin).verify, 0.02)
        short = pool.submit(checked_by(lambda: spin(0.1)).verify, 600)
        assert isinstance(endless.exception(), tt.Unfinished)
        assert short.result() == {"lower", "upper"}


@pytest.mark.parametrize("conclusion", [lambda: (1, 1), lambda: (5, 5), spin])
def test_what_a_checker_concludes_after_the_deadline_is_dropped(conclusion):
    def stubborn():
        with suppress(Stop):
            spin()
        return conclusion()

    with pytest.raises(tt.Unfinished):
        checked_by(stubborn).verify(timeout=0.01)


def test_wrong_evidence_is_still_wrong_under_a_timeout():
    with pytest.raises(tt.CertificateError):
        checked_by(lambda: (5, 5)).verify(timeout=600)
    with pytest.raises(ValueError, match="timeout"):
        checked_by(spin).verify(timeout="soon")


def test_it_inherits_the_deadline_of_a_search():
    with Run("outer", 0.01), pytest.raises(tt.Unfinished):
        checked_by(spin).verify()


def test_an_import_is_left_to_finish(tmp_path, monkeypatch):
    source = "import time\nend = time.monotonic() + 0.2\nwhile time.monotonic() < end: pass\n"
    (tmp_path / "slow_to_import.py").write_text(source + "open(__file__ + '.done', 'w').close()")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(tt.Unfinished):
        checked_by(lambda: __import__("slow_to_import") and spin()).verify(timeout=0.1)
    assert (tmp_path / "slow_to_import.py.done").exists()


def test_a_check_that_ends_at_its_deadline_leaves_nothing_behind(monkeypatch):
    monkeypatch.setattr("theorytools.core.watchdog.POLL_SECONDS", 1e-4)
    threads = threading.active_count()
    for rng in seeds(40):
        with suppress(tt.Unfinished):
            result = checked_by(partial(spin, rng.uniform(0, 0.008)))
            assert result.verify(timeout=0.001) == {"lower", "upper"}
        spin(0.001)  # a late Stop would land here
        assert CURRENT.get() is None and threading.active_count() == threads


@posix
def test_ctrl_c_stops_a_check():
    code = """
from tests.core.test_watchdog import endless_exhaustion
signal.signal(signal.SIGINT, signal.default_int_handler)
result = endless_exhaustion()
for timeout in (None, 600):
    timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    try:
        result.verify(timeout)
    except KeyboardInterrupt:
        timer.join()
        print(threading.active_count())
"""
    assert python(code) == ["1", "1"]
