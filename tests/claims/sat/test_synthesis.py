from dataclasses import replace
from math import comb

import pytest

import theorytools as tt
from tests.support.cases import BINARY, MANY, as_class, random_rows, seeds
from tests.support.oracles import shattering
from theorytools.encodings import unknown_class
from theorytools.encodings.formula import FALSE, TRUE, Formula
from theorytools.encodings.unknown_class import Circuit, UnknownClass

classes = tt.spaces.classes


def test_encodings_of_a_known_class_give_the_oracles_values():
    for rng in seeds(60):
        values = rng.choice(BINARY + MANY)
        rows, points = random_rows(rng, values, 9, 3, partial=rng.random() < 0.3)
        pool, scale = as_class(rows, points, values), rng.choice([1, 2])
        members = [TRUE if rng.random() < 0.8 else FALSE for _ in pool]
        kept = [f for f, member in zip(dict.fromkeys(rows), members) if member == TRUE]
        if kept:
            F = UnknownClass(Circuit(Formula(), list), pool.codes, pool.points, values, members)
            splits = unknown_class.gap_splits(F, lambda low, high, gap=scale: high - low >= gap)
            for shape, oracle in [
                (unknown_class.shattered_tree, shattering.sequential_fat),
                (unknown_class.shattered_set, shattering.fat),
            ]:
                ladder, expected = shape(F, splits), oracle(kept, points, scale)
                assert expected in ladder.values
                for k in ladder.values[1:]:
                    assert ladder.at_least(k) == (TRUE if k <= expected else FALSE)


@pytest.mark.parametrize(("n", "d"), [(n, d) for n in range(1, 6) for d in range(n + 1)])
def test_sauers_bound_with_both_sides_proved(n, d):
    certify = n < 5 or d == 1  # checking the longer proofs takes seconds
    result = tt.maximize("size", classes(n), where=f"vc <= {d}", method="sat", certify=certify)
    assert result.value == sum(comb(n, i) for i in range(d + 1))
    assert result.verify() == ({"lower", "upper"} if certify else {"lower"})


def test_littlestone_three_at_vc_one_needs_seven_points():
    assert tt.find("vc == 1 and ldim == 3", classes(6)).status == "none"
    found = tt.find("vc == 1 and ldim == 3", classes(7))
    rows = list(found.example)
    assert (shattering.vc(rows, 7), shattering.littlestone(rows, 7), len(rows)) == (1, 3, 8)


def test_a_proof_serves_only_its_own_claim_and_scope():
    verdict = tt.find(
        "vc == 1 and ldim == 2 and size(dual(F)) > 3",
        classes(max_points=3),
        method="sat",
        certify=True,
    )
    assert (verdict.status, verdict.verify()) == ("none", {"exhaustion"})
    *earlier, (excluded, proof) = verdict.proof.stages
    assert excluded
    larger = {"F": classes(max_points=4)}
    for changed in (
        replace(verdict, claim="vc == 1 and ldim == 2"),
        replace(verdict, claim="vc == 2"),
        replace(verdict, scope=str(larger["F"])),
        replace(verdict, scope=str(larger["F"]), proof=replace(verdict.proof, ranges=larger)),
        replace(verdict, proof=replace(verdict.proof, stages=(*earlier, (excluded[1:], proof)))),
        replace(verdict, proof=replace(verdict.proof, stages=(*earlier, ((), "0")))),
    ):
        with pytest.raises(tt.CertificateError):
            changed.verify()


def test_a_proof_of_an_optimum_does_not_prove_a_smaller_one():
    result = tt.maximize("size", classes(3), where="vc <= 1", certify=True)
    smaller = result.witness.take(range(3))
    with pytest.raises(tt.CertificateError, match="better case"):
        replace(result, lower=3, upper=3, witness=smaller, example=smaller).verify()


@pytest.mark.parametrize("symmetry", ["cyclic", [[1, 2, 3, 4, 0]]])
def test_an_invariant_search_finds_warmuths_gap(symmetry):
    verdict = tt.find("vc == 2 and rtd == 3", classes(5), symmetry=symmetry)
    F = verdict.example
    assert (verdict.status, len(F)) == ("found", 10) and verdict.minimality != "proved"
    assert all(row[1:] + row[:1] in F for row in F)


def test_an_invariant_search_never_says_none():
    assert tt.find("size == 5", classes(2), symmetry="cyclic", certify=True).status == "unknown"
    verdict = tt.check("vc <= ldim", classes(3), symmetry="dihedral")
    assert (verdict.status, verdict.finished) == ("unknown", True)
    assert not tt.maximize("size", classes(3), symmetry="symmetric").exact


def test_a_quantity_can_declare_an_encoding():
    @tt.quantity(symmetries=["points"])
    def covered(F):
        return sum(any(column) for column in zip(*F))

    plain = tt.check("covered >= vc", classes(3), method="sat")

    @covered.provides("encoding")
    def _(F):
        ones = [F.some(F.having(x, [1])) for x in range(len(F.points))]
        return tt.Ladder(
            range(len(ones) + 1), F.circuit.formula.counter(ones, len(ones)).__getitem__
        )

    encoded = tt.check("covered >= vc", classes(6), certify=True)
    assert (plain.status, encoded.status, encoded.verify()) == ("holds", "holds", {"exhaustion"})
    assert encoded.checked == 1 < plain.checked


def test_an_encoding_may_guess_a_witness_for_one_side():
    @tt.quantity
    def heaviest(F):
        return max(map(sum, F))

    @heaviest.provides("encoding")
    def _(F):
        def at_least(k):
            formula = F.circuit.formula
            chosen = formula.block("heavy", [i for i, row in enumerate(F.codes) if sum(row) >= k])
            for row, literal in chosen.items():
                formula.implies(literal, F.members[row])
            return F.circuit.any_of(chosen.values())

        return tt.Ladder(range(len(F.points) + 1), at_least, below=lambda k: TRUE)

    for claim in ("heaviest >= vc", "heaviest <= 2", "heaviest != 2 or size < 7", "heaviest < 4"):
        by_sat, by_sweep = (tt.check(claim, classes(3), method=m) for m in ("sat", "sweep"))
        assert (by_sat.status, len(by_sat.example or ())) == (
            by_sweep.status,
            len(by_sweep.example or ()),
        )


def test_a_model_is_never_taken_on_trust():
    @tt.quantity
    def zero(F):
        return 0

    zero.provides("encoding")(lambda F: tt.Ladder([0, 1], lambda k: TRUE))
    assert tt.find("zero == 1", classes(2), method="sat").example is None


@pytest.mark.parametrize(
    ("part", "parameters"),
    [
        ("all(1 / size(S) > 0 for S in subsets)", {}),
        ("all(log(size(F)) >= 0 for F in subsets)", {}),
        ("nctd / size(E) > 0", {"E": tt.FunctionClass([], points=[0])}),
        ("nctd * a > 0", {"a": "inf"}),
        ("nctd * -inf > 0", {}),
        ("nctd * min(1 for x in points if vc > 0) > 0", {}),
        ("sum(y for y in (nctd, inf, -inf)) > 0", {}),
        ("mean_gap > 0", {}),
        ("(1 - eluder)^0.5 >= 0", {}),
        ("(nctd - 1)^(-1) != 9", {}),
        ("sqrt(3 + sqrt(8)) * vc == 1 + sqrt(2)", {}),
    ],
)
def test_a_part_that_cannot_change_the_answer_may_still_have_no_value(part, parameters):
    @tt.quantity
    def mean_gap(F):
        return 1 / (len(F) - 1)

    for method in ("sweep", "sat"):
        options = {"over": classes(2), "method": method, **parameters}
        assert tt.check(f"{part} or vc < 9", **options).status == "unknown"
        assert tt.find(f"{part} and vc > 9", **options).status == "unknown"
        assert tt.check(f"vc < 9 or {part}", **options).status == "holds"


def test_a_quantity_that_is_declared_finite_may_be_skipped():
    @tt.quantity(always_finite=True)
    def weight(F):
        return sum(map(sum, F))

    verdict = tt.check("2 * weight > 99 or vc <= ldim", classes(3), method="sat")
    assert (verdict.status, verdict.checked) == ("holds", 1)
    claim = "(2 - eluder)^0.5 >= 0 or vc <= ldim"
    assert tt.check(claim, classes(3), method="sat", certify=True).status == "unknown"


def test_a_predicate_is_evaluated_wherever_it_is_reached(monkeypatch):
    for method in ("sweep", "sat"):
        for k, status in (3, "unknown"), (9, "holds"):
            options = {"where": lambda F, k: 1 / (len(F) - k) < 5, "k": k, "method": method}
            assert tt.check("vc < 9", classes(2), **options).status == status
    monkeypatch.setattr("theorytools.claims.sat.synthesis.MODELS_WITHOUT_TIMEOUT", 5)
    verdict = tt.check("vc < 9", classes(4), lambda F: True, method="sat")
    assert verdict.status == "unknown"
    assert "come last" in verdict.summary
    for part in "nctd + 1 > log2(size)", "2 * max(td(F, f) for f in F) > 0", "1 / points > nctd":
        assert tt.check(f"{part} or vc < 9", classes(4), method="sat").status == "holds"


def test_the_methods_agree_on_random_claims():
    terms = [
        "vc",
        "nctd",
        "size",
        "0",
        "1",
        "0.5",
        "a",
        "-inf",
        "max(1 for x in points if ldim > 1)",
    ]
    forms = [f"({{}} {sign} {{}})" for sign in "+-*/%^"] + ["log({})", "sqrt({})", "min({}, {})"]
    forms += ["sum({} / size(S) for S in subsets)", "sum({} for x in points)", "{}", "{}", "{}"]
    seen = set()
    for rng in seeds(60):
        a, b = (rng.choice(forms).format(*rng.choices(terms, k=2)) for _ in range(2))
        part = f"{rng.choice(forms).format(a, b)} > 0"
        claim = rng.choice(["{} or vc < 9", "vc == 0 or {} or a > 0", "any({}, vc > 0)"]).format(
            part
        )
        options = {"over": classes(2), "where": "a > 0", "a": rng.choice([1, "inf"])}
        swept, solved = (tt.check(claim, **options, method=m) for m in ("sweep", "sat"))
        assert swept.status == solved.status or swept.undecided, claim
        seen.add(swept.status)
    assert seen == {"holds", "refuted", "unknown"}


@pytest.mark.parametrize("claim", ["td < size", "star < size", "rtd < size", "dual_vc < 3"])
def test_a_formula_that_is_too_large_gives_way_to_a_sweep(claim, monkeypatch):
    monkeypatch.setattr(unknown_class, "MAX_GATES", 100)
    chain = tt.classes.thresholds(30)
    few = tt.spaces.subclasses(chain, max_size=2)
    verdict = tt.check(claim, few, certify=True)
    assert (verdict.status, verdict.checked) == ("holds", few.count())
    assert "no search by SAT" in verdict.summary
    with pytest.raises(tt.TooLarge, match=r"gates.*leave method="):
        tt.check(claim, few, method="sat")
    with pytest.raises(tt.TooLarge, match=r"give a timeout.*gates"):
        tt.check(claim, tt.spaces.subclasses(tt.classes.thresholds(60)))
