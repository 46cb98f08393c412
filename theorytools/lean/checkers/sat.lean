-- needs: checkers/memo
/-! Refutations by unit propagation, as in LRAT without RAT steps. A proof lists only the clauses
of the encoding that it uses, each by the reason why it holds. -/
namespace Sat

/-- The variables form a grid. -/
structure Literal where
  positive : Bool
  row : Nat
  column : Nat

def Satisfies (M : Nat → Nat → Prop) (c : List Literal) : Prop :=
  ∃ l ∈ c, (M l.row l.column ↔ l.positive = true)

structure Encoding (R : Type) where
  width : Nat
  valid : R → Bool
  clause : R → List Literal

/-- `literals` and `hints` are lists of digits in some base, with 1 added to each. A hint is two
digits: the number of an earlier clause, and the literal that it forces. -/
inductive Step (R : Type) where
  | given (reason : R)
  | derived (literals hints : Nat)

/-- Variable v has the literals 2v and 2v + 1, and a clause is a set of bits. -/
def Literal.code (width : Nat) (l : Literal) : Nat :=
  Nat.add (Nat.mul 2 (Nat.add (Nat.mul width l.row) l.column)) (bif l.positive then 0 else 1)

def insert (l set : Nat) : Nat := Nat.lor set (Nat.pow 2 l)
def subset (a b : Nat) : Bool := Nat.beq (Nat.land a b) a

def unpack (base : Nat) : (fuel digits : Nat) → Nat
  | 0, _ => 0
  | fuel + 1, digits =>
    match Nat.mod digits base with
    | 0 => 0
    | l + 1 => insert l (unpack base fuel (Nat.div digits base))

def find {V : Type} (key : Nat) : Memo V → Option V
  | .nil => none
  | .node left k v right =>
    bif Nat.beq key k then some v else bif Nat.ble key k then find key left else find key right

variable {R : Type}

/-- A clause that is missing counts as "variable 0 or its negation". -/
def clauseAt (E : Encoding R) (base : Nat) (steps : Memo (Step R)) (k : Nat) : Nat :=
  match find k steps with
  | none => 3
  | some (.given r) => (E.clause r).foldr (fun l => insert (l.code E.width)) 0
  | some (.derived literals _) => unpack base base literals

/-- Whether the hints, which must be below `k`, lead from these false literals to a conflict. -/
def propagates (clause : Nat → Nat) (base k : Nat) : (fuel hints falsified : Nat) → Bool
  | 0, _, _ => false
  | fuel + 1, hints, falsified =>
    match Nat.mod hints base with
    | 0 => false
    | j + 1 => Nat.ble (Nat.succ j) k &&
      match Nat.mod (Nat.div hints base) base with
      | 0 => subset (clause j) falsified
      | l + 1 => subset (clause j) (insert l falsified) &&
        propagates clause base k fuel (Nat.div (Nat.div hints base) base)
          (insert (Nat.xor l 1) falsified)

structure Proof (R : Type) where
  base : Nat
  last : Nat
  parts : Nat
  steps : Memo (Step R)

/-- The kernel keeps all that it computes for one goal, so the steps are checked in parts. -/
def Proof.part (P : Proof R) (E : Encoding R) (part : Nat) : Bool :=
  match P with
  | ⟨base, last, parts, steps⟩ => Nat.beq (clauseAt E base steps last) 0 && steps.all fun k step =>
    !Nat.beq (Nat.mod (Nat.div (Nat.mul k parts) (Nat.succ last)) parts) part ||
    match step with
    | .given r => E.valid r && (E.clause r).all fun l => Nat.blt l.column E.width
    | .derived literals hints =>
      propagates (clauseAt E base steps) base k base hints (unpack base base literals)

inductive Proof.Checked (P : Proof R) (E : Encoding R) : Nat → Prop
  | first : P.part E 0 = true → P.Checked E 1
  | next {n} : P.Checked E n → P.part E n = true → P.Checked E (n + 1)

def Proof.Refutes (P : Proof R) (E : Encoding R) : Prop := P.Checked E P.parts

theorem Proof.Checked.all {P : Proof R} {E n} (h : P.Checked E n) :
    0 < n ∧ ∀ part < n, P.part E part = true := by
  induction h <;> grind

def Holds (τ : Nat → Prop) (set : Nat) : Prop := ∃ l, set.testBit l ∧ (τ (l / 2) ↔ l % 2 = 0)

theorem holds_insert {τ l set} :
    Holds τ (insert l set) ↔ Holds τ set ∨ (τ (l / 2) ↔ l % 2 = 0) := by
  show Holds τ (set ||| 2 ^ l) ↔ _
  simp only [Holds, Nat.testBit_or, Nat.testBit_two_pow]
  grind

theorem Holds.mono {τ a b} (h : Holds τ a) (sub : subset a b = true) : Holds τ b := by
  obtain ⟨l, bit, h⟩ := h
  have same : a &&& b = a := Nat.eq_of_beq_eq_true sub
  rw [← same, Nat.testBit_and, Bool.and_eq_true] at bit
  exact ⟨l, bit.2, h⟩

theorem propagates_sound {τ clause base k} (earlier : ∀ j < k, Holds τ (clause j)) {fuel} :
    ∀ {hints set}, propagates clause base k fuel hints set = true → Holds τ set := by
  induction fuel with
  | zero => intro _ _ h; cases h
  | succ fuel ih =>
    intro hints set h
    unfold propagates at h
    split at h
    · cases h
    rw [Bool.and_eq_true, Nat.ble_eq] at h
    obtain ⟨lt, h⟩ := h
    split at h
    · exact (earlier _ lt).mono h
    rename_i l _
    rw [Bool.and_eq_true] at h
    have forced := holds_insert.1 ((earlier _ lt).mono h.1)
    have negated := holds_insert.1 (ih h.2)
    have half : Nat.xor l 1 / 2 = l / 2 := by simp [Nat.xor_div_two]
    have parity : Nat.xor l 1 % 2 = 1 ↔ ¬ l % 2 = 1 := by simp
    rw [half] at negated
    generalize Nat.xor l 1 = other at *
    grind

theorem find_all {V : Type} {memo : Memo V} {p key v} (all : memo.all p = true)
    (found : find key memo = some v) : p key v = true := by
  induction memo <;> grind [find, Memo.all, Nat.beq_eq]

theorem Proof.sound {P : Proof R} {E : Encoding R} (h : P.Refutes E) (M : Nat → Nat → Prop)
    (given : ∀ r, E.valid r = true → Satisfies M (E.clause r)) : False := by
  obtain ⟨pos, h⟩ := h.all
  obtain ⟨base, last, parts, steps⟩ := P
  simp only [Proof.part, Bool.and_eq_true, Nat.beq_eq] at h
  let τ v := M (v / E.width) (v % E.width)
  have all (k : Nat) : Holds τ (clauseAt E base steps k) := by
    induction k using Nat.strongRecOn with | _ k ih
    have own := (h (Nat.mod (Nat.div (Nat.mul k parts) last.succ) parts) (Nat.mod_lt _ pos)).2
    unfold clauseAt
    split
    · by_cases h : τ 0
      · exact ⟨0, rfl, by simpa⟩
      · exact ⟨1, rfl, by simpa⟩
    · rename_i r found
      have checked := find_all own found
      simp only [Nat.beq_refl, Bool.not_true, Bool.false_or, Bool.and_eq_true, List.all_eq_true,
        Nat.blt_eq] at checked
      obtain ⟨l, mem, holds⟩ := given r checked.1
      have lt := checked.2 l mem
      have code : l.code E.width / 2 = E.width * l.row + l.column ∧
          (l.code E.width % 2 = 0 ↔ l.positive = true) := by
        cases h : l.positive <;> simp [Literal.code, h] <;> omega
      generalize E.clause r = c at mem
      induction mem with
      | tail _ _ ih => exact holds_insert.2 (.inl ih)
      | head =>
        refine holds_insert.2 (.inr ?_)
        simpa only [τ, code, Nat.mul_add_div (Nat.zero_lt_of_lt lt), Nat.div_eq_of_lt lt,
          Nat.mul_add_mod, Nat.mod_eq_of_lt lt, Nat.add_zero] using holds
    · have checked := find_all own ‹find k steps = _›
      rw [Nat.beq_refl] at checked
      exact propagates_sound ih checked
  simpa [(h 0 pos).1, Holds] using all last
end Sat
