/-! Deciding a definition by trying each candidate. `rfl` reads the property off the definition. -/

def some1 {Z : Type} {P : Z → Prop} (D : Prop) (_ : D = ∃ z, P z) [∀ z, Decidable (P z)]
    (zs : List Z) : Bool := zs.any (P ·)

def some2 {Z S : Type} {P : Z → S → Prop} (D : Prop) (_ : D = ∃ z s, P z s)
    [∀ z s, Decidable (P z s)] (zs : List Z) (ss : List S) : Bool := zs.any fun z => ss.any (P z ·)

def samples {X : Type} [Inhabited X] (xs : List X) : Nat → List (Nat → X)
  | 0 => [default]
  | d + 1 => xs.flatMap fun x => (samples xs d).map fun z t => if t = 0 then x else z (t - 1)

def trees {X : Type} [Inhabited X] (xs : List X) : Nat → List (Tree X)
  | 0 => [default]
  | d + 1 => xs.flatMap fun x => (trees xs d).flatMap fun l => (trees xs d).map fun r ε =>
    match ε with
    | [] => x
    | b :: ε => bif b then r ε else l ε

/-! Each definition can be met, and can fail. -/

def two : Class (Fin 1) := table 1 [[-1], [1]]
def one : Class (Fin 1) := [fun _ => 1]

example : ShattersTree two 1 := ⟨fun _ => 0, by decide +kernel⟩
example : ShattersSet two 1 := ⟨fun _ => 0, by decide +kernel⟩
example : FatShattersTree two 2 1 := ⟨fun _ => 0, fun _ => 0, by decide +kernel⟩
example : FatShattersSet two 2 1 := ⟨fun _ => 0, fun _ => 0, by decide +kernel⟩
example : ¬ ShattersTree one 1 := by simp [ShattersTree, paths, one, sign]; grind
example : ¬ ShattersSet one 1 := by simp [ShattersSet, paths, one, sign]; grind
example : ¬ FatShattersTree one 2 1 := by simp [FatShattersTree, paths, one, sign]; grind
example : ¬ FatShattersSet one 2 1 := by simp [FatShattersSet, paths, one, sign]; grind

example : RademacherOfTree two 1 1 1 := ⟨fun _ => 0, by decide +kernel⟩
example : RademacherOfSample two 1 1 1 := ⟨fun _ => 0, by decide +kernel⟩
theorem flat (z) : rademacher one 1 1 z ≠ 1 :=
  show rademacher one 1 1 (fun _ => 0) ≠ 1 by decide +kernel
example : ¬ RademacherOfTree one 1 1 1 := fun ⟨_, h⟩ => flat _ h
example : ¬ RademacherOfSample one 1 1 1 := fun ⟨_, h⟩ => flat _ h

def pennies := lossTable 2 2 [[0, 1], [1, 0]]

example : RegretAtMost pennies [0, 1] true 1 1 (1/2) :=
  ⟨[(0, 1/2), (1, 1/2)], by unfold IsDistribution Guarantees; decide +kernel⟩
example : ¬ RegretAtMost pennies [0, 1] false 1 1 (1/2) := by
  rintro ⟨q, dist, single, h⟩
  obtain ⟨⟨a, p⟩, rfl⟩ := List.length_eq_one_iff.1 (single.resolve_left nofun)
  obtain rfl : p = 1 := by simpa [Rat.add_zero] using dist.2
  clear dist single
  revert a
  unfold Guarantees
  decide +kernel

def ask : Node (Fin 1 → Rat) := [labelled [(0, [-1])] 1, labelled [(0, [1])] 1]

example : HasTree [ask] two 1 := .root ask (.head _) fun side mem =>
  .leaf (List.ne_nil_of_length_pos (by revert side; decide +kernel)) (by revert side; decide +kernel)
example : ¬ HasTree [] two 1
  | .leaf _ h => absurd h (by decide +kernel)
example : Identifies [ask] two 1 := .ask ask (.head _) (by decide +kernel) fun side mem _ =>
  have : ∀ s ∈ ask, (two.filter s.on).length ≤ 1 ∧ 0 ≤ 1 - s.weight := by decide +kernel
  .done (this side mem).1 (this side mem).2
example : ¬ Identifies [] two 1
  | .done h _ => absurd h (by decide +kernel)
example : ShattersNodes [ask] two 1 := ⟨[ask], .refl _, rfl, fun side mem =>
  List.ne_nil_of_length_pos (by revert side; decide +kernel)⟩
example : ¬ Shatters one [ask] := fun h => h _ (.head _) (List.eq_nil_of_length_eq_zero (by decide +kernel))

example : (signs 3 (table 2 [[3, 0]])).map (fun f => (f 0, f 1)) = [(1, -1)] := by decide +kernel
example : (image Rat.abs two).map (· 0) = [1] := by decide +kernel
example : two.map (oneOf two [1] 1).on = [false, true] := by decide +kernel
example : treeOf [[3], [1, 5], [0, 2, 4, 6]] [false, true] = 2 := by decide
example : IsLargest (· ≤ 2) 2 ∧ ¬ IsLargest (· ≤ 2) 1 :=
  ⟨⟨by decide, fun _ h => h⟩, fun h => absurd (h.2 2 (by decide)) (by decide)⟩
example : IsLeast (2 ≤ ·) 2 ∧ ¬ IsLeast (2 ≤ ·) 3 :=
  ⟨⟨by decide, fun _ h => h⟩, fun h => absurd (h.2 2 (by decide)) (by decide)⟩
