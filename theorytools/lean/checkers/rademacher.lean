-- needs: definitions/rademacher checkers/positions
namespace Rademacher
variable {X : Type} {m : Nat}

/-- The sum over the paths of the best score, if each f starts with `s f`. -/
def total (F : Class X) (s : (X → Rat) → Rat) (z : Tree X) (n : Nat) : Rat :=
  ((paths n).map fun ε => largest (F.map fun f => s f + signedSum f z ε)).sum

theorem total_zero (F : Class X) (s z) : total F s z 0 = largest (F.map s) := by
  simp [total, paths, signedSum, Rat.add_zero]

theorem total_succ (F : Class X) (s z n) : total F s z (n + 1) =
    total F (fun f => sign false * f (z []) + s f) (fun ε => z (false :: ε)) n +
    total F (fun f => sign true * f (z []) + s f) (fun ε => z (true :: ε)) n := by
  have step (f b ε) : s f + signedSum f z (b :: ε) =
      sign b * f (z []) + s f + signedSum f (fun ε => z (b :: ε)) ε := by
    rw [Rat.add_comm _ (s f), Rat.add_assoc]
    simp [signedSum, List.range_succ_eq_map, Function.comp_def]
  have append (a b : List Rat) : (a ++ b).sum = a.sum + b.sum := by
    induction a <;> simp [Rat.zero_add, Rat.add_assoc, *]
  simp only [total, paths, List.map_append, append, List.map_map, Function.comp_def, step]

theorem average_le {F : Class X} {n per z b v} (h : total F (fun _ => 0) z n ≤ b)
    (ok : 0 < 2 ^ n * per ∧ b / (2 ^ n * per) ≤ v) : rademacher F n per z ≤ v := by
  simp only [total, Rat.zero_add] at h
  exact Rat.le_trans (Rat.mul_le_mul_of_nonneg_right h (Rat.le_of_lt (Rat.inv_pos.2 ok.1))) ok.2

def gain (f : Fin m → Rat) (move : Fin m × Bool) : Rat := sign move.2 * f move.1

def checkTrees (F : Class (Fin m)) : Position Unit → List (List (Position Unit)) → Bool :=
  Position.checkGame F gain ((List.finRange m).flatMap fun x => [(x, false), (x, true)])
    (fun move => 2 * move.1.val + move.2.toNat) (fun scores v => largest scores ≤ v)
    (fun _ w v => (List.finRange m).all fun x => w (x, false) + w (x, true) ≤ v)

theorem trees {F : Class (Fin m)} {n per v} (start rest) (ok : checkTrees F start rest = true)
    (size : rest.length = n ∧ 0 < 2 ^ n * per ∧ start.bound / (2 ^ n * per) ≤ v) (w : Rat) :
    RademacherOfTree F n per w → w ≤ v := by
  rintro ⟨z, rfl⟩
  refine average_le (size.1 ▸ Position.sound
    (fun k past b => ∀ z, total F (Position.score gain · past) z k ≤ b) ?_ ?_ ?_ ok z) size.2
  · rintro ⟨x, _ | _⟩ <;> exact List.mem_flatMap.2 ⟨x, List.mem_finRange x, by simp⟩
  · exact fun past v h z => total_zero .. ▸ of_decide_eq_true h
  · intro k past _ w v h later z
    rw [total_succ]
    exact Rat.le_trans (Rat.le_trans (Rat.add_le_add_right.2 (later (z [], false) _))
      (Rat.add_le_add_left.2 (later (z [], true) _)))
      (of_decide_eq_true (List.all_eq_true.1 h (z []) (List.mem_finRange _)))

/-! The order of a sample is immaterial, so it is enough to go through the sorted ones. -/

def onSample (F : Class X) : List X → ((X → Rat) → Rat) → Rat
  | [], s => largest (F.map s)
  | x :: S, s => onSample F S (fun f => sign false * f x + s f) +
      onSample F S (fun f => sign true * f x + s f)

theorem total_constant (F : Class X) (n : Nat) :
    ∀ z s, total F s (constant z) n = onSample F ((List.range n).map z) s := by
  induction n with
  | zero => exact fun _ _ => total_zero ..
  | succ n ih =>
    intro z s
    simp only [List.range_succ_eq_map, List.map_cons, List.map_map, onSample, ← ih, total_succ]
    rfl

theorem reorder (F : Class X) {S S' : List X} (perm : S.Perm S') : onSample F S = onSample F S' := by
  induction perm with
  | nil => rfl
  | cons _ _ ih => funext s; simp only [onSample, ih]
  | swap x y =>
    funext s
    have (a b : Rat) : (fun f => a * f x + (b * f y + s f)) = fun f => b * f y + (a * f x + s f) :=
      funext fun _ => Rat.add_left_comm ..
    simp only [onSample, this]
    grind
  | trans _ _ first second => exact first.trans second

def allSorted : Nat → Nat → (List (Fin m) → Bool) → Bool
  | 0, _, test => test []
  | k + 1, least, test => (List.finRange m).all fun x =>
    x.val < least || allSorted k x fun S => test (x :: S)

theorem allSorted_sound (S : List (Fin m)) : ∀ least test, S.Pairwise (·.val ≤ ·.val) →
    (∀ x ∈ S, least ≤ x.val) → allSorted S.length least test = true → test S = true := by
  induction S with
  | nil => exact fun _ _ _ _ h => h
  | cons x S ih =>
    intro least test sorted above h
    have ⟨first, sorted⟩ := List.pairwise_cons.1 sorted
    have := List.all_eq_true.1 h x (List.mem_finRange x)
    simp only [Bool.or_eq_true, decide_eq_true_eq] at this
    exact ih x _ sorted first (this.resolve_left (Nat.not_lt.2 (above x (.head _))))

theorem samples {F : Class (Fin m)} {n per v} (b : Rat)
    (ok : allSorted n 0 (fun S => onSample F S (fun _ => 0) ≤ b) = true)
    (size : 0 < 2 ^ n * per ∧ b / (2 ^ n * per) ≤ v) (w : Rat) :
    RademacherOfSample F n per w → w ≤ v := by
  rintro ⟨z, rfl⟩
  refine average_le ?_ size
  rw [total_constant, ← reorder F (List.mergeSort_perm _ (·.val ≤ ·.val))]
  refine of_decide_eq_true (allSorted_sound _ 0 (fun S => onSample F S (fun _ => 0) ≤ b) ?_
    (by simp) (by simpa using ok))
  exact (List.pairwise_mergeSort (by simp only [decide_eq_true_eq]; omega)
    (by simp only [Bool.or_eq_true, decide_eq_true_eq]; omega) _).imp of_decide_eq_true
end Rademacher
