-- needs: definitions/classes
/-- The class of all φ ∘ f. A function that comes twice is listed once. -/
def image {m : Nat} (φ : Rat → Rat) (F : Class (Fin m)) : Class (Fin m) :=
  (F.map fun f x => φ (f x)).eraseDupsBy fun f g => (List.finRange m).all fun x => f x = g x
