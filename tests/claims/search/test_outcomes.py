"""The verdict follows from the outcomes of the steps, and from nothing else."""

from itertools import product

import pytest

import theorytools as tt
from theorytools.claims.search.outcomes import Ending, StepOutcome, conclude
from theorytools.claims.search.plan import Options, Step, plan
from theorytools.claims.search.query import read_query
from theorytools.claims.search.totals import Totals

classes = tt.spaces.classes


def query(claim="vc <= ldim", max_points=2):
    return read_query("check", claim, classes(max_points=max_points), None, {})


def outcome(number, ending, totals, minimality=None):
    return StepOutcome(Step("sweep", range(number, number + 1)), ending, totals, minimality)


def test_holds_needs_every_stage_covered_and_every_case_settled():
    good = Totals(checked=1, met=1)
    for endings in product(Ending, repeat=2):
        status = conclude(query(), [outcome(i, e, good) for i, e in enumerate(endings)]).status
        assert status == ("holds" if set(endings) == {Ending.COVERED} else "unknown")
    for numbers in [(), (0,), (1,), (0, 0)]:
        outcomes = [outcome(i, Ending.COVERED, good) for i in numbers]
        assert conclude(query(), outcomes).status == "unknown"
    for totals in (Totals(checked=1), Totals(met=1, undefined=1), Totals(met=1, undecided=1)):
        outcomes = [outcome(i, Ending.COVERED, totals) for i in (0, 1)]
        assert conclude(query(), outcomes).status == "unknown"


@pytest.mark.parametrize(("first", "undecided"), list(product(Ending, (0, 1))))
def test_an_example_is_smallest_only_after_the_smaller_stages(first, undecided):
    found = outcome(1, Ending.PARTIAL, Totals(undecided=undecided, hits=({},)), "proved")
    conclusion = conclude(query(), [outcome(0, first, Totals()), found])
    smallest = first is Ending.COVERED and not undecided
    assert (conclusion.status, conclusion.minimality == "proved") == ("refuted", smallest)


def test_a_plan_sweeps_the_small_stages_together():
    def methods(asked, **options):
        return [(s.method, list(s.numbers), s.half_time) for s in plan(asked, Options(**options))]

    assert methods(query(max_points=6)) == [("sweep", [0, 1, 2, 3, 4], False), ("sat", [5], False)]
    assert methods(query(lambda F: True, 5), timeout=9) == [
        ("sweep", [0, 1, 2, 3], False),
        ("sweep", [4], True),
    ]
