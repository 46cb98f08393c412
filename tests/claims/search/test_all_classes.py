"""Claims about every finite class."""

from dataclasses import replace

import pytest

import theorytools as tt
from tests.support.cases import seeds

classes = tt.spaces.classes


@pytest.mark.parametrize(
    ("expression", "where", "value"),
    [("ldim", "threshold <= 1", 1), ("ldim", "threshold <= 2", 3), ("dual_vc", "vc <= 1", 3)],
)
def test_optima_over_every_class_have_proofs(expression, where, value, tmp_path):
    result = tt.maximize(expression, classes(), where=where, certify=True)
    tt.save(result, tmp_path / "proof.json")
    assert (result.value, tt.load(tmp_path / "proof.json").verify()) == (value, {"lower", "upper"})
    assert "cannot rise when a function or a point is dropped" in result.summary


def test_a_counterexample_may_need_many_points():
    verdict = tt.check("ldim <= 5", classes(), where="vc <= 1")
    assert (verdict.status, len(verdict.counterexample)) == ("refuted", 64)
    assert verdict.verify() == {"example"}
    small = tt.check("ldim <= vc", classes())
    assert (small.counterexample.codes.shape, small.minimality) == ((4, 3), "proved")


@pytest.mark.parametrize(
    ("claim", "where"),
    [
        ("td <= 99", "vc <= 1"),
        ("ldim <= 3", "rtd <= 1 and threshold <= 2"),
        ("vc <= ldim", None),
        ("points <= 5000", None),
        ("vc(dual(F)) <= 3", "vc <= 1"),
        ("vc <= 1", lambda F: len(F) <= 3),
        ("vc <= 9", "ldim <= 1 and vc >= 2"),  # no class meets the premise
    ],
)
def test_nothing_holds_without_a_reduction(claim, where):
    assert tt.check(claim, classes(), where, timeout=0.3).status == "unknown"


def test_an_argument_that_names_a_point_or_a_label_bars_the_reduction():
    verdict = tt.check("eluder(center=0) <= 9", classes(), "size <= 2", timeout=0.3)
    assert verdict.status == "unknown"


def test_witness_sizes_add_within_a_conjunction():
    verdict = tt.find("vc >= 2 and dual_vc >= 2 and size <= 3", classes(), certify=True)
    assert (verdict.status, verdict.verify()) == ("none", {"exhaustion"})
    assert "at most 6 functions on at most 6 points" in verdict.summary


def test_the_reduction_agrees_with_a_sweep_of_all_that_fits():
    """Three functions have at most 8 different columns, and copies change none of these."""
    terms, seen = ["vc", "ldim", "star", "threshold", "dual_vc", "size"], set()
    for rng in seeds(12):
        signs = rng.choices(["<=", ">=", "==", "!=", ">"], k=3)
        parts = [f"{t} {sign} {rng.randint(1, 3)}" for t, sign in zip(rng.sample(terms, 3), signs)]
        condition = rng.choice(["{} and {} and {}", "{} and not ({} and {})"]).format(*parts)
        duals = tt.spaces.subclasses(tt.classes.cube(3))
        expected = tt.find(condition, [G.dual() for G in duals]).status
        assert tt.find(condition, classes(max_size=3)).status == expected, condition
        seen.add(expected)
    assert seen == {"found", "none"}


def test_a_users_declaration_is_named_and_every_size_is_covered():
    declared = {"symmetries": ["points"], "always_finite": True, "monotone": True}

    @tt.quantity(**declared, witness_size=lambda k: (1, k))
    def most_ones(F):
        return max(map(sum, F))

    @tt.quantity(**declared)
    def most_zeros(F):
        return max(row.count(0) for row in F) / 2

    verdict = tt.check("vc <= 1", classes(), where="most_ones <= 1")
    assert verdict.status == "holds"
    assert "what you declared of most_ones" in verdict.summary
    # Copies of a point change these quantities, so no number of points may be skipped.
    narrow = tt.find("ldim >= 2 and most_ones == 2 and most_zeros <= 1/2", classes())
    assert narrow.status == "none"
    assert "at most 5 functions on at most 5 points." in narrow.summary
    beyond = tt.check("most_zeros != 99.25", classes(), timeout=0.3)
    assert beyond.status == "unknown" and "no witness_size" in beyond.summary


def test_a_proof_for_few_points_is_no_proof_for_all():
    finite = tt.check("ldim <= 2", classes(max_points=3), "vc <= 1", certify=True)
    every = tt.check("ldim <= 1", classes(), "threshold <= 1", certify=True)
    assert every.verify() == {"exhaustion"}
    stages = replace(every.proof, stages=finite.proof.stages)
    for changed in (
        replace(every, claim=finite.claim, where=finite.where, proof=stages),
        replace(every, where="threshold <= 2"),
        replace(every, where="threshold <= 1 and td <= 1"),
    ):
        with pytest.raises(tt.CertificateError):
            changed.verify()


def test_a_bound_within_the_reduced_space_is_no_bound_for_all():
    """Beating 1 takes 4 functions on 3 points, where the maximum is 2. In truth there is none."""
    finite = tt.maximize("ldim", classes(3, max_size=4), "vc <= 1", certify=True, method="table")
    one = tt.maximize("ldim", classes(), "vc <= 1 and size <= 2")
    changed = replace(
        one,
        where="vc <= 1",
        upper=finite.value,
        proof=replace(finite.proof, ranges=one.ranges),
        symmetries=finite.symmetries,
        summary=f"The maximum of ldim for {one.scope} whenever vc <= 1 is at least 1.",
    )
    with pytest.raises(tt.CertificateError, match="better case"):
        changed.verify()


def test_what_needs_a_finite_space_is_refused():
    for call in (
        lambda: tt.find_all("vc == 1", classes()),
        lambda: tt.tabulate("vc", classes()),
        lambda: classes().count(),
        lambda: tt.spaces.random_classes(3),
        lambda: tt.check("vc(F) <= vc(G)", F=classes(), G=classes(2)),
        lambda: tt.find("vc == 1", classes(), symmetry="cyclic"),
    ):
        with pytest.raises(ValueError, match="points"):
            call()
