-- needs: checkers/splits checkers/tree_bound
/-- A shattered tree is a tree of splits, so the bound on those applies. -/
theorem depth_le {A Q : Type} {on : Q → Bool → A → Prop} {F splits} {b d : Nat} {z}
    (within : Within on F splits)
    (bound : ∀ v, HasTree (splits.map nodeOf) F v → v * (1 : Nat) ≤ b)
    (h : Realises on F z d) : d ≤ b := by
  suffices ∀ G z, G ⊆ F → Realises on G z d → HasTree (splits.map nodeOf) G d from
    Rat.natCast_le_natCast.1 (by simpa using bound d (this F z (fun _ h => h) h))
  clear h
  induction d with
  | zero => exact fun G z _ h => .leaf h.nonempty Rat.le_refl
  | succ d ih =>
    intro G z sub h
    obtain ⟨s, hs, inside⟩ := within _ (h.both sub)
    have child (b) := ih (G.filter (s b)) _ (fun f hf => sub (List.mem_filter.1 hf).1)
      (h.child b fun f hf on => List.mem_filter.2 ⟨hf, inside b f (sub hf) on⟩)
    refine .root _ (List.mem_map_of_mem hs) ?_
    simpa [nodeOf, Rat.add_sub_cancel] using ⟨child false, child true⟩
