-- needs: definitions/nodes
/-- For every choice of one side from each node, some function is on all the chosen sides. -/
def Shatters {A : Type} (F : List A) : List (Node A) → Prop
  | [] => F ≠ []
  | node :: rest => ∀ side ∈ node, Shatters (F.filter side.on) rest

/-- F shatters some d of these nodes. The value is the largest such d. -/
def ShattersNodes {A : Type} (nodes : List (Node A)) (F : List A) (d : Nat) : Prop :=
  ∃ chosen : List (Node A), chosen.Sublist nodes ∧ chosen.length = d ∧ Shatters F chosen
