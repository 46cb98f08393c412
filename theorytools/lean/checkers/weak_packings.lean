-- needs: definitions/weak_packings checkers/packings
namespace Metric
variable {X : Type} {F : Class X} {z : Tree X} {n : Nat} {norm : Norm} {α : Rat} {G : Grid X}

theorem Grid.Fits.hasWeakPacking (fits : G.Fits F α) (I : List Nat) (own : List (List Bool)) {k}
    (h : I.length = k ∧ I.Nodup ∧ (∀ i ∈ I, i < F.length) ∧ ∀ i ∈ I,
      ∃ ε ∈ own[I.idxOf i]?, ε.length = n ∧ G.alone norm n (along z n ε) I i = true) :
    HasWeakPacking F z n norm α k := by
  obtain ⟨rfl, nodup, lt, h⟩ := h
  refine ⟨I.map (row F), by grind [row_mem], by simp, nodup_map_iff.2 ⟨nodup, fun i hi => ?_⟩,
    List.forall_mem_map.2 fun i hi => ?_⟩ <;> obtain ⟨ε, _, hε, alone⟩ := h i hi
  · exact (fits.alone lt hi alone).1
  · exact ⟨ε, paths_length.2 hε, (fits.alone lt hi alone).2⟩

theorem Grid.Fits.weakPacking_le (fits : G.Fits F α) (size : Nat) (order : List Nat)
    (routes : List (List X)) (P : Sat.Proof (Sat.Counted Packed)) {k}
    (listed : (∀ i < F.length, i ∈ order) ∧ ∀ ε ∈ paths n, along z n ε ∈ routes)
    (refuted : P.Refutes ((G.packing n norm size routes).atLeast order (k + 1))) :
    ∀ w, HasWeakPacking F z n norm α w → w ≤ k := by
  rintro _ ⟨V, sub, rfl, nodup, separated⟩
  exact fits.packing_le listed.1 refuted sub nodup fun f hf =>
    let ⟨ε, hε, far⟩ := separated f hf
    ⟨ε, listed.2 ε hε, far⟩
end Metric
