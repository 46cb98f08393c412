"""Each answer carries a certificate, so checking that is checking the answer."""

import queue
import random
import signal
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

from tests.support.cases import seeds
from theorytools.core.run import Run, Stop
from theorytools.solvers.lp import programs


def dot(a, b):
    return sum(p * q for p, q in zip(a, b, strict=True))


def certified_status(c, A, b, equal=(), free=()):
    status, value, x, y = programs.maximize(Run(), c, A, b, equal, free)
    if status != "infeasible":
        limits = b if status == "optimal" else [0] * len(b)
        assert all(v >= 0 or j in free for j, v in enumerate(x))
        for i, row in enumerate(A):
            assert dot(row, x) == limits[i] if i in equal else dot(row, x) <= limits[i]
    if status != "unbounded":
        assert all(v >= 0 or i in equal for i, v in enumerate(y))
        for j, cost in enumerate(c):
            excess = dot(y, [row[j] for row in A]) - (cost if status == "optimal" else 0)
            assert excess == 0 if j in free else excess >= 0
    if status == "optimal":
        assert dot(c, x) == value == dot(y, b)
    elif status == "infeasible":
        assert dot(y, b) < 0
    else:
        assert dot(c, x) > 0
        assert certified_status([0] * len(c), A, b, equal, free) == "optimal"
    return status


def random_program(rng, most, blur=0):
    def number():
        return Fraction(rng.randint(-2, 3), rng.choice([1, 1, 2, 3])) + blur * rng.randint(-1, 1)

    height, width = rng.randint(0, most), rng.randint(0, most)
    A = [[number() for _ in range(width)] for _ in range(height)]
    equal = {i for i in range(height) if rng.random() < 0.2}
    free = {j for j in range(width) if rng.random() < 0.2}
    return [number() for _ in range(width)], A, [number() for _ in A], equal, free


@pytest.mark.parametrize("small", [programs.SMALL, 0])
@pytest.mark.parametrize("blur", [0, Fraction(1, 10**400)])
def test_every_answer_is_certified(monkeypatch, small, blur):
    monkeypatch.setattr(programs, "SMALL", small)
    found = Counter(certified_status(*random_program(rng, 5, blur)) for rng in seeds(80))
    assert found.keys() == {"optimal", "infeasible", "unbounded"}


def test_beales_program_does_not_cycle():
    A = [["1/4", -8, -1, 9], ["1/2", -12, "-1/2", 3], [0, 0, 1, 0]]
    rows = [[Fraction(a) for a in row] for row in A]
    c = [Fraction(3, 4), -20, Fraction(1, 2), -6]
    assert programs.maximize(Run(), c, rows, [0, 0, 1]).value == Fraction(5, 4)


@pytest.mark.parametrize("shape", [(1, 1), (1, 4), (3, 3), (6, 2), (40, 40), (20, 200)])
def test_both_players_hold_the_value_of_a_game(shape):
    rng = random.Random(shape[1])
    cost = [[Fraction(rng.randint(-9, 9), 2) for _ in range(shape[1])] for _ in range(shape[0])]
    value, p, q = programs.matrix_game(Run(), cost)
    assert sum(p) == sum(q) == 1 and min(p + q) >= 0
    assert max(dot(p, column) for column in zip(*cost)) == value == min(dot(q, r) for r in cost)


def test_the_deadline_stops_it():
    with pytest.raises(Stop):
        programs.matrix_game(Run(timeout=0), [[1, 0], [0, 1]])


def test_a_row_may_not_be_longer_than_the_objective():
    with pytest.raises(ValueError, match="row 0 reaches outside"):
        programs.maximize(Run(), [1], [[1, 1]], [1])


def test_highs_serves_both_us_and_a_user_who_sets_its_threads():
    import highspy

    from theorytools.solvers.lp.basis import guess_basis

    def theirs():
        solver = highspy.Highs()
        solver.silent()
        solver.setOptionValue("threads", 3)
        return solver.maximize(solver.addVariable(0, 1)) == highspy.HighsStatus.kOk

    def ours():
        return guess_basis(Run(), [1], [{0: 2}], [1]).values == [0.5]

    with ThreadPoolExecutor(1) as fresh:
        assert all(fresh.submit(call).result() for call in (ours, theirs, ours, theirs))


def test_highs_is_given_the_time_that_remains(monkeypatch):
    from theorytools.solvers.lp import basis

    left, original = [], basis._run_on_one_thread

    def noting(solver):
        left.append(solver.getOptions().time_limit - solver.getRunTime())
        original(solver)

    monkeypatch.setattr(basis, "_run_on_one_thread", noting)
    assert basis.guess_basis(Run(timeout=1000), [1], [{0: 2}], [1]).values == [0.5]
    assert left and all(0 < seconds <= 1000 for seconds in left)


def test_ctrl_c_does_not_wait_for_a_slice_of_a_large_program(monkeypatch):
    from theorytools.solvers.lp import basis

    monkeypatch.setattr(basis, "QUICK_ENTRIES", 0)
    assert basis.guess_basis(Run(), [1], [{0: 2}], [1]).values == [0.5]
    interrupted, slices = threading.Event(), queue.Queue()

    def long_slice(_):
        signal.raise_signal(signal.SIGINT)
        slices.put((interrupted.wait(20), threading.current_thread()))

    monkeypatch.setattr(basis, "_run_on_one_thread", long_slice)
    with pytest.raises(KeyboardInterrupt):
        basis.guess_basis(Run(), [1], [{0: 2}], [1])
    interrupted.set()
    was_running, thread = slices.get()
    thread.join()
    assert was_running


@pytest.mark.parametrize(("entry", "bound"), [(9, 0), (400, 0), (0, 30), (0, 400)])
def test_highs_finds_the_basis_at_any_magnitude(monkeypatch, entry, bound):
    rng, entry, bound = random.Random(0), 10**entry, 10**bound
    A = [[rng.randint(entry, 99 * entry) for _ in range(18)] for _ in range(18)]
    monkeypatch.delattr(programs, "Tableau")
    assert certified_status([1] * 18, A, [bound] * 18) == "optimal"
