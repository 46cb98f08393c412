-- needs: definitions/paths
/-- The sup norm, or the l_p norm. -/
inductive Norm | sup | l (p : Nat)

/-- On the path ε, the trees u and v of depth n are within α: max_t |u_t(ε) - v_t(ε)| ≤ α, or
((1/n) ∑_t |u_t(ε) - v_t(ε)|^p)^(1/p) ≤ α, which is written here without the root. -/
def Close (norm : Norm) (α : Rat) (n : Nat) (ε : List Bool) (u v : Tree Rat) : Prop :=
  match norm with
  | .sup => ∀ t < n, (u (ε.take t) - v (ε.take t)).abs ≤ α
  | .l p => ((List.range n).map fun t => (u (ε.take t) - v (ε.take t)).abs ^ p).sum ≤ n * α ^ p
