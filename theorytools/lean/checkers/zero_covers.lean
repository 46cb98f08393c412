-- needs: definitions/zero_covers definitions/covers
theorem hasZeroCover_iff {X : Type} {F : Class X} {z n k} :
    HasZeroCover F z n k ↔ HasCover F z n .sup 0 k := by
  have (a b : Rat) : (a - b).abs ≤ 0 ↔ a = b := by grind [Rat.abs]
  simp only [HasZeroCover, HasCover, IsCover, Close, this, Function.comp]
