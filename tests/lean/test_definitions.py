"""The Lean definitions mean what ours do, and none is vacuous. No checker is used here."""

from fractions import Fraction
from pathlib import Path

from tests.lean.support import assert_compiles, needs_lean
from tests.support.cases import seeds
from tests.support.oracles import games, shattering
from theorytools.lean.syntax import term

pytestmark = needs_lean

PARTS = [
    f"definitions/{name}"
    for name in (
        *("littlestone", "vc", "sequential_fat", "fat", "levels", "signs", "images"),
        *("rademacher", "regret", "sides", "tree_shape", "queries_shape", "shattering_shape"),
    )
]
HERE = Path(__file__).parent


def dimension(definition, value, search):
    """The definition is met up to the value. These classes are too small to reach 3."""
    for d in (1, 2):
        yield f"{search.format(d=d, D=f'({definition} {d})')} = {term(d <= value)}"


def facts():
    for rng in seeds(2):
        rows = rng.sample([(a, b, c) for a in (-1, 1) for b in (-1, 1) for c in (-1, 1)], 4)
        F = f"(table 3 {term([list(row) for row in rows])})"
        ldim, vc = shattering.littlestone(rows, 3), shattering.vc(rows, 3)
        yield from dimension(f"ShattersTree {F}", ldim, "some1 {D} rfl (trees [0, 1, 2] {d})")
        yield from dimension(f"ShattersSet {F}", vc, "some1 {D} rfl (samples [0, 1, 2] {d})")

        rows = rng.sample([(a, b) for a in (0, 1, 2) for b in (0, 1)], 4)
        F, scale = f"(table 2 {term([list(row) for row in rows])})", rng.choice([1, 2])
        levels = term([Fraction(scale, 2), 1 + Fraction(scale, 2)])
        for name, oracle, kind in (
            ("FatShattersTree", shattering.sequential_fat, "trees"),
            ("FatShattersSet", shattering.fat, "samples"),
        ):
            search = f"some2 {{D}} rfl ({kind} [0, 1] {{d}}) ({kind} {levels} {{d}})"
            yield from dimension(f"{name} {F} {scale}", oracle(rows, 2, scale), search)
        best = f"largest ((trees [0, 1] 2).map (rademacher {F} 2 1))"
        yield f"{best} = {term(games.worst_tree(rows, 2))}"
        best = f"largest ((samples [0, 1] 2).map fun z => rademacher {F} 2 2 (constant z))"
        yield f"{best} = {term(games.worst_sample(rows, 2) / 2)}"


def test_definitions_agree_with_the_oracles_and_can_be_met_and_can_fail():
    examples = [f"example : {fact} := by decide +kernel" for fact in facts()]
    lemmas = (HERE / "definitions.lean").read_text(encoding="utf-8")
    assert_compiles(PARTS, "\n".join([lemmas, *examples]))
