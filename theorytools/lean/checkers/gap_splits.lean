-- needs: checkers/splits
/-! At a scale, a gap (a, b) at x splits the functions with f x ≤ a from those with f x ≥ b. -/
section
variable {m : Nat}

def gapSplits (gaps : List (List (Rat × Rat))) : List (Bool → (Fin m → Rat) → Bool) :=
  (List.finRange m).flatMap fun (x : Fin m) => (gaps.getD x []).map fun gap b f =>
    bif b then gap.2 ≤ f x else f x ≤ gap.1

/-- For each value u at a point, some gap parts u from all the values that are α or more above. -/
def allGaps (F : Class (Fin m)) (α : Rat) (gaps : List (List (Rat × Rat))) : Bool :=
  (List.finRange m).all fun x =>
    let values := (F.map (· x)).eraseDups
    values.all fun u =>
      let above := values.filter (u + α ≤ ·)
      above.isEmpty || (gaps.getD x []).any fun gap => u ≤ gap.1 && above.all (gap.2 ≤ ·)

theorem exists_highest {A : Type} (value : A → Rat) (P : A → Prop) (F : List A) (h : ∃ f ∈ F, P f) :
    ∃ f ∈ F, P f ∧ ∀ g ∈ F, P g → value g ≤ value f := by
  induction F with
  | nil => simp at h
  | cons f F ih =>
    by_cases later : ∃ g ∈ F, P g
    · obtain ⟨g, hg, pg, top⟩ := ih later
      by_cases P f ∧ value g ≤ value f
      · exact ⟨f, by grind⟩
      · exact ⟨g, by grind⟩
    · exact ⟨f, by grind⟩

theorem gap_within (F : Class (Fin m)) (α : Rat) (gaps) (ok : allGaps F α gaps = true) :
    Within (fun (q : Fin m × Rat) b f => sign b * (f q.1 - q.2) ≥ α / 2) F (gapSplits gaps) := by
  rintro ⟨x, s⟩ both
  obtain ⟨f, hf, low, top⟩ := exists_highest (· x) _ F (both false)
  have value {g} (hg : g ∈ F) : g x ∈ (F.map (· x)).eraseDups :=
    List.mem_eraseDups.2 (List.mem_map_of_mem hg)
  have above {g} (hg : g ∈ F) (high : sign true * (g x - s) ≥ α / 2) :
      g x ∈ (F.map (· x)).eraseDups.filter (f x + α ≤ ·) :=
    List.mem_filter.2 ⟨value hg, decide_eq_true (by simp [sign] at low high; clear top both; grind)⟩
  have := List.all_eq_true.1 (List.all_eq_true.1 ok x (List.mem_finRange x)) _ (value hf)
  simp only [Bool.or_eq_true, List.isEmpty_iff, List.any_eq_true, Bool.and_eq_true,
    List.all_eq_true, decide_eq_true_eq] at this
  obtain empty | ⟨gap, mem, ha, hb⟩ := this
  · obtain ⟨g, hg, high⟩ := both true
    exact absurd empty (List.ne_nil_of_mem (above hg high))
  · refine ⟨_, List.mem_flatMap.2 ⟨x, List.mem_finRange x, List.mem_map_of_mem mem⟩, ?_⟩
    rintro (_ | _) g hg on
    · exact decide_eq_true (Rat.le_trans (top g hg on) ha)
    · exact decide_eq_true (hb _ (above hg on))
end
