-- needs: checkers/splits checkers/set_bound
/-! A shattered sample gives shattered splits. They are distinct, since their sides are disjoint,
and so they can be put in the order of the list of all splits. -/

theorem in_order {B : Type} (N : List B) :
    ∀ L : List B, L.Nodup → L ⊆ N → ∃ L' : List B, L'.Sublist N ∧ L.Perm L' := by
  induction N with
  | nil => exact fun L _ sub => ⟨[], .slnil, by simp [List.subset_nil.1 sub]⟩
  | cons a N ih =>
    intro L distinct sub
    have rest {K : List B} (out : a ∉ K) (h : K ⊆ L) : K ⊆ N := fun b hb =>
      (List.mem_cons.1 (sub (h hb))).resolve_left fun same => out (same ▸ hb)
    by_cases mem : a ∈ L
    · obtain ⟨L₁, L₂, rfl⟩ := List.append_of_mem mem
      have ⟨out, distinct⟩ := List.nodup_cons.1 (List.perm_middle.nodup distinct)
      obtain ⟨L', h, perm⟩ := ih _ distinct
        (rest out fun b hb => List.perm_middle.mem_iff.2 (.tail _ hb))
      exact ⟨a :: L', h.cons_cons a, List.perm_middle.trans (perm.cons a)⟩
    · obtain ⟨L', h, perm⟩ := ih L distinct (rest mem fun _ h => h)
      exact ⟨L', h.cons a, perm⟩

theorem size_le {A Q : Type} {on : Q → Bool → A → Prop} {F splits} {d : Nat} (q : Nat → Q)
    (within : Within on F splits) (w sides b)
    (same : (splits.map nodeOf).map (SetBound.masks w F) = sides)
    (ok : SetBound.check w 2 F sides b = true)
    (h : ∀ ε ∈ paths d, ∃ f ∈ F, ∀ t < d, on (q t) ε[t]! f) : d ≤ b := by
  have tree : Realises on F (fun ε => q ε.length) d := fun ε hε =>
    let ⟨f, hf, h⟩ := h ε hε
    ⟨f, hf, fun t ht => by
      simpa only [List.length_take, paths_length.1 hε, Nat.min_eq_left (Nat.le_of_lt ht)]
        using h t ht⟩
  have checked := ok
  simp only [← same, SetBound.check, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true] at checked
  obtain ⟨⟨hw, wide⟩, -⟩ := checked
  suffices ∃ L : List (Node A), L.length = d ∧ L.Nodup ∧ L ⊆ splits.map nodeOf ∧
      ∀ G, G ⊆ F → Realises on G (fun ε => q ε.length) d → Shatters G L by
    obtain ⟨L, size, distinct, sub, h⟩ := this
    obtain ⟨L', sub, perm⟩ := in_order _ L distinct sub
    exact SetBound.sound w 2 sides b same ok d
      ⟨L', sub, perm.length_eq ▸ size, SetBound.reorder perm (h F (fun _ h => h) tree)⟩
  clear h
  induction d generalizing q with
  | zero => exact ⟨[], rfl, .nil, List.nil_subset _, fun _ _ h => h.nonempty⟩
  | succ d ih =>
    obtain ⟨s, hs, inside⟩ := within _ (tree.both fun _ h => h)
    obtain ⟨L, size, distinct, sub, later⟩ := ih (fun t => q (t + 1)) (tree.child true fun _ h _ => h)
    have child (G) (sub : G ⊆ F) (h : Realises on G (fun ε => q ε.length) (d + 1)) (b) :=
      later (G.filter (s b)) (fun f hf => sub (List.mem_filter.1 hf).1)
        (h.child b fun f hf on => List.mem_filter.2 ⟨hf, inside b f (sub hf) on⟩)
    have mem := List.mem_map_of_mem (f := nodeOf) hs
    refine ⟨nodeOf s :: L, by simp [size], List.nodup_cons.2 ⟨fun again => ?_, distinct⟩,
      List.cons_subset.2 ⟨mem, sub⟩, fun G sub h => ?_⟩
    · obtain ⟨L₁, L₂, rfl⟩ := List.append_of_mem again
      have := SetBound.size_ge hw (base := 2)
        (fun n hn => wide _ (List.mem_map_of_mem (sub (List.perm_middle.mem_iff.2 (.tail _ hn)))))
        (Nat.zero_le _) (fun f hf => (List.mem_filter.1 (List.mem_filter.1 hf).1).1)
        (SetBound.reorder List.perm_middle (child F (fun _ h => h) tree false) ⟨s true, 1⟩
          (.tail _ (.head _)))
      obtain ⟨f, hf⟩ := List.exists_mem_of_length_pos this
      simp only [List.mem_filter] at hf
      have apart := (of_decide_eq_true (wide _ (List.mem_map_of_mem mem))).resolve_left (by omega)
      exact mask_disjoint hw apart.2 f hf.1.1 hf.1.2 hf.2
    · simpa [Shatters, nodeOf] using ⟨child G sub h false, child G sub h true⟩
