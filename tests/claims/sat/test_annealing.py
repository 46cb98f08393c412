"""Annealing for a shattered tree: what it forbids, what it finds, and that it only suggests."""

from itertools import islice, product

import pytest

import theorytools as tt
from tests.support.cases import seeds
from theorytools.claims.sat import annealing_kernels, table_annealing, table_search
from theorytools.claims.sat.boxes import Boxes
from theorytools.claims.search.entry_points import read_query
from theorytools.core.run import Run
from theorytools.runtime.status import YES

classes = tt.spaces.classes


def goal_of(condition, space):
    query = read_query("find", condition, space, None, {})
    boxes = Boxes(Run(), query, query.stages[0]["F"])
    (box,) = boxes.listed(boxes.sought()[0])
    return boxes.pool, table_annealing.goal_of(boxes, box)


@pytest.mark.parametrize("name", ["vc", "star", "threshold"])
def test_a_trace_is_forbidden_just_if_its_class_breaks_the_bound(name):
    _, goal = goal_of(f"{name} <= 2 and ldim >= 5", classes(9))
    for trace in range(1, 1 << 8):
        F = tt.FunctionClass([[p >> x & 1 for x in range(3)] for p in range(8) if trace >> p & 1])
        allowed = all(forbidden & ~trace for forbidden in goal.forbidden[3])
        assert allowed == tt.evaluate(f"{name} <= 2", F)


def test_the_class_meets_its_upper_bounds_throughout_and_the_cost_is_true():
    for rng in seeds(12):
        bounds = f"vc <= {rng.randint(1, 3)} and {rng.choice(['star', 'threshold'])} <= 4"
        depth, width = rng.randint(4, 6), rng.randint(6, 9)
        _, goal = goal_of(f"{bounds} and ldim >= {depth}", classes(width))
        traces = annealing_kernels.traces_on(width, goal.forbidden)
        search = annealing_kernels.new_annealing(traces, depth, rng.randrange(100))
        found = annealing_kernels.advance(traces, search, rng.randrange(5000)) == YES
        size, lacking, _ = search.state
        functions = search.functions[:size].tolist()
        F = tt.FunctionClass([[f >> x & 1 for x in range(width)] for f in functions])
        assert len(F) == size >= 2**depth - lacking and tt.evaluate(bounds, F)
        assert lacking == search.lack[len(search.points) :].sum()
        assert not found or tt.littlestone_dimension(F) >= depth


@pytest.mark.parametrize(
    ("condition", "points"),
    [
        ("vc <= 2 and ldim >= 6", 11),  # 64 of the 67 functions that Sauer's lemma allows
        ("star <= 2 and ldim >= 5", 16),
        ("threshold <= 3 and ldim >= 5", 12),
        ("vc <= 3 and star <= 5 and ldim >= 5", 70),  # more points than it uses
    ],
)
def test_it_suggests_an_example_with_a_function_for_each_leaf(condition, points):
    pool, goal = goal_of(condition, classes(points))
    F = next(filter(None, islice(table_annealing.suggestions(Run(), pool, goal), 20)))
    assert goal.is_whole and pool.has(F) and len(F) == 2**goal.depth
    assert tt.evaluate(condition, F) is True


def test_a_pattern_of_the_user_is_forbidden_as_the_built_in_one_is():
    @tt.define.pattern
    def staircase(d):
        return [[int(x < i) for x in range(d)] for i in range(d + 1)]

    goals = (goal_of(f"{q} <= 3 and ldim >= 5", classes(8))[1] for q in ("staircase", "threshold"))
    assert next(goals).forbidden[4] == next(goals).forbidden[4]


def test_which_boxes_it_serves():
    for condition, space in [
        ("ldim >= 5 and td <= 2", classes(9)),
        ("vc <= 2 and size >= 32", classes(9)),
        ("vc <= 2 and ldim >= 5", classes(9, (0, 1, "*"))),
        ("vc <= 2 and ldim >= 5", classes(9, min_size=33)),
    ]:
        assert goal_of(condition, space)[1] is None
    for more in ("dual_vc <= 2", "vc >= 2", "size >= 40"):
        assert not goal_of(f"vc <= 2 and ldim >= 5 and {more}", classes(9))[1].is_whole


def test_a_search_finds_an_example_and_an_optimum_by_it():
    verdict = tt.find("vc == 2 and ldim >= 7", classes(20), known_examples=False)
    assert (len(verdict.example), verdict.minimality) == (128, "proved")
    best = tt.maximize("ldim", classes(7), "vc <= 3", method="table", certify=True)
    assert (best.value, best.verify()) == (6, {"lower", "upper"})


def test_a_wrong_suggestion_changes_no_answer(monkeypatch):
    asked = []

    def wrong(run, pool, goal):
        asked.append(goal)
        yield table_annealing.class_of(pool, list(product((0, 1), repeat=goal.depth)))

    monkeypatch.setattr(table_search, "suggestions", wrong)
    monkeypatch.setattr(table_annealing, "SMALL_FORMULA", 0)
    verdict = tt.find("vc <= 1 and ldim >= 5", classes(8), method="table", certify=True)
    assert asked and verdict.status == "none" and verdict.verify()
