import math
import pickle
from dataclasses import replace
from fractions import Fraction
from functools import cache

import pytest

import theorytools as tt
from tests.support.cases import seeds
from tests.support.oracles import claims as oracle
from tests.support.oracles import shattering

classes = tt.spaces.classes
WAYS = [{}, {"symmetries": ()}, {"method": "sat"}, {"method": "sat", "symmetries": ()}]


def shape(F):
    return F and (len(F.points), len(F))


def test_littlestone_is_not_bounded_by_vc():
    verdict = tt.check("ldim <= vc", classes(max_points=5))
    assert (verdict.status, verdict.minimality) == ("refuted", "proved")
    assert shape(verdict.counterexample) == (3, 4)
    assert verdict.verify() == {"example"}
    assert repr(verdict.counterexample) in str(verdict)
    with pytest.raises(TypeError, match="status"):
        bool(verdict)
    for other in (verdict.status, True, False):
        with pytest.raises(TypeError, match="status"):
            _ = verdict == other
    assert verdict in {verdict}


def test_true_theorems_with_their_equality_cases():
    verdict = tt.check("vc <= ldim <= log2(size)", classes(4), symmetries=())
    assert (verdict.status, verdict.checked) == ("holds", 65_535)
    assert [slack.least for slack in verdict.slacks] == [0, 0]
    assert all(
        2 ** tt.littlestone_dimension(c.example) == len(c.example) for c in verdict.slacks[1].tight
    )
    sauer = tt.check("size <= Sum(binomial(points, i), (i, 0, vc))", classes(4), symmetries=())
    # The maximum classes of dimension 0 to 4.
    assert (sauer.status, sauer.slacks[0].ties) == ("holds", 16 + 400 + 400 + 16 + 1)
    assert all(tt.is_maximum(case.example) for case in sauer.tight)


@cache
def measured(points):
    """Each class by brute force: its rows, VC and Littlestone dimensions, and dual VC."""
    return [
        (rows, shattering.vc(rows, points), shattering.littlestone(rows, points))
        for rows in map(tuple, oracle.all_classes(points))
    ]


def dual_vc(rows):
    return shattering.vc(list(zip(*rows)), len(rows))


@pytest.mark.parametrize(
    ("claim", "meaning"),
    [
        ("ldim <= vc", lambda rows, vc, ldim: ldim <= vc),
        ("2^ldim <= size", lambda rows, vc, ldim: 2**ldim <= len(rows)),
        ("vc >= 2 or size <= 3", lambda rows, vc, ldim: vc >= 2 or len(rows) <= 3),
        ("not (ldim == 2 and size == 7)", lambda rows, vc, ldim: (ldim, len(rows)) != (2, 7)),
        ("size <= 2 * vc + ldim", lambda rows, vc, ldim: len(rows) <= 2 * vc + ldim),
        # Flipping labels changes these, and renaming points the last three.
        ("dual_vc <= vc", lambda rows, vc, ldim: dual_vc(rows) <= vc),
        ("size < 2 or dual_vc >= 1", lambda rows, vc, ldim: len(rows) < 2 or dual_vc(rows) >= 1),
        ("any(f(x) == 0 for f in F for x in points)", lambda rows, *_: any(0 in f for f in rows)),
        (
            "size(restrict(F, 0)) == 1 or points < 3",
            lambda r, *_: len({f[0] for f in r}) == 1 or len(r[0]) < 3,
        ),
        (
            "zero_cover(z) == 1 or points < 3",
            lambda r, *_: len({f[0] for f in r}) == 1 or len(r[0]) < 3,
        ),
        (
            "all(x > 0 or size(restrict(F, x)) < points or points < 2 for x in points)",
            lambda r, *_: len({f[0] for f in r}) < len(r[0]) or len(r[0]) < 2,
        ),
    ],
)
def test_every_method_agrees_with_brute_force(claim, meaning):
    failures = ((n, len(case[0])) for n in (1, 2, 3) for case in measured(n) if not meaning(*case))
    smallest = next(failures, None)
    tree = {"z": tt.Tree([[0]])} if "(z)" in claim else {}
    for way in WAYS:
        verdict = tt.check(claim, classes(max_points=3), **way, **tree)
        assert verdict.status == ("refuted" if smallest else "holds"), way
        assert shape(verdict.counterexample) == smallest, way
        assert verdict.minimality == (smallest and "proved")


@pytest.mark.parametrize(
    ("claim", "space"),
    [
        ("ldim <= vc + 1", classes(4)),
        ("ldim < 3 or vc == 3", classes(4)),
        ("vc >= 3 or size <= 10", classes(4)),
        ("vc > 1 or dual_vc <= 1", classes(4)),
        ("seq_fat(1) <= fat(1)", classes(2, (0, 1, 2))),
        ("seq_fat(2) >= seq_fat(1) - 1", classes(2, (0, 2, 3))),
        ("fat(2) >= 1 or size <= 4", classes(2, (0, 1, 2))),
        ("vc >= 1 or size <= 3", classes(2, (0, 1, tt.STAR))),
        ("ldim <= vc", classes(3, (0, 1, tt.STAR), max_size=4)),
        ("ldim <= 1", tt.spaces.subclasses(tt.classes.intervals(3), min_size=2)),
    ],
)
def test_the_methods_agree_on_larger_spaces(claim, space):
    verdicts = [tt.check(claim, space, **way) for way in WAYS[:3]]
    assert len({(v.status, shape(v.counterexample)) for v in verdicts}) == 1
    assert verdicts[0].status != "unknown"


@pytest.mark.parametrize("way", WAYS)
def test_a_symmetry_acts_on_all_classes_at_once(way):
    space = classes(max_points=2)
    verdict = tt.check("ldim(F | G) <= ldim(F) + ldim(G)", F=space, G=space, **way)
    assert sorted(map(list, verdict.counterexample.values())) == [[(0,)], [(1,)]]
    assert (verdict.minimality, verdict.verify()) == ("proved", {"example"})
    assert (
        tt.check("ldim(F | G) <= ldim(F) + ldim(G) + 1", F=space, G=space, **way).status == "holds"
    )
    found = tt.find("vc(F | G) == 2 and vc(G) == 0", F=space, G=space, **way).example
    assert (len(found["F"]), len(found["G"])) == (3, 1)


ATOMS = [
    *(
        "vc",
        "ldim",
        "size",
        "td",
        "rtd",
        "star",
        "dual_vc",
        "threshold",
        "growth(2)",
        "seq_rademacher(2)",
        "vc(dual(F))",
    ),
    "max(td(H) for H in subclasses if size(H)==2 or H==F)",
    "min(td(function=f) for f in F)",
    "sum(f(x) for f in F for x in points)",
    "size(where(F,0,1))",
    "vc(F|1-F)",
    "zero_cover(z)",
    "max(vc(without(F,x)) for x in points)",
    "min(size(where(F,x,1)) for x in points)",
]


def test_random_claims_get_one_verdict_from_every_method():
    for rng in seeds(12):
        a, b, c = rng.choices(ATOMS, k=3)
        claim = f"{a} {rng.choice(['<=', '!=', '>='])} {b} + {rng.randint(-1, 1)} or {c} == 1"
        tree = {"z": tt.Tree([[0], [0, 1]])} if "(z)" in claim else {}
        verdicts = [tt.check(claim, classes(3, min_size=3), **way, **tree) for way in WAYS[:3]]
        assert len({(v.status, shape(v.counterexample)) for v in verdicts}) == 1, claim


def test_fixed_objects_break_the_symmetries_that_move_them():
    def used(claim, **parameters):
        return tt.check(claim, classes(2), **parameters).symmetries

    assert used("zero_cover(z) > 0", z=tt.spaces.trees(1)) == {"points", "flip", "reverse"}
    assert used("zero_cover(z) > 0", z=tt.Tree([[0]])) == {"flip", "reverse"}
    assert used("dual_vc >= 0") == used("vc(dual(F)) >= 0") == {"points", "reverse"}
    assert used("vc(F | G) >= 0", G=tt.classes.singletons(2)) == set()
    assert used("threshold(center=(0, 1)) >= 0") == used(lambda F: True) == set()
    assert used("growth(S) > 0", S=[(0, 0)]) == set()


def test_parameters():
    F = tt.classes.thresholds(7)
    verdict = tt.check("growth(n) <= 4 and seq_fat(a) == 3", F, n=range(1, 6), a=["1/2", 1])
    assert verdict.parameters == {"n": 4, "a": Fraction(1, 2)}
    assert (verdict.counterexample, verdict.verify()) == (F, {"example"})
    assert tt.check("n^2 <= 2^n", n=range(10)).counterexample == {"n": 3}
    assert tt.check(lambda G, n: len(G) > n, F, n=range(8)).checked == 8
    # The smaller class fails only at the later value.
    late = tt.check("size != 6 - k", classes(3), k=[1, 2, 0])
    assert (len(late.counterexample), late.parameters) == (4, {"k": 2})


def test_ranges_that_depend_on_the_case():
    halves = tt.spaces.depending(lambda F: [F.where({0: y}) for y in F.labels], kind="class")
    verdict = tt.check("ldim(H) <= ldim", classes(2), H=halves)
    assert (verdict.status, verdict.checked, verdict.symmetries) == ("holds", 30, set())
    rules = tt.spaces.rules()
    assert tt.check("always_aerm_gap(n) == 0", tt.problems.coin(), rule=rules, n=1).verify() == {
        "example"
    }
    with pytest.raises(tt.TooLarge):
        tt.check("always_aerm_gap(n) >= 0", tt.problems.coin(), rule=rules, n=30)


def test_iterables_of_classes_and_problems():
    family = [tt.classes.thresholds(n) for n in (9, 3, 1, 5)]
    verdict = tt.check("ldim <= vc", family)
    assert (shape(verdict.counterexample), verdict.minimality) == ((3, 4), "proved")
    verdict = tt.check("ldim <= vc", iter(family))
    assert (verdict.counterexample, verdict.minimality) == (family[0], None)
    assert tt.check("vc == 1", iter(family)).checked == 4
    verdict = tt.check("minimax_regret(1) == 0", tt.spaces.problems(max_hypotheses=2, instances=2))
    assert sorted(verdict.counterexample.losses) == [(0, 1), (1, 0)]


@pytest.mark.parametrize("way", WAYS[::2])
def test_what_is_unknown(way):
    space = classes(3)
    assert "premise" in tt.check("vc > 9", space, where="size > 8", **way).summary
    for claim, where in [
        ("vc > 9", "size > 8"),
        ("ldim / vc >= 1", None),
        ("1/td > 0 or vc < 9", None),
    ]:
        assert tt.check(claim, space, where, **way).status == "unknown"
    assert tt.check("ldim / vc >= 1", space, where="vc > 0", **way).status == "holds"
    assert tt.check("vc == 0 or ldim / vc >= 1", space, **way).status == "holds"
    assert tt.check("vc <= ldim", space, timeout=0, **way).status == "unknown"
    assert tt.find("ldim / vc < 1", space, **way).status == "unknown"
    assert tt.find("vc > 0", space, where="size > 8", **way).status == "none"


def test_an_empty_scope_is_unknown():
    for space in ([], iter([]), classes(1, min_size=3)):
        assert tt.check("vc >= 0", space).status == "unknown"


def test_a_quantity_that_runs_out_of_time_leaves_the_claim_unknown():
    @tt.quantity
    def endless(run, F):
        while True:
            run.tick()

    verdict = tt.check("endless >= 0 or vc >= 0", classes(2), timeout=0.05)
    assert (verdict.status, verdict.checked) == ("unknown", 0)


def test_a_batch_sees_only_the_classes_that_meet_the_premise_and_may_run_out_of_time():
    seen = []

    @tt.quantity
    def costly(run, F):
        while True:
            run.tick()

    @costly.provides("batch")
    def _(batch):
        seen.extend(batch.member(i) for i in range(len(batch.starts) - 1))
        return costly(seen[0], timeout=0) if len(seen[-1]) > 4 else batch.starts[1:] * 0

    tt.settings.threads = 1
    assert tt.check("costly == 0", classes(3, max_size=4), where="ldim > vc").status == "holds"
    assert seen and all(tt.evaluate("ldim > vc", F) for F in seen)
    verdict = tt.check("costly == 0", classes(3, min_size=5), timeout=0.2)
    assert (verdict.status, verdict.finished) == ("unknown", False)


def test_a_hopeless_sweep_says_so_unless_it_has_a_timeout(monkeypatch):
    monkeypatch.setattr("theorytools.claims.search.run.SECONDS_BEFORE_REFUSING", 0.05)

    def predicate(F):
        return len(F) > 0

    for space in (classes(max_points=6), classes(40), tt.spaces.problems(9, 9)):
        with pytest.raises(tt.TooLarge, match="timeout"):
            tt.check(predicate, space)
    for space in (classes(6), classes(40)):
        assert tt.check(predicate, space, timeout=0.2).status == "unknown"


def test_bad_arguments():
    F = tt.classes.cube(2)
    for error, complaint, call in [
        (TypeError, "does not use timout", lambda: tt.check("vc > 0", F, timout=1)),
        (TypeError, "over has", lambda: tt.check("vc > 0", [[0, 1]])),
        (TypeError, "over has", lambda: tt.check("vc > 0", iter([F, 3]))),
        (TypeError, "not True or False", lambda: tt.check("vc", classes(2))),
        (TypeError, "not True or False", lambda: tt.check(lambda F: None, F)),
        (TypeError, "needs n", lambda: tt.check(lambda F, n: True, F)),
        (TypeError, "executor", lambda: tt.check("vc > 0", F, executor=2)),
        (ValueError, "method", lambda: tt.check("vc > 0", F, method="fast")),
        (ValueError, "tt.spaces", lambda: tt.check("vc > 0", F, method="sat")),
        (ValueError, "permutations", lambda: tt.find("vc > 0", classes(3), symmetry=[[0, 0, 1]])),
        (ValueError, "two labels", lambda: tt.check("ldim >= 0", classes(1, (0, 1, 2)))),
        (ValueError, "find_all", lambda: tt.find_all("vc > 0", classes(1), method="sat")),
    ]:
        with pytest.raises(error, match=complaint):
            call()


@pytest.mark.parametrize("way", WAYS[:3])
def test_optima(way):
    ratio = tt.maximize("ldim / vc", classes(max_points=3), **way)
    assert (ratio.value, shape(ratio.witness), ratio.verify()) == (2, (3, 4), {"lower"})
    assert ratio.undefined > 0 and isinstance(ratio, tt.Result)
    least = tt.minimize("size", classes(3), where="td == 3", **way)
    assert (least.value, least.verify()) == (4, {"upper"})
    gap = tt.maximize("log2(size) - ldim", classes(3), where="size != 4", **way).value
    assert (
        gap.width < Fraction(1, 10**20)
        and tt.check("x < log2(7/4) + 1e-20", x=gap).status == "holds"
    )
    assert Fraction(807, 1000) < gap < Fraction(808, 1000)
    nothing = tt.maximize("size", classes(2), where="vc > 2", **way)
    assert (nothing.exact, nothing.witness) == (False, None)


def test_an_optimum_that_runs_out_of_time_gives_a_bound():
    result = tt.maximize(len, classes(8), timeout=0.3)
    assert not result.exact and result.upper == math.inf
    assert result.lower == (len(result.witness) if result.witness else -math.inf)


def test_find_all_reports_what_it_could_not_settle():
    assert list(tt.find_all("n^2 == 4", n=range(-3, 4))) == [{"n": -2}, {"n": 2}]
    batched = list(tt.find_all("ldim > vc", classes(3), symmetries=()))
    assert len(set(batched)) == sum(ldim > vc for _, vc, ldim in measured(3))
    with pytest.raises(tt.Unfinished):
        list(tt.find_all("1 / vc > 0", classes(2)))
    with pytest.raises(tt.Unfinished):
        list(tt.find_all("vc > 0", classes(2), timeout=0))


def assert_locally_minimal(condition, F, dropping_points):
    smaller = [F.take(set(range(len(F))) - {i}) for i in range(len(F))]
    smaller += [F.restrict(set(F.points) - {x}) for x in F.points if dropping_points]
    assert tt.evaluate(condition, F)
    assert not any(tt.evaluate(condition, G) for G in smaller)


def test_a_random_counterexample_is_shrunk():
    space = tt.spaces.random_classes(200, max_points=12, max_size=40, seed=3)
    verdict = tt.check("ldim <= vc", space)
    assert verdict.minimality == "local" and "smaller one may exist" in verdict.summary
    assert_locally_minimal("ldim > vc", verdict.counterexample, True)


def test_local_search():
    condition = "vc == 1 and ldim == 3"
    first, again = (tt.find(condition, classes(20), method="local", seed=1) for _ in range(2))
    assert (first.status, first.minimality, first.example) == ("found", "local", again.example)
    assert_locally_minimal(condition, first.example, False)


def test_local_search_proves_no_bound():
    verdict = tt.find("vc > ldim", classes(2), method="local", local_steps=100)
    assert (verdict.status, verdict.finished, verdict.symmetries) == ("unknown", False, set())
    result = tt.maximize("size", classes(4), where="vc <= 1", method="local", local_steps=600)
    assert (result.lower, result.upper, result.verify()) == (5, math.inf, {"lower"})


def test_changed_verdicts_do_not_verify():
    verdict = tt.check("ldim <= vc + k", classes(3), k=[0])
    optimum = tt.maximize("ldim", classes(2))
    for changed in (
        replace(verdict, example=tt.classes.cube(2)),
        replace(verdict, parameters={"k": 1}),
        replace(verdict, claim="vc <= ldim + k"),
        replace(verdict, status="holds"),
        replace(verdict, example=None),
        replace(optimum, lower=3, upper=3),
        replace(optimum, witness=tt.classes.singletons(2)),
    ):
        with pytest.raises(tt.CertificateError):
            changed.verify()


def test_verdicts_are_saved_and_shown(tmp_path):
    for finding, proved in [
        (tt.check("ldim <= vc + k", classes(3), k=range(2)), {"example"}),
        (
            tt.check("ldim <= log2(size + k)", classes(2), k=range(1, 7), certify=True),
            {"exhaustion"},
        ),
        (tt.maximize("size", classes(3), where="vc <= 1", certify=True), {"lower", "upper"}),
        (tt.check(lambda F: len(F) < 2, classes(2)), set()),
    ]:
        tt.save(finding, tmp_path / "finding.json")
        for copy in (tt.load(tmp_path / "finding.json"), pickle.loads(pickle.dumps(finding))):
            assert (str(copy), copy.example, copy.verify()) == (
                str(finding),
                finding.example,
                proved,
            )
        assert "points" in finding._repr_html_()
    assert finding.verify() == {"example"}


def test_time_may_run_out_inside_a_quantity_that_a_generator_calls():
    @tt.quantity
    def endless(run, F):
        while True:
            run.tick()

    def members(**options):
        yield tt.classes.cube(1)
        yield tt.classes.cube(endless(tt.classes.cube(1), **options))

    verdict = tt.find("size == 3", members(), timeout=0.2)
    assert (verdict.status, verdict.finished) == ("unknown", False)
    with pytest.raises(tt.Unfinished):  # its own timeout is not the search's
        tt.find("size == 3", members(timeout=0.01))
