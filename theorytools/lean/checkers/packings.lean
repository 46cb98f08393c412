-- needs: checkers/distances checkers/sat_counter
/-! What weak and strong packings share: each function is alone on one of some paths. Variable
(0, i) says that function i is in the packing, and (e + 1, i) that it is alone on path e. -/
namespace Metric
variable {X : Type} {F : Class X} {z : Tree X} {n : Nat} {norm : Norm} {α : Rat} {G : Grid X}

/-- Of the functions I, just i itself is close to i on the path. -/
def Grid.alone (G : Grid X) (norm : Norm) (n : Nat) (points : List X) (I : List Nat) (i : Nat) :
    Bool := I.all fun j => G.close norm n points i j == Nat.beq j i

theorem Grid.Fits.alone (fits : G.Fits F α) {I : List Nat} (lt : ∀ i ∈ I, i < F.length) {i ε}
    (hi : i ∈ I) (h : G.alone norm n (along z n ε) I i = true) :
    (∀ j ∈ I, row F j = row F i → j = i) ∧
      ∀ g ∈ I.map (row F), g ≠ row F i → ¬ Close norm α n ε (row F i ∘ z) (g ∘ z) := by
  have close (j) (hj : j ∈ I) : Close norm α n ε (row F i ∘ z) (row F j ∘ z) ↔ j = i := by
    rw [← fits.close_iff (lt i hi) (lt j hj), eq_of_beq (List.all_eq_true.1 h j hj), Nat.beq_eq]
  refine ⟨fun j hj same => (close j hj).1 (same ▸ (close i hi).2 rfl), fun g hg other h => ?_⟩
  obtain ⟨j, hj, rfl⟩ := List.mem_map.1 hg
  exact other (congrArg _ ((close j hj).1 h))

theorem nodup_map_iff {A : Type} {I : List Nat} {f : Nat → A} :
    (I.map f).Nodup ↔ I.Nodup ∧ ∀ i ∈ I, ∀ j ∈ I, f j = f i → j = i := by
  induction I with
  | nil => simp
  | cons i I ih => simp only [List.map_cons, List.nodup_cons, ih, List.mem_map]; grind

inductive Packed where
  | somewhere (i : Nat)
  | excludes (e i j : Nat)

def Grid.packing (G : Grid X) (n : Nat) (norm : Norm) (size : Nat) (routes : List (List X)) :
    Sat.Encoding Packed where
  width := size + 1
  valid
    | .somewhere _ => true
    | .excludes e i j => !Nat.beq j i && G.close norm n (routes.getD e []) i j
  clause
    | .somewhere i => ⟨false, 0, i⟩ :: (List.range routes.length).map fun e => ⟨true, e + 1, i⟩
    | .excludes e i j => [⟨false, e + 1, i⟩, ⟨false, 0, j⟩]

theorem Grid.Fits.packing_le (fits : G.Fits F α) {size order routes k} {V : Class X}
    {P : Sat.Proof (Sat.Counted Packed)} (all : ∀ i < F.length, i ∈ order)
    (refuted : P.Refutes ((G.packing n norm size routes).atLeast order (k + 1)))
    (sub : V ⊆ F) (nodup : V.Nodup) (separated : ∀ f ∈ V, ∃ ε, along z n ε ∈ routes ∧
      ∀ g ∈ V, g ≠ f → ¬ Close norm α n ε (f ∘ z) (g ∘ z)) : V.length ≤ k := by
  obtain ⟨I, lt, rfl⟩ := rows_of sub
  obtain ⟨nodup, injective⟩ := nodup_map_iff.1 nodup
  have few := P.count_lt refuted (fun
    | 0, i => i ∈ I
    | e + 1, i => ∀ j ∈ I, j ≠ i → G.close norm n (routes.getD e []) i j ≠ true) ?_ (· ∈ I) (by simp)
  · have := nodup_length_le (J := order.filter (· ∈ I)) nodup (by grind)
    simp only [← List.countP_eq_length_filter, List.length_map] at *
    omega
  · rintro (i | ⟨e, i, j⟩) valid
    · by_cases hi : i ∈ I
      · obtain ⟨ε, mem, far⟩ := separated _ (List.mem_map_of_mem hi)
        obtain ⟨e, he, route⟩ := List.getElem_of_mem mem
        refine ⟨_, .tail _ (List.mem_map_of_mem (List.mem_range.2 he)), iff_of_true ?_ rfl⟩
        intro j hj other close
        rw [show routes.getD e [] = along z n ε by simp [he, route]] at close
        exact far _ (List.mem_map_of_mem hj) (mt (injective i hi j hj) other)
          ((fits.close_iff (lt i hi) (lt j hj)).1 close)
      · exact ⟨_, .head _, by simpa⟩
    · simp only [Grid.packing, Bool.and_eq_true, Bool.not_eq_true'] at valid
      by_cases hj : j ∈ I
      · exact ⟨_, .head _, iff_of_false
          (fun h => h j hj (Nat.ne_of_beq_eq_false valid.1) valid.2) Bool.false_ne_true⟩
      · exact ⟨_, .tail _ (.head _), by simpa⟩
end Metric
