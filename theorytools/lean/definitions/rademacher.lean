-- needs: definitions/paths
/-- The largest of some numbers. There is always at least one. -/
def largest (values : List Rat) : Rat := values.max?.getD 0

/-- Σ_t ε_t f(z_t(ε)) -/
def signedSum {X : Type} (f : X → Rat) (z : Tree X) (ε : List Bool) : Rat :=
  ((List.range ε.length).map fun t => sign ε[t]! * f (z (ε.take t))).sum

/-- E max_f Σ_t ε_t f(z_t(ε)) / per, on a tree of depth n. The thesis has per = n, and a total has
per = 1. -/
def rademacher {X : Type} (F : Class X) (n : Nat) (per : Rat) (z : Tree X) : Rat :=
  ((paths n).map fun ε => largest (F.map fun f => signedSum f z ε)).sum / (2 ^ n * per)

/-- A sample as a tree: z_t(ε) = z_t. -/
def constant {X : Type} (z : Nat → X) : Tree X := fun ε => z ε.length

/-- The sequential Rademacher complexity is the largest such v (Sridharan, Definition 23). -/
def RademacherOfTree {X : Type} (F : Class X) (n : Nat) (per v : Rat) : Prop :=
  ∃ z : Tree X, rademacher F n per z = v

/-- The worst-case statistical one is the largest such v (Sridharan, Definition 11). -/
def RademacherOfSample {X : Type} (F : Class X) (n : Nat) (per v : Rat) : Prop :=
  ∃ z : Nat → X, rademacher F n per (constant z) = v
