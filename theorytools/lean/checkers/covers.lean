-- needs: definitions/covers checkers/distances
/-! Upper bounds on covering numbers: the certificate is the cover. -/
namespace Metric
variable {X : Type} {F : Class X} {z : Tree X} {n : Nat} {norm : Norm} {α : Rat} {G : Grid X}

def Grid.covers (G : Grid X) (z : Tree X) (n : Nat) (norm : Norm) (size : Nat)
    (centres : List (Tree Nat)) : Bool :=
  (paths n).all fun ε => (List.range size).all fun i => centres.any fun v =>
    near norm G.radius n (along id n ε) v fun node => G.entry i (z node)

theorem Grid.Fits.isCover (fits : G.Fits F α) {centres}
    (h : G.covers z n norm F.length centres = true) :
    IsCover F z n norm α (centres.map (G.value ∘ ·)) := by
  simp only [Grid.covers, List.all_eq_true, List.any_eq_true, List.mem_range] at h
  intro f hf ε hε
  obtain ⟨i, hi, rfl⟩ := mem_iff_row.1 hf
  obtain ⟨v, hv, close⟩ := h ε hε i hi
  refine ⟨_, List.mem_map_of_mem hv, ?_⟩
  rw [G.near_iff fits.1, ← fits.2.1] at close
  cases norm <;> simpa [Small, Close, along, fits.2.2 i hi, Function.comp_def] using close

theorem Grid.Fits.hasCover (fits : G.Fits F α) (centres : List (Tree Nat)) {k}
    (h : centres.length = k ∧ G.covers z n norm F.length centres = true) :
    HasCover F z n norm α k :=
  ⟨_, by simp [h.1], fits.isCover h.2⟩
end Metric
