-- needs: definitions/classes
/-- The signs +1 and -1 are written `true` and `false`. -/
def sign (b : Bool) : Rat := if b then 1 else -1

/-- {±1}ⁿ. The signs of a path `ε` are `ε[0]!`, ..., `ε[n - 1]!`. -/
def paths : Nat → List (List Bool)
  | 0 => [[]]
  | n + 1 => (paths n).map (false :: ·) ++ (paths n).map (true :: ·)

/-- A tree has a value after each sequence of signs (Sridharan, Definitions 1 to 3). Counting
rounds from 0, z_t(ε) is `z (ε.take t)`. A tree of depth n is read only at t < n. -/
abbrev Tree (X : Type) := List Bool → X
