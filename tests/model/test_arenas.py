"""The searches and their checkers share the arenas, so these meet the definitions directly."""

import math
import random
from collections import Counter
from fractions import Fraction
from functools import partial, reduce, wraps
from itertools import product

import pytest

import theorytools as tt
from tests.support.oracles import learners as oracle
from tests.support.oracles.games import LOSSES
from theorytools.checkers.adversaries import mistake_arena, supervised_arena
from theorytools.core import problem
from theorytools.core.interval import Interval
from theorytools.model.arenas import General
from theorytools.model.mixtures import expected

HALF = Fraction(1, 2)
NAMES = "cab"  # out of order, so that no name can be taken for its position


def walk(arena, rounds):
    """Each history of up to so many moves, by their numbers, with the state that it leads to."""
    for length in range(rounds + 1):
        for history in product(range(len(arena.moves)), repeat=length):
            yield history, reduce(arena.step, history, arena.start)


def assert_cost(found, wanted):
    if isinstance(wanted, float):
        low, high = Interval.of(found).ends
        assert high - low < 1e-20 and abs(low - wanted) < 1e-12
    else:
        assert not isinstance(found, Interval) and found == wanted


def penalty(i, h):
    return Fraction(h * (i + 1) % 3, 2)


def last_instance(losses, comparators, history):
    return {history[-1] if history else 3: 1}


ON_PROBLEMS = {
    "a name": (lambda P: "follow_the_leader", oracle.leader),
    "a factory": (lambda P: tt.learners.hedge, oracle.scheduled_weights),
    "last leader": (
        lambda P: tt.learners.follow_the_leader(P, "last"),
        partial(oracle.leader, ties="last"),
    ),
    "regularised leader": (
        lambda P: tt.learners.follow_the_regularized_leader(P, penalty),
        partial(oracle.leader, penalty=penalty),
    ),
    "hedge at a rate": (
        lambda P: tt.learners.hedge(P, HALF),
        partial(oracle.exponential_weights, rate=0.5),
    ),
    "weighted majority": (
        lambda P: tt.learners.randomized_weighted_majority(P, "1/3"),
        partial(oracle.exponential_weights, rate=math.log(3)),
    ),
    "gradient descent": (
        lambda P: tt.learners.gradient_descent(P, HALF),
        partial(oracle.gradient_descent, step=HALF),
    ),
    "erm": (lambda P: tt.rules.erm(P, "uniform"), partial(oracle.leader, ties="uniform")),
    "regularised erm": (
        lambda P: tt.rules.regularized_erm(P, penalty),
        partial(oracle.leader, penalty=penalty),
    ),
    "gibbs": (lambda P: tt.rules.gibbs(P, 2), partial(oracle.exponential_weights, rate=2)),
    "hedge rule": (tt.rules.hedge, oracle.scheduled_weights),
    "constant": (lambda P: tt.rules.constant(P, {0: HALF, 3: HALF}), lambda *_: {0: HALF, 3: HALF}),
    "prefix": (
        lambda P: tt.rules.prefix(tt.rules.erm(P), 1),
        lambda losses, comparators, history: oracle.leader(losses, comparators, history[:1]),
    ),
    "a rule that needs the order": (
        lambda P: lambda sample: NAMES.index(sample[-1]) if sample else 3,
        last_instance,
    ),
}


@pytest.mark.parametrize("name", ON_PROBLEMS)
@pytest.mark.parametrize("seed", range(4))
def test_the_general_game_follows_its_definition(name, seed):
    rng, (make, definition) = random.Random(seed), ON_PROBLEMS[name]
    losses = [[Fraction(rng.randint(-2, 3), 1 + seed % 2) for _ in NAMES] for _ in range(4)]
    comparators = sorted(rng.sample(range(4), 4 - seed))
    P = tt.LearningProblem(losses, instances=list(NAMES), comparators=comparators)
    arena = General(P, make(P))
    assert arena.moves == tuple(NAMES)
    for k, z in enumerate(NAMES):
        assert arena.number(z) == k
        assert list(arena.compared(k)) == [losses[h][k] for h in comparators]
    for history, state in walk(arena, 3):
        mixture = definition(losses, comparators, history)
        for k in range(len(NAMES)):
            assert_cost(arena.cost(state, k), sum(p * losses[h][k] for h, p in mixture.items()))


class Echo:
    """It predicts the last label, or a third of the time a number that is not a label."""

    start = 0

    def predict(self, state, x):
        return {state: Fraction(2, 3), NAMES.index(x) + HALF / 2: Fraction(1, 3)}

    def update(self, state, x, y):
        return y


def echo(rows, history, x):
    return {history[-1][1] if history else 0: Fraction(2, 3), x + HALF / 2: Fraction(1, 3)}


def through_functions(definition, loss, labels):
    """A learner of the general game, which predicts with the function that it draws."""

    def guess(rows, history, x):
        pairs = list(product(range(len(NAMES)), labels))
        losses = [{(u, y): LOSSES[loss](f[u], y) for u, y in pairs} for f in rows]
        mixture = Counter()
        for h, p in definition(losses, range(len(rows)), history).items():
            mixture[rows[h][x]] += p
        return mixture

    return guess


def random_class(seed, labels):
    rows = random.Random(seed).sample(list(product(labels, repeat=len(NAMES))), 5)
    F = tt.FunctionClass(rows, points=list(NAMES), labels=labels)
    assert sorted(F) == sorted(rows)
    return F, list(F)


def assert_follows(arena, rows, labels, loss, definition):
    pairs = list(product(range(len(NAMES)), labels))
    assert arena.moves == tuple((NAMES[x], y) for x, y in pairs)
    for k, (x, y) in enumerate(pairs):
        assert arena.number((NAMES[x], y)) == k
        assert list(arena.compared(k)) == [loss(f[x], y) for f in rows]
    for history, state in walk(arena, 2):
        for k, (x, y) in enumerate(pairs):
            mixture = definition(rows, [pairs[j] for j in history], x)
            assert_cost(arena.cost(state, k), sum(p * loss(a, y) for a, p in mixture.items()))


def test_the_oracle_has_every_named_loss():
    assert LOSSES.keys() == problem.LOSSES.keys()


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("labels", [(0, 1), (-1, 1), (-1, HALF, 2)])
def test_the_supervised_game_follows_its_definition(loss, labels):
    F, rows = random_class(len(loss), labels)
    pool = tt.learners.weighted_experts(F, [Steady(f) for f in rows], loss, HALF)
    weights = partial(oracle.exponential_weights, rate=0.5)
    learners = [
        (Echo(), echo),
        ("halving", oracle.halving),
        ("follow_the_leader", through_functions(oracle.leader, loss, labels)),
        (pool, through_functions(weights, loss, labels)),
    ]
    if len(labels) == 2:
        learners.append((tt.learners.soa, oracle.soa))
    for learner, definition in learners:
        arena = supervised_arena(F, learner, 3, loss)
        assert_follows(arena, rows, labels, LOSSES[loss], definition)


class Steady:
    """It always predicts with one function."""

    start = None

    def __init__(self, row):
        self.row = row

    def predict(self, state, x):
        return self.row[NAMES.index(x)]

    def update(self, state, x, y):
        return state


@pytest.mark.parametrize("scale", [0, HALF, Fraction(3, 2)])
def test_a_mistake_is_an_error_strictly_above_the_scale(scale):
    labels = (-1, HALF, 2)
    F, rows = random_class(0, labels)
    for learner, definition in [(Echo(), echo), ("halving", oracle.halving)]:
        arena, fits = mistake_arena(F, learner, 3, scale)
        assert_follows(arena, rows, labels, lambda a, y: int(abs(a - y) > scale), definition)
        for (x, y), fit in zip(arena.moves, fits, strict=True):
            assert fit == sum(2**i for i, f in enumerate(rows) if f[NAMES.index(x)] == y)


def test_an_expectation_encloses_every_distribution_within_the_intervals():
    wide = Interval(Fraction(1, 4), HALF)
    assert expected([wide] * 3, [7, 7, 7]) == 7
    for losses in product((-2, 0, 3), repeat=3):
        enclosure = Interval.of(expected([wide] * 3, losses))
        for heavy in losses:
            assert Fraction(sum(losses) + heavy, 4) in enclosure


def test_a_wrapper_of_a_built_in_factory_is_played_as_it_is():
    F = tt.classes.thresholds(3)

    @wraps(tt.learners.soa)
    def wrapper(F):
        return tt.learners.halving(F)

    assert supervised_arena(F, wrapper, 1, "zero-one").learner == tt.learners.halving(F)
