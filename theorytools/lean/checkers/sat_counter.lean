-- needs: checkers/sat
/-! A sequential counter, added to any encoding. It says that `goal` of the variables in row 0 are
true. Row r of the encoding becomes row 2r + 1, and (2j, i) says that j of the first i are true. -/
namespace Sat
inductive Counted (R : Type) where
  | goal
  | start (j : Nat)
  | atMostOneMore (i j : Nat)
  | oneMoreIfTrue (i j : Nat)
  | other (reason : R)

def Encoding.atLeast {R : Type} (E : Encoding R) (order : List Nat) (goal : Nat) :
    Encoding (Counted R) where
  width := E.width
  valid
    | .other r => E.valid r
    | _ => true
  clause
    | .goal => [⟨true, 2 * goal, order.length⟩]
    | .start j => [⟨false, 2 * (j + 1), 0⟩]
    | .atMostOneMore i j => [⟨false, 2 * (j + 1), i + 1⟩, ⟨true, 2 * j, i⟩]
    | .oneMoreIfTrue i j => [⟨false, 2 * j, i + 1⟩, ⟨true, 2 * j, i⟩, ⟨true, 1, order.getD i 0⟩]
    | .other r => (E.clause r).map fun l => ⟨l.positive, 2 * l.row + 1, l.column⟩

theorem Proof.count_lt {R : Type} {P : Proof (Counted R)} {E : Encoding R} {order goal}
    (h : P.Refutes (E.atLeast order goal)) (M : Nat → Nat → Prop)
    (given : ∀ r, E.valid r = true → Satisfies M (E.clause r))
    (x : Nat → Bool) (first : ∀ i, x i = true → M 0 i) : order.countP x < goal := by
  refine Nat.lt_of_not_le fun enough => P.sound h
    (fun a i => if a % 2 = 0 then a / 2 ≤ (order.take i).countP x else M (a / 2) i) ?_
  have next (i : Nat) : (order.take (i + 1)).countP x ≤
      (order.take i).countP x + if x (order.getD i 0) then 1 else 0 := by
    rw [List.take_add_one, List.getD_eq_getElem?_getD]
    cases order[i]? <;> simp [List.countP_cons]
  rintro (_ | j | ⟨i, j⟩ | ⟨i, j⟩ | r) valid
  · simpa [Satisfies, Encoding.atLeast]
  · simp [Satisfies, Encoding.atLeast]
  · have := next i
    simp [Satisfies, Encoding.atLeast]
    split at this <;> omega
  · have := next i
    have := first (order.getD i 0)
    simp [Satisfies, Encoding.atLeast]
    grind
  · obtain ⟨l, mem, holds⟩ := given r valid
    refine ⟨_, List.mem_map_of_mem mem, ?_⟩
    simpa [show (2 * l.row + 1) / 2 = l.row by omega]
end Sat
