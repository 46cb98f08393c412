-- needs: definitions/covers definitions/weak_packings checkers/splits checkers/sums
/-! `hadamard_class()` on `hadamard_tree()`, for p = 1 at scale 24/37: no weak packing has three
functions, and no cover has two trees. The tree has 2^37 paths, so this is an argument. -/
namespace Hadamard

/-- Whether a number below 32 has an odd number of ones. -/
def odd (a : Nat) : Bool := Nat.testBit 0x96696996 a

/-- Row i of Sylvester's matrix, without its constant column. -/
def bit (i t : Nat) : Bool := odd (i &&& (t + 1))
def head (i t : Nat) : Rat := if bit i t then 1 else 0

/-- Which of (1, 0), (-1, 0) and (0, 1) the function (i, k) has on branch j. -/
def direction (i k j : Nat) : Nat := if i < j ∧ k < 2 then 1 - k else k
def tail (own : Bool) (direction place : Nat) : Rat :=
  (if own then 12 else 4) * ([[1, 0], [-1, 0], [0, 1]].getD direction []).getD place 0

def function (i k x : Nat) : Rat :=
  if x < 31 then head i x else if x = 31 then 0
  else tail (i = (x - 32) / 2) (direction i k ((x - 32) / 2)) (x % 2)
def F : Class Nat := (List.range 32).flatMap fun i => (List.range 3).map (function i)

def branch (ε : List Bool) : Nat := ((ε.take 35).drop 30).foldl (fun j b => 2 * j + b.toNat) 0
def z : Tree Nat := fun ε =>
  if ε.length < 35 then min ε.length 31 else 32 + 2 * branch ε + (ε.length - 35)

theorem mem_F {f} : f ∈ F ↔ ∃ i < 32, ∃ k < 3, function i k = f := by
  simp only [F, List.mem_flatMap, List.mem_map, List.mem_range]

abbrev Near (ε : List Bool) (v : Tree Rat) (i k : Nat) : Prop :=
  Close (.l 1) (24 / 37) 37 ε v (function i k ∘ z)

theorem values {ε : List Bool} (length : ε.length = 37) (i k : Nat) :
    (∀ t < 31, function i k (z (ε.take t)) = head i t) ∧
    (∀ t < 35, 31 ≤ t → function i k (z (ε.take t)) = 0) ∧
    ∀ s < 2, function i k (z (ε.take (35 + s))) = tail (i = branch ε) (direction i k (branch ε)) s := by
  refine ⟨fun t _ => ?_, fun t _ _ => ?_, fun s _ => ?_⟩
  · rw [show z (ε.take t) = t by simp only [z, List.length_take]; split <;> omega]
    simp [function, *]
  · rw [show z (ε.take t) = 31 by simp only [z, List.length_take]; split <;> omega]
    rfl
  · have same : branch (ε.take (35 + s)) = branch ε := by simp [branch, List.take_take]
    have : z (ε.take (35 + s)) = 32 + 2 * branch ε + s := by
      simp only [z, List.length_take, same]; split <;> omega
    rw [function, if_neg (by omega), if_neg (by omega),
      show (z (ε.take (35 + s)) - 32) / 2 = branch ε by omega,
      show z (ε.take (35 + s)) % 2 = s by omega]

def headGap (x : Nat → Rat) (i : Nat) : Rat :=
  ((List.range 31).map fun t => (x t - head i t).abs).sum
def tailGap (x y : Rat) (own : Bool) (d : Nat) : Rat :=
  (x - tail own d 0).abs + (y - tail own d 1).abs

theorem headGap_congr {x y : Nat → Rat} (h : ∀ t < 31, x t = y t) (i) : headGap x i = headGap y i :=
  congrArg List.sum (List.map_congr_left fun t ht => by rw [h t (List.mem_range.1 ht)])

theorem near_iff {ε : List Bool} (length : ε.length = 37) (v i k) : Near ε v i k ↔
    headGap (fun t => v (ε.take t)) i + ([31, 32, 33, 34].map fun t => (v (ε.take t)).abs).sum +
      tailGap (v (ε.take 35)) (v (ε.take 36)) (i = branch ε) (direction i k (branch ε)) ≤ 24 := by
  obtain ⟨first, middle, last⟩ := values length i k
  have places : List.range 37 = List.range 31 ++ [31, 32, 33, 34, 35, 36] := by decide
  have limit : ((37 : Nat) : Rat) * (24 / 37) = 24 := by decide +kernel
  have zero (x : Rat) : x - 0 = x := by grind
  simp only [Near, Close, Rat.pow_one, Function.comp, places, List.map_append, List.sum_append]
  rw [List.map_congr_left (l := List.range 31) fun t ht => by rw [first t (List.mem_range.1 ht)]]
  simp only [List.map, List.sum_cons, List.sum_nil, limit, headGap, tailGap, zero,
    middle 31 (by omega) (by omega), middle 32 (by omega) (by omega),
    middle 33 (by omega) (by omega), middle 34 (by omega) (by omega),
    last 0 (by omega), last 1 (by omega), Rat.add_zero, Rat.add_assoc]

theorem rows_differ {i j : Nat} (hi : i < 32) (hj : j < 32) :
    headGap (head j) i = if i = j then 0 else 16 := by
  have count (L : List Nat) : (L.map fun t => (head j t - head i t).abs).sum =
      (L.countP fun t => bit j t != bit i t : Nat) := by
    induction L with
    | nil => rfl
    | cons t L ih =>
      rw [List.map_cons, List.sum_cons, ih, List.countP_cons, Rat.natCast_add, Rat.add_comm]
      refine congrArg _ ?_
      unfold head
      cases bit j t <;> cases bit i t <;> decide +kernel
  -- The product of two rows is a row.
  have parity : ∀ a < 32, ∀ b < 32, (odd a != odd b) = odd (a ^^^ b) := by decide +kernel
  have product (t : Nat) : (bit j t != bit i t) = bit (j ^^^ i) t := by
    rw [bit, bit, bit, Nat.and_xor_distrib_right]
    exact parity _ (Nat.lt_of_le_of_lt Nat.and_le_left hj) _ (Nat.lt_of_le_of_lt Nat.and_le_left hi)
  have balanced : ∀ a < 32, (List.range 31).countP (bit a ·) = if a = 0 then 0 else 16 := by
    decide +kernel
  have same : ∀ i < 32, ∀ j < 32, (j ^^^ i = 0) = (i = j) := by decide +kernel
  simp only [headGap, count, product, balanced _ (Nat.xor_lt_two_pow (n := 5) hj hi), same i hi j hj]
  split <;> rfl

/-! The weak packing. Two functions are far apart only on the branch of one of them. -/

theorem far {ε : List Bool} (hε : ε ∈ paths 37) {i k j l} (hi : i < 32) (hk : k < 3) (hj : j < 32)
    (hl : l < 3) (h : ¬ Near ε (function j l ∘ z) i k) :
    i ≠ j ∧ (i = branch ε ∨ j = branch ε) ∧ direction i k (branch ε) ≠ direction j l (branch ε) := by
  have length := paths_length.1 hε
  obtain ⟨first, middle, last⟩ := values length j l
  have gaps : ∀ a b : Bool, ∀ d < 3, ∀ e < 3,
      (a = b → tailGap (tail b e 0) (tail b e 1) a d ≤ 24) ∧
      (a = false ∧ b = false ∨ d = e → tailGap (tail b e 0) (tail b e 1) a d ≤ 8) := by
    decide +kernel
  have gap := gaps (i = branch ε) (j = branch ε) (direction i k (branch ε))
    (by grind [direction]) (direction j l (branch ε)) (by grind [direction])
  simp only [near_iff length, Function.comp, headGap_congr first, rows_differ hi hj, List.map,
    middle 31 (by omega) (by omega), middle 32 (by omega) (by omega),
    middle 33 (by omega) (by omega), middle 34 (by omega) (by omega),
    last 0 (by omega), last 1 (by omega), List.sum_cons, List.sum_nil, Rat.abs_zero] at h
  generalize tailGap _ _ _ _ = total at gap h
  clear gaps first middle last
  grind

/-- If two functions are far apart on both their branches, just one has the direction (0, 1). -/
theorem just_one {i j k l} (hk : k < 3) (hl : l < 3) (ne : i ≠ j)
    (h : direction j l i ≠ direction i k i) (h' : direction i k j ≠ direction j l j) :
    k = 2 ↔ ¬ l = 2 := by
  grind [direction]

theorem packing_le {w} (h : HasWeakPacking F z 37 (.l 1) (24 / 37) w) : w ≤ 2 := by
  obtain ⟨V, sub, rfl, nodup, separated⟩ := h
  match V with
  | [] | [_] | [_, _] => simp
  | f :: g :: h :: V =>
    obtain ⟨a, ha, k, hk, rfl⟩ := mem_F.1 (sub (a := f) (by simp))
    obtain ⟨b, hb, l, hl, rfl⟩ := mem_F.1 (sub (a := g) (by simp))
    obtain ⟨c, hc, m, hm, rfl⟩ := mem_F.1 (sub (a := h) (by simp))
    simp only [List.nodup_cons, List.mem_cons, not_or] at nodup
    obtain ⟨⟨ab₀, ac₀, _⟩, ⟨bc₀, _⟩, _⟩ := nodup
    simp only [List.forall_mem_cons] at separated
    obtain ⟨⟨ε, hε, _, a₁, a₂, _⟩, ⟨δ, hδ, b₁, _, b₂, _⟩, ⟨γ, hγ, c₁, c₂, _⟩, _⟩ := separated
    have ab := far hε hb hl ha hk (a₁ (Ne.symm ab₀))
    have ac := far hε hc hm ha hk (a₂ (Ne.symm ac₀))
    have ba := far hδ ha hk hb hl (b₁ ab₀)
    have bc := far hδ hc hm hb hl (b₂ (Ne.symm bc₀))
    have ca := far hγ ha hk hc hm (c₁ ac₀)
    have cb := far hγ hb hl hc hm (c₂ bc₀)
    have own {i j k x : Nat} (ne : j ≠ k) (h : j = x ∨ i = x) (h' : k = x ∨ i = x) : x = i :=
      h.elim (fun h => h'.elim (fun h' => absurd (h.trans h'.symm) ne) Eq.symm) Eq.symm
    have first := own bc.1.symm ab.2.1 ac.2.1
    have second := own ca.1 ba.2.1 bc.2.1
    have third := own ba.1 ca.2.1 cb.2.1
    rw [first] at ab ac
    rw [second] at ba bc
    rw [third] at ca cb
    have odd {p q r : Prop} : (p ↔ ¬ q) → (p ↔ ¬ r) → (q ↔ ¬ r) → False := by
      by_cases p <;> by_cases q <;> simp [*]
    exact (odd (just_one hk hl ba.1 ab.2.2 ba.2.2) (just_one hk hm ca.1 ac.2.2 ca.2.2)
      (just_one hl hm cb.1 bc.2.2 cb.2.2)).elim

/-! The cover. No start is within 12 of 16 rows: their columns are too evenly split. -/

def ones (S : List Nat) (t : Nat) : Nat := S.countP (bit · t)
def zeros (S : List Nat) (t : Nat) : Nat := S.countP (¬ bit · t)

theorem column_gap (S : List Nat) (t : Nat) (x : Rat) :
    (S.map fun i => (x - head i t).abs).sum = ones S t * (x - 1).abs + zeros S t * (x - 0).abs := by
  induction S with
  | nil => simp [ones, zeros, Rat.add_zero]
  | cons i S ih =>
    rw [List.map_cons, List.sum_cons, ih]
    cases h : bit i t <;> simp [ones, zeros, head, h, Rat.natCast_add] <;> grind

/-- Each two rows differ in 16 columns. -/
theorem pairs {S : List Nat} (lt : ∀ i ∈ S, i < 32) (nodup : S.Nodup) :
    ((List.range 31).map fun t => (ones S t : Rat) * zeros S t).sum =
      8 * S.length * (S.length - 1) := by
  induction S with
  | nil => decide +kernel
  | cons j S ih =>
    rw [List.nodup_cons] at nodup
    have step (t : Nat) : (ones (j :: S) t : Rat) * zeros (j :: S) t =
        (ones S t : Rat) * zeros S t + (S.map fun i => (head j t - head i t).abs).sum := by
      have : (0 - 1 : Rat).abs = 1 ∧ (1 - 0 : Rat).abs = 1 := by decide +kernel
      rw [column_gap]
      cases h : bit j t <;> simp [ones, zeros, head, h, this, Rat.sub_self] <;> grind
    have each : ∀ i ∈ S, headGap (head j) i = 16 := fun i hi => by
      rw [rows_differ (lt i (.tail _ hi)) (lt j (.head _)), if_neg (by grind)]
    simp only [step, Sums.add, ih (fun i hi => lt i (.tail _ hi)) nodup.2]
    rw [Sums.swap]
    simp only [headGap] at each
    rw [List.map_congr_left each, Sums.const, List.length_cons, Rat.natCast_add]
    grind

theorem few_rows (x : Nat → Rat) : (List.range 32).countP (headGap x · ≤ 12) < 16 := by
  refine Nat.lt_of_not_le fun many => ?_
  obtain ⟨S, sub, length⟩ : ∃ S : List Nat,
      S.Sublist ((List.range 32).filter (headGap x · ≤ 12)) ∧ S.length = 16 :=
    ⟨_, List.take_sublist 16 _, by rw [List.length_take, ← List.countP_eq_length_filter]; omega⟩
  have mem (i) (hi : i ∈ S) := List.mem_filter.1 (sub.subset hi)
  have column (t : Nat) :
      (ones S t : Rat) * zeros S t ≤ 3 * (S.map fun i => (x t - head i t).abs).sum + 42 := by
    have total : 16 = ones S t + zeros S t := length ▸ S.length_eq_countP_add_countP _
    have small : ∀ a < 17, ∀ b < 17, 16 = a + b → a * b ≤ 3 * min a b + 42 := by decide +kernel
    have bound := Rat.natCast_le_natCast.2 (small _ (by omega) _ (by omega) total)
    have left := Rat.mul_le_mul_of_nonneg_right
      (Rat.natCast_le_natCast.2 (Nat.min_le_left (ones S t) (zeros S t))) (@Rat.abs_nonneg (x t - 1))
    have right := Rat.mul_le_mul_of_nonneg_right
      (Rat.natCast_le_natCast.2 (Nat.min_le_right (ones S t) (zeros S t))) (@Rat.abs_nonneg (x t - 0))
    have triangle (y : Rat) : 1 ≤ (y - 1).abs + (y - 0).abs := by grind [Rat.abs]
    have both := Rat.mul_le_mul_of_nonneg_left (triangle (x t))
      (Rat.natCast_nonneg (a := min (ones S t) (zeros S t)))
    simp only [Rat.natCast_mul, Rat.natCast_add, Rat.natCast_ofNat] at bound
    rw [column_gap]
    generalize ((min (ones S t) (zeros S t) : Nat) : Rat) = m at *
    clear small triangle mem
    grind
  have below := Sums.le (L := List.range 31) fun t _ => column t
  have above := Sums.le (L := S) fun i hi => of_decide_eq_true (mem i hi).2
  rw [pairs (fun i hi => List.mem_range.1 (mem i hi).1)
    (sub.nodup (List.nodup_range.filter _)), Sums.add, Sums.mul, Sums.swap, Sums.const] at below
  unfold headGap at above
  simp only [Sums.const, length, List.length_range, Rat.natCast_ofNat] at above below
  generalize (S.map (β := Rat) _).sum = total at above below
  clear column mem sub many
  grind

/-- A path to branch j. They all have the same first 31 nodes. -/
def path (j : Nat) : List Bool :=
  .replicate 30 false ++ [4, 3, 2, 1, 0].map j.testBit ++ [false, false]

theorem path_facts : ∀ j < 32, (path j).length = 37 ∧ branch (path j) = j ∧
    ∀ t < 31, (path j).take t = .replicate t false := by decide +kernel

/-- Two functions of row j end 24 apart on branch j, so a tree near both starts near that row. -/
theorem starts_near {j k l v} (hj : j < 32) (hk : k < l) (hl : l < 3)
    (one : Near (path j) v j k) (other : Near (path j) v j l) :
    headGap (fun t => v (.replicate t false)) j ≤ 12 := by
  obtain ⟨length, own, start⟩ := path_facts j hj
  have apart (x y : Rat) : 24 ≤ tailGap x y true k + tailGap x y true l := by
    have ends : ∀ l < 3, ∀ k < l, tailGap (tail true k 0) (tail true k 1) true l = 24 := by
      decide +kernel
    have triangle (a b c : Rat) : (b - c).abs ≤ (a - b).abs + (a - c).abs := by grind [Rat.abs]
    have := ends l hl k hk
    have := triangle x (tail true k 0) (tail true l 0)
    have := triangle y (tail true k 1) (tail true l 1)
    clear ends triangle start
    grind [tailGap]
  have middle := Sums.le (L := [31, 32, 33, 34]) fun t _ => @Rat.abs_nonneg (v ((path j).take t))
  have := apart (v ((path j).take 35)) (v ((path j).take 36))
  rw [Sums.const, Rat.mul_zero] at middle
  simp only [near_iff length, own, direction, Nat.lt_irrefl, false_and, if_false, decide_true,
    headGap_congr fun t ht => congrArg v (start t ht)] at one other
  clear apart start
  generalize (List.sum _ : Rat) = rest at middle one other
  grind

theorem le_cover {w} (h : HasCover F z 37 (.l 1) (24 / 37) w) : 3 ≤ w := by
  obtain ⟨V, rfl, cover⟩ := h
  refine Nat.lt_of_not_le fun few => ?_
  obtain ⟨u, v, two⟩ : ∃ u v, ∀ x ∈ V, x = u ∨ x = v :=
    match V, few with
    | [], _ => ⟨fun _ => 0, fun _ => 0, by simp⟩
    | [u], _ => ⟨u, u, by simp⟩
    | [u, v], _ => ⟨u, v, by simp⟩
  let near (v : Tree Rat) (j : Nat) : Bool := headGap (fun t => v (.replicate t false)) j ≤ 12
  have each (j) (hj : j < 32) : near u j ∨ near v j := by
    have served (k) (hk : k < 3) : Near (path j) u j k ∨ Near (path j) v j k := by
      obtain ⟨x, hx, close⟩ :=
        cover _ (mem_F.2 ⟨j, hj, k, hk, rfl⟩) _ (paths_length.2 (path_facts j hj).1)
      exact (two x hx).imp (fun h : x = u => h ▸ close) fun h : x = v => h ▸ close
    have shared {x} (h : ∃ k l, k < l ∧ l < 3 ∧ Near (path j) x j k ∧ Near (path j) x j l) :
        near x j := let ⟨_, _, hk, hl, one, other⟩ := h
      decide_eq_true (starts_near hj hk hl one other)
    rcases served 0 (by omega) with a | a <;> rcases served 1 (by omega) with b | b
    · exact .inl (shared ⟨0, 1, by omega, by omega, a, b⟩)
    · exact (served 2 (by omega)).imp (fun c => shared ⟨0, 2, by omega, by omega, a, c⟩)
        fun c => shared ⟨1, 2, by omega, by omega, b, c⟩
    · exact (served 2 (by omega)).imp (fun c => shared ⟨1, 2, by omega, by omega, b, c⟩)
        fun c => shared ⟨0, 2, by omega, by omega, a, c⟩
    · exact .inr (shared ⟨0, 1, by omega, by omega, a, b⟩)
  have rest : (List.range 32).countP (¬ near u ·) ≤ (List.range 32).countP (near v) :=
    List.countP_mono_left fun j hj h =>
      (each j (List.mem_range.1 hj)).resolve_left (of_decide_eq_true h)
  have total := (List.range 32).length_eq_countP_add_countP (near u)
  have : (List.range 32).countP (near u) < 16 := few_rows _
  have : (List.range 32).countP (near v) < 16 := few_rows _
  rw [List.length_range] at total
  omega

/-! Both numbers exist, as F covers itself and the empty set is a packing. -/

theorem exists_least {P : Nat → Prop} (k : Nat) : P k → ∃ v, IsLeast P v := by
  induction k using Nat.strongRecOn with | _ k ih
  exact fun h => Classical.byCases (p := ∃ w < k, P w) (fun ⟨w, lt, h⟩ => ih w lt h)
    fun none => ⟨k, h, fun w hw => Nat.le_of_not_lt fun lt => none ⟨w, lt, hw⟩⟩

theorem exists_largest {P : Nat → Prop} (zero : P 0) (k : Nat) :
    (∀ w, P w → w ≤ k) → ∃ v, IsLargest P v := by
  induction k with
  | zero => exact fun h => ⟨0, zero, h⟩
  | succ k ih =>
    exact fun h => Classical.byCases (p := P (k + 1)) (fun top => ⟨_, top, h⟩)
      fun _ => ih (by grind)

theorem packing_lt_cover : ∃ N D, IsLeast (HasCover F z 37 (.l 1) (24 / 37)) N ∧
    IsLargest (HasWeakPacking F z 37 (.l 1) (24 / 37)) D ∧ D < N := by
  obtain ⟨N, least⟩ := exists_least (P := HasCover F z 37 (.l 1) (24 / 37)) _
    ⟨F.map (· ∘ z), rfl, fun f hf ε _ => ⟨_, List.mem_map_of_mem hf, by
      simp only [Close, Rat.sub_self]
      decide +kernel⟩⟩
  obtain ⟨D, largest⟩ := exists_largest (P := HasWeakPacking F z 37 (.l 1) (24 / 37))
    ⟨[], by simp⟩ 2 fun _ => packing_le
  exact ⟨N, D, least, largest, Nat.lt_of_le_of_lt (packing_le largest.1) (le_cover least.1)⟩
end Hadamard
