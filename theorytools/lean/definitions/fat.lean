-- needs: definitions/paths
/-- F α-shatters some sample of size d (Sridharan, Definition 13).
The fat-shattering dimension at scale α is the largest such d. -/
def FatShattersSet {X : Type} (F : Class X) (α : Rat) (d : Nat) : Prop :=
  ∃ (z : Nat → X) (s : Nat → Rat), ∀ ε ∈ paths d, ∃ f ∈ F, ∀ t < d,
    sign ε[t]! * (f (z t) - s t) ≥ α / 2
