"""Lean rejects a file that is changed so as to be false, whichever side is the false one."""

from copy import copy

import theorytools as tt
from tests.lean.support import accepted, needs_lean
from theorytools.lean.document import Theorem
from theorytools.lean.export import bounds_of
from theorytools.lean.syntax import term

pytestmark = needs_lean

# Tables of one shape, on which every quantity below differs.
SINGLETONS = tt.FunctionClass(["000", "100", "010", "001"])
SQUARE = tt.FunctionClass(["000", "100", "010", "110"])
NEAR, FAR = tt.LearningProblem([[0, 1], [1, 0]]), tt.LearningProblem([[0, 2], [2, 0]])


def pairs():
    def at_each_point(points, labels):
        return ([{x: y} for y in labels] for x in points)

    shapes = tt.define.tree, tt.define.queries, tt.define.shattering
    for q, *arguments in [
        (tt.littlestone_dimension,),
        (tt.vc_dimension,),
        (tt.sequential_fat_shattering_dimension, 1),
        (tt.fat_shattering_dimension, 1),
        (tt.sequential_rademacher_complexity, 2),
        (tt.rademacher_complexity, 2),
        *((shape(at_each_point),) for shape in shapes),
    ]:
        yield [q.solve(F, *arguments, certify=True) for F in (SINGLETONS, SQUARE)]
    for randomized in (False, True):
        yield [tt.minimax_regret.solve(problem, 2, randomized) for problem in (NEAR, FAR)]


def one_side(result, other):
    """A theorem with just that side of the result which is false of the other one."""
    theorem = Theorem(native=False)
    bounds = bounds_of(theorem, result)
    assert result.value != other.value
    value = term(result.value)
    if (result.value > other.value) == bounds.largest:
        theorem.statement, theorem.proof = f"{bounds.holds} {value}", bounds.attained.proof
    else:
        relation = "≤" if bounds.largest else "≥"
        theorem.statement = f"∀ w, {bounds.holds} w → w {relation} {value}"
        theorem.proof = bounds.limit.proof
    return theorem


def changed(theorem, **parts):
    forged = copy(theorem)
    vars(forged).update(parts)
    return forged


def test_a_changed_class_value_or_certificate_is_rejected():
    true, false = [], []
    for first, second in pairs():
        both = one_side(first, second), one_side(second, first)
        true += both
        for theorem, result in zip(both, (second, first)):
            other = Theorem(native=False)
            bounds_of(other, result)
            # The other class under this proof; then with its own certificate and a wrong value.
            false.append(changed(theorem, stated=other.stated))
            false.append(changed(theorem, stated=other.stated, certificates=other.certificates))
    # A strategy that claims too low a bound, in the statement and the certificate alike.
    honest = tt.littlestone_dimension.solve(SQUARE, certify=True)
    bounds = bounds_of(cheat := Theorem(native=False), honest)
    cheat.statement = f"∀ w, {bounds.holds} w → w ≤ 1"
    cheat.proof = bounds.limit.proof.replace("cert_bounds 2", "cert_bounds 1")
    assert cheat.certificates[-1].endswith(" 2 .nil)") and "cert_bounds 1" in cheat.proof
    cheat.certificates[-1] = cheat.certificates[-1].replace(" 2 .nil)", " 1 .nil)")
    false.append(cheat)
    assert accepted(true + false) == [True] * len(true) + [False] * len(false)
