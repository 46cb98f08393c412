-- needs: definitions/paths
/-- F shatters some tree of depth d (Sridharan, Definition 24).
The Littlestone dimension is the largest such d. -/
def ShattersTree {X : Type} (F : Class X) (d : Nat) : Prop :=
  ∃ z : Tree X, ∀ ε ∈ paths d, ∃ f ∈ F, ∀ t < d, f (z (ε.take t)) = sign ε[t]!
