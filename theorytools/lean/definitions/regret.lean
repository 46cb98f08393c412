-- needs: definitions/classes
/-- A distribution lists outcomes with their probabilities. -/
def IsDistribution {B : Type} (q : List (B × Rat)) : Prop :=
  (∀ e ∈ q, 0 ≤ e.2) ∧ (q.map (·.2)).sum = 1

def expectation {B : Type} (q : List (B × Rat)) (g : B → Rat) : Rat :=
  (q.map fun e => e.2 * g e.1).sum

/-- The loss of hypothesis h on instance z is in row h and column z. -/
def lossTable (a b : Nat) (rows : List (List Rat)) (h : Fin a) (z : Fin b) : Rat :=
  (rows.getD h []).getD z 0

/-- With k rounds left after the instances `past`, the learner can keep its expected loss from here
on, less each comparator's loss over the whole game, to at most v. In each round it picks a
distribution q, on one hypothesis unless `randomized`, and then the adversary picks z. -/
def Guarantees {H Z : Type} (loss : H → Z → Rat) (comparators : List H) (randomized : Bool) :
    Nat → List Z → Rat → Prop
  | 0, past, v => ∀ h ∈ comparators, (past.map fun z => -loss h z).sum ≤ v
  | k + 1, past, v => ∃ q, IsDistribution q ∧ (randomized ∨ q.length = 1) ∧
      ∀ z, Guarantees loss comparators randomized k (z :: past) (v - expectation q (loss · z))

/-- The value of the game of n rounds is the least such v (Sridharan, Eq. 4.2.1). The thesis has
per = n, and a total has per = 1. -/
def RegretAtMost {H Z : Type} (loss : H → Z → Rat) (comparators : List H) (randomized : Bool)
    (n : Nat) (per v : Rat) : Prop :=
  Guarantees loss comparators randomized n [] (per * v)
