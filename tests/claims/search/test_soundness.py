"""Ways in which a shortcut, a clock or a changed file could give a wrong answer."""

import math
from collections import Counter
from collections.abc import Hashable
from dataclasses import replace
from itertools import count
from types import ModuleType

import numpy as np
import pytest

import theorytools as tt
from tests.support.oracles import claims as oracle
from tests.support.oracles import shattering
from theorytools.claims.search import plan, run
from theorytools.claims.spaces.kinds import ClassSpace

classes = tt.spaces.classes


@pytest.fixture(autouse=True)
def own_quantities():
    @tt.quantity(symmetries=["reverse"])
    def first_traces(F):
        return len({f[0] for f in F})

    @tt.quantity(symmetries=["points"])
    def traces_at(F, p: Hashable):
        return len(F.restrict([p]))


@pytest.mark.parametrize(
    ("condition", "moving"),
    [
        ("all(growth(S) == 1 for S in ((0,),))", "points"),
        ("size(abs(2 * F + (-1, 0))) < size", "points"),
        ("size(abs(2 * F - (1, 0))) < size", "points"),
        ("traces_at(0) == 1", "points"),
        ("all(growth(z) == 1 for F in (product(F, F),) if points < 3)", "points"),
        ("first_traces(dual(F)) == 1", "reverse"),
    ],
)
def test_a_symmetry_that_changes_the_claim_is_not_used(condition, moving):
    samples = {"z": tt.spaces.samples(1)} if "(z)" in condition else {}
    assert moving not in tt.find(condition, classes(2), **samples).symmetries


def test_a_sample_keeps_its_points_when_it_is_named_by_a_quantifier():
    for first, second in (0, 1), (1, 0):
        claim = f"all(growth(S) <= growth(T) for S in (({first},),) for T in (({second},),))"
        assert tt.check(claim, classes(2)).status == "refuted"


def test_tuples_that_name_no_point_keep_the_symmetries():
    space = classes(2)
    for claim, parameters in [
        ("(vc, size) != (0, 2)", {"over": space}),
        ("all(sum(1 for x in S) == size(S) for S in subsets)", {"over": space}),
        ("all(ldim(H) <= ldim(F | G) for H in (F, G))", {"F": space, "G": space}),
    ]:
        verdict = tt.check(claim, **parameters)
        assert (verdict.status, verdict.symmetries) == ("holds", {"points", "flip", "reverse"})


def test_points_named_by_floats_are_exact_numbers():
    F = tt.FunctionClass(["01", "11"], points=[0.1, 2.0])
    assert tt.check("all(x + 1 == x for x in points)", F).status == "refuted"
    assert tt.evaluate("10 * sum(x for x in points) + max(floor(x)^2 for x in points)", F) == 25
    assert tt.evaluate("sum(y for y in S) == 3/10 and S == (1/10, 1/5)", S=(0.1, 0.2))


def test_a_function_keeps_its_values_in_a_class_with_the_points_in_another_order():
    F = tt.FunctionClass(["000", "100", "110"])
    assert tt.evaluate("all(td(restrict(F, (2, 1, 0)), f) == td(F, f) for f in F)", F)


def test_equality_is_not_guessed():
    assert tt.check("(sqrt(3 + sqrt(8)), 1) != (1 + sqrt(2), 1)").status == "unknown"
    assert list(tt.find("any(f == (0, 1) for f in F)", classes(2)).example) == [(0, 1)]
    for condition in ("where(F, 0, 1) == 0", "any(f == 0 for f in F)", "vc == '1'"):
        with pytest.raises(TypeError, match="compares"):
            tt.find(condition, classes(2))


def test_ties_between_high_powers_cancel():
    assert tt.evaluate("log(6^50001) == 50001 * (log(2) + log(3)) and sqrt(3^80000) == 3^40000")


def test_a_batch_of_floats_is_not_used():
    @tt.quantity
    def half_size(F):
        return len(F) / 2

    half_size.provides("batch")(lambda batch: np.diff(batch.starts) / 2)
    assert tt.check("half_size + 1 == (size + 2) / 2", classes(2)).status == "holds"
    assert tt.find("half_size + 1 == half_size", classes(2)).status == "none"


def test_sat_claims_no_more_than_a_sweep():
    given = [tt.FunctionClass(["00"], labels=[0, 1]), tt.classes.cube(2)]
    for method in ("sweep", "sat"):
        assert tt.check("nctd * inf > 0 or vc < 9", classes(2), method=method).status == "unknown"
        assert tt.find("vc(F | G) > 0", F=classes(2), G=given, method=method).minimality == "local"


def test_subclasses_on_many_points_have_a_small_formula():
    chain = tt.spaces.subclasses(tt.classes.thresholds(30))
    assert tt.check("vc <= min(size - 1, 1)", chain).status == "holds"
    assert len(tt.find("vc == size - 1 > 0", chain).example) == 2


@pytest.mark.parametrize("method", ["sweep", "sat"])
def test_time_may_run_out_at_any_moment(method, monkeypatch):
    def searches(timeout):
        options = {"over": classes(max_points=3), "method": method, "timeout": timeout}
        return tt.check("ldim <= vc", **options), tt.maximize("size", where="vc < 2", **options)

    tt.settings.threads = 1
    searches(None)
    monkeypatch.setattr("theorytools.core.run.monotonic", count().__next__)
    monkeypatch.setattr("theorytools.core.run.QUIET_SECONDS", math.inf)
    timeout, finished = 0, False
    while not finished:
        verdict, optimum = searches(timeout)
        assert verdict.status in ("unknown", "refuted")
        assert verdict.minimality != "proved" or len(verdict.example) == 4
        assert optimum.lower <= 4 <= optimum.upper
        finished = verdict.minimality == "proved" and optimum.exact
        timeout += 1 + timeout // 16
    assert timeout > 30


@pytest.mark.parametrize(
    "code",
    [
        "claim = lambda F: helpers.large(F)",
        "class Claim:\n def __call__(self, F): return len(F) > K\nclaim = Claim()",
        "class Own:\n large = staticmethod(lambda F: len(F) > K)\nclaim = lambda F: Own.large(F)",
        "a = lambda F: b(F)\nb = lambda F: c(F)\nc = lambda F: d(F)\n"
        "d = lambda F: len(F) > K or not a\nclaim = lambda F: a(F)",
    ],
    ids=["module", "object", "class", "chain"],
)
def test_a_checkpoint_is_refused_after_a_change_to_code_that_the_claim_uses(code, tmp_path):
    def status(limit):
        names = {"__name__": "__main__", "helpers": ModuleType("helpers")}
        exec(f"large = lambda F: len(F) > {limit}", vars(names["helpers"]))
        exec(code.replace("K", limit), names)
        return tt.check(names["claim"], classes(2), checkpoint=tmp_path / "sweep").status

    assert status("0") == status("0") == "holds"
    with pytest.raises(ValueError, match="another claim"):
        status("1")


def test_an_example_from_outside_the_scope_does_not_verify():
    def of(*rows, labels=(0, 1)):
        return tt.FunctionClass(rows, labels=labels)

    claim, pair, space = "size < 2", of("00", "01"), classes(2, max_size=2)
    problem = tt.check("hypotheses < 2", tt.spaces.problems(2, 1))
    two = tt.check("size(F) > size(G)", F=classes(max_points=2), G=classes(max_points=2))
    apart = {"F": of("0"), "G": pair}
    forged = [
        *(
            replace(tt.check(claim, over), example=example)
            for over, example in [
                (space, of("000", "001")),
                (space, of("00", "01", "10")),
                (space, of("00", "0*")),
                (space, of("00", "02", labels=(0, 1, 2))),
                ([pair, of("00", "11")], of("10", "01")),
                (tt.spaces.subclasses(of("00", "01", "11")), of("00", "10")),
                (tt.spaces.random_classes(20, points=2), of("0", "1")),
            ]
        ),
        *(
            replace(tt.check(text, pair, x=values), parameters=parameters)
            for text, values, parameters in [
                ("size < x", [1, 2], {"x": 0}),
                ("size < x", range(1, 2000), {"x": 0}),
                ("size < x", [1, 2], {"x": 1, "size": 7}),
                ("size < x", [1, 2], {"x": 1, "F": of("11")}),
                ("zero_cover(x) < 1", tt.spaces.trees(1), {"x": tt.Tree([[0], [0, 1]])}),
                ("growth(x) < 1", tt.spaces.samples(1, points=[0]), {"x": (1,)}),
            ]
        ),
        replace(problem, example=tt.LearningProblem([[0], [2]])),
        replace(two, example=apart, parameters=apart),
        replace(tt.check(claim, space), scope=str(classes(1, max_size=1))),
        replace(tt.check(claim, space), ranges=None),
        replace(tt.check("1 / vc > 0", space), status="holds"),
        replace(tt.check(claim, space), status="holds", example=None),
        replace(tt.maximize("size", space), example=(F := tt.classes.cube(2)), witness=F, upper=4),
        replace(tt.maximize("size", space), arguments={"expression": "vc"}),
    ]
    for finding in forged:
        with pytest.raises(tt.CertificateError):
            finding.verify()
    assert problem.verify() == two.verify() == {"example"}
    assert "1, 2 and 5 points" in str(ClassSpace((1, 2, 5), (0, 1), 1, None))


def test_an_example_verifies_after_saving_unless_its_range_was_code(tmp_path):
    F, coin = tt.classes.thresholds(3), tt.problems.coin()
    for verdict, proved in [
        (tt.check("ldim <= vc", iter([F])), {"example"}),
        (tt.check("ldim <= vc", tt.spaces.random_classes(50, max_points=6)), {"example"}),
        (tt.check("ldim <= vc", tt.spaces.subclasses(F)), {"example"}),
        (tt.check("zero_cover(z) < 4", F, z=tt.spaces.trees(2)), {"example"}),
        (tt.check("size < x", F, x=[tt.Interval(1, 2)]), {"example"}),
        (tt.check("always_aerm_gap(n) == 0", coin, rule=tt.spaces.rules(), n=1), {"example"}),
        (tt.check("k < size", F, k=tt.spaces.depending(lambda F: [len(F)])), set()),
    ]:
        tt.save(verdict, tmp_path / "verdict.json")
        assert (verdict.verify(), tt.load(tmp_path / "verdict.json").verify()) == (
            {"example"},
            proved,
        )


def test_the_small_stages_are_searched_before_a_hopeless_one_is_refused(monkeypatch):
    monkeypatch.setattr(run, "SECONDS_BEFORE_REFUSING", 600)
    verdict = tt.check(lambda F: len(F) < 5, classes(max_points=30))
    assert (len(verdict.example.points), len(verdict.example)) == (3, 5)
    assert (verdict.minimality, verdict.verify()) == ("proved", {"example"})
    # The stages that can be listed are searched to the end, and that is no "holds".
    monkeypatch.setattr(plan, "MAX_LISTED_POOL", 8)
    with pytest.raises(tt.TooLarge, match="4 points"):
        tt.check(lambda F: len(F.points) < 4, classes(max_points=4), known_examples=False)


def test_tabulate():
    every = [tuple(rows) for rows in oracle.all_classes(3)]
    expected = Counter((shattering.vc(r, 3), shattering.littlestone(r, 3)) for r in every)
    assert tt.tabulate(["vc", tt.littlestone_dimension], classes(3), symmetries=()) == expected
    sizes = tt.tabulate("size", classes(4), where="vc >= 0")
    assert sizes == {k: classes(4, size=k).count(up_to_symmetry=True) for k in range(1, 17)}
    assert sizes.symmetries == {"points", "flip", "reverse"}
    assert tt.tabulate(lambda F: (len(F) > 1,), classes(1)) == {(False,): 2, (True,): 1}
    assert tt.tabulate("zero_cover(z)", classes(1), z=tt.spaces.trees(1)) == {1: 2, 2: 1}
    for error, expressions, space, timeout in [
        (tt.Unfinished, "1 / vc", classes(2), None),
        (tt.Unfinished, "vc", classes(2), 0),
        (tt.TooLarge, "vc", classes(8, size=2), None),
        (TypeError, "log(size)", classes(2), None),
        (TypeError, ["vc", len], classes(2), None),
    ]:
        with pytest.raises(error):
            tt.tabulate(expressions, space, timeout=timeout)


def test_an_unfinished_table_keeps_its_counts_and_says_what_to_do():
    @tt.quantity
    def stalling(run, F):
        while len(F) > 2:
            run.deadline = run.parent.deadline = -math.inf
            run.tick()
        run.exactly(len(F))

    with pytest.raises(tt.Unfinished, match="longer timeout") as late:
        tt.tabulate("stalling", classes(2), timeout=600)
    with pytest.raises(tt.Unfinished, match=r"undefined.*where=") as undefined:
        tt.tabulate("1 / vc", classes(2), symmetries=())
    assert (late.value.table, late.value.result.lower) == ({1: 4, 2: 6}, 10)
    assert undefined.value.table == {0.5: 1, 1: 10}
    assert "solve" not in str(late.value) and "timeout" not in str(undefined.value)
    with pytest.raises(tt.TooLarge, match="fewer points"):
        tt.tabulate("size", classes(20, size=1), timeout=1)


def test_dimensions_add_over_products():
    claim = " and ".join(f"{q}(product(F, G)) == {q}(F) + {q}(G)" for q in ("vc", "ldim", "rtd"))
    assert tt.check(claim, F=classes(3, size=4), G=classes(2)).status == "holds"


@pytest.mark.parametrize(
    ("slip", "remedy"),
    [
        ("is_maximum => is_ample", "where="),
        ("is_maximum iff is_ample", "equivalence"),
        ("vc <= log2(|F|)", r"size\(F\)"),
        ("vc <= ln(size)", "did you mean log"),
        ("vc ≤ 2 ldim", "product"),
        ("vc in (1, 2)", "membership"),
    ],
)
def test_notation_from_paper_gets_a_remedy(slip, remedy):
    with pytest.raises(ValueError, match=remedy):
        tt.check(slip, classes(1))


def test_an_expression_whose_value_is_a_point_has_no_symmetry():
    assert tt.maximize("root(z)", tt.classes.cube(3), z=tt.spaces.trees(1)).value == 2


def test_subsets_that_a_sample_has_reordered_are_compared_without_symmetry():
    claim = "all(any(S == T for T in subsets) for S in subsets(restrict(F, z)))"
    assert tt.check(claim, tt.classes.cube(2), z=tt.spaces.samples(2)).parameters == {"z": (1, 0)}


def test_a_sample_keeps_its_points_in_a_batch_of_restrictions():
    tt.define.formula("at_one", "growth(restrict(F, (1, 2)), (1,))")
    assert tt.maximize("at_one", tt.spaces.subclasses(tt.FunctionClass(["000", "010"]))).value == 2


def test_ranging_over_flips_gives_no_symmetry_to_what_sees_the_order_of_the_functions():
    @tt.quantity
    def first_gap(F):
        return sum(a != b for a, b in zip(*list(F)[:2]))

    # In dictionary order, the first two of 011, 100 and 101 differ everywhere.
    largest = tt.maximize("max(first_gap(flip(F, S)) for S in subsets)", classes(3, size=3))
    assert largest.value == 3
