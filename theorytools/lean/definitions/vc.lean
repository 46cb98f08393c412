-- needs: definitions/paths
/-- F takes every pattern of signs on some d points. The VC dimension is the largest such d. -/
def ShattersSet {X : Type} (F : Class X) (d : Nat) : Prop :=
  ∃ z : Nat → X, ∀ ε ∈ paths d, ∃ f ∈ F, ∀ t < d, f (z t) = sign ε[t]!
