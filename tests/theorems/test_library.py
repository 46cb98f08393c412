"""Every entry holds on its own space, and each of its false forms is caught."""

import re
from fractions import Fraction
from functools import reduce
from itertools import count, product
from pathlib import Path

import pytest
import sympy

import theorytools as tt
from theorytools.claims.language.syntax import parse
from theorytools.claims.search.cases import inequalities
from theorytools.theorems import adversaries, constants, rule_setups

get, ENTRIES = tt.theorems.get, tt.theorems.entries()
PAPERS = (Path(__file__).parents[2] / "docs" / "papers.md").read_text(encoding="utf-8")


def each(entries):
    return pytest.mark.parametrize("entry", entries, ids=lambda entry: entry.name)


@each([entry for entry in ENTRIES if entry.status != "refuted"])
def test_it_holds_with_the_slack_that_it_states(entry):
    verdict = entry.check()
    assert verdict.status == "holds" and verdict.met > 0, str(verdict)
    loose = any(not slack.ties and " < " not in slack.inequality for slack in verdict.slacks)
    least = [float(slack.least) for slack in verdict.slacks] if loose and entry.via is None else []
    assert least == pytest.approx(list(entry.slack), rel=0.05)


@each(ENTRIES)
def test_its_false_forms_are_refuted(entry):
    assert entry.variants and len(entry.stronger) == len(inequalities(parse(entry.claim)))
    assert ("printed" in entry.variants) == (entry.status == "corrected")
    assert ("counterexample" in entry.variants) == (entry.status == "refuted")
    for label, variant in entry.variants.items():
        verdict = entry.check() if label == "counterexample" else variant.check()
        assert (variant.status, verdict.status) == ("false", "refuted"), str(verdict)


@each([entry for entry in ENTRIES if entry.via is not None])
def test_algebra_is_proved_for_all_values(entry):
    assert entry.prove(timeout=None).status == "proved"
    assert {variant.prove(timeout=None).status for variant in entry.variants.values()} == {
        "refuted"
    }


@each(ENTRIES)
def test_it_is_stated_and_typeset(entry):
    assert isinstance(entry.statement, sympy.logic.boolalg.Boolean)
    assert (
        bool(entry.hypotheses) == (entry.where is not None) == ("Longrightarrow" in entry.latex())
    )
    assert entry.latex().count("{") == entry.latex().count("}")
    assert entry.source in " ".join(str(entry).split()) and get(entry.name) is entry


def test_a_reciprocal_is_not_typeset_as_a_mixed_number():
    assert get("coin_regularized_regret").latex().endswith(r"\frac{1}{4} - \frac{1}{\sqrt{n}}")


def test_the_sympy_statement_is_a_claim():
    entry = get("finite_class")
    verdict = tt.check(entry.statement, entry.over, where=entry.hypotheses[0], n=2)
    assert (verdict.status, verdict.met) == ("holds", entry.check(n=2).met)


@pytest.mark.parametrize("name", ["contraction", "cover_below_packing"])
def test_the_known_counterexamples_are_locally_minimal(name):
    variant = next(iter(get(name).variants.values()))
    F = variant.check().counterexample
    assert F == variant.over.F and "locally minimal" in variant.note
    for x in F.points:
        smaller = F.restrict(y for y in F.points if y != x)
        if name == "contraction":
            assert variant.check(smaller).status == "holds"
        else:
            z = variant.ranges["z"]
            trees = [z.map(({y: y for y in F.points} | {x: new}).get) for new in smaller.points]
            assert variant.check(smaller, z=trees).status == "holds"


@pytest.mark.parametrize(
    ("name", "form"),
    [("contraction", "constant 1"), ("aerm_generalizes", "printed")],
)
def test_a_counterexample_survives_a_file(name, form, tmp_path):
    tt.save(get(name).variants[form].check(), tmp_path / "verdict.json")
    assert tt.load(tmp_path / "verdict.json").verify() == {"example"}


def test_on_a_class_of_ones_own():
    assert get("sequential_sauer").check(tt.classes.monotone(3, 4), n=3).status == "holds"
    assert get("contraction").check(tt.classes.thresholds(3), phi=lambda y: 5 * y).status == "holds"
    outside = get("finite_class").check(9 * tt.classes.cube(1))
    assert (outside.status, outside.met) == ("unknown", 0)
    assert get("sauer").check(tt.spaces.classes(points=5), timeout=0).status == "unknown"


def test_an_entry_takes_every_option_of_a_search():
    options = {"method": "local", "local_steps": 20, "known_examples": False}
    assert tt.theorems.get("sauer").check(**options).status == "unknown"


def test_a_refuted_entry_can_still_be_checked_on_other_cases():
    assert get("ample_dual").check(tt.classes.cube(2)).status == "holds"
    assert get("cover_below_packing").check(p=1).status == "holds"


def test_the_best_tree_of_distributions_attains_the_value_of_the_game():
    coin, fair = tt.problems.coin(), lambda past: "uniform"
    for n in (1, 2, 5):
        assert adversaries.best_response_regret(coin, fair, n) == tt.minimax_regret(coin, n)
    assert get("minimax_swap").check(coin, T=fair, n=4).status == "holds"
    assert adversaries.best_response_regret(coin, lambda past: [1, 0], 3) == 0


def test_the_sides_of_the_symmetrization_lemma_on_a_fair_coin():
    """With z_t = z'_t half of the time, the sum is a lazy walk; the worst pairs make it simple."""
    coin, n = tt.problems.coin(), 3
    lazy = sum(abs(sum(a) - sum(b)) for a, b in product(product((0, 1), repeat=n), repeat=2))
    simple = sum(abs(sum(signs)) for signs in product((-1, 1), repeat=n))
    left = adversaries.tangent_deviation(coin, lambda past: "uniform", n, abs, False)
    assert left == Fraction(lazy, 4**n * n)
    assert adversaries.symmetrized_deviation(coin, n, abs, False) == Fraction(simple, 2**n * n)


def test_tight_cases_and_best_constants():
    tight = list(get("sauer").tight_cases(tt.spaces.classes(points=3)))
    assert all(map(tt.is_maximum, tight)) and {len(F) for F in tight} == {1, 4, 7, 8}
    assert get("randomized_littlestone").best_constant(part=1).value == 1
    assert get("mean_deviation").best_constant(n=2).value.upper < 1
    best = get("value_below_rademacher").best_constant(tt.problems.coin(), n=1)
    assert best.value == Fraction(1, 2)
    # Only the second inequality has the parameter a.
    assert get("supervised_value").best_constant(part=2, n=1).value == Fraction(1, 2)


def test_the_constants_of_a_convex_problem():
    P = rule_setups.SQUARED
    erm, ridge = tt.rules.erm(P), next(iter(rule_setups.ridge(2, 1).function(P)))
    assert constants.lipschitz(P) == 4 - Fraction(1, 12)
    assert constants.regularizer_lipschitz(P, ridge, 1) == 1 - Fraction(1, 24)
    assert [constants.curvature(P, erm, n) for n in (1, 2, 3, 4)] == [2, 4, 6, 8]
    assert constants.curvature(P, erm, 5) < 10  # the grid misses the minimiser 1/5
    assert constants.curvature(tt.problems.coin(), tt.rules.erm(tt.problems.coin()), 2) == 0
    assert constants.is_convex(P) and not constants.is_convex(
        rule_setups.on_a_grid(1, lambda h, z: -h * h)
    )


def test_a_fixed_surrogate_has_the_rates_of_its_own_problem():
    P = tt.problems.coin(steps=2)
    Q = tt.LearningProblem(P.losses, P.hypotheses)
    rule = tt.rules.surrogate_erm(P, Q, {0: 1})
    assert constants.surrogate_regret(P, rule, 3) == tt.worst_case_regret(Q, rule, 3, total=True)
    rates = [tt.stability(Q, rule, n, "online") for n in (1, 2, 3)]
    assert constants.surrogate_stability(P, rule, 3) == sum(rates) > 0


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (lambda: get("saur"), ValueError, "choose from sauer"),
        (lambda: get("Lemma 29"), ValueError, "2 entries match"),
        (lambda: get(29), TypeError, "give text"),
        (lambda: tt.theorems.entries(status="true"), ValueError, "as published"),
        (lambda: get("sequential_sauer").check(k=1), TypeError, "no parameter k; it has n"),
        (lambda: get("coin_erm_is_stable").check(rule_setups.CYCLE), ValueError, "one example"),
        (lambda: get("sauer_recurrence").check(tt.classes.cube(1)), ValueError, "about numbers"),
        (lambda: get("sauer").check([tt.FunctionClass(["0*"])]), ValueError, "total classes"),
        (lambda: get("sauer").check(tt.spaces.classes(2, "01*")), ValueError, "total classes"),
        (lambda: get("minimax_swap").check(T={(): "uniform"}), ValueError, "no distribution after"),
        (lambda: get("sequential_symmetrization").check(phi=3), TypeError, "give a function"),
        (lambda: get("sauer").prove(), ValueError, "use check"),
        (lambda: get("sauer").best_constant(part=1), ValueError, "give 0 for size"),
        (lambda: get("rademacher_shift").tight_cases(), ValueError, "no inequality"),
        (lambda: get("contraction").check(phi={5: 1}), ValueError, "with the keys"),
        (lambda: get("rerm_regret").check(rule=tt.rules.parity()), ValueError, "regularized_erm"),
        (lambda: get("averaging").check(tt.problems.avoid(2)), ValueError, "numbers"),
        (lambda: get("surrogate_regret").check(rule=tt.rules.parity()), ValueError, "surrogate"),
    ],
)
def test_bad_input(action, error, message):
    with pytest.raises(error, match=message):
        action()


@pytest.mark.parametrize("given", [list, set, iter, lambda listed: listed[-1]])
@pytest.mark.parametrize(
    ("F", "message"),
    [
        (tt.FunctionClass([], points=range(2), labels=(0, 1)), "about non-empty classes"),
        (tt.FunctionClass(["0*", "*1", "10", "**"]), "about total classes"),
    ],
)
def test_a_class_that_the_sources_leave_out_refutes_nothing(given, F, message):
    listed = [tt.classes.cube(2), F]
    for name in ("sauer", "randomized_littlestone", "recursive_teaching_ratio"):
        with pytest.raises(ValueError, match=message):
            get(name).check(given(listed))
    with pytest.raises(ValueError, match=message):
        get("dimensions_of_products").check(G=given(listed))


def test_the_eluder_dimension_bounds_the_size_only_with_two_labels():
    verdict = get("eluder_and_size").check(tt.FunctionClass(["0", "1", "2"]))
    assert verdict.status == "unknown" and "hypothesis labels <= 2 fails" in verdict.summary


def test_an_iterator_of_classes_is_read_no_further_than_a_counterexample():
    endless = map(tt.classes.thresholds, count(1))
    assert get("sauer").variants["stronger"].check(endless).status == "refuted"


def test_the_map_of_the_papers_names_every_entry_and_nothing_that_is_missing():
    quoted = set(re.findall(r"`([\w.]+)`", PAPERS))
    names = {entry.name for entry in ENTRIES}
    assert {name for name in quoted if not name.startswith("tt.")} == names
    for name in quoted - names:
        assert reduce(getattr, name.split(".")[1:], tt)


def test_the_map_of_the_papers_has_every_number():
    thesis, ross = re.split(r"^## .*", PAPERS, flags=re.M)[1:3]

    def numbers(text, kinds):
        return re.findall(rf"^\| (?:{kinds}) ([\d.]+) \|", text, flags=re.M)

    statements = "Theorem|Lemma|Claim|Corollary|Proposition|Utility Lemma"
    assert numbers(thesis, "Definition") == [str(n) for n in range(1, 29)]
    assert numbers(thesis, statements) == [str(n) for n in range(1, 31)]
    assert numbers(thesis, "Example") == list("12345")
    assert numbers(ross, f"Definition|{statements}") == [str(n) for n in range(1, 38)]
    assert numbers(ross, "Example") == ["6.1", "6.2"]


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("Sauer lemma", "sauer"),
        ("the Sauer–Shelah Lemma", "sauer"),
        ("sequential Sauer's lemma", "sequential_sauer"),
        ("Massart's lemma", "massart"),
        ("Dudley's entropy integral", "dudley_integral"),
        ("symmetrisation inequality", "symmetrization"),
    ],
)
def test_a_theorem_is_found_by_its_usual_name(words, name):
    assert get(words).name == name


def test_a_check_on_a_class_shows_both_sides_or_the_hypothesis_that_fails():
    def said(name, F, **ranges):
        verdict = get(name).check(F, **ranges)
        verdict.verify()
        return " ".join(str(verdict).split())

    assert "reads 3 <= 4, which is true" in said("sauer", tt.FunctionClass(["000", "001", "011"]))
    F = tt.classes.thresholds(3)
    assert "For n = 3, " in said("finite_class", F, n=[1, 2, 3])
    text = said("ample_dual", F)
    assert "hypothesis vc == 2 fails" in text and "reads 1 == 2" in text
    assert "hypothesis is_ample fails" in said("ample_dual", tt.FunctionClass(["00", "11"]))


@pytest.mark.parametrize("name", ["aerm_generalizes", "aerm_drift"])
def test_an_improper_problem_is_told_the_hypothesis_that_fails(name):
    P = tt.LearningProblem([[0, 1], [1, 0], [0, 0]], comparators=[0, 1])
    for ranges in {}, {"rule": tt.rules.erm(P)}:
        verdict = get(name).check(P, n=1, **ranges)
        assert verdict.status == "unknown"
        assert "hypothesis comparators == hypotheses fails" in verdict.summary
