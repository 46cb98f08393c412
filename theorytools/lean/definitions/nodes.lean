-- needs: definitions/classes
/-- A side says which functions are on it, and has a weight. A node is a list of sides. -/
structure Side (A : Type) where
  on : A → Bool
  weight : Rat

abbrev Node (A : Type) := List (Side A)
