"""The parameters of the atlas, from their definitions. Each takes the rows and their width."""

from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product
from math import inf, log, log2

from . import definitions, neighbours, shattering, teaching
from .teaching import agree, subsets, traces


def cube(n):
    return list(product((0, 1), repeat=n))


def distance(f, g):
    return sum(a != b for a, b in zip(f, g))


def projected(parameter):
    return lambda rows, n: max(
        parameter(sorted(traces(rows, S)), len(S)) for S in subsets(range(n))
    )


def monotone(parameter):
    return lambda rows, n: max(parameter(part, n) for part in subsets(rows) if part)


def effective_range(rows, n):
    return [x for x in range(n) if len({f[x] for f in rows}) == 2]


def degrees(rows):
    return [sum(distance(f, g) == 1 for g in rows) for f in rows]


def min_degree(rows, n):
    return min(degrees(rows))


def max_degree(rows, n):
    return max(degrees(rows))


def mean_degree(rows, n):
    return Fraction(sum(degrees(rows)), len(rows))


def vc_radius(rows, n):
    points = effective_range(rows, n)
    return max(
        k
        for k in range(len(points) + 1)
        if all(len(traces(rows, S)) == 2**k for S in combinations(points, k))
    )


def strong_vc(rows, n):
    return max(map(len, teaching.strongly_shattered(rows, n)))


def order_shatters(rows, S, order):
    """Anstee, Rónyai and Sali's recursion. S is listed in the order."""
    if not S:
        return bool(rows)
    later = order[order.index(S[-1]) + 1 :]
    return any(
        all(
            order_shatters([g for g in rows if agree(f, g, later) and g[S[-1]] == y], S[:-1], order)
            for y in (0, 1)
        )
        for f in rows
    )


def largest_order_shattered(rows, n):
    return [
        max(len(S) for S in subsets(order) if order_shatters(rows, S, order))
        for order in permutations(range(n))
    ]


def rank(vectors):
    if not (vectors := [v for v in vectors if any(v)]):
        return 0
    top, *rest = vectors
    j = next(j for j, entry in enumerate(top) if entry)
    return 1 + rank([[a * top[j] - b * v[j] for a, b in zip(v, top)] for v in rest])


def interpolation_degree(rows, n):
    """With the characters of the cube for a basis."""

    def characters(d):
        return [[(-1) ** sum(f[x] for x in S) for f in rows] for S in subsets(range(n), d)]

    return next(d for d in range(n + 1) if rank(characters(d)) == len(rows))


def antipodal(rows, n):
    return max(
        len(S)
        for S in subsets(range(n))
        if all({y, tuple(1 - b for b in y)} & traces(rows, S) for y in cube(len(S)))
    )


def covc(rows, n):
    def is_hollow(seen, centre):
        near = [y for y in cube(len(centre)) if distance(y, centre) == 1]
        return centre not in seen and all(y in seen for y in near)

    hollow = (S for S in subsets(range(n)) for y in cube(len(S)) if is_hollow(traces(rows, S), y))
    return max(map(len, hollow), default=0)


def hitting(rows, n):
    return next(
        len(S) for S in subsets(range(n)) if all(any(f[x] for x in S) for f in rows if any(f))
    )


def ones(f):
    return [x for x, y in enumerate(f) if y]


def positive_teaching(rows, f):
    return min((len(S) for S in subsets(ones(f)) if teaching.teaches(rows, f, S)), default=inf)


def best_teaching_order(rows, cost):
    """The least, over linear orders, of the largest cost of a function among the later ones."""

    @cache
    def value(left):
        return min((max(cost(left, f), value(left - {f})) for f in left), default=0)

    return value(frozenset(rows))


def positive_no_clash(rows, n):
    def extend(lessons, k):
        if len(lessons) == len(rows):
            return True
        f = rows[len(lessons)]
        return any(
            not any(teaching.clash(f, S, g, T) for g, T in lessons)
            and extend([*lessons, (f, S)], k)
            for S in subsets(ones(f), k)
        )

    return next(k for k in range(n + 1) if extend([], k))


def has_block_tree(rows, n, k, depth):
    if depth <= 0:
        return bool(rows)
    size = min(k, depth)
    return any(
        all(
            has_block_tree([f for f in rows if tuple(f[x] for x in S) == y], n, k, depth - size)
            for y in cube(size)
        )
        for S in combinations(range(n), size)
    )


def block_littlestone(k):
    return lambda rows, n: max(d for d in range(n + 1) if has_block_tree(rows, n, k, d))


def majority(rows, n):
    if len(rows) == 1:
        return 0
    votes = [
        h
        for h in cube(n)
        if all(2 * sum(f[x] == h[x] for f in rows) >= len(rows) for x in range(n))
    ]
    left = {tuple(f for f in rows if f[x] != h[x]) for h in votes for x in range(n)}
    return 1 + max(majority(part, n) for part in left if part)


def guesses(rows, allowed):
    """Each guess is a list of examples. One example alone is a membership query."""

    def sides(guess):
        right = frozenset(f for f in rows if all(f[x] == y for x, y in guess))
        wrong = (frozenset(f for f in rows if f[x] != y) for x, y in guess)
        return [(side, 1) for side in (right, *wrong)]

    return definitions.query_value(set(rows), [sides(list(guess)) for guess in allowed])


def with_membership(rows, n, hypotheses):
    return guesses(rows, [*([(x, 0)] for x in range(n)), *map(enumerate, hypotheses)])


def membership(rows, n):
    return with_membership(rows, n, [])


def td(rows, n):
    return teaching.teaching(rows)


def td_min(rows, n):
    return teaching.best_case(rows)


def rtd(rows, n):
    return teaching.recursive(rows)


def compression(labelled, proper):
    return lambda rows, n: teaching.compression(rows, n, labelled, proper)


PARAMETERS = {
    "size": lambda rows, n: len(rows),
    "log_size": lambda rows, n: log2(len(rows)),
    "log_size_ratio": lambda rows, n: log(len(rows) - 1, n + 1) if rows[1:] else None,
    "effective_range": lambda rows, n: len(effective_range(rows, n)),
    "distinguishing_range": lambda rows, n: next(
        len(S)
        for S in subsets(range(n))
        if not any(agree(f, g, S) for f, g in combinations(rows, 2))
    ),
    "diameter": lambda rows, n: max(distance(f, g) for f in rows for g in rows),
    "oriented_diameter": lambda rows, n: max(
        sum(a > b for a, b in zip(f, g)) for f in rows for g in rows
    ),
    "hamming_radius": lambda rows, n: min(max(distance(f, c) for f in rows) for c in cube(n)),
    "threshold_dimension": lambda rows, n: neighbours.threshold(rows, n, (0,) * n),
    "path_dimension": lambda rows, n: max(neighbours.threshold(rows, n, c) for c in cube(n)),
    "minimum_degree": min_degree,
    "maximum_degree": max_degree,
    "maximum_positive_degree": lambda rows, n: max(
        sum(distance(f, g) == 1 and g < f for g in rows) for f in rows
    ),
    "double_density_or_average_degree": mean_degree,
    "densest_subgraph_twice": monotone(mean_degree),
    "degeneracy": monotone(min_degree),
    "projected_minimum_degree": projected(min_degree),
    "projected_maximal_degree": projected(max_degree),
    "projected_double_density_or_projected_average_degree": projected(mean_degree),
    "vc_dimension": teaching.vc,
    "largest_shattered_set": teaching.vc,
    "log_shattering": lambda rows, n: log2(len(teaching.shattered(rows, n))),
    "effective_vc_radius": vc_radius,
    "projected_vc_radius": projected(vc_radius),
    "largest_strongly_shattered_set": strong_vc,
    "projected_strongly_shattered_dimension": projected(strong_vc),
    "minimum_largest_order_shattered_set": lambda rows, n: min(largest_order_shattered(rows, n)),
    "maximum_largest_order_shattered_set": lambda rows, n: max(largest_order_shattered(rows, n)),
    "interpolation_degree": interpolation_degree,
    "dual_sign_rank": antipodal,
    "star_number": neighbours.star,
    "covc_dimension": covc,
    "teaching_dimension": td,
    "maximum_teaching_set_size": td,
    "minimum_teaching_set_size": td_min,
    "recursive_teaching_dimension": rtd,
    "preferencebased_teaching_dimension": lambda rows, n: best_teaching_order(
        rows, teaching.teaching_size
    ),
    "noclashing_teaching_dimension": lambda rows, n: teaching.no_clash(rows),
    "monotonic_minimum_teaching_set_size": monotone(td_min),
    "minimum_projected_teaching_set_size": projected(td_min),
    "maximum_projected_teaching_set_size": projected(td),
    "monotone_recursive_teaching_dimension": projected(rtd),
    "monotonic_projected_minimum_teaching_set_size": projected(monotone(td_min)),
    "hitting_size": hitting,
    "relative_hitting_size": lambda rows, n: max(
        hitting([[a ^ b for a, b in zip(f, g)] for g in rows], n) for f in rows
    ),
    "positive_teaching_dimension": lambda rows, n: max(positive_teaching(rows, f) for f in rows),
    "positive_recursive_teaching_dimension": lambda rows, n: best_teaching_order(
        rows, positive_teaching
    ),
    "positive_noclashing_teaching_dimension": positive_no_clash,
    "littlestone_dimension": shattering.littlestone,
    "2littlestone_dimension": block_littlestone(2),
    "3littlestone_dimension": block_littlestone(3),
    "worst_mistakes": lambda rows, n: max(neighbours.order_mistakes(rows, n)),
    "best_mistakes": lambda rows, n: min(neighbours.order_mistakes(rows, n)),
    "selfdirected_queries_complexity": neighbours.self_directed,
    "majority_complexity": majority,
    "membership_query_complexity": membership,
    "projected_membership_queries_complexity": projected(membership),
    "equivalence_queries_complexity": lambda rows, n: guesses(rows, map(enumerate, cube(n))),
    "proper_equivalence_queries_complexity": lambda rows, n: guesses(rows, map(enumerate, rows)),
    "membership_and_equivalence_queries_complexity": lambda rows, n: with_membership(
        rows, n, cube(n)
    ),
    "membership_and_proper_equivalence_queries_complexity": lambda rows, n: with_membership(
        rows, n, rows
    ),
    "partial_equivalence_queries_complexity": lambda rows, n: guesses(
        rows, (zip(S, y) for S in subsets(range(n)) for y in cube(len(S)))
    ),
    "labeled_sample_compression": compression(labelled=True, proper=False),
    "unlabeled_sample_compression": compression(labelled=False, proper=False),
    "proper_labeled_sample_compression": compression(labelled=True, proper=True),
    "proper_unlabeled_sample_compression": compression(labelled=False, proper=True),
}
