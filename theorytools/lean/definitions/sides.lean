-- needs: definitions/nodes
/-- The side of the functions that take one of the listed labels at each listed point. -/
def labelled {X : Type} (allowed : List (X × List Rat)) (weight : Rat) : Side (X → Rat) :=
  ⟨fun f => allowed.all fun (x, labels) => f x ∈ labels, weight⟩

/-- The side of the functions in these rows of F, counted from 0. -/
def oneOf {m : Nat} (F : Class (Fin m)) (rows : List Nat) (weight : Rat) : Side (Fin m → Rat) :=
  ⟨fun f => rows.any fun i => F[i]?.any fun g => (List.finRange m).all fun x => f x = g x, weight⟩
