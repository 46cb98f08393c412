-- needs: definitions/queries_shape checkers/tree_bound
/-! Trees and queries, beside the upper bound on trees. A tree of either kind is given as the node
to play in each subclass. Weights count multiples of 1 / unit. -/
namespace Shape
open TreeBound (cost masks)
variable {A : Type} {F : List A} {nodes : List (Node A)}

/-- What every certificate here starts from. -/
def Tabled (w unit : Nat) (F : List A) (nodes : List (Node A)) (sides : List (List (Nat × Nat))) :=
  masks w unit F nodes = sides ∧ F.length + 1 < 2 ^ w ∧ (0 : Rat) < (unit : Nat) ∧
    ∀ node ∈ nodes, ∀ side ∈ node, side.weight * (unit : Nat) = (cost unit side : Nat)

instance {w unit sides} : Decidable (Tabled w unit F nodes sides) :=
  inferInstanceAs (Decidable (_ ∧ _))

def plays (sides : List (List (Nat × Nat))) (policy : Memo Nat) (S : Nat)
    (test : Nat → Nat → Bool) : Bool :=
  policy.has S fun i => sides[i]?.any fun node => node.all fun side => test (Nat.land S side.1) side.2

theorem played {w unit policy p test} (hw : F.length + 1 < 2 ^ w)
    (h : plays (masks w unit F nodes) policy (mask w p F) test = true) :
    ∃ node ∈ nodes, ∀ s ∈ node, test (mask w (fun f => s.on f && p f) F) (cost unit s) = true := by
  have all (memo : Memo Nat) : memo.all (fun _ _ => true) = true := by
    induction memo <;> simp [Memo.all, *]
  obtain ⟨i, h, -⟩ := Memo.found (all policy) h
  obtain ⟨_, found, h⟩ := (Option.any_eq_true _ _).1 h
  obtain ⟨node, mem, rfl⟩ := List.mem_map.1 (List.mem_of_getElem? found)
  exact ⟨node, mem, fun s hs => mask_and hw .. ▸ List.all_eq_true.1 h _ (List.mem_map_of_mem hs)⟩

theorem less {v x u : Rat} {a b c : Nat} (exact : x * u = (c : Nat)) (h : a ≤ b + c)
    (le : v * u ≤ (a : Nat)) : (v - x) * u ≤ (b : Nat) := by
  have := Rat.natCast_le_natCast.2 h
  rw [Rat.natCast_add] at this
  grind

def reaches (M : Nat) (sides : List (List (Nat × Nat))) (policy : Memo Nat) : Nat → Nat → Nat → Bool
  | 0, _, _ => false
  | fuel + 1, S, need => bif Nat.beq need 0 then Nat.ble 1 (S % M)
    else plays sides policy S fun S c => reaches M sides policy fuel S (Nat.sub need c)

theorem tree {w unit sides} (table : Tabled w unit F nodes sides) (policy fuel need) {v : Rat}
    (ok : reaches (2 ^ w - 1) sides policy fuel (mask w (fun _ => true) F) need = true)
    (le : v * (unit : Nat) ≤ (need : Nat)) : HasTree nodes F v := by
  obtain ⟨rfl, hw, positive, exact⟩ := table
  rw [filter_true F]
  generalize (fun _ => true : A → Bool) = p at ok ⊢
  induction fuel generalizing p need v with
  | zero => cases ok
  | succ fuel ih =>
    simp only [reaches, cond_eq_ite, Nat.beq_eq, mask_size hw] at ok
    split at ok
    · exact .leaf (List.ne_nil_of_length_pos (Nat.le_of_ble_eq_true ok))
        (Rat.le_of_mul_le_mul_right (by simpa [*] using le) positive)
    · obtain ⟨node, mem, h⟩ := played hw ok
      exact .root node mem fun s hs => List.filter_filter ▸
        ih _ (less (exact node mem s hs) (Nat.le_add_of_sub_le (Nat.le_refl _)) le) _ (h s hs)

/-- A function on all the sides of a node, whose weights are positive, gives trees of any weight. -/
theorem unbounded (i j unit : Nat) (ok : (F[i]?.any fun f => nodes[j]?.any fun (node : Node A) =>
    (0 : Rat) < (unit : Nat) ∧ ∀ s ∈ node, s.on f ∧ (1 : Rat) ≤ s.weight * (unit : Nat)) = true) (v : Rat) :
    HasTree nodes F v := by
  simp only [Option.any_eq_true, decide_eq_true_eq] at ok
  obtain ⟨f, hf, node, mem, positive, h⟩ := ok
  suffices ∀ (k : Nat) G (v : Rat), f ∈ G → v * (unit : Nat) ≤ (k : Nat) → HasTree nodes G v from
    this _ F v (List.mem_of_getElem? hf) (TreeBound.weight_le unit (⟨fun _ => true, v⟩ : Side A))
  intro k
  induction k with
  | zero =>
    intro G v hf le
    exact .leaf (List.ne_nil_of_mem hf) (Rat.le_of_mul_le_mul_right (by simpa using le) positive)
  | succ k ih =>
    refine fun G v hf le => .root node (List.mem_of_getElem? mem) fun s hs =>
      ih _ _ (List.mem_filter.2 ⟨hf, (h s hs).1⟩) ?_
    have := (h s hs).2
    rw [Rat.natCast_add, show ((1 : Nat) : Rat) = 1 from rfl] at le
    clear ih h; grind

def finishes (M : Nat) (sides : List (List (Nat × Nat))) (policy : Memo Nat) : Nat → Nat → Nat → Bool
  | 0, _, _ => false
  | fuel + 1, S, budget => Nat.ble (S % M) 1 || plays sides policy S fun S c =>
    Nat.beq (S % M) 0 || Nat.ble c budget && finishes M sides policy fuel S (Nat.sub budget c)

theorem queries {w unit sides} (table : Tabled w unit F nodes sides) (policy fuel budget) {v : Rat}
    (ok : finishes (2 ^ w - 1) sides policy fuel (mask w (fun _ => true) F) budget = true)
    (le : (budget : Nat) ≤ v * (unit : Nat)) : Identifies nodes F v := by
  obtain ⟨rfl, hw, positive, exact⟩ := table
  rw [filter_true F]
  generalize (fun _ => true : A → Bool) = p at ok ⊢
  induction fuel generalizing p budget v with
  | zero => cases ok
  | succ fuel ih =>
    have nonneg : 0 ≤ v :=
      Rat.le_of_mul_le_mul_right (by simpa using Rat.le_trans Rat.natCast_nonneg le) positive
    simp only [finishes, Bool.or_eq_true, Nat.ble_eq, mask_size hw] at ok
    obtain one | ok := ok
    · exact .done one nonneg
    obtain ⟨node, mem, h⟩ := played hw ok
    refine .ask node mem nonneg fun s hs some => ?_
    have := h s hs
    simp only [Bool.or_eq_true, Nat.beq_eq, mask_size hw, Bool.and_eq_true, Nat.ble_eq] at this
    rw [List.filter_filter] at some ⊢
    obtain ⟨afford, rest⟩ := this.resolve_left (mt List.eq_nil_of_length_eq_zero some)
    refine ih _ ?_ _ rest
    have sum := congrArg (Nat.cast (R := Rat)) (Nat.sub_add_cancel afford)
    have := exact node mem s hs
    rw [Rat.natCast_add] at sum
    show ((budget - cost unit s : Nat) : Rat) ≤ _
    generalize ((budget - cost unit s : Nat) : Rat) = x at sum ⊢
    clear ih h exact ok rest some afford; grind

/-- The adversary's strategy: in each listed subclass, every node has a side that keeps the bound. -/
def resists (M : Nat) (sides : List (List (Nat × Nat))) (memo : Memo Nat) (S b : Nat) : Bool :=
  Nat.beq b 0 || Nat.ble 2 (S % M) && sides.all fun node => node.any fun side =>
    Nat.ble 1 (Nat.land S side.1 % M) && (Nat.ble b side.2 ||
      memo.has (Nat.land S side.1) fun b' => Nat.ble b (Nat.add b' side.2))

theorem adversary {w unit sides} (table : Tabled w unit F nodes sides) (memo : Memo Nat) (b : Nat)
    {least : Rat} (ok : (memo.all (resists (2 ^ w - 1) sides memo) &&
      resists (2 ^ w - 1) sides memo (mask w (fun _ => true) F) b) = true)
    (le : least * (unit : Nat) ≤ (b : Nat)) (v : Rat) (h : Identifies nodes F v) : least ≤ v := by
  obtain ⟨rfl, hw, positive, exact⟩ := table
  have ⟨all, start⟩ := Bool.and_eq_true_iff.1 ok
  have zero {G v} (h : Identifies nodes G v) : ((0 : Nat) : Rat) ≤ v * (unit : Nat) :=
    Rat.mul_nonneg (by cases h <;> assumption) Rat.natCast_nonneg
  suffices ∀ G, Identifies nodes G v → ∀ p b, G = F.filter p →
      resists (2 ^ w - 1) (masks w unit F nodes) memo (mask w p F) b = true →
      (b : Nat) ≤ v * (unit : Nat) from
    Rat.le_of_mul_le_mul_right (Rat.le_trans le (this F h _ b (filter_true F) start)) positive
  clear h ok start le
  intro G h
  induction h with
  | done one nonneg =>
    rintro p b rfl ok
    simp only [resists, Bool.or_eq_true, Nat.beq_eq, Bool.and_eq_true, Nat.ble_eq, mask_size hw] at ok
    exact ok.resolve_right (fun h => by omega) ▸ zero (.done one nonneg)
  | @ask _ v node mem nonneg below ih =>
    rintro p b rfl ok
    obtain none | ok := Bool.or_eq_true_iff.1 ok
    · exact Nat.eq_of_beq_eq_true none ▸ zero (.ask node mem nonneg below)
    have := List.all_eq_true.1 (Bool.and_eq_true_iff.1 ok).2 _ (List.mem_map_of_mem mem)
    simp only [List.any_map, Function.comp, List.any_eq_true, Nat.land_eq, mask_and hw, mask_size hw,
      Bool.and_eq_true, Bool.or_eq_true, Nat.ble_eq, ← List.filter_filter] at this
    obtain ⟨s, hs, some, h⟩ := this
    have some := List.ne_nil_of_length_pos some
    have ⟨b', sum, rest⟩ : ∃ b' : Nat, b ≤ b' + cost unit s ∧
        (b' : Nat) ≤ (v - s.weight) * (unit : Nat) := by
      obtain paid | has := h
      · exact ⟨0, by omega, zero (below s hs some)⟩
      · obtain ⟨b', le, h⟩ := Memo.found all has
        exact ⟨b', Nat.le_of_ble_eq_true le, ih s hs some _ b' List.filter_filter h⟩
    have sum' := Rat.natCast_le_natCast.2 sum
    have := exact node mem s hs
    rw [Rat.natCast_add] at sum'
    clear ih h exact ok below zero all sum; grind

/-- If each query costs c or more, and has an answer that drops at most d functions, then more than
d * k + 1 functions need more than k queries. -/
theorem slow (c : Rat) (d k : Nat) {least : Rat}
    (ok : ∀ node ∈ nodes, (∀ s ∈ node, c ≤ s.weight) ∧ (∀ f ∈ F, ∃ s ∈ node, s.on f = true) ∧
      ∃ s ∈ node, F.countP (¬ s.on ·) ≤ d)
    (size : d * k + 1 < F.length ∧ least ≤ (k : Nat) * c + c) (v : Rat) (h : Identifies nodes F v) :
    least ≤ v := by
  suffices ∀ G : List A, G.Sublist F → d * k + 1 < G.length → Identifies nodes G v →
      (k : Nat) * c + c ≤ v from Rat.le_trans size.2 (this F (.refl _) size.1 h)
  clear h size
  intro G sub large h
  induction h generalizing k with
  | done one _ => omega
  | @ask G v node mem _ below ih =>
    have ⟨costs, covered, s, hs, few⟩ := ok node mem
    cases k with
    | zero =>
      obtain ⟨f, hf⟩ := List.exists_mem_of_length_pos (Nat.zero_lt_of_lt large)
      obtain ⟨s, hs, on⟩ := covered f (sub.subset hf)
      have : 0 ≤ v - s.weight := by
        cases below s hs (List.ne_nil_of_mem (List.mem_filter.2 ⟨hf, on⟩)) <;> assumption
      simpa [Rat.zero_add] using Rat.le_trans (costs s hs) ((Rat.le_iff_sub_nonneg ..).2 this)
    | succ k =>
      have := Nat.le_trans sub.countP_le few
      have parts := G.length_eq_countP_add_countP s.on
      rw [List.countP_eq_length_filter] at parts
      rw [Nat.mul_succ] at large
      have left : d * k + 1 < (G.filter s.on).length := by omega
      have := ih s hs (List.ne_nil_of_length_pos (by omega)) k (List.filter_sublist.trans sub) left
      have paid := costs s hs
      rw [Rat.natCast_add, show ((1 : Nat) : Rat) = 1 from rfl, Rat.add_mul, Rat.one_mul]
      exact Rat.le_trans (Rat.add_le_add_left.2 paid) (Rat.le_sub_iff.1 this)

/-- No queries are enough if two functions share a side of every node. -/
theorem never (p : A → Bool) (ok : 2 ≤ (F.filter p).length ∧
    ∀ node ∈ nodes, ∃ s ∈ node, ∀ f ∈ F.filter p, s.on f = true) (v : Rat) :
    ¬ Identifies nodes F v := by
  have sub := List.filter_sublist (p := p) (l := F)
  generalize F.filter p = pair at ok sub
  intro h
  induction h with
  | done one _ => have := sub.length_le; omega
  | ask node mem _ _ ih =>
    obtain ⟨s, hs, on⟩ := ok.2 node mem
    have sub := List.filter_eq_self.2 on ▸ sub.filter s.on
    exact ih s hs (List.ne_nil_of_length_pos (by have := sub.length_le; omega)) sub
end Shape
