-- needs: definitions/strong_packings checkers/packings
namespace Metric
variable {X : Type} {F : Class X} {z : Tree X} {n : Nat} {norm : Norm} {α : Rat} {G : Grid X}

theorem Grid.Fits.hasStrongPacking (fits : G.Fits F α) (I : List Nat) (ε : List Bool) {k}
    (h : I.length = k ∧ I.Nodup ∧ (∀ i ∈ I, i < F.length) ∧ ε.length = n ∧
      ∀ i ∈ I, G.alone norm n (along z n ε) I i = true) :
    HasStrongPacking F z n norm α k := by
  obtain ⟨rfl, nodup, lt, hε, h⟩ := h
  exact ⟨I.map (row F), by grind [row_mem], by simp,
    nodup_map_iff.2 ⟨nodup, fun i hi => (fits.alone lt hi (h i hi)).1⟩,
    ε, paths_length.2 hε, List.forall_mem_map.2 fun i hi => (fits.alone lt hi (h i hi)).2⟩

/-- Each case has the points of a path, an order for the counter, and a refutation. -/
theorem Grid.Fits.strongPacking_le (fits : G.Fits F α) (size : Nat)
    (cases : List (List X × List Nat × Sat.Proof (Sat.Counted Packed))) {k}
    (h : ∀ c ∈ cases, (∀ i < F.length, i ∈ c.2.1) ∧
      c.2.2.refutes ((G.packing n norm size [c.1]).atLeast c.2.1 (k + 1)) = true)
    (listed : ∀ ε ∈ paths n, along z n ε ∈ cases.map (·.1)) :
    ∀ w, HasStrongPacking F z n norm α w → w ≤ k := by
  rintro _ ⟨V, sub, rfl, nodup, ε, hε, far⟩
  obtain ⟨c, hc, route⟩ := List.mem_map.1 (listed ε hε)
  exact fits.packing_le (z := z) (h c hc).1 (h c hc).2 sub nodup fun f hf =>
    ⟨ε, by simp [route], far f hf⟩
end Metric
