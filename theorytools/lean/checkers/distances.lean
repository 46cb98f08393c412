-- needs: definitions/norms checkers/splits
/-! Distances in whole numbers, which the kernel handles much faster than fractions. -/
namespace Metric
variable {X T : Type}

/-- `Close`, for the differences at any list of places. -/
def Small (norm : Norm) (α : Rat) (n : Nat) (places : List T) (gap : T → Rat) : Prop :=
  match norm with
  | .sup => ∀ t ∈ places, (gap t).abs ≤ α
  | .l p => (places.map fun t => (gap t).abs ^ p).sum ≤ n * α ^ p

theorem close_iff {norm α n ε u v} : Close norm α n ε u v ↔
    Small norm α n (List.range n) fun t => u (ε.take t) - v (ε.take t) := by
  cases norm <;> simp [Close, Small]

/-- A function's row, and a path. -/
abbrev Requirement := Nat × List Bool

def along (z : Tree X) (n : Nat) (ε : List Bool) : List X :=
  (List.range n).map fun t => z (ε.take t)

def distance (a b : Nat) : Nat := Nat.add (Nat.sub a b) (Nat.sub b a)

def near (norm : Norm) (radius n : Nat) (places : List T) (a b : T → Nat) : Bool :=
  match norm with
  | .sup => places.all fun t => Nat.ble (distance (a t) (b t)) radius
  | .l p => Nat.ble (places.foldr (fun t => Nat.add (Nat.pow (distance (a t) (b t)) p)) 0)
    (Nat.mul n (Nat.pow radius p))

/-- A class and a scale in multiples of `unit`. Function i has `low + entry i x * unit` at x. -/
structure Grid (X : Type) where
  low : Rat
  unit : Rat
  radius : Nat
  entry : Nat → X → Nat

def Grid.value (G : Grid X) (y : Nat) : Rat := G.low + y * G.unit

def row (F : Class X) (i : Nat) : X → Rat := F.getD i fun _ => 0

abbrev Grid.Fits (G : Grid X) (F : Class X) (α : Rat) : Prop :=
  0 < G.unit ∧ α = G.radius * G.unit ∧ ∀ i < F.length, ∀ x, row F i x = G.value (G.entry i x)

theorem mem_iff_row {F : Class X} {f} : f ∈ F ↔ ∃ i < F.length, row F i = f := by
  rw [List.mem_iff_getElem]
  exact exists_congr fun i =>
    ⟨fun ⟨h, same⟩ => ⟨h, by simp [row, h, same]⟩, fun ⟨h, same⟩ => ⟨h, by simpa [row, h] using same⟩⟩

theorem row_mem {F : Class X} {i} (h : i < F.length) : row F i ∈ F := mem_iff_row.2 ⟨i, h, rfl⟩

theorem rows_of {F V : Class X} (sub : V ⊆ F) :
    ∃ I : List Nat, (∀ i ∈ I, i < F.length) ∧ V = I.map (row F) := by
  induction V with
  | nil => exact ⟨[], by simp⟩
  | cons f V ih =>
    obtain ⟨I, lt, rfl⟩ := ih (List.subset_of_cons_subset sub)
    obtain ⟨i, hi, rfl⟩ := mem_iff_row.1 (sub (.head _))
    exact ⟨i :: I, by simpa [hi] using lt, rfl⟩

theorem Grid.abs_sub (G : Grid X) (unit : 0 < G.unit) (a b : Nat) :
    (G.value a - G.value b).abs = (distance a b : Nat) * G.unit := by
  have ordered (a d : Nat) : (G.value (a + d) - G.value a).abs = d * G.unit := by
    have := Rat.mul_nonneg (Rat.natCast_nonneg (a := d)) (Rat.le_of_lt unit)
    simp only [Grid.value, Rat.natCast_add]
    grind [Rat.abs]
  rcases Nat.le_total a b with h | h <;> obtain ⟨d, rfl⟩ := Nat.exists_eq_add_of_le h
  · rw [Rat.abs_sub_comm, ordered]; simp [distance]
  · rw [ordered]; simp [distance]

theorem Grid.near_iff (G : Grid X) (unit : 0 < G.unit) {norm radius n} {places : List T} {a b} :
    near norm radius n places a b = true ↔
      Small norm (radius * G.unit) n places fun t => G.value (a t) - G.value (b t) := by
  have scaled {c : Rat} (pos : 0 < c) (a b : Nat) : a * c ≤ b * c ↔ a ≤ b := by
    rw [← Rat.not_lt, Rat.mul_lt_mul_right pos, Rat.natCast_lt_natCast, Nat.not_lt]
  cases norm with
  | sup => simp [near, Small, G.abs_sub unit, scaled unit]
  | l p =>
    have power (a : Nat) : (a * G.unit) ^ p = (a ^ p : Nat) * G.unit ^ p := by
      induction p <;> simp [Rat.pow_succ, Nat.pow_succ, Rat.natCast_mul, *] <;> grind
    simp only [near, Small, G.abs_sub unit, power, Nat.ble_eq]
    rw [← scaled (Rat.pow_pos (n := p) unit), ← Rat.mul_assoc, ← Rat.natCast_mul]
    refine iff_of_eq (congrArg (· ≤ _) ?_)
    induction places with
    | nil => simp
    | cons t places ih =>
      rw [List.map_cons, List.sum_cons, ← ih, ← Rat.add_mul, ← Rat.natCast_add]
      rfl

/-- Whether functions i and j are close on the path with these points. -/
def Grid.close (G : Grid X) (norm : Norm) (n : Nat) (points : List X) (i j : Nat) : Bool :=
  near norm G.radius n points (G.entry i) (G.entry j)

theorem Grid.Fits.close_iff {G : Grid X} {F α} (fits : G.Fits F α) {norm n z ε i j}
    (hi : i < F.length) (hj : j < F.length) :
    G.close norm n (along z n ε) i j = true ↔ Close norm α n ε (row F i ∘ z) (row F j ∘ z) := by
  rw [Grid.close, G.near_iff fits.1, ← fits.2.1]
  cases norm <;> simp [Small, Close, along, fits.2.2 i hi, fits.2.2 j hj, Function.comp_def]

theorem nodup_length_le {I J : List Nat} (nodup : I.Nodup) (sub : I ⊆ J) : I.length ≤ J.length := by
  induction I generalizing J with
  | nil => simp
  | cons i I ih =>
    have := ih (J := J.erase i) (by grind) (by grind)
    grind
end Metric
