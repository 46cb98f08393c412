/-! Each definition of a cover or a packing can be met, and can fail. -/
def two : Class (Fin 1) := table 1 [[0], [2]]
def point : Tree (Fin 1) := fun _ => 0

instance {norm α n ε u v} : Decidable (Close norm α n ε u v) := by
  cases norm <;> unfold Close <;> infer_instance
instance {X} {F : Class X} {z n norm α V} : Decidable (IsCover F z n norm α V) := by
  unfold IsCover; infer_instance
instance {m} : DecidableEq (Fin m → Rat) := fun _ _ => decidable_of_iff _ funext_iff.symm

example : HasCover two point 1 (.l 1) 1 1 := ⟨[fun _ => 1], by decide +kernel⟩
example : HasProperCover two point 1 .sup 2 1 := ⟨two.take 1, by decide +kernel⟩
example : HasZeroCover two point 1 2 := ⟨[fun _ => 0, fun _ => 2], by decide +kernel⟩
example : HasWeakPacking two point 1 .sup 1 2 := ⟨two, by decide +kernel⟩
example : HasStrongPacking two point 1 (.l 2) 1 2 := ⟨two, by decide +kernel⟩

theorem both {P : (Fin 1 → Rat) → List Bool → Tree Rat → Prop} {v}
    (h : ∀ f ∈ two, ∀ ε ∈ paths 1, ∃ u ∈ [v], P f ε u) :
    P (fun _ => 0) [true] v ∧ P (fun _ => 2) [true] v :=
  ⟨by simpa using h _ (by decide +kernel) [true] (by decide),
    by simpa using h _ (by decide +kernel) [true] (by decide)⟩

example : ¬ HasCover two point 1 .sup (1 / 2) 1
  | ⟨[v], _, h⟩ => by
    have low := (both h).1 0 (by omega)
    have high := (both h).2 0 (by omega)
    grind [Rat.abs]
example : ¬ HasZeroCover two point 1 1
  | ⟨[_], _, h⟩ => absurd (((both h).1 0 (by omega)).symm.trans ((both h).2 0 (by omega))) (by decide)
example : ¬ HasProperCover two point 1 .sup 1 1
  | ⟨[g], sub, _, h⟩ =>
    (by decide +kernel : ∀ g ∈ two, ¬ IsCover two point 1 .sup 1 [g ∘ point]) g (sub (.head _)) h

theorem close : ∀ f ∈ two, ∀ g ∈ two, ∀ ε ∈ paths 1, Close .sup 2 1 ε (f ∘ point) (g ∘ point) := by
  decide +kernel
example : ¬ HasWeakPacking two point 1 .sup 2 2
  | ⟨[f, g], sub, _, nodup, h⟩ =>
    let ⟨ε, hε, far⟩ := h f (by simp)
    far g (by simp) (by grind) (close f (sub (by simp)) g (sub (by simp)) ε hε)
example : ¬ HasStrongPacking two point 1 .sup 2 2
  | ⟨[f, g], sub, _, nodup, ε, hε, far⟩ =>
    far f (by simp) g (by simp) (by grind) (close f (sub (by simp)) g (sub (by simp)) ε hε)

/-! Deciding a definition as it is written, by trying each candidate for its `∃ V`. -/
def sublists {A : Type} : List A → List (List A)
  | [] => [[]]
  | a :: L => sublists L ++ (sublists L).map (a :: ·)

def among {A : Type} {P : A → Prop} (definition : Prop) (_ : definition = ∃ V, P V)
    [DecidablePred P] (candidates : List A) : Bool := candidates.any (P ·)
