-- needs: definitions/norms
/-- Some k functions of F are strongly α-separated on the tree z of depth n: on one path, every
two are far apart (Sridharan, Definition 28). -/
def HasStrongPacking {X : Type} (F : Class X) (z : Tree X) (n : Nat) (norm : Norm) (α : Rat)
    (k : Nat) : Prop :=
  ∃ V ⊆ F, V.length = k ∧ V.Nodup ∧
    ∃ ε ∈ paths n, ∀ f ∈ V, ∀ g ∈ V, g ≠ f → ¬ Close norm α n ε (f ∘ z) (g ∘ z)
