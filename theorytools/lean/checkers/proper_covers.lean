-- needs: definitions/proper_covers checkers/covers checkers/sat_counter
/-! Proper covers. For the lower bound, variable (0, j) says that function j is left out. -/
namespace Metric
variable {X : Type} {F : Class X} {z : Tree X} {n : Nat} {norm : Norm} {α : Rat} {G : Grid X}

theorem Grid.Fits.hasProperCover (fits : G.Fits F α) (I : List Nat) {k}
    (h : I.length = k ∧ (∀ i ∈ I, i < F.length) ∧
      G.covers z n norm F.length (I.map (G.entry · ∘ z)) = true) :
    HasProperCover F z n norm α k := by
  refine ⟨I.map (row F), by grind [row_mem], by simp [h.1], ?_⟩
  refine cast (congrArg _ ?_) (fits.isCover h.2.2)
  simp only [List.map_map]
  exact List.map_congr_left fun i hi => funext fun _ => (fits.2.2 i (h.2.1 i hi) _).symm

/-- For a function and a path: not all the functions that are close to it there are left out. -/
def Grid.setCover (G : Grid X) (z : Tree X) (n : Nat) (norm : Norm) (size : Nat) :
    Sat.Encoding Requirement where
  width := size + 1
  valid r := r.1 < size ∧ r.2.length = n
  clause r := ((List.range size).filter (G.close norm n (along z n r.2) · r.1)).map (⟨false, 0, ·⟩)

theorem Grid.Fits.le_properCover (fits : G.Fits F α) (size : Nat) (order : List Nat) {k}
    (P : Sat.Proof (Sat.Counted Requirement))
    (h : size = F.length ∧ order.length = size ∧ order.Nodup)
    (refuted : P.Refutes ((G.setCover z n norm size).atLeast order (size + 1 - k))) :
    ∀ w, HasProperCover F z n norm α w → k ≤ w := by
  obtain ⟨rfl, length, nodup⟩ := h
  rintro _ ⟨V, sub, rfl, cover⟩
  obtain ⟨I, lt, rfl⟩ := rows_of sub
  have few := P.count_lt refuted (fun _ j => j ∉ I) ?_ (· ∉ I) (by simp)
  · have := nodup_length_le (J := I) (nodup.filter (· ∈ I)) (by grind)
    have := order.length_eq_countP_add_countP (· ∈ I)
    simp only [← List.countP_eq_length_filter, decide_eq_true_eq, List.length_map] at *
    omega
  · rintro ⟨i, ε⟩ valid
    obtain ⟨hi, hε⟩ := of_decide_eq_true valid
    obtain ⟨v, hv, close⟩ := cover _ (row_mem hi) ε (paths_length.2 hε)
    rw [List.map_map] at hv
    obtain ⟨j, hj, rfl⟩ := List.mem_map.1 hv
    exact ⟨_, List.mem_map_of_mem (List.mem_filter.2
      ⟨List.mem_range.2 (lt j hj), (fits.close_iff (lt j hj) hi).2 close⟩), by simpa⟩
end Metric
