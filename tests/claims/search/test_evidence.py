"""An example carries the results of its quantities, and ``verify`` needs no more than those."""

import math
from dataclasses import replace

import pytest

import theorytools as tt
from tests.support.cases import seeds
from theorytools.core.quantities import Quantity

classes = tt.spaces.classes


@pytest.fixture(scope="module")
def verdict():
    return tt.check("2 * ldim <= vc + 2", classes(3), where="vc(dual(F)) >= 1", certify=True)


def test_values_and_sides(verdict):
    F, results = verdict.counterexample, verdict.evidence.quantities
    assert list(results) == ["vc(dual(F))", "ldim", "vc"]
    assert (results["ldim"].value, results["vc"].value) == (2, 1)
    assert results["vc(dual(F))"].arguments["F"] == F.dual()
    assert all(result.verify() == {"lower", "upper"} for result in results.values())
    sides = "2 * ldim <= vc + 2 reads 4 <= 3, which is false"
    assert sides in " ".join(str(verdict).split()) and sides in verdict.explain()
    assert "└─" in verdict.explain() and "tikzpicture" in verdict.latex()
    assert r"$\operatorname{Ldim} = 2$" in [
        text.get_text() for text in verdict.draw().axes[0].texts
    ]


@pytest.mark.parametrize(
    "claim", ["ldim <= vc", "max(vc(restrict(F, S)) for S in subsets) >= ldim or td > 9"]
)
def test_a_saved_refutation_verifies_without_a_search(claim, tmp_path, monkeypatch):
    tt.save(tt.check(claim, tt.classes.thresholds(3), certify=True), tmp_path / "v.json")
    monkeypatch.setattr(Quantity, "_search", lambda *_: pytest.fail("a search ran"))
    loaded = tt.load(tmp_path / "v.json")
    assert loaded.verify() == {"example"} and loaded.recomputed() == set()


def test_what_has_no_certificate_is_named(verdict):
    @tt.quantity
    def ones_in_the_table(F):
        return sum(map(sum, F))

    found = tt.find("ones_in_the_table > vc", classes(2), certify=True)
    assert found.verify() == {"example"} and found.recomputed() == {"ones_in_the_table"}
    assert replace(verdict, evidence=None).recomputed() == verdict.evidence.quantities.keys()


def test_changed_evidence_is_refused(verdict):
    evidence, results = verdict.evidence, verdict.evidence.quantities
    other = tt.littlestone_dimension.solve(tt.classes.cube(2), certify=True)
    wrong = [
        replace(evidence, quantities=results | {"ldim": other}),
        replace(evidence, quantities=results | {"ldim": results["vc"]}),
        replace(evidence, quantities=results | {"td": results["vc"]}),
        replace(evidence, comparisons=(replace(evidence.comparisons[0], left=7),)),
    ]
    for changes in ({}, {"checker": None}, {"witness": None, "proof": None}):
        raised = replace(results["ldim"], lower=3, upper=3, **changes)
        wrong.append(replace(evidence, quantities=results | {"ldim": raised}, comparisons=()))
    for changed in wrong:
        with pytest.raises(tt.CertificateError):
            replace(verdict, evidence=changed).verify()


@pytest.mark.parametrize(("text", "lower", "upper"), [("ldim", 2, 2), ("ldim", 1, 2), ("td", 7, 7)])
def test_a_false_value_is_refused_though_the_claim_does_not_need_it(text, lower, upper):
    """Both are 3 on the cube. A tree of depth 2 refutes the claim, and td is never reached."""
    verdict = tt.check("ldim <= 0 and td <= 9", tt.classes.cube(3), certify=True)
    results = verdict.evidence.quantities
    tree = tt.Tree([[0], [1, 1]][:lower]) if text == "ldim" else None
    bare = replace(results[text], witness=tree, proof=None)

    def stating(result):
        evidence = replace(verdict.evidence, quantities=results | {text: result}, comparisons=())
        return replace(verdict, evidence=evidence)

    assert stating(replace(bare, witness=results[text].witness)).verify() == {"example"}
    with pytest.raises(tt.CertificateError, match="another value"):
        stating(replace(bare, lower=lower, upper=upper)).verify()


@pytest.fixture
def only_needed_sides(monkeypatch):
    """No value comes in the time that every verdict gets, as if each were hard."""
    monkeypatch.setattr("theorytools.claims.search.evidence._add_values", lambda *_: None)


@pytest.mark.parametrize(
    ("condition", "with_proofs"),
    [
        ("vc >= 2", set()),
        ("not 2 - ldim / 2 > 1 and td <= 9", set()),
        ("sqrt(2) * star > rtd + 1", set()),
        ("weak_packing(z, 0) >= zero_cover(z) - 9", set()),
        ("vc < ldim", {"vc"}),
        ("vc != 3 and rtd == 2", {"vc", "rtd"}),
        ("2^vc <= 4 * ldim", {"vc"}),
        ("all(vc >= k if k < 3 else vc < k for k in range(5))", {"vc"}),
    ],
)
def test_only_the_sides_that_the_claim_uses_are_certified(
    condition, with_proofs, only_needed_sides, monkeypatch, tmp_path
):
    tree = {"z": tt.Tree([[3], [1, 5]])} if "z" in condition else {}
    found = tt.find(condition, tt.classes.intervals(7), certify=True, **tree)
    results = found.evidence.quantities
    assert {text for text, result in results.items() if result.proof is not None} == with_proofs
    tt.save(found, tmp_path / "v.json")
    monkeypatch.setattr(Quantity, "_search", lambda *_: pytest.fail("a search ran"))
    loaded = tt.load(tmp_path / "v.json")
    assert loaded.verify() == {"example"} and loaded.recomputed() == set()


def test_a_side_that_is_needed_is_never_taken_on_trust(only_needed_sides):
    found = tt.find("vc >= 1", tt.classes.intervals(7), certify=True)
    result = replace(found.evidence.quantities["vc"], lower=1, upper=1)
    result = replace(result, witness=tt.vc_dimension.solve(found.example.restrict([0])).witness)

    def reworded(claim):
        evidence = replace(found.evidence, quantities={"vc": result}, comparisons=())
        summary = found.summary.replace(found.claim, claim)
        return replace(found, claim=claim, summary=summary, evidence=evidence)

    with pytest.raises(tt.CertificateError):
        reworded("vc <= 1").verify()
    result = replace(result, upper=math.inf)
    assert reworded("vc <= 2").recomputed() == {"vc"}
    with pytest.raises(tt.CertificateError, match="does not give this verdict"):
        reworded("vc <= 1").verify()


def test_one_sided_evidence_agrees_with_plain_arithmetic(only_needed_sides):
    for rng in seeds(40):
        F = tt.classes.random(rng.randint(2, 12), 4, seed=rng.randrange(1000))
        values = {name: tt.evaluate(name, F) for name in ("vc", "ldim", "rtd", "star")}
        a, b, c = rng.choices(list(values), k=3)
        left = rng.choice([f"{a} - {b}", f"-{a} * 2 + {b}", f"{a} * {b}", f"{a} / -2", f"1 - -{a}"])
        text = f"{left} {rng.choice(['<', '<=', '>', '>=', '==', '!='])} {c} - {rng.randint(0, 3)}"
        verdict = (tt.find if eval(text, {}, values) else tt.check)(text, F, certify=True)
        assert verdict.verify() == {"example"} and verdict.recomputed() == set()


def test_quantities_that_were_computed_in_batches_are_named():
    claim = "max(vc(restrict(F, S)) for S in subsets) >= 2"
    assert tt.check(claim, tt.classes.thresholds(5), certify=True).recomputed() == set()
    assert tt.check(claim, tt.classes.thresholds(9)).recomputed() == {"vc(restrict(F, S))"}
