"""Lemma 29 is false as printed, in Lean. Its form with proper covers is in ``test_covers``."""

import random

import theorytools as tt
from tests.lean.support import TIMEOUT, needs_lean
from theorytools.lean.running import STANDARD_AXIOMS, run_lean
from theorytools.lean.syntax import term


@needs_lean
def test_lemma_29_is_refuted_by_the_hadamard_class_on_its_tree():
    F, z, rng = tt.classes.hadamard_class(), tt.classes.hadamard_tree(), random.Random(0)
    table = "Hadamard.F.map fun f => (List.range 96).map f"
    same = [f'#guard toString ({table}) == "{[list(f) for f in F]}"']
    for _ in range(8):
        signs = rng.choices((-1, 1), k=37)
        points = f"(List.range 37).map (Hadamard.z <| {term([s > 0 for s in signs])}.take ·)"
        same.append(f'#guard toString ({points}) == "{list(z.along(signs))}"')
    text = tt.theorems.get("cover_below_packing").check().lean()
    assert "IsLeast (HasCover F z n (.l 1) a) N" in text
    report = run_lean("\n".join([text, *same]), TIMEOUT)
    assert not report.errors, "\n".join(report.errors)[:5000]
    assert report.axioms["result"] <= STANDARD_AXIOMS
