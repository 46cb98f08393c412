"""Refuted claims in Lean."""

import pytest

import theorytools as tt
from tests.lean.support import accepted, assert_proved, needs_lean
from theorytools.lean.export import theorem_of

CONTRACTION = tt.FunctionClass([[0, -2, -2], [-1, 0, 0], [-2, 1, -1], [-2, 0, -2]])


@needs_lean
def test_lean_accepts_refuted_claims():
    @tt.define.queries
    def asking(points, labels):
        return ([{x: y} for y in labels] for x in points)

    three = tt.spaces.classes(3)
    problem = tt.LearningProblem([[0, 1], [1, 0]])
    verdicts = [
        tt.check("seq_rademacher(abs(F), 2) <= seq_rademacher(F, 2)", [CONTRACTION], certify=True),
        tt.check("ldim <= vc", three, certify=True),
        tt.check("asking <= max(ldim, 1)^2 or not size > 1", three, where="vc >= 1", certify=True),
        tt.check("fat(-F, a) < seq_fat(a)/2 + 1/4", three, a=[1], certify=True),
        tt.check("minimax_regret(P, 2) >= 1/2", [problem], certify=True),
        tt.check("size < 4", [CONTRACTION]),
    ]
    assert {verdict.status for verdict in verdicts} == {"refuted"}
    assert_proved(verdicts)


@pytest.mark.parametrize(
    ("claim", "part"),
    [
        ("ldim < log2(size)", "log2"),
        ("rtd < vc", "recursive_teaching_dimension"),
        ("vc(dual(F)) < vc", "dual"),
        ("all(vc(restrict(F, S)) > 9 for S in subsets)", "all"),
        ("vc <= ldim", "holds"),
        (lambda F: False, "Python function"),
    ],
)
def test_the_part_that_cannot_be_exported_is_named(claim, part):
    verdict = tt.check(claim, tt.spaces.classes(2), certify=True)
    with pytest.raises(ValueError, match=f"{part}.* cannot be exported to Lean"):
        verdict.lean()


@needs_lean
def test_the_statement_is_false_if_only_a_class_outside_the_space_refutes_the_claim():
    # The empty class refutes both "size > 4" and "size > 0", and the example only the first.
    honest, forged = (theorem_of(tt.check("size > 4", [CONTRACTION])) for _ in range(2))
    forged.stated[-1] = forged.stated[-1].replace("(4 : Rat)", "(0 : Rat)")
    forged.statement = forged.statement.replace("(4 : Rat)", "(0 : Rat)")
    forged.proof = "fun general => absurd (general [] (by simp) (by simp)) (by decide +kernel)"
    assert honest.statement.startswith("¬ Claim F ∧")
    assert accepted([honest, forged]) == [True, False]


def test_a_number_that_python_computes_is_not_passed_off_as_proved():
    rank = tt.spaces.depending(lambda F: [len(F)], "the rank")
    with pytest.raises(ValueError, match="'r' cannot be exported to Lean; Python code"):
        tt.check("r < 2", [CONTRACTION], r=rank).lean()


def test_a_dimension_of_the_empty_class_is_refused():
    with pytest.raises(ValueError, match="the empty class"):
        tt.check("vc >= 0", [tt.FunctionClass([], points=range(2))], certify=True).lean()
