-- needs: definitions/nodes
/-- There is a finite tree of these nodes in which every branch has total weight at least v, and
has a function of F that is on all its sides. The value is the supremum of such v. -/
inductive HasTree {A : Type} (nodes : List (Node A)) : List A → Rat → Prop
  | leaf {F v} : F ≠ [] → v ≤ 0 → HasTree nodes F v
  | root {F v} (node : Node A) : node ∈ nodes →
      (∀ side ∈ node, HasTree nodes (F.filter side.on) (v - side.weight)) → HasTree nodes F v
