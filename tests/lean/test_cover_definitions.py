"""The Lean definitions of covers and packings mean what ours do. No checker is used here."""

import math
from pathlib import Path

from tests.lean.support import assert_compiles, needs_lean
from tests.support.cases import seeds
from tests.support.oracles import covering, packings
from theorytools.lean.syntax import term

pytestmark = needs_lean

NAMES = "levels", "proper_covers", "zero_covers", "weak_packings", "strong_packings"
NORMS = {math.inf: ".sup", 1: "(.l 1)", 2: "(.l 2)"}


def boundary(definition, value, beyond, candidates):
    """The definition is met at the oracle's value, and by no candidate just beyond it."""
    for k in (value, value + beyond):
        yield f"among ({definition} {k}) rfl ({candidates}) = {term(k == value)}"


def facts():
    for rng, (p, norm) in zip(seeds(3), NORMS.items()):
        rows = rng.sample([(a, b, c) for a in (0, 1) for b in (0, 2) for c in (0, 1, 3)], 4)
        levels = [[0], [1, 2]]
        F = f"(table 3 {term([list(row) for row in rows])})"
        on = f"{F} (treeOf {term(levels)}) 2 {norm} 1"
        least = covering.sequential_covering_number(rows, levels, 1, p, True)
        yield from boundary(f"HasProperCover {on}", least, -1, f"sublists {F}")
        for name, strong in (("HasWeakPacking", False), ("HasStrongPacking", True)):
            most = packings.packing_number(rows, levels, 1, p, strong)
            yield from boundary(f"{name} {on}", most, 1, f"sublists {F}")
    # Free centres: each value that a least cover of these functions needs is 0, 1 or 2.
    rows, levels = [(0, 0, 0), (0, 2, 0), (0, 0, 2)], [[0], [1, 2]]
    on = f"(table 3 {term([list(row) for row in rows])}) (treeOf {term(levels)}) 2"
    trees = "sublists ([[0, 0], [1, 1], [0, 2], [2, 0], [2, 2]].map (treeOf [[0], ·]))"
    yield from boundary(f"HasZeroCover {on}", packings.zero_cover_number(rows, levels), -1, trees)
    for p, scale in ((math.inf, 0), (math.inf, 1), (1, 0), (1, 1)):
        least = covering.sequential_covering_number(rows, levels, scale, p, False)
        yield from boundary(f"HasCover {on} {NORMS[p]} {scale}", least, -1, trees)


def test_definitions_agree_with_the_oracles_and_can_be_met_and_can_fail():
    examples = [f"example : {fact} := by decide +kernel" for fact in facts()]
    lemmas = Path(__file__).with_name("cover_definitions.lean").read_text(encoding="utf-8")
    assert_compiles([f"definitions/{name}" for name in NAMES], "\n".join([lemmas, *examples]))
