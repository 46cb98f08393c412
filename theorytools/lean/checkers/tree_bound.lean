-- needs: definitions/tree_shape checkers/masks checkers/memo
/-! An upper bound on trees. The certificate gives subclasses with a bound for each. In each, every
node must have a side that is empty, or whose weight and own bound add up to no more than that.
Weights and bounds are counted in multiples of 1 / unit. -/
namespace TreeBound
variable {A : Type}

def cost (unit : Nat) (side : Side A) : Nat := (side.weight * unit).ceil.toNat

def masks (w unit : Nat) (F : List A) (nodes : List (Node A)) : List (List (Nat × Nat)) :=
  nodes.map (·.map fun side => (mask w side.on F, cost unit side))

/-- If each node starts with two disjoint sides of weight at most 1, log₂ of the size is a bound. -/
def halves (unit : Nat) : List (Nat × Nat) → Bool
  | a :: b :: _ => a.1 &&& b.1 = 0 ∧ a.2 ≤ unit ∧ b.2 ≤ unit
  | _ => false

def small (M unit : Nat) (halving : Bool) (S c b : Nat) : Bool :=
  Nat.beq (Nat.mod S M) 0 ||
    halving && Nat.ble (Nat.add c (Nat.mul unit (Nat.log2 (Nat.mod S M)))) b

def answered (M unit : Nat) (halving : Bool) (memo : Memo Nat) (S b : Nat)
    (node : List (Nat × Nat)) : Bool :=
  node.any (fun side => small M unit halving (Nat.land S side.1) side.2 b) ||
    node.any fun side => memo.has (Nat.land S side.1) fun b' => Nat.ble (Nat.add side.2 b') b

def check (w unit : Nat) (halving : Bool) (F : List A) (sides : List (List (Nat × Nat)))
    (memo : Memo Nat) (b : Nat) : Bool :=
  decide (F.length + 1 < 2 ^ w ∧ 0 < unit) && (!halving || sides.all (halves unit)) &&
    sides.all (!·.isEmpty) && memo.has (mask w (fun _ => true) F) (Nat.ble · b) &&
    memo.all fun S b => sides.all (answered (2 ^ w - 1) unit halving memo S b)

theorem weight_le (unit : Nat) (side : Side A) : side.weight * unit ≤ (cost unit side : Nat) :=
  Rat.le_trans Rat.le_ceil (Rat.intCast_le_intCast.2 (Int.self_le_toNat _))

theorem step {unit a b : Nat} {v : Rat} {side : Side A} (h : (v - side.weight) * unit ≤ a)
    (sum : cost unit side + a ≤ b) : v * unit ≤ b := by
  have := weight_le unit side
  have := Rat.natCast_le_natCast.2 sum
  rw [Rat.natCast_add] at this
  grind

theorem leaf_le {unit : Nat} (b : Nat) {v : Rat} (h : v ≤ 0) : v * unit ≤ b := by
  have := Rat.mul_le_mul_of_nonneg_right h (Rat.natCast_nonneg (a := unit))
  exact Rat.le_trans (by simpa using this) Rat.natCast_nonneg

theorem nonempty {nodes : List (Node A)} (sides : ∀ node ∈ nodes, node ≠ []) {G v}
    (tree : HasTree nodes G v) : G.length ≠ 0 := by
  induction tree with
  | leaf h _ => simpa using h
  | @root G _ node hn _ ih =>
    obtain ⟨side, hs⟩ := List.exists_mem_of_ne_nil _ (sides node hn)
    have := ih side hs
    have := G.length_filter_le side.on
    omega

theorem le_log {w unit : Nat} {F G : List A} {nodes v} (hw : F.length + 1 < 2 ^ w)
    (sides : ∀ node ∈ nodes, node ≠ []) (h : (masks w unit F nodes).all (halves unit) = true)
    (tree : HasTree nodes G v) (sub : G ⊆ F) : v * unit ≤ (unit * G.length.log2 : Nat) := by
  induction tree with
  | leaf _ hv => exact leaf_le _ hv
  | @root G v node hn below ih =>
    have half (s) (hs : s ∈ node) (c : cost unit s ≤ unit)
        (le : 2 * (G.filter s.on).length ≤ G.length) : v * unit ≤ (unit * G.length.log2 : Nat) := by
      have pos := nonempty sides (below s hs)
      have := Nat.log2_self_le pos
      have : (G.filter s.on).length.log2 + 1 ≤ G.length.log2 :=
        (Nat.le_log2 (by omega)).2 (by omega)
      have := Nat.mul_le_mul_left unit this
      rw [Nat.mul_succ] at this
      exact step (ih s hs fun f hf => sub (List.mem_filter.1 hf).1) (by omega)
    have := List.all_eq_true.1 h _ (List.mem_map_of_mem hn)
    match node, this, half with
    | a :: b :: _, this, half =>
      obtain ⟨apart, ha, hb⟩ := of_decide_eq_true this
      have := disjoint_sizes fun f (hf : f ∈ G) => mask_disjoint hw apart f (sub hf)
      by_cases 2 * (G.filter a.on).length ≤ G.length
      · exact half a (by simp) ha ‹_›
      · exact half b (by simp) hb (by omega)

theorem sound {F : List A} {nodes} (w unit halving sides memo b)
    (same : masks w unit F nodes = sides) (ok : check w unit halving F sides memo b = true)
    (v : Rat) (tree : HasTree nodes F v) : v * unit ≤ b := by
  subst same
  simp only [check, Bool.and_eq_true, decide_eq_true_eq] at ok
  obtain ⟨⟨⟨⟨⟨hw, -⟩, halved⟩, full⟩, start⟩, all⟩ := ok
  have sides : ∀ node ∈ nodes, node ≠ [] := by simpa [masks] using full
  suffices ∀ G, HasTree nodes G v → ∀ p b, G = F.filter p → (masks w unit F nodes).all
      (answered (2 ^ w - 1) unit halving memo (mask w p F) b) = true → v * unit ≤ b by
    obtain ⟨b', le, h⟩ := Memo.found all start
    exact Rat.le_trans (this F tree _ b' (filter_true F) h)
      (Rat.natCast_le_natCast.2 (Nat.le_of_ble_eq_true le))
  clear tree
  intro G tree
  induction tree with
  | leaf _ hv => exact fun _ _ _ _ => leaf_le _ hv
  | root node hn below ih =>
    rintro p b rfl h
    have := List.all_eq_true.1 h _ (List.mem_map_of_mem hn)
    simp only [answered, small, List.any_map, Function.comp, Bool.or_eq_true, List.any_eq_true,
      Nat.land_eq, mask_and hw, show ∀ a b, Nat.mod a b = a % b from fun _ _ => rfl, mask_size hw,
      ← List.filter_filter, Bool.and_eq_true, Nat.beq_eq, Nat.ble_eq] at this
    obtain ⟨s, hs, empty | ⟨rfl, le⟩⟩ | ⟨s, hs, has⟩ := this
    · exact absurd empty (nonempty sides (below s hs))
    · exact step (le_log hw sides halved (below s hs) fun f hf =>
        (List.mem_filter.1 (List.mem_filter.1 hf).1).1) le
    · obtain ⟨b', le, h⟩ := Memo.found all has
      exact step (ih s hs _ b' List.filter_filter h) (Nat.le_of_ble_eq_true le)

theorem divide {v u b most : Rat} (h : v * u ≤ b) (ok : 0 < u ∧ b ≤ most * u) : v ≤ most :=
  Rat.le_of_mul_le_mul_right (Rat.le_trans h ok.2) ok.1
end TreeBound
