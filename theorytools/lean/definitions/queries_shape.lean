-- needs: definitions/nodes
/-- The learner can leave at most one function of F, for a total weight of at most v. It picks a
node, and the adversary any side that a remaining function is on. The value is the least such v. -/
inductive Identifies {A : Type} (nodes : List (Node A)) : List A → Rat → Prop
  | done {F v} : F.length ≤ 1 → 0 ≤ v → Identifies nodes F v
  | ask {F v} (node : Node A) : node ∈ nodes → 0 ≤ v →
      (∀ side ∈ node, F.filter side.on ≠ [] → Identifies nodes (F.filter side.on) (v - side.weight)) →
      Identifies nodes F v
