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

/-- On none of these paths are more than k functions far apart. -/
inductive Grid.AtMost (G : Grid X) (n : Nat) (norm : Norm) (size k : Nat) : List (List X) → Prop
  | nil : G.AtMost n norm size k []
  | cons {routes} (points order) (P : Sat.Proof (Sat.Counted Packed)) : (∀ i < size, i ∈ order) →
    P.Refutes ((G.packing n norm size [points]).atLeast order (k + 1)) →
    G.AtMost n norm size k routes → G.AtMost n norm size k (points :: routes)

theorem Grid.Fits.strongPacking_le (fits : G.Fits F α) (size : Nat) (routes : List (List X)) {k}
    (listed : F.length = size ∧ ∀ ε ∈ paths n, along z n ε ∈ routes)
    (h : G.AtMost n norm size k routes) : ∀ w, HasStrongPacking F z n norm α w → w ≤ k := by
  rintro _ ⟨V, sub, rfl, nodup, ε, hε, far⟩
  have mem := listed.2 ε hε
  obtain rfl := listed.1
  clear listed
  induction h with
  | nil => cases mem
  | cons points order P all refuted _ ih =>
    refine (List.mem_cons.1 mem).elim (fun route => ?_) ih
    exact fits.packing_le (z := z) all refuted sub nodup fun f hf => ⟨ε, by simp [route], far f hf⟩
end Metric
