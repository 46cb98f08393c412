/-- The functions of F that satisfy p, as a number with one digit in base 2^w for each function.
Intersection is then `&&&`, and the size is the sum of the digits: the remainder by 2^w - 1. -/
def mask {A : Type} (w : Nat) (p : A → Bool) : List A → Nat
  | [] => 0
  | f :: F => 2 ^ w * mask w p F + (p f).toNat

section
variable {A : Type} {w : Nat} {F : List A}

theorem mask_and (h : F.length + 1 < 2 ^ w) (p q : A → Bool) :
    mask w p F &&& mask w q F = mask w (fun f => q f && p f) F := by
  induction F with
  | nil => simp [mask]
  | cons f F ih =>
    have digit (b : Bool) : b.toNat < 2 ^ w := by have := b.toNat_le; omega
    apply Nat.eq_of_testBit_eq
    intro i
    simp only [mask, ← ih (by simp at h; omega), Nat.testBit_and,
      Nat.testBit_two_pow_mul_add _ (digit _)]
    split
    · cases p f <;> cases q f <;> simp
    · rfl

theorem mask_size (h : F.length + 1 < 2 ^ w) (p : A → Bool) :
    mask w p F % (2 ^ w - 1) = (F.filter p).length := by
  obtain ⟨M, hM⟩ : ∃ M, 2 ^ w = M + 1 := ⟨2 ^ w - 1, by omega⟩
  have sum (G : List A) : ∃ k, mask w p G = M * k + (G.filter p).length := by
    induction G with
    | nil => exact ⟨0, rfl⟩
    | cons f G ih =>
      obtain ⟨k, hk⟩ := ih
      refine ⟨mask w p G + k, ?_⟩
      rw [mask, hM, Nat.succ_mul, Nat.mul_add, List.filter_cons]
      cases p f <;> simp <;> omega
  obtain ⟨k, hk⟩ := sum F
  have := F.length_filter_le p
  rw [hk, hM, Nat.add_sub_cancel, Nat.mul_add_mod, Nat.mod_eq_of_lt (by omega)]

theorem mask_disjoint (h : F.length + 1 < 2 ^ w) {p q : A → Bool}
    (empty : mask w p F &&& mask w q F = 0) : ∀ f ∈ F, p f → q f → False := by
  have := mask_size h fun f => q f && p f
  rw [← mask_and h, empty, Nat.zero_mod] at this
  intro f hf hp hq
  exact List.filter_eq_nil_iff.1 (List.length_eq_zero_iff.1 this.symm) f hf (by simp [hp, hq])

theorem disjoint_sizes {p q : A → Bool} (h : ∀ f ∈ F, p f → q f → False) :
    (F.filter p).length + (F.filter q).length ≤ F.length := by
  induction F with
  | nil => simp
  | cons f F ih =>
    have := ih fun g hg => h g (.tail _ hg)
    have := h f (.head _)
    cases hp : p f <;> cases hq : q f <;> simp [hp, hq] at this ⊢ <;> omega

theorem filter_true (F : List A) : F = F.filter fun _ => true :=
  (List.filter_eq_self.2 fun _ _ => rfl).symm
end
