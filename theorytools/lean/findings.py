"""Findings whose proof in Lean is an argument, since no certificate of a search gives them."""

from .document import Theorem, assemble


def lemma_29() -> str:
    """A Lean file that refutes the right half of Sridharan's Lemma 29, as printed, for p = 1."""
    theorem = Theorem(native=False)
    theorem.use("definitions/covers", "definitions/weak_packings", "checkers/hadamard")
    theorem.note("This is false: a least cover is no larger than the largest weak packing.")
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
    return assemble([theorem], native=False)
