import json
import os
import signal
import subprocess
import sys
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor

import loky
import pytest

import theorytools as tt

classes = tt.spaces.classes
SLOW_CLAIM = "all(size(restrict(F, x)) <= size for x in points) and log2(size) <= points"


def test_the_verdict_is_the_same_on_any_executor():
    @tt.quantity
    def first_row(F):
        return sum(F.row(0))

    def runs(**options):
        limit = 7
        return [
            tt.check(SLOW_CLAIM, classes(max_points=3), symmetries=(), **options),
            tt.check(lambda F: len(F) < limit, classes(3), **options),
            tt.check("first_row < size + 2", classes(2), **options),
            tt.maximize("size / points", list(classes(max_points=2)), **options),
            tt.check("size <= 2^points - k", classes(4), k=[0, 3], symmetries=(), **options),
        ]

    expected = runs()
    for make in (ThreadPoolExecutor, loky.ProcessPoolExecutor):
        with make(2) as executor:
            assert runs(executor=executor) == expected


def test_the_default_workers_give_the_same_verdict(monkeypatch):
    tt.settings.threads = 1
    expected = tt.check("vc <= ldim", classes(4), symmetries=())
    tt.settings.threads = 2
    monkeypatch.setattr("theorytools.claims.search.workers.SECONDS_BEFORE_THREADS", 0)
    assert tt.check("vc <= ldim", classes(4), symmetries=()) == expected
    monkeypatch.setattr("theorytools.claims.search.workers.SECONDS_BEFORE_PROCESSES", 0)
    here = os.getpid()
    moved = tt.find(lambda F: os.getpid() != here, classes(6), method="sweep", timeout=120)
    assert moved.status == "found"


def test_a_dask_cluster():
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(
        n_workers=1,
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )
    with cluster, distributed.Client(cluster) as client:
        executor = client.get_executor(pure=False)
        for claim in ("vc <= ldim", "ldim <= vc"):
            assert tt.check(claim, classes(3), executor=executor) == tt.check(claim, classes(3))


def test_a_lost_worker_fails_clearly():
    with loky.ProcessPoolExecutor(1) as executor, pytest.raises(BrokenExecutor):
        tt.check(lambda F: len(F) < 5 or os._exit(1), classes(3), executor=executor)

    class Cancelling(Executor):
        def submit(self, *task):
            future = Future()
            future.cancel()
            return future

    with pytest.raises(RuntimeError, match="no verdict"):
        tt.check("vc >= 0", classes(2), executor=Cancelling())


SCRIPT = """
import os, signal, sys
import theorytools as tt
from theorytools.claims.search import checkpoints
checkpoints.SECONDS_BETWEEN_SAVES = 0
tt.settings.threads = 1
sys.seen = 0  # kept in a library, so that it is no part of the checkpoint's identity

@tt.quantity
def weight(F):
    sys.seen += 1
    if str(sys.seen) == sys.argv[2]:
        os.kill(os.getpid(), signal.SIGKILL)
    return sum(map(sum, F))

space = tt.spaces.classes(4, max_size=4)
verdict = tt.check("weight <= 4 * size", space, checkpoint=sys.argv[1] or None)
print(sys.seen, verdict, verdict.slacks)
"""


def test_a_killed_sweep_resumes_to_the_same_verdict(tmp_path):
    def run(path, fatal):
        command = [sys.executable, "-c", SCRIPT, path, fatal]
        return subprocess.run(command, capture_output=True, text=True, timeout=300)

    path = str(tmp_path / "sweep.json")
    assert run(path, "2000").returncode == -signal.SIGKILL
    (seen, resumed), (every, whole) = (run(p, "").stdout.split(" ", 1) for p in (path, ""))
    assert resumed == whole and "holds" in whole
    assert int(seen) < int(every) - 1500


def test_a_finished_checkpoint_gives_the_same_answer(tmp_path):
    for number, (search, claim) in enumerate(
        [(tt.check, "vc <= ldim"), (tt.check, "ldim <= vc"), (tt.maximize, "ldim / vc")]
    ):
        path, space = tmp_path / f"{number}.json", classes(max_points=4)
        assert tt.check("vc > 0", space, checkpoint=tmp_path / "early", timeout=0).checked == 0
        expected = search(claim, space)
        assert search(claim, space, checkpoint=path) == expected
        assert json.loads(path.read_text())["done"] > 0
        assert search(claim, space, checkpoint=path) == expected


def test_a_checkpoint_of_another_sweep_is_refused(tmp_path):
    def above(k):
        return lambda F: len(F) > k

    family = list(classes(2))
    for number, (first, second) in enumerate(
        [
            (("vc >= 0", classes(2)), ("vc >= 1", classes(2))),
            (("vc >= 0", classes(2)), ("vc >= 0", classes(3))),
            (("vc >= 0", classes(2)), ("vc >= 0", classes(2), "size > 1")),
            ((above(0), classes(2)), (above(1), classes(2))),
            (("vc >= 0", iter(family)), ("vc >= 0", reversed(family))),
        ]
    ):
        tt.check(*first, checkpoint=tmp_path / str(number))
        with pytest.raises(ValueError, match=r"is of (an)?other"):
            tt.check(*second, checkpoint=tmp_path / str(number))
    (tmp_path / "notes").write_text("my notes")
    with pytest.raises(ValueError, match="not a checkpoint"):
        tt.check("vc >= 0", classes(2), checkpoint=tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "my notes"
