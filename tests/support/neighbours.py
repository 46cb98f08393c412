"""The neighbours of VC and Littlestone dimension: the oracle of each, and classes to try it on."""

from fractions import Fraction

from tests.support.cases import MANY, as_class, random_rows, seeds
from tests.support.oracles import neighbours as oracle

TWO, THREE = (0, 1), (0, 1, 2)

# name: (oracle, label sets, whether it takes partial classes, most functions, most points)
CASES = {
    "multiclass_littlestone_dimension": (oracle.multiclass_littlestone, [TWO, *MANY], True, 24, 5),
    "bandit_littlestone_dimension": (
        lambda rows, n: oracle.bandit_littlestone(rows, n, THREE),
        [TWO, THREE],
        True,
        16,
        4,
    ),
    "randomized_littlestone_dimension": (oracle.randomized_littlestone, [TWO], True, 24, 6),
    "self_directed_complexity": (oracle.self_directed, [TWO, THREE], False, 40, 5),
    "best_order_mistake_bound": (
        lambda *a: min(oracle.order_mistakes(*a)),
        [TWO, THREE],
        False,
        24,
        5,
    ),
    "worst_order_mistake_bound": (
        lambda *a: max(oracle.order_mistakes(*a)),
        [TWO, THREE],
        False,
        20,
        5,
    ),
    "star_number": (oracle.star, [TWO, THREE], False, 14, 7),
    "hollow_star_number": (lambda *a: oracle.hollow_star(*a, TWO), [TWO], False, 16, 5),
    "eluder_dimension": (oracle.eluder, [TWO, THREE], False, 9, 5),
    "threshold_dimension": (
        lambda rows, n: oracle.threshold(rows, n, (0,) * n),
        [TWO],
        False,
        20,
        5,
    ),
    "dual_vc_dimension": (oracle.dual_vc, [TWO], True, 10, 14),
    "pseudo_dimension": (oracle.pseudo, [TWO, *MANY], True, 20, 4),
    "natarajan_dimension": (oracle.natarajan, [TWO, *MANY], True, 30, 4),
    "graph_dimension": (oracle.graph, [TWO, *MANY], True, 20, 4),
    "ds_dimension": (oracle.ds, [TWO, THREE, *MANY], True, 30, 4),
    "one_inclusion_density": (oracle.density, [TWO, THREE], False, 10, 4),
    "one_inclusion_outdegree": (oracle.outdegree, [TWO, THREE], False, 8, 4),
    "disambiguated_vc_dimension": (
        lambda *a: oracle.least_over_fillings(*a, oracle.vc),
        [TWO],
        True,
        6,
        4,
    ),
    "disambiguated_littlestone_dimension": (
        lambda *a: oracle.least_over_fillings(*a, oracle.multiclass_littlestone),
        [TWO],
        True,
        6,
        4,
    ),
}


def examples(name, count):
    _, label_sets, partial, functions, points = CASES[name]
    for rng in seeds(count):
        labels = rng.choice(label_sets)
        blanks = partial and rng.random() < (0.9 if "disambiguated" in name else 0.3)
        rows, n = random_rows(rng, labels, functions, points, blanks)
        yield rng, rows, n, as_class(rows, n, labels)


def assert_agrees(quantity, expected, F, **arguments):
    assert quantity(F, **arguments) == expected
    result = quantity.solve(F, certify=True, **arguments)
    assert result.value == expected
    assert result.verify() == {"lower", "upper"}
    assert quantity.at_least(expected, F, timeout=60, **arguments)
    assert not quantity.at_least(expected + Fraction(1, 2**70), F, timeout=60, **arguments)


def proved(quantity, F, **arguments):
    result = quantity.solve(F, certify=True, **arguments)
    assert result.verify() == {"lower", "upper"}
    return result.value
