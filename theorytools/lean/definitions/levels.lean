-- needs: definitions/paths
/-- The tree with these levels. Each lists its values from left to right, -1 before +1. -/
def treeOf {X : Type} [Inhabited X] (levels : List (List X)) : Tree X :=
  fun ε => (levels.getD ε.length []).getD (ε.foldl (fun i b => 2 * i + b.toNat) 0) default
