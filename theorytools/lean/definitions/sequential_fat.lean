-- needs: definitions/paths
/-- F α-shatters some tree of depth d (Sridharan, Definition 25).
The sequential fat-shattering dimension at scale α is the largest such d. -/
def FatShattersTree {X : Type} (F : Class X) (α : Rat) (d : Nat) : Prop :=
  ∃ (z : Tree X) (s : Tree Rat), ∀ ε ∈ paths d, ∃ f ∈ F, ∀ t < d,
    sign ε[t]! * (f (z (ε.take t)) - s (ε.take t)) ≥ α / 2
