"""``tt.define.shattering`` and ``tt.define.pattern``."""

from collections import Counter
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import seeds
from tests.support.oracles import defined_sets as oracle
from theorytools.checkers.patterns import Occurrence
from theorytools.checkers.shattering import Exhaustion
from theorytools.core.batch import ClassBatch
from theorytools.define import small_tables
from theorytools.define.patterns import kernels as kernels_of_patterns
from theorytools.define.patterns import search as pattern_search
from theorytools.define.shattered_sets import general
from theorytools.define.shattered_sets import shape as node_search
from theorytools.runtime import parallel
from theorytools.runtime.status import OPEN, YES

BOTH = {"lower", "upper"}


def defined_vc(points, labels):
    for x in points:
        yield [{x: y} for y in labels]


def defined_natarajan(points, labels):
    for x in points:
        for a, b in combinations(labels, 2):
            yield [{x: a}, {x: b}]


def defined_star(d):
    return [[int(j == i) for j in range(d)] for i in range(d + 1)]


def defined_threshold(d):
    return [[int(j < i) for j in range(d)] for i in range(d + 1)]


def defined_cube(d):
    return product((0, 1), repeat=d)


def random_class(rng, points, labels, most=20):
    values = [*range(labels)] * 4 + [tt.STAR] * rng.choice((0, 0, 1))
    rows = [rng.choices(values, k=points) for _ in range(rng.randint(0, most))]
    return tt.FunctionClass(rows, points=range(points), labels=range(labels))


def batch_of(classes):
    starts = np.cumsum([0, *map(len, classes)])
    return ClassBatch(np.vstack([F.codes for F in classes]), starts, classes[0].labels)


def random_nodes(rng, points, labels):
    """Sides as allowed labels by point: overlapping, empty, repeated, or parting a point."""

    def side():
        chosen = rng.sample(range(points), rng.choice((0, 1, 1, 1, min(2, points))))
        return {x: {y for y in range(labels) if rng.random() < 0.7} for x in chosen}

    def node(parts):
        if not parts:
            return [side() for _ in range(rng.randint(1, 3))]
        x = rng.randrange(points)
        return [{x: {y}} for y in rng.sample(range(labels), min(labels, parts))]

    kinds = rng.choice(([0], [2], [3], [2, 3], [0, 1, 2, 3]))
    return [node(rng.choice(kinds)) for _ in range(rng.randint(0, 6))]


def matches(side):
    return lambda f: all(f[x] in allowed for x, allowed in side.items())


def agrees(q, classes, expected):
    """Every way to ask gives the oracle's value, and both sides verify."""
    assert q.parts["batch"](batch_of(classes)).tolist() == expected
    for F, value in zip(classes, expected):
        result = q.solve(F, certify=True)
        assert (q(F), result.value, result.verify()) == (value, value, BOTH)
        assert q.at_least(value, F) and not q.at_least(value + 1, F)
        if value > 0:
            too_low = replace(result, lower=0, upper=value - 1, witness=None)
            with pytest.raises(tt.CertificateError, match=r"larger set|occurs"):
                replace(too_low, proof=Exhaustion(value - 1)).verify()


def test_shattering_agrees_with_brute_force():
    for seed, rng in enumerate(seeds(60)):
        points, labels = rng.randint(1, 5), rng.randint(2, 3)
        nodes = random_nodes(rng, points, labels)
        tests = [list(map(matches, node)) for node in nodes]
        given = tests if seed % 4 == 0 else nodes
        random_shattering = tt.define.shattering(lambda points, labels: given)  # noqa: B023
        classes = [random_class(rng, points, labels, most) for most in (2, 12, 40, 150)]
        agrees(random_shattering, classes, [oracle.shattering(list(F), tests) for F in classes])


def random_rows(rng, d, labels):
    shaped = [defined_star(d), defined_threshold(d), list(defined_cube(d))]
    count = rng.choice((0, 1, 2, 3, 4, 4, 6))
    return rng.choice([*shaped, *[[rng.choices(range(labels), k=d) for _ in range(count)]] * 5])


def test_pattern_agrees_with_brute_force():
    for seed, rng in enumerate(seeds(60)):
        flips, labels = seed % 2 == 1, rng.randint(2, 3)
        points = rng.randint(1, 3 if flips and labels == 3 else 5)
        table = {d: random_rows(rng, d, labels) for d in range(1, points + 1)}
        random_pattern = tt.define.pattern(lambda d: table[d], flips=flips)  # noqa: B023
        classes = [random_class(rng, points, labels, most) for most in (3, 6, 12, 25, 120)]
        expected = [
            oracle.pattern(list(F), points, range(labels), table.get, flips) for F in classes
        ]
        agrees(random_pattern, classes, expected)


def test_list_natarajan_agrees_with_brute_force():
    for rng in seeds(20):
        F = random_class(rng, 3, 4, 150)
        for k in (1, 2, 3, 4):
            result = tt.list_natarajan_dimension.solve(F, k, certify=True)
            assert (result.value, result.verify()) == (
                oracle.list_natarajan(F, 3, range(4), k),
                BOTH,
            )


def test_short_definitions_equal_the_built_ins():
    tt.define.shattering(defined_vc), tt.define.shattering(defined_natarajan)
    tt.define.pattern(defined_star, flips=True), tt.define.pattern(defined_threshold)
    tt.define.pattern(defined_cube)
    binary = "defined_vc == vc == defined_cube and defined_star == star"
    binary += " and defined_threshold == threshold"
    assert tt.check(binary, tt.spaces.classes(max_points=4)).status == "holds"
    assert tt.check(binary, [tt.classes.random(70, 9, seed=s) for s in range(3)]).status == "holds"
    many = "defined_natarajan == natarajan == list_natarajan(1)"
    assert tt.check(many, tt.spaces.classes(2, (0, 1, 2))).status == "holds"


@pytest.mark.parametrize(
    ("rows", "flips", "expected"),
    [
        (defined_cube, False, {"points", "reverse", "flip"}),
        (defined_threshold, False, {"points", "reverse"}),
        (defined_star, False, {"points"}),
        (defined_star, True, {"points", "reverse", "flip"}),
    ],
)
def test_the_symmetries_of_a_pattern_are_derived_and_true(rows, flips, expected):
    q, space = tt.define.pattern(rows, flips=flips), tt.spaces.classes(3)
    assert set(tt.check(f"{q.name} >= 0", space, method="sweep").symmetries) == expected
    for F in space:
        if "reverse" in expected:
            assert q(F.map({0: 1, 1: 0})) == q(F)
    assert tt.tabulate(q, space, symmetries=()) == Counter(map(q, space))


def test_a_new_definition_compiles_nothing():
    def ask(labels, nodes, rows):
        classes = [tt.classes.random_valued(size, 5, labels - 1) for size in (9, 90)]
        for q in (tt.define.shattering(nodes), tt.define.pattern(rows, flips=labels > 3)):
            q.solve(classes[0]), q(classes[1]), q.parts["batch"](batch_of(classes))

    kernels = [general.advance, general.answer_each, kernels_of_patterns.advance]
    kernels += [kernels_of_patterns.answer_each, small_tables.word_values]
    ask(2, defined_vc, defined_star), ask(3, defined_vc, defined_star)
    before = [len(kernel.signatures) for kernel in kernels]
    ask(4, defined_natarajan, defined_threshold), ask(5, defined_vc, defined_cube)
    assert [len(kernel.signatures) for kernel in kernels] == before and all(before[:2])


def test_a_pattern_may_skip_a_length():
    @tt.define.pattern
    def only_even(d):
        return [[0] * d] if d % 2 == 0 else [[0] * d, [1] * d]

    result = only_even.solve(tt.FunctionClass(["00000"], labels=(0, 1)), certify=True)
    assert (result.value, result.verify()) == (4, BOTH)
    assert only_even.at_least(3, tt.FunctionClass(["00000"]))


def test_overlapping_nodes_may_have_more_choices_than_there_are_functions():
    @tt.define.shattering
    def one_zero_of_two(points, labels):
        for x in points[::2]:
            yield [{x: 0}, {x + 1: 0}]

    result = one_zero_of_two.solve(tt.classes.small_sets(28, 1), certify=True)
    assert (result.value, result.verify()) == (14, BOTH)


def test_a_slice_stops_in_the_middle_of_many_cells():
    F = tt.classes.small_sets(28, 1)
    zeros = [sum((f[x] == 0) << row for row, f in enumerate(F)) for x in F.points]
    nodes = general.Nodes(np.array(zeros, np.uint64)[:, None], np.arange(0, 29, 2), 1)
    worker, next_task = general.new_worker(nodes, 14, 1 << 15), np.zeros(1, np.int64)
    general.begin(nodes, worker, np.array([(1 << len(F)) - 1], np.uint64))
    cells = [1]
    while (answer := general.advance(nodes, worker, next_task, 100)) == OPEN:
        cells.append(worker.frames[:, general.LAST].max())
    assert answer == YES and cells[-1] > 2 * general.FEW_CELLS and np.diff(cells).max() <= 102


def test_repeated_nodes_count_if_their_sides_overlap():
    @tt.define.shattering
    def repeated_nodes(points, labels):
        return [[{0: 0}, {1: 0}], [{1: 0}, {2: 0}]] * 20 + [[{0: 0}, {0: 1}]]

    result = repeated_nodes.solve(tt.classes.cube(3), certify=True)
    assert (result.value, result.verify()) == (40, BOTH)


def test_forged_witnesses_are_refused():
    F = tt.classes.intervals(4)
    nodes = tt.define.shattering(defined_vc).solve(F)
    three = {x: ({x: 0}, {x: 1}) for x in range(3)}
    for witness in (three, {-1: ({3: 0}, {3: 1})}, {0: ({1: 0}, {1: 1})}):
        with pytest.raises(tt.CertificateError):
            replace(nodes, lower=len(witness), upper=9, witness=witness).verify()
    rows = tt.define.pattern(defined_threshold).solve(F)
    points, functions = rows.witness.points, rows.witness.functions
    for witness in (
        Occurrence(points[::-1], functions),
        Occurrence(points, functions[:-1]),
        Occurrence((0, 0), ((0, 0, 0, 0), (1, 0, 0, 0), (1, 1, 0, 0))),
        Occurrence((0, 2), ((0, 0, 0, 0), (1, 0, 0, 0), (1, 0, 1, 0))),
    ):
        with pytest.raises(tt.CertificateError):
            replace(rows, lower=len(witness.points), witness=witness).verify()
    flipped = tt.define.pattern(defined_star, flips=True).solve(F)
    constant = Occurrence((0,), ((0, 0, 0, 0), (0, 1, 0, 0)))
    with pytest.raises(tt.CertificateError, match="not the pattern"):
        replace(flipped, lower=1, witness=constant).verify()


def test_results_are_saved_with_their_tables_and_shown(tmp_path):
    F = tt.classes.intervals(4)

    def with_predicates(points, labels):
        return [[lambda f, x=x: f[x] == 0, {x: {1}}] for x in points]

    for q, words in (
        (tt.define.shattering(with_predicates), "shatters 2 nodes"),
        (tt.define.pattern(defined_star, flips=True), "are the pattern"),
    ):
        result = q.solve(F, certify=True)
        tt.save(replace(result, quantity="never_defined"), tmp_path / "result.json")
        loaded = tt.load(tmp_path / "result.json")
        assert (loaded.witness, loaded.verify()) == (result.witness, BOTH)
        assert words in str(loaded) and words in loaded.latex()
        assert any(words in text.get_text() for text in loaded.draw().axes[0].texts)


def test_a_timeout_leaves_bounds_with_a_witness():
    def three_sides(points, labels):
        return [[{x: y} for y in labels] for x in points]

    for q, F in (
        (tt.define.pattern(defined_threshold), tt.classes.random(300, 60)),
        (tt.define.shattering(three_sides), tt.classes.random_valued(3000, 400, 2)),
    ):
        result = q.solve(F, timeout=0.6)
        assert not result.exact and result.verify() <= {"lower"}
        assert result.witness is None or 0 <= result.lower < result.upper <= 60


def test_the_witness_does_not_depend_on_the_threads(monkeypatch):
    def three_sides(points, labels):
        return [[{x: y} for y in labels] for x in points]

    cases = [
        (tt.define.pattern(defined_threshold), tt.classes.random(24, 9)),
        (tt.define.shattering(three_sides), tt.classes.random_valued(70, 14, 2)),
    ]
    alone = [q.solve(F).witness for q, F in cases]
    monkeypatch.setattr(pattern_search, "FIRST_BUDGET", 1)
    monkeypatch.setattr(node_search, "FIRST_BUDGET", 1)
    monkeypatch.setattr(parallel, "ALONE_SECONDS", 0)
    monkeypatch.setattr(tt.settings, "threads", 3)
    assert [q.solve(F).witness for q, F in cases] == alone


@pytest.mark.parametrize(
    ("rows", "complaint"),
    [
        (lambda d: [[0] * 2], r"row 0 of bad_rows\(1\).*give it 1"),
        (lambda d: [[tt.STAR] * d], "STAR matches no label"),
        (lambda d: 3, "return rows"),
        (lambda d: [0], r"row 0 of bad_rows\(1\)"),
        (lambda d: [[-1] * d, [1] * d], r"entries \[-1, 1\]"),
        (lambda d: [[0] * d] * (1 << 18), "yield the rows"),
    ],
)
def test_a_bad_pattern_is_named(rows, complaint):
    @tt.define.pattern
    def bad_rows(d):
        return rows(d)

    with pytest.raises((TypeError, ValueError, tt.TooLarge), match=complaint):
        bad_rows(tt.classes.intervals(6))


def test_a_pattern_takes_labels_and_parameters():
    @tt.define.pattern
    def sparse_rows(d, labels, k):
        return (row for row in product(labels, repeat=d) if row.count(labels[-1]) <= k)

    F = tt.classes.small_sets(5, 2).map({0: "no", 1: "yes"})
    assert [sparse_rows(F, k) for k in (1, 2, 3)] == [5, 5, 2]


def test_shattering_refuses_weights():
    @tt.define.shattering
    def weighted(points, labels):
        return [[{0: 0}, {0: 1}], [({1: 0}, 2), {1: 1}]]

    with pytest.raises(ValueError, match="node 1 has a weight"):
        weighted(tt.classes.cube(2))


def test_a_pattern_refuses_a_flag_given_as_text():
    with pytest.raises(TypeError, match="flips is 'False'"):
        tt.define.pattern(flips="False")


@pytest.mark.parametrize("row", [lambda d: dict.fromkeys(range(d), 1), lambda d: set(range(d))])
def test_a_pattern_refuses_a_mapping_or_a_set_as_a_row(row):
    @tt.define.pattern
    def unordered_row(d):
        return [row(d)]

    with pytest.raises(TypeError, match="in the order of the columns"):
        unordered_row(tt.FunctionClass(["111"], labels=(0, 1)))
