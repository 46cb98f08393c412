/-! Finite sums of rational numbers. -/
namespace Sums
variable {A B : Type} {L : List A} {f g : A → Rat}

theorem le (h : ∀ a ∈ L, f a ≤ g a) : (L.map f).sum ≤ (L.map g).sum := by
  induction L with
  | nil => simp
  | cons a L ih =>
    have := ih fun b hb => h b (.tail _ hb)
    have := h a (.head _)
    simp only [List.map_cons, List.sum_cons]
    grind

theorem add : (L.map fun a => f a + g a).sum = (L.map f).sum + (L.map g).sum := by
  induction L <;> simp only [List.map, List.sum_cons, List.sum_nil] <;> grind

theorem mul (c : Rat) : (L.map fun a => c * f a).sum = c * (L.map f).sum := by
  induction L <;> simp only [List.map, List.sum_cons, List.sum_nil] <;> grind

theorem const (c : Rat) : (L.map fun _ => c).sum = L.length * c := by
  induction L <;> simp [Rat.natCast_add] <;> grind

theorem swap {K : List B} (f : A → B → Rat) :
    (L.map fun a => (K.map (f a)).sum).sum = (K.map fun b => (L.map (f · b)).sum).sum := by
  induction L with
  | nil => simp [const]
  | cons a L ih => simp only [List.map_cons, List.sum_cons, add, ih]

theorem split (p : A → Bool) :
    (L.map f).sum = ((L.filter p).map f).sum + ((L.filter (!p ·)).map f).sum := by
  induction L with
  | nil => simp [Rat.add_zero]
  | cons a L ih => cases h : p a <;> simp [h, ih] <;> grind
end Sums
