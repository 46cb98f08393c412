import theorytools as tt
from tests.support.cases import as_class, seeds
from tests.support.oracles.definitions import extended_teaching
from theorytools.core.run import Stop
from theorytools.dimensions.queries import extended_teaching as search


def test_sparse_and_dense_classes_agree_with_the_oracle():
    for rng in seeds(60):
        points, labels = rng.choice([(7, (0, 1)), (6, (0, 1)), (4, (0, 1, 2))])
        pool = [*labels, *[0] * rng.randint(0, 3)]
        rows = sorted({tuple(rng.choices(pool, k=points)) for _ in range(rng.randint(2, 25))})
        F, expected = as_class(rows, points, labels), extended_teaching(rows, points, labels)
        result = tt.extended_teaching_dimension.solve(F, certify=True)
        assert (result.value, result.verify()) == (expected, {"lower", "upper"})
        assert not tt.extended_teaching_dimension.at_least(expected + 1, F)


def test_greedy_queries_give_an_upper_bound_before_any_search(monkeypatch):
    def stop(*_):
        raise Stop

    monkeypatch.setattr(search, "_unspecified", stop)
    squares = {x * x % 127 for x in range(1, 127)}
    F = tt.FunctionClass([[int((x - a) % 127 in squares) for x in range(127)] for a in range(127)])
    assert tt.extended_teaching_dimension.solve(F).upper == 7
    assert not tt.extended_teaching_dimension.at_least(8, F)


def test_a_sparse_class_on_many_points_needs_little_memory():
    tt.settings.memory = 1 << 22
    F = tt.classes.random(80, 30, "1/6", 3)
    bounds = tt.teaching_dimension(F), tt.membership_query_complexity(F)
    assert bounds[0] <= tt.extended_teaching_dimension(F) <= bounds[1]
