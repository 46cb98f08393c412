-- needs: definitions/shattering_shape
def shattersAll {A : Type} (F : List A) : List (Node A) → Bool
  | [] => !F.isEmpty
  | node :: rest => node.all fun side => shattersAll (F.filter side.on) rest

theorem shattersAll_iff {A : Type} (L : List (Node A)) :
    ∀ F : List A, shattersAll F L = true ↔ Shatters F L := by
  induction L <;> simp [shattersAll, Shatters, *]

/-- A lower bound: the nodes at these positions are shattered. -/
theorem by_positions {A : Type} {F : List A} {nodes : List (Node A)} {d} (positions : List Nat)
    (ok : let L := (nodes.zipIdx.filter (·.2 ∈ positions)).map (·.1)
      L.length = d ∧ shattersAll F L = true) : ShattersNodes nodes F d :=
  ⟨_, by simpa using (List.filter_sublist (l := nodes.zipIdx)).map (·.1), ok.1,
    (shattersAll_iff _ _).1 ok.2⟩
