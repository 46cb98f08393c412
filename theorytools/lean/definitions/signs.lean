-- needs: definitions/classes
/-- A binary class with +1 in the place of the label `high`, and -1 in that of the other. -/
def signs {X : Type} (high : Rat) (F : Class X) : Class X :=
  F.map fun f x => if f x = high then 1 else -1
