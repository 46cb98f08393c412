-- needs: definitions/covers
/-- There is a cover of k trees g(z), with each g in F. -/
def HasProperCover {X : Type} (F : Class X) (z : Tree X) (n : Nat) (norm : Norm) (α : Rat)
    (k : Nat) : Prop :=
  ∃ G ⊆ F, G.length = k ∧ IsCover F z n norm α (G.map (· ∘ z))
