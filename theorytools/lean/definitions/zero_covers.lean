-- needs: definitions/paths
/-- F has a 0-cover of k trees on the tree z of depth n (Sridharan, after Definition 26). -/
def HasZeroCover {X : Type} (F : Class X) (z : Tree X) (n k : Nat) : Prop :=
  ∃ V : List (Tree Rat), V.length = k ∧
    ∀ f ∈ F, ∀ ε ∈ paths n, ∃ v ∈ V, ∀ t < n, v (ε.take t) = f (z (ε.take t))
