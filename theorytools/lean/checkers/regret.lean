-- needs: definitions/regret checkers/positions
/-! A learner's strategy bounds the value from above, and an adversary's from below. -/
namespace Regret

instance {B : Type} (q : List (B × Rat)) : Decidable (IsDistribution q) :=
  inferInstanceAs (Decidable (_ ∧ _))

section
variable {B C : Type} {q : List (B × Rat)}

theorem expect_cons (e) (g : B → Rat) : expectation (e :: q) g = e.2 * g e.1 + expectation q g := rfl

theorem expect_le (h : ∀ e ∈ q, 0 ≤ e.2) {g g' : B → Rat} (le : ∀ x, g x ≤ g' x) :
    expectation q g ≤ expectation q g' := by
  induction q with
  | nil => exact Rat.le_refl
  | cons e q ih =>
    exact Rat.le_trans (Rat.add_le_add_right.2 (Rat.mul_le_mul_of_nonneg_left (le _) (h e (.head _))))
      (Rat.add_le_add_left.2 (ih fun e he => h e (.tail _ he)))

theorem expect_linear (a c : Rat) (g g' : B → Rat) : expectation q (fun x => a * g x + g' x + c) =
    a * expectation q g + expectation q g' + c * (q.map (·.2)).sum := by
  induction q with
  | nil => simp [expectation, Rat.add_zero]
  | cons e q ih => simp only [expect_cons, ih, List.map_cons, List.sum_cons]; grind

theorem expect_const (c : Rat) : expectation q (fun _ => c) = (q.map (·.2)).sum * c := by
  induction q with
  | nil => simp [expectation]
  | cons e q ih => simp only [expect_cons, ih, List.map_cons, List.sum_cons, Rat.add_mul]

theorem expect_swap (p : List (C × Rat)) (g : B → C → Rat) :
    expectation p (fun y => expectation q (g · y)) = expectation q fun x => expectation p (g x) := by
  induction q with
  | nil => exact (expect_const 0).trans (Rat.mul_zero _)
  | cons e q ih =>
    simpa [expect_cons, ih, Rat.add_zero] using
      expect_linear (q := p) e.2 0 (g e.1) fun y => expectation q (g · y)
end

variable {a b : Nat} (loss : Fin a → Fin b → Rat) (comparators : List (Fin a)) (randomized : Bool)

def checkLearner :
    Position (List (Fin a × Rat)) → List (List (Position (List (Fin a × Rat)))) → Bool :=
  Position.checkGame comparators (fun h z => -loss h z) (List.finRange b) Fin.val
    (fun scores v => scores.all (· ≤ v))
    (fun q w v => IsDistribution q ∧ (randomized ∨ q.length = 1) ∧
      ∀ z ∈ List.finRange b, expectation q (loss · z) + w z ≤ v)

/-- Against a deterministic learner the adversary answers the hypothesis, and needs no plan. -/
def checkAdversary :
    Position (List (Fin b × Rat)) → List (List (Position (List (Fin b × Rat)))) → Bool :=
  Position.checkGame comparators (fun h z => -loss h z) (List.finRange b) Fin.val
    (fun scores v => scores.any (v ≤ ·))
    (fun p w v => bif randomized
      then IsDistribution p ∧ ∀ h ∈ List.finRange a, v - expectation p w ≤ expectation p (loss h)
      else (List.finRange a).all fun h => (List.finRange b).any fun z => v ≤ loss h z + w z)

variable {loss comparators randomized}

theorem learner {n per v} (start rest) (ok : checkLearner loss comparators randomized start rest = true)
    (size : rest.length = n ∧ start.bound ≤ per * v) :
    RegretAtMost loss comparators randomized n per v := by
  refine size.1 ▸ Position.sound
    (fun k past v => ∀ v', v ≤ v' → Guarantees loss comparators randomized k past v')
    List.mem_finRange ?_ ?_ ok _ size.2
  · exact fun past v ok v' le h mem =>
      Rat.le_trans (of_decide_eq_true (List.all_eq_true.1 ok _ (List.mem_map_of_mem mem))) le
  · intro k past q w v ok later v' le
    have ⟨dist, allowed, bound⟩ := of_decide_eq_true ok
    exact ⟨q, dist, allowed, fun z => later z _ (by
      have := Rat.le_trans (bound z (List.mem_finRange z)) le
      rwa [Rat.le_sub_iff, Rat.add_comm])⟩

theorem adversary {n per v} (start rest)
    (ok : checkAdversary loss comparators randomized start rest = true)
    (size : rest.length = n ∧ 0 < per ∧ per * v ≤ start.bound) (w : Rat)
    (h : RegretAtMost loss comparators randomized n per w) : v ≤ w := by
  obtain ⟨rfl, positive, le⟩ := size
  refine Rat.le_of_mul_le_mul_left (Rat.le_trans le (Position.sound
    (fun k past v => ∀ v', Guarantees loss comparators randomized k past v' → v ≤ v')
    List.mem_finRange ?_ ?_ ok _ h)) positive
  all_goals clear ok h le positive
  · intro past v ok v' holds
    obtain ⟨h, mem, le⟩ := List.any_eq_true.1 (List.any_map ▸ ok)
    exact Rat.le_trans (of_decide_eq_true le) (holds h mem)
  · rintro k past p w v ok later v' ⟨q, dist, allowed, holds⟩
    have each (z) := later z _ (holds z)
    clear later holds
    cases randomized
    · obtain ⟨⟨h, c⟩, rfl⟩ := List.length_eq_one_iff.1 (allowed.resolve_left nofun)
      obtain ⟨z, -, le⟩ := List.any_eq_true.1 (List.all_eq_true.1 ok h (List.mem_finRange h))
      have one : c = 1 := by simpa [Rat.add_zero] using dist.2
      have := each z
      simp only [expectation, one, List.map, List.sum_cons, List.sum_nil, decide_eq_true_eq] at this le
      clear each ok; grind
    · have ⟨mixed, bound⟩ := of_decide_eq_true ok
      have below := expect_le dist.1 fun h => bound h (List.mem_finRange h)
      have above := expect_le mixed.1 (g := fun z => 1 * expectation q (loss · z) + w z + 0)
        (g' := fun _ => v') fun z => by have := each z; clear each bound ok; grind
      rw [expect_const, dist.2] at below
      rw [expect_linear, expect_swap p loss, expect_const, mixed.2] at above
      clear each bound ok; grind
end Regret
