"""Every quantity, when its search is cut short or sliced thin, and when its evidence is forged."""

import math
import tracemalloc
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial

import pytest

import theorytools as tt
from tests.support.calls import built_in
from tests.support.cases import seeds
from tests.support.defined import DEFINED, staircase
from tests.support.strain import changed, random_arguments, short_slices, time_up_at
from theorytools.core.run import Stop

CHECKED = [q for q in built_in() + DEFINED if q.checker]
each_quantity = pytest.mark.parametrize("quantity", CHECKED, ids=lambda q: q.claim)


def solved(quantity, count):
    """Seeded arguments that the quantity takes, with its certified result on them."""
    for rng in seeds(count):
        for _ in range(100):
            arguments = random_arguments(rng, quantity, most=2)
            if quantity is tt.sample_complexity:
                arguments["rule"] = None  # another might never get there
            with suppress(ValueError, TypeError):
                result = quantity.solve(**arguments, certify=True)
                break
        else:
            pytest.fail("it refuses every call")
        yield rng, arguments, result


def assert_consistent(found, truth):
    assert found.lower <= truth.upper and truth.lower <= found.upper, truth.arguments


@each_quantity
def test_a_search_that_is_cut_short_has_true_bounds_and_evidence(quantity):
    for rng, arguments, truth in solved(quantity, 3):
        with time_up_at(math.inf) as ticks:
            quantity.solve(**arguments, certify=True, timeout=600)
        for tick in {0, *rng.choices(range(next(ticks) + 1), k=3)}:
            with time_up_at(tick):
                hurried = quantity.solve(**arguments, certify=True, timeout=600)
            assert_consistent(hurried, truth)
            hurried.verify()


@each_quantity
def test_short_slices_and_odd_questions_give_the_same_answers(quantity):
    for rng, arguments, truth in solved(quantity, 3):
        tt.settings.threads = rng.choice([1, 3])
        with short_slices(50):
            sliced = quantity.solve(**arguments, certify=True)
        assert sliced.exact and sliced.verify() == truth.verify()
        assert_consistent(sliced, truth)
        if isinstance(truth.value, int | Fraction):
            for k in (truth.value - Fraction(1, 3), -(10**30), 10**30):
                assert quantity.at_least(k, **arguments) == (truth.value >= k)


def forgeries(rng, result, count):
    """Results with changed evidence, each of which claims one false bound."""
    step = Fraction(1, 1000) if result.tolerance is None else result.tolerance
    for number in range(count):
        part = ("witness", "proof")[number % 2]
        try:
            evidence = changed(rng, getattr(result, part)) if number > 1 else 0
            forged = replace(result, **{part: evidence})
        except (AttributeError, TypeError, ValueError, tt.Undecided):
            continue  # no such object can be built
        if result.upper < math.inf:
            yield "lower", replace(forged, lower=result.upper + step, upper=math.inf)
            yield "upper", replace(forged, lower=-math.inf, upper=result.lower - step)


@each_quantity
def test_evidence_about_arguments_that_are_refused_proves_nothing(quantity):
    _, _, result = next(solved(quantity, 1))
    refused = {"F": (), "problem": (), "on": -1, "scale": -2, "p": 0, "n": -1, "rounds": -1}
    for name in refused.keys() & result.arguments.keys():
        with pytest.raises(tt.CertificateError):
            replace(result, arguments={**result.arguments, name: refused[name]}).verify()


@each_quantity
def test_forged_evidence_proves_no_false_bound(quantity):
    for rng, _, truth in solved(quantity, 3):
        for side, forged in forgeries(rng, truth, 8):
            # Without the other part, the one that was changed is not caught out by a true bound.
            for alone in (replace(forged, witness=None), replace(forged, proof=None), forged):
                with suppress(tt.CertificateError):
                    assert side not in alone.verify(), (alone.witness, alone.proof)


def test_a_strategy_takes_memory_for_the_functions_in_play_only():
    F = tt.classes.cube(10)
    tt.settings.memory = 8 << 20  # a row of totals for each of its 2,047 positions would be 16 MiB
    result = tt.define.protocol("shown_mistakes", loss=lambda a, y: a != y).solve(F)
    assert result.value == 10 and result.verify() == {"lower"}


@pytest.mark.parametrize("hidden", [(), (11,)])
def test_queries_on_a_large_class_find_two_functions_that_none_tells_apart(hidden):
    @tt.define.queries
    def some_points(points, labels):
        yield from ([{x: 0}, {x: 1}] for x in points if x not in hidden)
        yield [{0: 0, 11: 0}, {0: 1}, {11: 1}, {0: 0}]

    assert some_points.at_least(100, tt.classes.cube(12)) == bool(hidden)


def test_a_pattern_has_a_witness_before_its_whole_table_is_made():
    @tt.define.pattern
    def slow_staircase(d):
        return staircase(d) if d < 100 else forever()

    F = tt.classes.thresholds(300).take(range(0, 300, 50))
    slow_staircase.solve(F.restrict(range(0, 300, 50)))  # loads the kernel
    result = slow_staircase.solve(F, timeout=1)
    assert (result.lower, result.upper, result.verify()) == (5, 300, {"lower"})


def forever(*_):
    while True:
        pass


@pytest.mark.parametrize(
    "declare",
    [
        lambda: tt.define.tree(lambda points, labels: forever()),
        lambda: tt.define.shattering(lambda points, labels: [[forever]]),
        lambda: tt.define.pattern(lambda d: forever()),
        lambda: tt.define.protocol("endless_loss", loss=forever),
    ],
)
def test_a_timeout_stops_a_definition_that_never_returns(declare):
    assert not declare().solve(tt.classes.thresholds(2), timeout=0.05).exact


def test_the_memory_cap_counts_the_labels_that_occur_at_each_point():
    varied = tt.FunctionClass([[f * (x + 1) % 401 for x in range(40)] for f in range(400)])
    narrow = tt.FunctionClass([[10 * x + (f >> x & 1) for x in range(40)] for f in range(400)])
    expected = tt.star_number(narrow)
    tt.settings.memory = 1 << 20
    assert tt.star_number(narrow) == expected
    with pytest.raises(tt.TooLarge, match="16000 labelled points"):
        tt.star_number(varied)


def test_a_round_whose_matrix_game_does_not_fit_is_refused():
    losses = [[(h * 37 + z * z * h + z) % 101 for z in range(70)] for h in range(70)]
    tt.settings.memory = 1 << 20
    with pytest.raises(tt.TooLarge, match="matrix game"):
        tt.minimax_regret(tt.LearningProblem(losses), 1)


def test_an_iterator_is_read_once_however_often_it_is_searched():
    @tt.define.shattering
    def shattered_among(points, labels, chosen):
        return [[{x: 0}, {x: 1}] for x in chosen]

    @tt.quantity
    def counted(run, items):
        count = len(list(items))
        if not run.wants_witness:  # the brief first search, which here runs out of time
            raise Stop
        run.exactly(count)

    assert counted(iter("abc"), timeout=100) == 3
    F = tt.classes.cube(3)
    for result in (
        shattered_among.solve(F, iter(range(3)), certify=True),
        tt.star_number.solve(F, center=iter([0, 0, 0]), certify=True),
    ):
        assert (result.value, result.verify()) == (3, {"lower", "upper"})
    family = [["1/4", "3/4"], ["3/4", "1/4"]]
    ask = partial(tt.sample_complexity, tt.problems.coin(), "1/10")
    assert ask(family=map(iter, family)) == ask(family=[*map(iter, family)]) == ask(family=family)
    robust = tt.robust_littlestone_dimension.solve(F, {x: iter([x]) for x in F.points})
    assert (robust.value, robust.verify()) == (3, {"lower"})
    alone = {x: iter([x]) for x in F.points}
    assert (
        tt.check("robust_littlestone(U) == ldim", tt.spaces.classes(3), U=alone).status == "holds"
    )


@pytest.mark.parametrize("quantity", [tt.transductive_regret, DEFINED[-2]], ids=lambda q: q.claim)
def test_a_game_of_very_many_rounds_keeps_to_the_memory_cap(quantity):
    F = tt.classes.random_valued(24, 9, 2)
    tt.settings.memory = 1 << 24
    tracemalloc.start()
    try:
        with pytest.raises(tt.TooLarge):
            quantity(F, 20_000, randomized=True, realizable=False, order="announced")
        assert tracemalloc.get_traced_memory()[1] < 4 * tt.settings.memory
    finally:
        tracemalloc.stop()
