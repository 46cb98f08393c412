-- needs: definitions/covers checkers/distances checkers/sat checkers/sums
/-! Lower bounds on covers with free centres. A requirement is a function with a path, and some
centre must serve it: be close to that function on that path. Variable (d, c) says that centre c
serves requirement d. No centre serves two of the first requirements, so these have the first
centres without loss of generality. -/
namespace Metric
variable {X : Type} {F : Class X} {z : Tree X} {n : Nat} {norm : Norm} {α : Rat} {G : Grid X}

def Serves (F : Class X) (z : Tree X) (n : Nat) (norm : Norm) (α : Rat) (v : Tree Rat)
    (r : Requirement) : Prop := r.1 < F.length ∧ Close norm α n r.2 v (row F r.1 ∘ z)

/-- The two functions are more than 2α apart on the nodes that the two paths share. -/
def Grid.apart (G : Grid X) (z : Tree X) (n : Nat) (norm : Norm) : Requirement → Requirement → Bool
  | (i, ε), (j, δ) => (norm matches .sup | .l 1) &&
    !near norm (2 * G.radius) n ((List.range n).filter fun t => ε.take t == δ.take t)
      (fun t => G.entry i (z (ε.take t))) (fun t => G.entry j (z (ε.take t)))

theorem Small.triangle (hn : (norm matches .sup | .l 1) = true) {places : List Nat} {a b c}
    (ha : Small norm α n places a) (hb : Small norm α n places b) {p : Nat → Bool}
    (h : ∀ t, p t = true → c t = b t - a t) : Small norm (2 * α) n (places.filter p) c := by
  have each (t) (ht : p t = true) : (c t).abs ≤ (a t).abs + (b t).abs := by
    grind [Rat.abs]
  match norm, hn with
  | .sup, _ => simp only [Small] at *; grind
  | .l 1, _ =>
    simp only [Small, Rat.pow_one] at *
    have shared := Sums.le (L := places.filter p) fun t ht => each t (List.mem_filter.1 ht).2
    have rest := Sums.le (L := places.filter (!p ·)) (f := fun _ => 0)
      (g := fun t => (a t).abs + (b t).abs) (by grind [Rat.abs])
    have whole := Sums.split (L := places) (f := fun t => (a t).abs + (b t).abs) p
    rw [Sums.const] at rest
    rw [Sums.add] at whole
    grind

theorem Grid.Fits.apart (fits : G.Fits F α) {r s v} (h : G.apart z n norm r s = true)
    (hr : Serves F z n norm α v r) (hs : Serves F z n norm α v s) : False := by
  simp only [Grid.apart, Bool.and_eq_true, Bool.not_eq_true', ← Bool.not_eq_true] at h
  refine h.2 ((G.near_iff fits.1).2 ?_)
  rw [Rat.natCast_mul, Rat.mul_assoc, ← fits.2.1]
  refine Small.triangle h.1 (Metric.close_iff.1 hr.2) (Metric.close_iff.1 hs.2) fun t same => ?_
  simp only [Function.comp, ← eq_of_beq same, fits.2.2 _ hr.1, fits.2.2 _ hs.1]
  grind

/-- A requirement's number, its weight, and a Farkas multiplier for each level. -/
abbrev Weighted := Nat × Rat × List Rat

/-- Whether the coefficients at each node sum to 0. -/
def cancels : (fuel : Nat) → List (List Bool × Rat) → Bool
  | _, [] => true
  | 0, _ => false
  | fuel + 1, a :: L => (((a :: L).filter (·.1 == a.1)).map (·.2)).sum == 0 &&
    cancels fuel ((a :: L).filter (!·.1 == a.1))

theorem cancels_sound (v : Tree Rat) {fuel L} (h : cancels fuel L = true) :
    (L.map fun a => v a.1 * a.2).sum = 0 := by
  fun_induction cancels fuel L with
  | case1 => rfl
  | case2 => cases h
  | case3 fuel a L ih =>
    rw [Bool.and_eq_true, beq_iff_eq] at h
    rw [Sums.split (·.1 == a.1), ih h.2, List.map_congr_left (g := fun b => v a.1 * b.2)
      fun b hb => by rw [eq_of_beq (List.mem_filter.1 hb).2], Sums.mul, h.1]
    grind

/-- In l1, the multipliers sum the constraints of the group to one that is false. -/
abbrev Infeasible (F : Class X) (z : Tree X) (n : Nat) (α : Rat) (need : Nat → Requirement)
    (group : List Weighted) : Prop :=
  (∀ g ∈ group, 0 ≤ g.2.1 ∧ ∀ t < n, (g.2.2.getD t 0).abs ≤ g.2.1) ∧
  (∀ t < n, cancels group.length (group.map fun g => ((need g.1).2.take t, g.2.2.getD t 0))) ∧
  (group.map fun g => g.2.1 * (n * α)).sum < (group.map fun g => ((List.range n).map fun t =>
    row F (need g.1).1 (z ((need g.1).2.take t)) * g.2.2.getD t 0).sum).sum

theorem mul_le_of_abs_le {a b c w : Rat} (h : c.abs ≤ w) : b * c ≤ a * c + w * (a - b).abs := by
  have : 0 ≤ w - c ∧ 0 ≤ w + c := by grind [Rat.abs]
  rcases Rat.le_total (a := 0) (b := a - b) with sign | sign
  · have := Rat.mul_nonneg this.2 sign
    rw [Rat.abs_of_nonneg sign]
    grind
  · have := Rat.mul_nonneg this.1 (b := -(a - b)) (by grind)
    rw [Rat.abs_of_nonpos sign]
    grind

theorem Infeasible.sound {need group v} (h : Infeasible F z n α need group)
    (serves : ∀ g ∈ group, Serves F z n (.l 1) α v (need g.1)) : False := by
  obtain ⟨bounded, cancel, large⟩ := h
  let term (g : Weighted) (t : Nat) := v ((need g.1).2.take t) * g.2.2.getD t 0
  have zero : (group.map fun g => ((List.range n).map (term g)).sum).sum = 0 := by
    rw [Sums.swap, List.map_congr_left (g := fun _ => 0), Sums.const, Rat.mul_zero]
    intro t ht
    simpa only [List.map_map, Function.comp_def] using cancels_sound v (cancel t (List.mem_range.1 ht))
  have total := Sums.add (L := group) (f := fun g => ((List.range n).map (term g)).sum)
    (g := fun g => g.2.1 * (n * α))
  rw [zero, Rat.zero_add] at total
  refine Rat.not_le.2 (total ▸ large) (Sums.le fun g hg => ?_)
  have close := Rat.mul_le_mul_of_nonneg_left (serves g hg).2 (bounded g hg).1
  simp only [Rat.pow_one] at close
  refine Rat.le_trans ?_ (Rat.add_le_add_left.2 close)
  rw [← Sums.mul, ← Sums.add]
  exact Sums.le fun t ht => mul_le_of_abs_le ((bounded g hg).2 t (List.mem_range.1 ht))

theorem clique_first {A : Type} {S : A → Nat → Prop} (other : A) {Q : List Nat} :
    ∀ {V : List A}, Q.Pairwise (fun d e => ∀ v, S v d → ¬ S v e) → (∀ d ∈ Q, ∃ v ∈ V, S v d) →
    ∃ W : List A, W.Perm V ∧ Q.length ≤ W.length ∧ ∀ c (h : c < Q.length), S (W.getD c other) Q[c] := by
  induction Q with
  | nil => exact fun {V} _ _ => ⟨V, by simp⟩
  | cons d Q ih =>
    intro V apart served
    obtain ⟨v, hv, first⟩ := served d (.head _)
    obtain ⟨before, after, rfl⟩ := List.append_of_mem hv
    rw [List.pairwise_cons] at apart
    obtain ⟨W, perm, length, rest⟩ := ih (V := before ++ after) apart.2 fun e he => by
      obtain ⟨u, hu, serves⟩ := served e (.tail _ he)
      have := apart.1 e he v first
      exact ⟨u, by grind, serves⟩
    refine ⟨v :: W, (perm.cons v).trans List.perm_middle.symm, by simpa, ?_⟩
    rintro (_ | c) h
    · exact first
    · exact rest c (by simpa using h)

inductive Coloured where
  | served (d : Nat)
  | first (d : Nat)
  | pair (d e c : Nat)
  | group (g c : Nat)

def Grid.colouring (G : Grid X) (z : Tree X) (n : Nat) (norm : Norm) (needs : List Requirement)
    (clique : Nat) (groups : List (List Weighted)) (colours : Nat) : Sat.Encoding Coloured where
  width := colours
  valid
    | .served d => Nat.blt d needs.length
    | .first d => Nat.blt d clique
    | .pair d e _ => G.apart z n norm needs[d]! needs[e]!
    | .group g _ => !groups[g]!.isEmpty && norm matches .l 1
  clause
    | .served d => (List.range colours).map (⟨true, d, ·⟩)
    | .first d => [⟨true, d, d⟩]
    | .pair d e c => [⟨false, d, c⟩, ⟨false, e, c⟩]
    | .group g c => groups[g]!.map fun w => ⟨false, w.1, c⟩

theorem Grid.Fits.le_cover (fits : G.Fits F α) (needs : List Requirement) (clique : Nat)
    (groups : List (List Weighted)) (P : Sat.Proof Coloured) {k}
    (listed : clique ≤ needs.length ∧ (∀ r ∈ needs, r.1 < F.length ∧ r.2.length = n) ∧
      (List.range clique).Pairwise fun d e => G.apart z n norm needs[d]! needs[e]! = true)
    (infeasible : ∀ group ∈ groups, group.isEmpty ∨ Infeasible F z n α (needs[·]!) group)
    (refuted : k ≤ clique ∨ P.Refutes (G.colouring z n norm needs clique groups (k - 1))) :
    ∀ w, HasCover F z n norm α w → k ≤ w := by
  rintro _ ⟨V, rfl, cover⟩
  let S v (d : Nat) := Serves F z n norm α v needs[d]!
  have served (d) (hd : d < needs.length) : ∃ v ∈ V, S v d := by
    obtain ⟨hi, hε⟩ := listed.2.1 needs[d]! (by simp [hd])
    obtain ⟨v, hv, close⟩ := cover _ (row_mem hi) _ (paths_length.2 hε)
    exact ⟨v, hv, hi, close⟩
  obtain ⟨W, perm, length, first⟩ := clique_first (S := S) (fun _ => 0)
    (listed.2.2.imp fun h _ => fits.apart h)
    fun d hd => served d (Nat.lt_of_lt_of_le (List.mem_range.1 hd) listed.1)
  simp only [List.length_range, List.getElem_range] at length first
  rw [← perm.length_eq]
  refine refuted.elim (by omega) fun refuted => Nat.le_of_not_lt fun few =>
    P.sound refuted (fun d c => S (W.getD c fun _ => 0) d) ?_
  rintro (d | d | ⟨d, e, c⟩ | ⟨g, c⟩) valid <;>
    simp only [Grid.colouring, Nat.blt_eq, Bool.and_eq_true] at valid ⊢
  · obtain ⟨v, hv, serves⟩ := served d valid
    obtain ⟨c, hc, rfl⟩ := List.getElem_of_mem (perm.mem_iff.2 hv)
    exact ⟨_, List.mem_map_of_mem (a := c) (List.mem_range.2 (by omega)), by simpa [hc]⟩
  · exact ⟨_, .head _, iff_of_true (first d valid) rfl⟩
  · by_cases h : S (W.getD c fun _ => 0) d
    · exact ⟨_, .tail _ (.head _), iff_of_false (fits.apart valid h) Bool.false_ne_true⟩
    · exact ⟨_, .head _, iff_of_false h Bool.false_ne_true⟩
  · obtain rfl : norm = .l 1 := by have := valid.2; split at this <;> simp_all
    have mem : groups[g]! ∈ groups := by
      by_cases h : g < groups.length
      · simp [h]
      · rw [getElem!_neg groups g h] at valid
        cases valid.1
    have infeasible := (infeasible _ mem).resolve_left (by simpa using valid.1)
    refine Classical.byContradiction fun none =>
      infeasible.sound (v := W.getD c fun _ => 0) fun w hw => ?_
    exact Classical.byContradiction fun h =>
      none ⟨_, List.mem_map_of_mem hw, iff_of_false h Bool.false_ne_true⟩
end Metric
