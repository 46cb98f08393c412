/-! Backward induction in a game where move z adds `gain f z` to the score of each f. The
certificate lists the positions of each round: the scores, a bound, a plan that keeps to it, and
the number of the position to which each move leads. -/
structure Position (Plan : Type) where
  scores : List Rat
  bound : Rat
  plan : Plan
  next : List Nat

namespace Position
variable {A Z Plan : Type} (F : List A) (gain : A → Z → Rat) (moves : List Z) (index : Z → Nat)
  (last : List Rat → Rat → Bool) (step : Plan → (Z → Rat) → Rat → Bool)

def score (f : A) (past : List Z) : Rat := (past.map (gain f)).sum

def after (later : List (Position Plan)) (here : Position Plan) (z : Z) : Option (Position Plan) :=
  later[here.next.getD (index z) 0]?

def check : List (Position Plan) → List (List (Position Plan)) → Bool
  | layer, [] => layer.all fun here => last here.scores here.bound
  | layer, later :: rest => check later rest && layer.all fun here =>
    (moves.all fun z => (after index later here z).any fun there =>
      there.scores = List.zipWith (· + ·) (F.map (gain · z)) here.scores) &&
    step here.plan (fun z => ((after index later here z).map bound).getD 0) here.bound

def checkGame (start : Position Plan) (rest : List (List (Position Plan))) : Bool :=
  start.scores = F.map (fun _ => 0) && check F gain moves index last step [start] rest

variable {F gain moves index last step}

theorem sound (P : Nat → List Z → Rat → Prop) (every : ∀ z, z ∈ moves)
    (atEnd : ∀ past v, last (F.map (score gain · past)) v = true → P 0 past v)
    (back : ∀ k past plan w v, step plan w v = true → (∀ z, P k (z :: past) (w z)) → P (k + 1) past v)
    {start rest} (ok : checkGame F gain moves index last step start rest = true) :
    P rest.length [] start.bound := by
  simp only [checkGame, Bool.and_eq_true, decide_eq_true_eq] at ok
  suffices ∀ layer, check F gain moves index last step layer rest = true → ∀ here ∈ layer,
      ∀ past, here.scores = F.map (score gain · past) → P rest.length past here.bound from
    this _ ok.2 start (.head _) [] ok.1
  clear ok
  induction rest with
  | nil => exact fun _ ok here mem past h => atEnd past _ (h ▸ List.all_eq_true.1 ok here mem)
  | cons later rest ih =>
    intro layer ok here mem past h
    simp only [check, Bool.and_eq_true, List.all_eq_true, Option.any_eq_true,
      decide_eq_true_eq] at ok
    refine back _ _ _ _ _ (ok.2 here mem).2 fun z => ?_
    obtain ⟨there, found, scores⟩ := (ok.2 here mem).1 z (every z)
    rw [found]
    exact ih later ok.1 there (List.mem_of_getElem? found) _ (by simp [scores, h, score])
end Position
