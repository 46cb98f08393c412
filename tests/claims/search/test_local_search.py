"""The local search stays in its space, and its distance is finer than the values are."""

from collections import Counter
from itertools import combinations

import pytest

import theorytools as tt
from tests.support.oracles import shattering
from theorytools.claims.search.distances import Distances
from theorytools.claims.search.query import read_query

classes = tt.spaces.classes


@pytest.mark.parametrize("seed", range(5))
def test_the_distance_from_an_upper_bound_counts_shattered_sets(seed):
    F = tt.classes.random(14, 6, seed=seed)
    traces = [Counter(tuple(f[x] for x in S) for f in F) for S in combinations(range(6), 3)]
    expected = sum(min(trace.values()) for trace in traces if len(trace) == 8)
    for text in ("vc <= 2", "3 > vc", "not vc >= 3"):
        distances, case = Distances(read_query("find", text, classes(6), None, {})), {"F": F}
        distances.keeps_upper_bounds = False
        outcome = distances.evaluator.outcome(case)
        assert outcome.kind == "hit" if not expected else distances.of(case, outcome)[0] == expected


def test_it_finds_a_deep_tree_at_a_low_vc_dimension():
    rows = list(tt.check("ldim <= 3", classes(15), where="vc <= 1", method="local").example)
    assert (shattering.vc(rows, 15), shattering.littlestone(rows, 15)) == (1, 4)


def test_it_anneals_for_a_deeper_tree():
    options = {"method": "local", "local_steps": 1000}
    first, again = (tt.find("star <= 2 and ldim >= 5", classes(16), **options) for _ in range(2))
    assert first.example == again.example and first.verify() == {"example"}
    assert shattering.littlestone(list(first.example), 16) == 5
    assert tt.maximize("ldim", classes(16), "star <= 2 and ldim >= 5", **options).lower >= 5


@pytest.mark.parametrize(
    "space",
    [
        classes(4, (0, 1, "*"), size=5),
        classes(max_points=3, values="abc", max_size=4),
        classes(3, (7,)),
        tt.spaces.subclasses(tt.classes.intervals(5), min_size=3),
    ],
)
def test_every_case_is_in_the_space_and_meets_the_premise(space):
    seen = []

    def claim(F):
        seen.append(F)
        return True

    verdict = tt.check(claim, space, where="size != 4", method="local", local_steps=400)
    assert verdict.status == "unknown" and seen
    assert all(space.admits(F, {}) and len(set(F)) == len(F) != 4 for F in seen)
