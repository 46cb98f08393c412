-- needs: definitions/paths definitions/nodes
/-! What the four shattering dimensions share. `on q b f` says that f is on side b of a question q,
which is a point, or a point with a level. A finite list of splits stands for all the questions. -/
section
variable {A Q : Type}

def Realises (on : Q → Bool → A → Prop) (F : List A) (z : Tree Q) (d : Nat) : Prop :=
  ∀ ε ∈ paths d, ∃ f ∈ F, ∀ t < d, on (z (ε.take t)) ε[t]! f

/-- Each question that has functions on both sides lies within one of the splits. -/
def Within (on : Q → Bool → A → Prop) (F : List A) (splits : List (Bool → A → Bool)) : Prop :=
  ∀ q, (∀ b, ∃ f ∈ F, on q b f) → ∃ s ∈ splits, ∀ b, ∀ f ∈ F, on q b f → s b f

def nodeOf (s : Bool → A → Bool) : Node A := [⟨s false, 1⟩, ⟨s true, 1⟩]

theorem paths_length {d : Nat} : ∀ {ε}, ε ∈ paths d ↔ ε.length = d := by
  induction d with
  | zero => simp [paths]
  | succ d ih => rintro (_ | ⟨_ | _, ε⟩) <;> simp [paths, ih]

variable {on : Q → Bool → A → Prop} {F G : List A} {z : Tree Q} {d : Nat}

theorem Realises.child (h : Realises on F z (d + 1)) (b : Bool)
    (sub : ∀ f ∈ F, on (z []) b f → f ∈ G) : Realises on G (fun ε => z (b :: ε)) d := by
  intro ε hε
  obtain ⟨f, hf, h⟩ := h (b :: ε) (paths_length.2 (by simp [paths_length.1 hε]))
  exact ⟨f, sub f hf (h 0 (by omega)), fun t ht => by simpa using h (t + 1) (by omega)⟩

theorem Realises.nonempty (h : Realises on F z d) : F ≠ [] :=
  let ⟨_, hf, _⟩ := h (.replicate d true) (paths_length.2 (by simp))
  List.ne_nil_of_mem hf

theorem Realises.both (h : Realises on G z (d + 1)) (sub : G ⊆ F) (b : Bool) :
    ∃ f ∈ F, on (z []) b f :=
  let ⟨f, hf, h⟩ := h (b :: .replicate d true) (paths_length.2 (by simp))
  ⟨f, sub hf, h 0 (by omega)⟩

/-- A lower bound: the certificate gives the row of a function for each path. -/
theorem by_rows {P : List Bool → A → Prop} [∀ ε f, Decidable (P ε f)] (rows : List Nat)
    (h : (rows.length == (paths d).length &&
      ((paths d).zip rows).all fun (ε, i) => F[i]?.any (P ε ·)) = true) :
    ∀ ε ∈ paths d, ∃ f ∈ F, P ε f := by
  simp only [Bool.and_eq_true, beq_iff_eq, List.all_eq_true] at h
  intro ε hε
  rw [← List.map_fst_zip (Nat.le_of_eq h.1.symm)] at hε
  obtain ⟨pair, mem, rfl⟩ := List.mem_map.1 hε
  obtain ⟨f, hf, holds⟩ := (Option.any_eq_true _ _).1 (h.2 pair mem)
  exact ⟨f, List.mem_of_getElem? hf, of_decide_eq_true holds⟩
end
