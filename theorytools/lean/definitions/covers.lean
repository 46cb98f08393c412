-- needs: definitions/norms
/-- V is an α-cover of F on the tree z of depth n (Sridharan, Definition 26). -/
def IsCover {X : Type} (F : Class X) (z : Tree X) (n : Nat) (norm : Norm) (α : Rat)
    (V : List (Tree Rat)) : Prop :=
  ∀ f ∈ F, ∀ ε ∈ paths n, ∃ v ∈ V, Close norm α n ε v (f ∘ z)

/-- There is a cover of k trees. The covering number is the least such k. The thesis allows real
values in V. In the sup norm and for p = 1 rational ones do as well, as the constraints are linear
with rational coefficients. For other p they give an upper bound. -/
def HasCover {X : Type} (F : Class X) (z : Tree X) (n : Nat) (norm : Norm) (α : Rat)
    (k : Nat) : Prop :=
  ∃ V, V.length = k ∧ IsCover F z n norm α V
