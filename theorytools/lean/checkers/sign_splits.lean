-- needs: checkers/splits
def signSplits (m : Nat) : List (Bool → (Fin m → Rat) → Bool) :=
  (List.finRange m).map fun x b f => f x = sign b

theorem sign_within {m : Nat} (F : Class (Fin m)) :
    Within (fun x b f => f x = sign b) F (signSplits m) :=
  fun x _ => ⟨_, List.mem_map_of_mem (List.mem_finRange x), fun _ _ _ => decide_eq_true⟩
