"""Findings whose proof in Lean is an argument, since Lean reads no certificate that gives them."""

from ..claims.search.verdicts import Verdict
from ..theorems.sequential import AGAINST_LEMMA_29
from .document import Theorem


def is_against_lemma_29(verdict: Verdict) -> bool:
    """Whether this is the verdict of the library's entry ``cover_below_packing``."""
    ours = "refuted", AGAINST_LEMMA_29["claim"], AGAINST_LEMMA_29["over"]
    return (verdict.status, verdict.claim, verdict.example) == ours


def refute_lemma_29(theorem: Theorem) -> None:
    """The right half of Lemma 29, as printed. The proof takes nothing from a verdict."""
    theorem.use("definitions/covers", "definitions/weak_packings", "checkers/hadamard")
    theorem.note(
        "This is false for p = 1: a least cover is no larger than the largest weak packing "
        "(Sridharan, Lemma 29). The example is hadamard_class() on hadamard_tree(). Nothing is "
        "stated here about cycle_class(), the example in the sup norm."
    )
    theorem.statement = (
        "¬ ∀ (X : Type) (F : Class X) (z : Tree X) (n : Nat) (a : Rat) (N D : Nat), 0 < a →\n"
        "    IsLeast (HasCover F z n (.l 1) a) N → IsLargest (HasWeakPacking F z n (.l 1) a) D →"
        " N ≤ D"
    )
    theorem.proof = (
        "fun general =>\n"
        "  let ⟨N, D, least, largest, less⟩ := Hadamard.packing_lt_cover\n"
        f"  Nat.not_le.2 less (general _ _ _ _ _ N D {theorem.decide} least largest)"
    )
