"""An example carries the results of its quantities, and ``verify`` needs no more than those."""

from dataclasses import replace

import pytest

import theorytools as tt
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
