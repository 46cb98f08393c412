"""What every definition by nodes and sides has: errors, symmetries, files, workers and pictures."""

import math
import pickle
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, count

import cloudpickle
import pytest

import theorytools as tt
from theorytools.claims.search.by_value import pack, unpack
from theorytools.define.games import kernels

F = tt.classes.intervals(3)
FINE = [{0: 0}, {0: 1}]


@tt.define.tree
def listed_tree(points, labels, nodes):
    return nodes


@tt.define.tree(claim="costly")
def costly_label(points, labels, cost=1, at=None):
    for x in points:
        yield [{x: 0}, ({x: 1}, cost if at in (None, x) else 1)]


@tt.define.queries
def proper(points, labels, functions):
    for h in functions:
        yield [{x: h[x] for x in points}] + [{x: set(labels) - {h[x]}} for x in points]


@pytest.mark.parametrize(
    ("node", "error", "complaint"),
    [
        ([{9: 0}], ValueError, "9 is not a point"),
        ([lambda f: f[9] == 0], ValueError, "9 is not a point"),
        ([({0: 0}, -1)], ValueError, "weight -1"),
        ([({0: 0}, math.inf)], ValueError, "finite"),
        ([], ValueError, "no sides"),
        ({0: 0}, TypeError, "a list of sides"),
        ([3], TypeError, "not a side"),
        ([lambda f: None], TypeError, "True or False"),
        ([{0: lambda y: y > 0}], TypeError, "a predicate"),
    ],
)
def test_an_error_names_its_node(node, error, complaint):
    with pytest.raises(error, match=f"node 1 of listed_tree.*{complaint}"):
        listed_tree(F, [FINE, node])


def test_a_query_needs_an_answer_for_every_function():
    with pytest.raises(ValueError, match=r"\(0, STAR\) is on no side of node 1"):
        tt.membership_query_complexity(tt.FunctionClass(["0*", "11", "10"]))


def test_an_endless_definition_meets_the_deadline_and_the_memory_cap(monkeypatch):
    @tt.define.tree
    def endless_tree(points, labels):
        return (FINE for _ in count())

    with pytest.raises(tt.TooLarge, match="an iterator has more than 1,048,576 items"):
        listed_tree(F, count())
    result = endless_tree.solve(F, timeout=0.05)
    assert not result.exact and result.verify() == set()
    monkeypatch.setattr(tt.settings, "memory", 1 << 20)
    with pytest.raises(tt.TooLarge, match=r"node \d+ of endless_tree"):
        endless_tree(F)
    with pytest.raises(tt.TooLarge):
        tt.equivalence_query_complexity(tt.classes.singletons(60))


def test_bad_declarations():
    def vc(points, labels):
        yield FINE

    with pytest.raises(ValueError, match="already a built-in"):
        tt.define.tree(vc)
    with pytest.raises(TypeError, match="points and the labels first"):
        tt.define.tree(lambda F: [])
    with pytest.raises(TypeError, match="derived from its table"):
        tt.define.tree(symmetries=["points"])(lambda points, labels: [])
    with pytest.raises(TypeError, match="yield its nodes"):
        listed_tree(F, None)


def test_labels_are_read_as_a_class_reads_them():
    tenths = tt.FunctionClass([[0.1], [0.2], [0.3]])
    assert listed_tree(tenths, [[{0: 0.1}, {0: (0.2, 7)}, {0: [0.1 + 0.2]}]]) == 1
    pairs = tt.FunctionClass([[(0, 1)], [0]])
    assert listed_tree(pairs, [[{0: (0, 1)}, {0: 0}]]) == 1
    assert listed_tree(tt.FunctionClass(["*", "0"]), [[{0: tt.STAR}, {0: 0}]]) == 0


def test_a_parameter_is_the_definitions_own_whatever_its_name():
    @tt.define.tree
    def biased(points, labels, p):
        yield [({0: 0}, p), ({0: 1}, 1 - p)]

    assert biased(F, 0.1) == Fraction(1, 10) == tt.evaluate("biased(F, 0.1)", F=F)
    assert biased.solve(F, "1/3", certify=True).verify() == {"lower", "upper"}


@pytest.mark.parametrize(
    ("text", "symmetries"),
    [
        ("costly", {"points", "reverse", "flip"}),
        ("costly(2)", {"points"}),
        ("costly(2, 0)", set()),
        ("costly(dual(F), 2, 0)", set()),
        ("max(costly(c) for c in (1, 2))", set()),
        ("proper", {"points", "reverse", "flip"}),
    ],
)
def test_derived_symmetries_lose_no_value(text, symmetries):
    space = tt.spaces.classes(3)
    table = tt.tabulate(text, space)
    assert table.symmetries == symmetries
    assert table.keys() == {tt.evaluate(text, F=G) for G in space}


@pytest.mark.parametrize("shape", [tt.define.tree, tt.define.shattering])
@pytest.mark.parametrize("method", ["sweep", "table"])
def test_a_default_is_as_exact_in_a_search_as_in_a_call(shape, method):
    @shape
    def far_apart(points, labels, scale=0.2):
        for x in points:
            for s in labels:
                yield [{x: s}, {x: {y for y in labels if y >= s + scale}}]

    space = tt.spaces.classes(2, values=(0.1, 0.3))
    assert far_apart(tt.check("far_apart == 0", space, method=method).counterexample) == 1


def test_a_numeral_that_names_a_point_stays_text():
    G = tt.FunctionClass(["00", "01"], points=["1", "2"])
    assert costly_label(G, "0", at="2") == 0 and costly_label(G, "0", at="1") == 1


def test_a_protocol_that_names_points_by_default_is_not_renamed():
    tt.define.protocol("at_one_point", loss=lambda a, y: a != y, order=[0])
    text = "at_one_point(F | F) + 2 * sum(sum(f(x) for x in points) for f in F)"
    space = tt.spaces.classes(2, size=2)
    assert tt.tabulate(text, space).keys() == {tt.evaluate(text, F=G) for G in space}


def test_symmetries_hold_for_every_value_of_a_parameter():
    space = tt.spaces.classes(3)
    assert tt.tabulate("costly(c)", space, c=[1, 2]).symmetries == {"points"}


def test_a_sweep_keeps_proper_queries_proper():
    verdict = tt.check("proper <= ldim", tt.spaces.classes(max_points=3))
    assert verdict.counterexample.is_isomorphic(tt.classes.singletons(3), flips=True)


def test_a_saved_result_verifies_without_the_users_code(tmp_path):
    @tt.define.tree
    def with_loss(points, labels, loss):
        for x in points:
            for a, b in combinations(labels, 2):
                yield [({x: a}, loss(a, b)), (lambda f: f[x] == b, loss(a, b))]  # noqa: B023

    G = tt.FunctionClass([[0, 0], [0, 1], [3, 0], [3, 2]])
    results = (
        with_loss.solve(G, lambda a, b: (a - b) ** 2, certify=True),
        proper.solve(F, certify=True),
    )
    tt.save(results, tmp_path / "saved.json")
    code = "import sys, theorytools as tt; saved = tt.load(sys.argv[1]); "
    code += "print([(r.value, len(r.verify())) for r in saved])"
    printed = subprocess.check_output(
        [sys.executable, "-c", code, tmp_path / "saved.json"], text=True
    )
    assert printed.strip() == f"[(10, 2), ({results[1].value}, 2)]"


def test_a_table_cannot_borrow_a_built_ins_name():
    result = listed_tree.solve(F, [FINE], certify=True)
    for name in ("littlestone_dimension", "ldim", "scaled_littlestone_dimension"):
        with pytest.raises(tt.CertificateError, match="not the definition"):
            replace(result, quantity=name, arguments={"F": F}).verify()


def test_a_definition_travels_to_workers():
    @tt.define.queries
    def local(points, labels):
        return ([{x: y} for y in labels] for x in points)

    for copy in (pickle.loads(cloudpickle.dumps(local)), unpack(pack(local).data)[0]):
        assert copy is not local and copy(F) == 3 and copy.parts.keys() == local.parts.keys()


def test_a_new_definition_compiles_nothing():
    def signatures():
        return [len(k.signatures) for k in vars(kernels).values() if hasattr(k, "signatures")]

    costly_label(F, 2), proper(F)
    before = signatures()
    tt.define.queries(lambda points, labels: [[({x: y}, "1/3") for y in labels] for x in points])(F)
    listed_tree(tt.classes.all_functions(4, 3), [[{0: {0, 1}}, {0: {1, 2}}, ({0: {0, 2}}, 5)]])
    assert signatures() == before


def test_pictures():
    constants = tt.FunctionClass([[0], [1], [2]])
    result = listed_tree.solve(constants, [[{0: {0, 1, 2} - {y}} for y in range(3)]], certify=True)
    assert "├─ ≠ 0: again" in str(result) and "└─ ≠ 2: [1]" in str(result)
    result = proper.solve(tt.classes.singletons(3), certify=True)
    assert "f(0) = 1, f(1) = 0, f(2) = 0: [100]" in str(result)
    assert "at least" in result.latex(kind="proof")
    assert "again" in str(listed_tree.solve(F, [[{}, lambda f: f[0] == 1]]))


def test_published_query_complexities():
    for n in (3, 5, 7, 30):
        singletons = tt.classes.singletons(n)
        assert tt.membership_query_complexity(singletons) == n - 1
        assert tt.proper_equivalence_query_complexity(singletons) == n - 1
        assert tt.extended_teaching_dimension(singletons) == n - 1
        assert tt.membership_query_complexity(tt.classes.intervals(n)) == n
    for k in (2, 3, 6):
        assert tt.bandit_littlestone_dimension(tt.classes.all_functions(1, k)) == k - 1


@pytest.mark.parametrize(
    "claim",
    [
        "equivalence_queries == ldim == scaled_littlestone == robust_littlestone",
        "list_littlestone(1) == ldim <= proper_equivalence_queries",
        "td <= xtd <= membership_queries and ldim <= membership_queries",
    ],
)
def test_relations(claim):
    assert tt.check(claim, tt.spaces.classes(3)).status == "holds"


@pytest.mark.parametrize(
    "change", [lambda f: f.__setitem__(0, 1), lambda f: f.update({0: 1}), lambda f: f.pop(0)]
)
def test_a_predicate_cannot_change_the_function_that_later_sides_see(change):
    def predicate(f):
        assert pickle.loads(pickle.dumps(f)) == f
        change(f)
        return True

    @tt.define.tree
    def changing(points, labels):
        yield [predicate, lambda f: f[0] == 0]

    with pytest.raises(TypeError, match="cannot be changed"):
        changing(F)
