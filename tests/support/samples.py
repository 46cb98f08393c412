"""``python -m tests.support.samples`` saves each of these that has no file yet.

Once a sample has been released it stands for the files that users have, so never save it again.
"""

import json
import tomllib
from functools import partial
from itertools import combinations
from operator import ne
from pathlib import Path
from unittest.mock import patch

import theorytools as tt
from tests.support.defined import DEFINED
from tests.support.solved import solved

FOLDER = Path(__file__).parents[1] / "files" / "samples" / "format-2"
F = tt.FunctionClass(["00", "01", "11"], ["a", ("b", 1)])
MISTAKES = tt.define.protocol("sample_mistakes", loss=ne)
BLIND = tt.define.protocol("sample_blind", loss=ne, feedback=lambda a, y: None)
APPLE, classes = tt.apple_tasting_mistakes, tt.spaces.classes
ADDED = (
    *(tt.list_littlestone_dimension, tt.scaled_littlestone_dimension, tt.list_natarajan_dimension),
    *(tt.robust_littlestone_dimension, tt.extended_teaching_dimension),
    *(tt.membership_query_complexity, tt.equivalence_query_complexity),
    *(tt.proper_equivalence_query_complexity, tt.shtarkov_sum, tt.log_loss_regret),
    *(APPLE, tt.set_valued_mistakes, tt.transductive_regret),
)


def forced(module, constants, solve, *arguments):
    """A result from a method that a small input reaches only with these constants."""
    with patch.multiple(f"theorytools.{module}", **constants):
        return solve(*arguments, certify=True)


def rotations(row):
    return tt.FunctionClass([row[i:] + row[:i] for i in range(len(row))])


TWO_PENTAGONS = [
    (u, v) for u, v in combinations(range(10), 2) if u // 5 != v // 5 or v - u in (1, 4)
]

MAKERS = {
    **{q.name: partial(solved, q) for q in ADDED},
    **{f"defined-{q.claim}": partial(q.solve, F, certify=True) for q in DEFINED if q.checker},
    "protocol-hidden": lambda: APPLE.solve(F, 2, randomized=True, certify=True),
    "protocol-announced": lambda: APPLE.solve(F, 2, order="announced", certify=True),
    "protocol-endless": lambda: BLIND.solve(F, certify=True),
    "potential-holds": lambda: tt.check_potential("n - t - min(L)", tt.problems.experts(2), 2),
    "potential-fails": lambda: tt.check_potential("0", F, 2, protocol=MISTAKES),
    "inequality": lambda: tt.prove("exp(-pi * x^2) <= 1 / (1 + 3 * x^2)"),
    "best-constant": lambda: tt.best_constant("x - x^2 <= c"),
    "matrix-game": lambda: tt.solvers.matrix_game([[2, 0], [0, 1]]),
    "linear-program": lambda: tt.solvers.linear_program(
        maximize=[1, 1], subject_to=[([2, 1], "<=", 2)]
    ),
    "separable": lambda: tt.solvers.separable([(0, 0), (1, 1)], [(0, 1), (1, 0)]),
    "clique": lambda: tt.solvers.maximum_clique([(i, (i + 1) % 5) for i in range(5)]),
    "clique-by-blocks": lambda: forced(
        "solvers.independent_set.lagrangian_search",
        {"STEPS_BEFORE_PARTS": 1},
        tt.solvers.maximum_clique,
        TWO_PENTAGONS,
    ),
    "cover-by-mean-costs": lambda: forced(
        "covers.covering.l1_l2",
        {"MODELS_BEFORE_MEANS": 0},
        tt.covering_number.solve,
        rotations("00012"),
        range(5),
        "2/5",
        1,
    ),
    "cover-by-branching": lambda: tt.covering_number.solve(
        tt.classes.cube(5), range(5), "1/5", 1, proper=True, certify=True
    ),
    "star-by-orbits": lambda: forced(
        "dimensions.star.proofs",
        {"BYTES_BEFORE_SYMMETRY": 0},
        tt.star_number.solve,
        rotations("1101000100"),
    ),
    "lrat-hitting-set": lambda: tt.solvers.minimum_hitting_set([(0, 1), (1, 2), (0, 2)]),
    "lrat-no-clash": lambda: tt.no_clash_teaching_dimension.solve(
        tt.FunctionClass(["00010", "00011", "00110", "00111", "01000", "01101", "11010"]),
        certify=True,
    ),
    "lrat-claim": lambda: tt.check("vc <= ldim", classes(2), method="sat", certify=True),
    "lrat-table": lambda: tt.check("vc <= ldim", classes(2), method="table", certify=True),
    "lrat-every-class": lambda: tt.maximize("dual_vc", classes(), where="vc <= 0", certify=True),
    "counterexample": lambda: tt.check("ldim <= vc", classes(3)),
    "counterexample-defined": lambda: tt.check("two_sided_sets <= 1", classes(2)),
}


def main():
    FOLDER.mkdir(exist_ok=True)
    index = FOLDER / "verified.toml"
    verified = tomllib.loads(index.read_text(encoding="utf-8")) if index.exists() else {}
    for name, make in MAKERS.items():
        if not (path := FOLDER / f"{name}.json").exists():
            tt.save(answer := make(), path)
            verified[f"{FOLDER.name}/{name}"] = sorted(answer.verify())
    lines = [f'"{name}" = {json.dumps(sides)}\n' for name, sides in sorted(verified.items())]
    index.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
