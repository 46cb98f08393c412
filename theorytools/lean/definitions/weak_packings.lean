-- needs: definitions/norms
/-- Some k functions of F are α-separated on the tree z of depth n: each has a path on which it
is far from all the others (Sridharan, Definition 27). -/
def HasWeakPacking {X : Type} (F : Class X) (z : Tree X) (n : Nat) (norm : Norm) (α : Rat)
    (k : Nat) : Prop :=
  ∃ V ⊆ F, V.length = k ∧ V.Nodup ∧
    ∀ f ∈ V, ∃ ε ∈ paths n, ∀ g ∈ V, g ≠ f → ¬ Close norm α n ε (f ∘ z) (g ∘ z)
