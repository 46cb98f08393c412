"""Comparisons that ask ``at_least`` in the place of a value."""

import pytest

import theorytools as tt
from tests.support.cases import seeds
from theorytools.claims.language import at_least, evaluation
from theorytools.claims.search import cases
from theorytools.core.run import Run

asked = []


@pytest.fixture(autouse=True)
def own_quantities():
    @tt.quantity
    def grudging(run: Run[int], F):
        """The size. It proves no more than it is asked."""
        run.tick()
        asked.append(run.target)
        if run.target is not None and run.target <= len(F):
            run.bound_below(run.target)
        elif run.target is not None:
            run.bound_above(run.target - 1)
        run.exactly(len(F))

    @tt.quantity
    def endless(run: Run[int], F):
        """It is 1 for a single function, and else never gets past the bounds 1 and 3."""
        run.bound_below(1)
        run.bound_above(3 if len(F) > 1 else 1)
        while not run.exact:
            run.tick()


@pytest.fixture(autouse=True)
def no_glance(monkeypatch):
    monkeypatch.setattr(at_least, "GLANCE_SECONDS", 0)


def test_verdicts_and_slacks_are_those_of_the_exact_values(monkeypatch):
    others = ["vc", "size", "2", "0", "(-3/2)", "log2(size)", "sqrt(2)", "inf", "20", "nctd"]
    forms = ["({q} + {})", "({} - {q})", "({q} - {})", "({} * {q})", "({q} / {})", "({} / {q})"]
    forms += ["(-{q})", "{q}", "{q}"]
    seen = set()
    for rng in seeds(120):
        side = rng.choice(["grudging", "grudging", "ldim", "rtd"])
        for _ in range(rng.randint(0, 2)):
            side = rng.choice(forms).format(rng.choice(others), q=side)
        sides = rng.sample([side, rng.choice(others)], 2)
        claim = f" {rng.choice(['<', '<=', '<=', '>', '>=', '>=', '==', '!='])} ".join(sides)
        over = list(tt.spaces.random_classes(8, seed=rng.randrange(99), points=3))
        found = tt.check(claim, over)
        with monkeypatch.context() as patch:
            patch.setattr(evaluation, "costliest", lambda node: None)
            expected = tt.check(claim, over)
        assert (found.summary, found.tight) == (expected.summary, expected.tight), claim
        assert [s.case for s in found.slacks] == [s.case for s in expected.slacks], claim
        seen.add(expected.status)
    assert seen == {"holds", "refuted", "unknown"}


def test_a_value_is_found_only_for_a_slack_that_may_be_the_least():
    tt.settings.threads = 1
    asked.clear()
    verdict = tt.check("2 * grudging - 1 > vc - 2", [tt.classes.cube(n) for n in range(1, 6)])
    assert (verdict.status, verdict.slacks[0].least, verdict.unmeasured) == ("holds", 4, 0)
    assert asked.count(None) == 1
    asked.clear()
    assert tt.find("grudging == 3", tt.spaces.classes(2)).verify() == {"example"}
    assert asked.count(None) == 1  # for the evidence of the example


def test_a_slack_that_is_too_costly_is_left_out_and_the_verdict_stands(monkeypatch, tmp_path):
    F = tt.classes.cube(2)
    assert tt.check("endless > 3", F).status == "refuted"
    assert tt.check("endless <= 2", F, timeout=0.01).status == "unknown"
    monkeypatch.setattr(cases, "SLACK_SECONDS", (0.05, 0.05))
    verdict = tt.check("endless <= vc + 1", [F.take([0]), F])
    assert (verdict.status, verdict.unmeasured, verdict.slacks[0].ties) == ("holds", 1, 1)
    assert "too costly or too vague to find in 1 case" in verdict.summary
    tt.save(verdict, tmp_path / "verdict.json")
    assert tt.load(tmp_path / "verdict.json").unmeasured == 1
    verdict = tt.check("endless <= vc + 2", [F.take([0]), F], where="size > 1 or endless == 1")
    assert (verdict.status, verdict.unmeasured, verdict.slacks[0].least) == ("holds", 0, 1)
