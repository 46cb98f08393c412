/-- `v` is the largest number with the property `P`. -/
def IsLargest {N : Type} [LE N] (P : N → Prop) (v : N) : Prop := P v ∧ ∀ w, P w → w ≤ v

/-- `v` is the least number with the property `P`. -/
def IsLeast {N : Type} [LE N] (P : N → Prop) (v : N) : Prop := P v ∧ ∀ w, P w → v ≤ w

/-- A finite class of functions on `X`. -/
abbrev Class (X : Type) := List (X → Rat)

/-- The class on the points 0, ..., m - 1 that has a function for each row. -/
def table (m : Nat) (rows : List (List Rat)) : Class (Fin m) :=
  rows.map fun row x => row.getD x 0
