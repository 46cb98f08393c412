"""For each built-in quantity: the small calls that it is tried on, and its oracle's answer."""

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import product
from operator import ne
from typing import NamedTuple

from tests.support.cases import BINARY, MANY
from tests.support.oracles import (
    covering,
    defined_sets,
    definitions,
    games,
    neighbours,
    optimal,
    packings,
    protocols,
    shattering,
    teaching,
)
from tests.support.oracles.rates import Definitions

ANY, TWO = [*BINARY, *MANY], [(0, 1)]
FEW = [(0, 1), (0, 1, 2), MANY[2]]
SAMPLES, TREES = ("size", "sample"), ("size", "tree", "tree")


class Truth(NamedTuple):
    """``oracle(call)`` is the value, or ``(low, high)`` around it, or None to draw another call.

    Scaling by c multiplies the value by c to the ``degree``. None: no such law holds.
    """

    oracle: Callable
    labels: list = ANY
    functions: int = 12
    points: int = 4
    partial: float = 0
    empty: bool = True
    least: int = 0
    most: int = 3
    on: tuple = ("size",)
    degree: int | Callable | None = 0
    repeat_points: bool = True
    adjust: Callable = lambda call, rng: None


def of_rows(oracle, labels=ANY, functions=12, points=4, **options):
    return Truth(lambda c: oracle(c.rows, c.points), labels, functions, points, **options)


def of_set(oracle, **options):
    return Truth(lambda c: oracle(sorted(set(c.rows))), **options)


def of_cube(oracle):
    return of_rows(oracle, TWO, 14, repeat_points=False)


def setting(**choices):
    """An adjustment: each of these parameters is redrawn from its list, in which ... keeps it."""

    def adjust(call, rng):
        for name, values in choices.items():
            if (value := rng.choice(values)) is not ...:
                setattr(call, name, value)

    return adjust


def near(value, error=1e-6):
    return value - error, value + error


def samples(c):
    return product(range(c.points), repeat=c.on) if isinstance(c.on, int) else [c.on]


def trees(c):
    return packings.trees(c.points, c.on) if isinstance(c.on, int) else [c.on]


def packing(strong, candidates=trees):
    return lambda c: packings.worst_packing_number(c.rows, candidates(c), c.scale, c.p, strong)


def cover(oracle, candidates):
    return lambda c: max(oracle(c.rows, on, c.scale, c.p, c.proper) for on in candidates(c))


def averaged(total, **options):
    """A quantity that is divided by the number of rounds, unless ``total`` is set."""

    def oracle(c):
        return Fraction(total(c), 1 if c.total else c.n)

    return Truth(oracle, **{"empty": False, "least": 1, "degree": 1} | options)


def by_loss(c):
    return {"zero-one": 0, "absolute": 1, "squared": 2}[c.loss]


def mixture(output):
    return output if isinstance(output, dict) else {output: 1}


def eluder(c):
    if c.scale is None:
        return neighbours.eluder(c.rows, c.points, c.center)
    return neighbours.eluder_at_scale(c.rows, c.points, c.scale, c.center)


def randomized(c):
    if c.rounds is None:
        return None if c.mistakes else neighbours.randomized_littlestone(c.rows, c.points)
    return neighbours.expected_mistakes(c.rows, c.points, c.rounds, c.mistakes)


def dudley(c):
    if isinstance(c.on, list) and c.n > 2:
        return None
    demands = (covering.on_tree if isinstance(c.on, list) else covering.on_sample)(c.rows, c.on)
    return near(optimal.dudley_bound(demands), 1e-4) if len(demands) <= 5 else None


def literal(c, n=None):
    return Definitions(c.rows, c.rule, c.n if n is None else n, c.comparators)


def of_problem(oracle, **options):
    small = {"functions": 4, "points": 3, "empty": False, "least": 1, "degree": 1}
    return Truth(oracle, **small | options)


def grid(c, steps=4):
    weights = (w for w in product(range(steps + 1), repeat=c.points) if sum(w) == steps)
    return [[Fraction(a, steps) for a in w] for w in weights]


def rate(at):
    """``at(definitions, call, D)``. A grid of distributions bounds the supremum from below."""

    def oracle(c):
        if c.distribution is not None:
            return at(literal(c), c, c.distribution)
        return max(at(literal(c), c, D) for D in grid(c)), math.inf

    return of_problem(oracle, most=2)


def named_rate(name):
    return rate(lambda definitions, c, D: getattr(definitions, name)(D))


def stability(c):
    if c.distribution is None and c.notion.endswith(("uniform", "uniform-ro", "uniform-loo")):
        return literal(c).stability(c.notion)
    return rate(lambda definitions, c, D: definitions.stability(c.notion, D)).oracle(c)


def minimax_excess_risk(c):
    low, high = near(optimal.minimax_excess_risk(literal(c), c.family or grid(c)))
    return low, high if c.family else math.inf


def sample_complexity(c):
    for n in range(4):
        if c.rule is None:
            risk = optimal.minimax_excess_risk(literal(c, n), c.family)
        else:
            risk = max(map(literal(c, n).excess_risk, c.family))
        if risk < c.epsilon + 1e-6:
            return n if risk < c.epsilon - 1e-6 else None
    return None


def is_symmetric(c):
    def output(S):
        return {h: p for h, p in mixture(c.rule(S)).items() if p}

    return all(output(S) == output(tuple(sorted(S))) for S in literal(c).samples)


def regularizer_range(c):
    values = [c.rule[min(c.n, len(c.rule) - 1)][h] for h in c.comparators]
    return max(values) - min(values)


def penalties(call, rng):
    call.rule = [rng.choices(MANY[1], k=len(call.rows)) for _ in range(rng.randint(1, 3))]


def some_centre(call, rng):
    if len(call.labels) > 2 and call.center is None:
        call.center = tuple(rng.choices(call.labels, k=call.points))


def fillings(dimension):
    def oracle(rows, n):
        return neighbours.least_over_fillings(rows, n, dimension)

    return of_rows(oracle, TWO, 5, 3, partial=0.9)


def perturbed(call, rng):
    points = range(call.points)
    call.perturbations = {x: {x, *rng.choices(points, k=rng.randint(0, 1))} for x in points}


def labelled(oracle, **options):
    return Truth(lambda c: oracle(c.rows, c.points, c.labels), FEW, **options)


def of_protocol(rules, **options):
    """``rules(call)`` has the oracle's keywords. They name labels, so there is no scaling."""

    def draw(call, rng):
        call.order, call.sets = rng.choice(["adaptive", "announced"]), [(0, 1), (1, 2), (2, 0)]
        call.randomized &= len(call.labels) == 2 or call.rounds < 2  # the oracle would be slow

    def oracle(c):
        game = protocols.rules(c.labels, **rules(c))
        setting = c.rounds, c.randomized, c.realizable, c.order
        return near(protocols.value(c.rows, c.points, game, *setting))

    small = {"functions": 4, "points": 2, "most": 2, "labels": TWO, "degree": None}
    return Truth(oracle, adjust=draw, **small | options)


def of_forecasts(finish):
    def oracle(c):
        rows = [[(1 - y, y) for y in row] for row in c.rows]
        return finish(protocols.shtarkov(rows, c.points, c.rounds, c.order))

    chances, orders = [(0, Fraction(1, 3), 1)], setting(order=["adaptive", "announced"])
    small = {"functions": 4, "points": 2, "most": 2, "empty": False, "degree": None}
    return Truth(oracle, chances, adjust=orders, **small)


TRUTHS = {
    "apple_tasting_mistakes": of_protocol(
        lambda c: {"loss": ne, "feedback": lambda a, y: y if a == 1 else None}
    ),
    "set_valued_mistakes": of_protocol(
        lambda c: {"loss": lambda a, y: a not in y, "outcomes": c.sets}, labels=[(0, 1, 2)]
    ),
    "transductive_regret": of_protocol(lambda c: {"loss": ne}, labels=[(0, 1), (0, 1, 2)]),
    "shtarkov_sum": of_forecasts(Fraction),
    "log_loss_regret": of_forecasts(lambda total: near(math.log(total))),
    "vc_dimension": of_rows(shattering.vc, BINARY, 24, 5, partial=0.3),
    "littlestone_dimension": of_rows(shattering.littlestone, BINARY, 24, 5, partial=0.3),
    "fat_shattering_dimension": Truth(
        lambda c: shattering.fat(c.rows, c.points, c.scale), partial=0.3
    ),
    "sequential_fat_shattering_dimension": Truth(
        lambda c: shattering.sequential_fat(c.rows, c.points, c.scale), partial=0.3
    ),
    "dual_vc_dimension": of_rows(neighbours.dual_vc, BINARY, 8, 10, partial=0.3),
    "pseudo_dimension": of_rows(neighbours.pseudo, functions=20, partial=0.3),
    "list_natarajan_dimension": Truth(
        lambda c: defined_sets.list_natarajan(c.rows, c.points, c.labels, c.k),
        FEW,
        functions=30,
        points=3,
        partial=0.3,
        adjust=setting(k=[1, 2]),
    ),
    "natarajan_dimension": of_rows(neighbours.natarajan, functions=20, partial=0.3),
    "graph_dimension": of_rows(neighbours.graph, functions=20, partial=0.3),
    "ds_dimension": of_rows(neighbours.ds, functions=20, partial=0.3),
    "multiclass_littlestone_dimension": of_rows(
        neighbours.multiclass_littlestone, functions=20, partial=0.3
    ),
    "bandit_littlestone_dimension": Truth(
        lambda c: neighbours.bandit_littlestone(c.rows, c.points, c.labels), FEW, 10, partial=0.3
    ),
    "list_littlestone_dimension": Truth(
        lambda c: definitions.list_littlestone(c.rows, c.points, c.labels, c.k),
        FEW,
        functions=30,
        points=3,
        partial=0.3,
        adjust=setting(k=[1, 2]),
    ),
    "scaled_littlestone_dimension": labelled(definitions.scaled_littlestone, partial=0.3, degree=1),
    "robust_littlestone_dimension": Truth(
        lambda c: definitions.robust_littlestone(c.rows, c.points, c.labels, c.perturbations),
        FEW,
        partial=0.3,
        repeat_points=False,
        adjust=perturbed,
    ),
    "membership_query_complexity": labelled(definitions.membership_queries),
    "equivalence_query_complexity": labelled(
        lambda rows, n, labels: definitions.equivalence_queries(rows, n, product(labels, repeat=n)),
        functions=8,
        points=3,
    ),
    "proper_equivalence_query_complexity": of_rows(
        lambda rows, n: definitions.equivalence_queries(rows, n, rows), FEW, 8
    ),
    "extended_teaching_dimension": labelled(definitions.extended_teaching),
    "randomized_littlestone_dimension": Truth(
        randomized, TWO, 8, partial=0.3, adjust=setting(rounds=[None, ...])
    ),
    "self_directed_complexity": of_rows(neighbours.self_directed, functions=24),
    "best_order_mistake_bound": of_rows(lambda *a: min(neighbours.order_mistakes(*a))),
    "worst_order_mistake_bound": of_rows(lambda *a: max(neighbours.order_mistakes(*a))),
    "star_number": Truth(lambda c: neighbours.star(c.rows, c.points, c.center), points=5),
    "hollow_star_number": Truth(lambda c: neighbours.hollow_star(c.rows, c.points, c.labels), FEW),
    "eluder_dimension": Truth(eluder, functions=6, adjust=setting(scale=[None, ...])),
    "threshold_dimension": Truth(
        lambda c: neighbours.threshold(c.rows, c.points, c.center or c.labels[:1] * c.points),
        adjust=some_centre,
    ),
    "one_inclusion_density": of_rows(neighbours.density, FEW, 8, repeat_points=False),
    "one_inclusion_outdegree": of_rows(neighbours.outdegree, FEW, 10, repeat_points=False),
    "disambiguated_vc_dimension": fillings(neighbours.vc),
    "disambiguated_littlestone_dimension": fillings(neighbours.multiclass_littlestone),
    "teaching_dimension": Truth(
        lambda c: (
            teaching.teaching_size(c.rows, c.function) if c.function else teaching.teaching(c.rows)
        )
    ),
    "best_case_teaching_dimension": of_set(teaching.best_case),
    "recursive_teaching_dimension": of_set(teaching.recursive),
    "no_clash_teaching_dimension": of_set(teaching.no_clash, functions=10),
    "compression_size": Truth(
        lambda c: teaching.compression(c.rows, c.points, c.labelled, c.proper),
        BINARY,
        functions=5,
        points=3,
        repeat_points=False,
    ),
    "is_maximum": of_cube(teaching.is_maximum),
    "is_maximal": of_cube(teaching.is_maximal),
    "is_ample": of_cube(teaching.is_ample),
    "has_corner_peeling": of_rows(teaching.has_corner_peeling, TWO, 12, repeat_points=False),
    "is_intersection_closed": of_rows(teaching.is_intersection_closed, TWO, 8),
    "growth_function": Truth(
        lambda c: max(len({tuple(f[x] for x in S) for f in c.rows}) for S in samples(c)), on=SAMPLES
    ),
    "zero_cover_number": Truth(
        lambda c: max(packings.zero_cover_number(c.rows, z) for z in trees(c)),
        functions=6,
        points=3,
        most=2,
        on=TREES,
    ),
    "packing_number": Truth(
        packing(True, lambda c: map(packings.constant, samples(c))), ANY, 6, 3, most=2, on=SAMPLES
    ),
    "strong_packing_number": Truth(packing(True), ANY, 6, 3, most=2, on=TREES),
    "weak_packing_number": Truth(packing(False), ANY, 6, 3, most=2, on=TREES),
    "covering_number": Truth(
        cover(covering.covering_number, samples), FEW, 5, 3, most=2, on=SAMPLES
    ),
    "sequential_covering_number": Truth(
        cover(covering.sequential_covering_number, trees), FEW, 4, 2, most=2, on=TREES
    ),
    "dudley_bound": Truth(
        dudley,
        [(-1, 1), MANY[2]],
        functions=4,
        points=3,
        empty=False,
        least=1,
        most=12,
        on=("sample", "tree"),
        degree=None,
    ),
    "rademacher_complexity": averaged(
        lambda c: max(games.on_sample(c.rows, S) for S in samples(c)), points=3, on=SAMPLES
    ),
    "sequential_rademacher_complexity": averaged(
        lambda c: (games.worst_tree if isinstance(c.on, int) else games.on_tree)(c.rows, c.on),
        points=3,
        on=TREES,
    ),
    "minimax_regret": averaged(
        lambda c: games.minimax_regret(c.rows, c.comparators, c.n, c.randomized),
        functions=3,
        points=3,
        most=2,
    ),
    "minimax_supervised_regret": averaged(
        lambda c: games.minimax_supervised_regret(c.rows, c.labels, c.n, c.loss, c.realizable),
        labels=FEW[:2],
        functions=5,
        points=2,
        most=2,
        degree=by_loss,
    ),
    "worst_case_regret": averaged(
        lambda c: games.worst_regret(c.rows, c.comparators, c.n, lambda S: mixture(c.rule(S))),
        functions=4,
        points=3,
    ),
    "worst_case_supervised_regret": averaged(
        lambda c: games.worst_supervised_regret(
            c.rows, c.labels, c.n, c.loss, lambda *asked: {c.learner(*asked): 1}
        ),
        labels=FEW,
        functions=5,
        points=2,
        most=2,
        degree=by_loss,
    ),
    "mistake_bound": Truth(
        lambda c: games.most_mistakes(c.rows, c.n, c.learner, c.scale),
        functions=5,
        points=3,
        empty=False,
        adjust=setting(scale=[0, ...]),
    ),
    "stability": of_problem(stability, most=2),
    "excess_risk": named_rate("excess_risk"),
    "generalization_gap": named_rate("generalization_gap"),
    "on_average_generalization_gap": named_rate("on_average_generalization_gap"),
    "aerm_gap": named_rate("aerm_gap"),
    "empirical_minimum_gap": named_rate("empirical_minimum_gap"),
    "uniform_convergence": rate(
        lambda literal, c, D: literal.uniform_convergence(D, Fraction if c.one_sided else abs)
    ),
    "always_aerm_gap": of_problem(lambda c: literal(c).always_aerm_gap()),
    "worst_drift": of_problem(lambda c: max(map(literal(c).drift, literal(c).samples))),
    "generic_objective": of_problem(lambda c: near(optimal.generic_objective(literal(c))), most=2),
    "minimax_excess_risk": of_problem(
        minimax_excess_risk, least=0, most=2, adjust=setting(family=[None, *[...] * 7])
    ),
    "sample_complexity": of_problem(sample_complexity, degree=0, adjust=setting(rule=[None, ...])),
    "is_symmetric": of_problem(is_symmetric, degree=0),
    "regularizer_range": of_problem(regularizer_range, least=0, adjust=penalties),
    "loss_bound": of_problem(lambda c: max(abs(y) for row in c.rows for y in row)),
    "loss_spread": of_problem(lambda c: max(max(ys) - min(ys) for ys in zip(*c.rows))),
}
