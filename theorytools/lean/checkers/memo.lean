/-- A binary search tree with numbers as keys. If it is out of order, a search only fails. -/
inductive Memo (V : Type) where
  | nil
  | node (left : Memo V) (key : Nat) (value : V) (right : Memo V)

/-- Whether the key is there, with a value that passes the test. -/
def Memo.has {V : Type} (key : Nat) (test : V → Bool) : Memo V → Bool
  | .nil => false
  | .node left k v right =>
    bif Nat.beq key k then test v
    else bif Nat.ble key k then left.has key test else right.has key test

def Memo.all {V : Type} (test : Nat → V → Bool) : Memo V → Bool
  | .nil => true
  | .node left k v right => test k v && (left.all test && right.all test)

theorem Memo.found {V : Type} {memo : Memo V} {key test p} (all : memo.all p = true)
    (has : memo.has key test = true) : ∃ v, test v = true ∧ p key v = true := by
  induction memo with
  | nil => cases has
  | node left k v right ihl ihr =>
    simp only [Memo.all, Bool.and_eq_true] at all
    simp only [Memo.has, cond_eq_ite, Nat.beq_eq] at has
    split at has
    · exact ⟨v, has, by simp [*]⟩
    · split at has
      · exact ihl all.2.1 has
      · exact ihr all.2.2 has
