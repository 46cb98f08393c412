-- needs: definitions/shattering_shape checkers/masks
/-! An upper bound on shattered nodes, by going through the sets of nodes. The nodes chosen so far
cut the class into cells. With k more to choose, each cell needs at least base^k functions, where
base is 2 if every node starts with two disjoint sides, and else 1. -/
namespace SetBound
variable {A : Type}

def masks (w : Nat) (F : List A) (node : Node A) : List Nat := node.map (mask w ·.on F)

def wide (base : Nat) : List Nat → Bool
  | [] => false
  | [_] => base = 1
  | a :: b :: _ => base = 1 ∨ base = 2 ∧ a &&& b = 0

/-- The test holds of each entry that has at least k after it, and of those after it. -/
def allTails {B : Type} (k : Nat) (test : B → List B → Bool) : List B → Bool
  | [] => true
  | a :: rest => Nat.blt rest.length k || test a rest && allTails k test rest

def noneOf (M base : Nat) : Nat → List (List Nat) → List Nat → Bool
  | 0, _, _ => false
  | k + 1, nodes, cells =>
    allTails k
      (fun node rest => noneOf M base k rest (cells.flatMap fun cell => node.map (Nat.land cell)))
      (nodes.filter fun node => cells.all fun cell => node.all fun side =>
        Nat.ble (Nat.pow base k) (Nat.mod (Nat.land cell side) M))

def check (w base : Nat) (F : List A) (sides : List (List Nat)) (b : Nat) : Bool :=
  decide (F.length + 1 < 2 ^ w) && sides.all (wide base) &&
    noneOf (2 ^ w - 1) base (b + 1) sides [mask w (fun _ => true) F]

theorem reorder {L L' : List (Node A)} (perm : L.Perm L') :
    ∀ {G : List A}, Shatters G L → Shatters G L' := by
  induction perm with
  | nil => exact id
  | cons _ _ ih => exact fun h s hs => ih (h s hs)
  | swap => exact fun h s hs t ht => by simpa [Bool.and_comm] using h t ht s hs
  | trans _ _ first second => exact fun h => second (first h)

theorem size_ge {w base : Nat} {F : List A} (hw : F.length + 1 < 2 ^ w) {L : List (Node A)}
    (ok : ∀ node ∈ L, wide base (masks w F node) = true) :
    ∀ {G : List A} {k}, k ≤ L.length → G ⊆ F → Shatters G L → base ^ k ≤ G.length := by
  induction L with
  | nil => intro G k hk _ h; rw [Nat.le_zero.1 hk]; exact List.length_pos_iff.2 h
  | cons node L ih =>
    intro G k hk sub h
    have side (s) (hs : s ∈ node) := ih (fun n hn => ok n (.tail _ hn)) (k := k - 1)
      (by simp at hk; omega) (fun f hf => sub (List.mem_filter.1 hf).1) (h s hs)
    have first (s) (hs : s ∈ node) := Nat.le_trans (side s hs) (G.length_filter_le _)
    match node, ok node (.head _), side, first with
    | [a], one, _, first => simpa [of_decide_eq_true one] using first a (.head _)
    | a :: b :: _, two, side, first =>
      obtain one | ⟨rfl, apart⟩ := of_decide_eq_true two
      · simpa [one] using first a (.head _)
      · have := disjoint_sizes fun f (hf : f ∈ G) => mask_disjoint hw apart f (sub hf)
        have := side a (by simp)
        have := side b (by simp)
        have := Nat.pow_le_pow_right (n := 2) (by omega) (show k ≤ k - 1 + 1 by omega)
        omega

theorem some_tail {B : Type} {k test} {a : B} {L N : List B} (sub : (a :: L).Sublist N)
    (long : k ≤ L.length) (h : allTails k test N = true) : ∃ R, L.Sublist R ∧ test a R = true := by
  induction N with
  | nil => cases sub
  | cons b N ih =>
    have := sub.length_le
    simp only [allTails, Bool.or_eq_true, Nat.blt_eq, Bool.and_eq_true] at h
    obtain short | ⟨here, later⟩ := h
    · simp at this; omega
    · cases sub with
      | cons _ sub => exact ih sub later
      | cons_cons _ sub => exact ⟨N, sub, here⟩

theorem noneOf_sound {w base : Nat} {F : List A} (hw : F.length + 1 < 2 ^ w) (k : Nat) :
    ∀ (L : List (Node A)) N cells, (∀ node ∈ L, wide base (masks w F node) = true) →
      (L.map (masks w F)).Sublist N → (∀ c ∈ cells, ∃ p, c = mask w p F ∧ Shatters (F.filter p) L) →
      noneOf (2 ^ w - 1) base k N cells = true → L.length < k := by
  induction k with
  | zero => intro _ _ _ _ _ _ h; cases h
  | succ k ih =>
    intro L N cells ok sub shattered h
    apply Nat.lt_of_not_le
    intro long
    have kept := sub.filter fun node => cells.all fun cell => node.all fun side =>
      Nat.ble (Nat.pow base k) (Nat.mod (Nat.land cell side) (2 ^ w - 1))
    rw [List.filter_eq_self.2] at kept
    · match L, long with
      | node :: L, long =>
        obtain ⟨R, sub, h⟩ := some_tail kept (by simpa using long) h
        refine absurd (ih L R _ (fun n hn => ok n (.tail _ hn)) sub ?_ h) (by simpa using long)
        simp only [masks, List.mem_flatMap, List.mem_map]
        rintro _ ⟨c, hc, _, ⟨s, hs, rfl⟩, rfl⟩
        obtain ⟨p, rfl, h⟩ := shattered c hc
        exact ⟨_, mask_and hw _ _, List.filter_filter ▸ h s hs⟩
    · simp only [masks, List.forall_mem_map, List.all_eq_true, Nat.ble_eq]
      intro node hn c hc s hs
      obtain ⟨p, rfl, h⟩ := shattered c hc
      obtain ⟨L₁, L₂, rfl⟩ := List.append_of_mem hn
      show base ^ k ≤ (mask w p F &&& mask w s.on F) % (2 ^ w - 1)
      rw [mask_and hw, mask_size hw, ← List.filter_filter]
      exact size_ge hw (fun n hn => ok n (List.perm_middle.mem_iff.2 (.tail _ hn)))
        (by simp at long ⊢; omega) (fun f hf => (List.mem_filter.1 (List.mem_filter.1 hf).1).1)
        (reorder List.perm_middle h s hs)

theorem sound {F : List A} {nodes : List (Node A)} (w base sides b)
    (same : nodes.map (masks w F) = sides) (ok : check w base F sides b = true) (d : Nat) :
    ShattersNodes nodes F d → d ≤ b := by
  rintro ⟨L, sub, rfl, h⟩
  subst same
  simp only [check, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true] at ok
  exact Nat.le_of_lt_succ <| noneOf_sound ok.1.1 _ L _ _
    (fun n hn => ok.1.2 _ (List.mem_map_of_mem (sub.subset hn))) (sub.map _)
    (fun c hc => ⟨_, List.mem_singleton.1 hc, filter_true F ▸ h⟩) ok.2

theorem empty {F : List A} {nodes : List (Node A)} (ok : F.length = 0 ∧ ∀ n ∈ nodes, 0 < n.length)
    (d : Nat) : ¬ ShattersNodes nodes F d := by
  rintro ⟨L, sub, -, h⟩
  obtain rfl := List.eq_nil_of_length_eq_zero ok.1
  induction L with
  | nil => exact h rfl
  | cons node L ih =>
    obtain ⟨s, hs⟩ := List.exists_mem_of_length_pos (ok.2 node (sub.subset (.head _)))
    exact ih ((List.sublist_cons_self ..).trans sub) (h s hs)
end SetBound
