"""An interpreted kernel does what its machine code does, or else nothing."""

import itertools
import random
from collections import Counter

import numba
import numpy as np
import pytest

import theorytools as tt
from tests.support.calls import built_in
from tests.support.disguises import Disguise
from tests.support.interpreting import both_ways
from tests.support.truths import TRUTHS
from tests.test_truths import answered_call
from theorytools.core.run import Run
from theorytools.runtime import bitset, simd
from theorytools.runtime.first_calls import INTERPRETING
from theorytools.runtime.interpreter.calls import interpret
from theorytools.runtime.interpreter.library import SUBSTITUTES
from theorytools.runtime.interpreter.numbers import SIGNED, NeedsCompiling
from theorytools.runtime.jit import hot, kernel
from theorytools.runtime.parallel import side_by_side


@pytest.mark.parametrize("quantity", built_in(), ids=lambda q: q.claim)
def test_interpreted_searches_agree_with_the_oracle_and_with_machine_code(quantity):
    tt.settings.threads = 1
    for seed in range(3):
        call, low, high = answered_call(random.Random(seed), TRUTHS[quantity.name])
        with both_ways(Counter()):
            found = quantity.solve(**Disguise(call).arguments(quantity), certify=seed == 0)
        assert found.exact and low <= found.upper and found.lower <= high, call
        found.verify()


@hot
def record(out, value) -> None:
    """The low bits of a result, and its size, which differs if its sign does."""
    out[0], out[1] = np.uint64(value), np.uint64(value < 0)


@hot
def operate(which, a, b, out) -> None:
    if which == 0:
        record(out, a + b)
    elif which == 1:
        record(out, a - b)
    elif which == 2:
        record(out, a * b)
    elif which == 3:
        record(out, a // b)
    elif which == 4:
        record(out, a % b)
    elif which == 5:
        record(out, a & b)
    elif which == 6:
        record(out, (a | b) - (a ^ b) - a)
    elif which == 7:
        record(out, a << b)
    elif which == 8:
        record(out, a >> b)
    elif which == 9:
        record(out, (a < b) + 2 * (a == b) + 4 * (a >= b))
    elif which == 10:
        record(out, max(a, b) - min(a, b))
    elif which == 11:
        record(out, ~a)
    elif which == 12:
        record(out, -a)
    elif which == 13:
        record(out, abs(a))
    elif which == 14:
        record(out, np.int8(a) + np.uint16(b))
    elif which == 15:
        record(out, int(a / b * 1000.5))
    else:
        for number in range(a & b & np.uint8(3)):
            record(out, number - np.uint8(1))


def extremes(dtype):
    if dtype is np.bool_:
        return [np.False_, np.True_]
    least, most = np.iinfo(dtype).min, np.iinfo(dtype).max
    values = {least, least + 1, -7, -1, 0, 1, 3, 63, 64, most // 2 + 1, most - 1, most}
    return [dtype(value) for value in values if value >= least]


@pytest.mark.parametrize(
    "left, right",
    [
        *itertools.product((np.int64, np.uint64, np.uint8), repeat=2),
        (np.int8, np.int32),
        (np.int32, np.uint32),
        (np.bool_, np.uint64),
        (np.bool_, np.bool_),
    ],
)
def test_arithmetic_is_numbas_or_is_refused(left, right):
    agreed = 0
    for which, a, b in itertools.product(range(17), extremes(left), extremes(right)):
        found, expected = np.zeros((2, 2), np.uint64)
        try:
            interpret(operate, (which, a, b, found), 1)
        except (NeedsCompiling, ZeroDivisionError):
            continue
        operate(which, a, b, expected)
        assert found.tolist() == expected.tolist(), (which, a, b)
        agreed += 1
    assert agreed > 8 * len(extremes(left)) * len(extremes(right))


@hot
def powers(x, base, exponent):
    return base**exponent, abs(-x) ** 2 / 3 + base


def test_powers_and_floats_agree_to_the_last_bit():
    for arguments in itertools.product((0.1, -7 / 3, 1e150), (-3, 0, 3), (0, 1, 39)):
        assert interpret(powers, arguments, 1) == powers(*arguments)
    with pytest.raises(NeedsCompiling):
        interpret(powers, (0.1, 3, 40), 1)


@pytest.mark.parametrize("which, other", [(0, 2**62), (1, -(2**62)), (2, 2)])
def test_signed_overflow_is_refused(which, other):
    with pytest.raises(NeedsCompiling, match="overflow"):
        interpret(operate, (which, 2**62, other, np.zeros(2, np.uint64)), 1)


@hot
def rough_quotient(a, b) -> int:
    return int(np.float32(a) / np.float32(b))


def test_a_quotient_in_single_precision_agrees():
    rng = random.Random(0)
    for _ in range(500):
        arguments = rng.randrange(-(1 << 45), 1 << 45), rng.randrange(1, 1 << rng.randrange(1, 30))
        assert interpret(rough_quotient, arguments, 1) == rough_quotient(*arguments)


@hot
def signed_on_another_path(small, never) -> int:
    value = -1 if never else small[0]
    return (value - small[1]) // 2


def test_a_result_that_depends_on_a_path_not_taken_is_refused():
    small = np.array([1, 5], np.uint8)
    assert signed_on_another_path(small, False) == -2  # but 2**63 - 2 if ``value`` were a uint8
    with pytest.raises(NeedsCompiling):
        interpret(signed_on_another_path, (small, False), 1)


@hot
def after_a_negation(word) -> bool:
    return ((not word) & ~word) - np.uint64(2) > 0


@pytest.mark.skipif(int in SIGNED, reason="this Python makes small literals plain too")
def test_pythons_own_arithmetic_is_refused():
    with pytest.raises((KeyError, NeedsCompiling)):
        interpret(after_a_negation, (np.uint64(0),), 1)


@hot
def every_intrinsic(words, places, out) -> None:
    a, b = simd.load_counts(words, 0), simd.load_counts(words, 8)
    word, shift = words[16], words[17] & np.uint64(63)
    simd.store_counts(simd.add_counts(simd.no_counts(), words, 3, word), out, 0)
    simd.store_counts(simd.toggled(simd.added(a, b), simd.merged(a, word)), out, 8)
    simd.store_counts(simd.shifted_up(simd.masked(a, b), shift), out, 16)
    simd.store_counts(simd.shifted_down(simd.lesser(a, b), shift), out, 24)
    simd.store_counts(simd.taken_from(a, np.int64(word)), out, 32)
    simd.store_counts(simd.picked(words, 2, simd.load_counts(places, 0), word), out, 40)
    out[48], out[49] = simd.reaching(a, np.int64(word)), simd.matching(a, b)
    out[50], out[51] = simd.greatest(a, word), simd.word_at(b, places[0] & 7)
    out[52], out[53] = bitset.lowest_bit(word), bitset.highest_bit(word)
    out[54], out[55] = bitset.popcount(word), simd.exchange(out[56:], words[0], word)


def test_every_intrinsic_has_a_substitute_that_agrees():
    rng = random.Random(0)
    for _ in range(200):
        choices = [0, 1, 2**63, 2**64 - 1, *(rng.getrandbits(64) for _ in range(4))]
        words = np.array(rng.choices(choices, k=18), np.uint64)
        places = np.array(rng.choices(range(-2, 16), k=8))
        found, expected = np.zeros((2, 57), np.uint64)
        interpret(every_intrinsic, (words, places, found), 1)
        every_intrinsic(words, places, expected)
        assert found.tolist() == expected.tolist()
    defined = [*vars(simd).values(), *vars(bitset).values()]
    assert {value for value in defined if type(value) is type(simd.exchange)} <= SUBSTITUTES.keys()


@pytest.fixture
def fresh(tmp_path, monkeypatch):
    """``fresh()`` is a kernel as a new process has it, at first with nothing on disk."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(INTERPRETING, "allowance", 0.2)

    def count(counts, times) -> int:
        for number in range(times):
            counts[number % len(counts)] += 1
        return int(counts[0] ** 0.5) if times == 7 else counts[0]

    return lambda: kernel(count)


def test_a_small_call_is_interpreted_and_a_long_one_is_undone_and_compiled(fresh):
    count, counts = fresh(), np.zeros(2, np.int64)
    assert count(counts, 4) == 2 and not count.signatures
    with Run(timeout=0.04) as run:
        assert count(counts, 10**7) == 2 + 10**7 // 2 and count.signatures
        assert run.deadline - run.started > 0.09


def test_what_the_interpreter_lacks_is_undone_and_compiled(fresh):
    count = fresh()
    assert count(np.zeros(2, np.int64), 7) == 2 and count.signatures


def test_many_small_calls_end_in_machine_code_which_later_processes_load(fresh):
    count, calls = fresh(), 0
    while not count.signatures:
        calls += 1
        assert count(np.zeros(2, np.int64), 10) == 5 and calls < 10**5
    again = fresh()
    assert calls > 1 and again(np.zeros(2, np.int64), 10) == 5 and again.stats.cache_hits


def test_threads_that_share_memory_run_machine_code(fresh):
    count, interpreted = fresh(), INTERPRETING.calls
    with side_by_side() as each:
        assert each(count, [(np.zeros(2, np.int64), 4) for _ in range(2)]) == [2, 2]
    assert INTERPRETING.calls == interpreted


def test_compiling_is_announced_on_a_terminal_only(fresh, monkeypatch, capsys):
    with Run("counting"):
        fresh()(np.zeros(2, np.int64), 7)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    with Run("counting"):
        fresh()(np.zeros(2, np.int32), 7)
    assert "counting: compiling" in capsys.readouterr().err
