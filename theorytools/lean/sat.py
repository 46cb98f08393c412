"""Refuting a formula, and writing the proof for checkers/sat.lean.

The clauses here must be those that the Lean encoding gives for the same reasons. If they are not,
Lean rejects the file, so nothing here is trusted.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from ..core.run import Run
from ..encodings.bitsets import members
from ..encodings.formula import Formula
from .document import Theorem
from .syntax import NotExportable, memo, term

MOST_CONFLICTS = 50_000
"""A longer proof takes Lean more than some minutes to read, even with ``native_decide``."""

HINTS_PER_PART = 5000
"""The kernel holds some tens of kilobytes for each hint until it has checked the part."""

Literal = tuple[bool, int, int]
"""A sign, and the row and column of a variable."""
Clauses = Mapping[str, Sequence[Literal]]
"""Clauses by their reasons, which are Lean terms."""


class Refutation(NamedTuple):
    """The name of a ``Sat.Proof``, a proof of its ``Refutes``, and the reasons that it uses."""

    name: str
    checked: str
    used: list[str]


def refutation(theorem: Theorem, kind: str, clauses: Clauses, width: int) -> Refutation:
    """Solve and trim. ``kind`` is the type of the reasons, and each column is below ``width``."""
    reasons = list(clauses)
    codes = [[2 * (width * a + i) + (not sign) for sign, a, i in c] for c in clauses.values()]
    lines = list(_solve(codes))
    used = sorted({hint for _, hints in lines for hint in hints if hint < len(reasons)})
    order = [*used, *range(len(reasons), len(reasons) + len(lines))]
    number = {old: new for new, old in enumerate(order)}
    base = 2 + max(len(order), *(code | 1 for old in used for code in codes[old]))

    def packed(digits: Iterable[int]) -> str:
        return term(sum((digit + 1) * base**place for place, digit in enumerate(digits)))

    def propagation(clause: Sequence[int], hints: Sequence[int]) -> Iterator[int]:
        false = set(clause)
        for hint in hints:
            yield number[hint]
            if not (open_literals := set(codes[hint]) - false):
                return
            (forced,) = open_literals
            yield forced
            false.add(forced ^ 1)

    steps = [f"(.given ({reasons[old]}))" for old in used]
    for clause, hints in lines:
        steps.append(f"(.derived {packed(clause)} {packed(propagation(clause, hints))})")
        codes.append(clause)
    parts = 1 + sum(len(hints) for _, hints in lines) // HINTS_PER_PART
    proof = f"⟨{base}, {len(steps) - 1}, {parts}, {memo(dict(enumerate(steps)))}⟩"
    checked = f"(.first {theorem.decide})"
    for _ in range(1, parts):
        checked = f"(.next {checked} {theorem.decide})"
    name = theorem.data("refutation", f"Sat.Proof ({kind})", proof)
    return Refutation(name, checked, [reasons[old] for old in used])


def _solve(codes: Sequence[Sequence[int]]) -> Iterator[tuple[list[int], list[int]]]:
    """The derived clauses, with hints that count the clauses from 0."""
    from ..solvers import sat

    # A Formula keeps variable 1 and clause 1 for the constant TRUE, so both counts shift by 2.
    formula, run = Formula(), Run[int]("the Lean export")
    formula.clauses += [[(code // 2 + 2) * (-1) ** (code % 2) for code in c] for c in codes]
    with sat.Solver(formula) as solver:
        satisfiable = solver.attempt(run, conflicts=MOST_CONFLICTS)
    proof = sat.refutation(run, formula) if satisfiable is False else None
    if proof is None:
        raise NotExportable(
            f"a bound with no SAT proof in {MOST_CONFLICTS:,} conflicts",
            "solve without certify=True to export the side that the witness gives",
        )
    for line in proof.splitlines():
        _, *rest = map(int, line.split())
        end = rest.index(0)
        clause = [2 * (abs(x) - 2) + (x < 0) for x in rest[:end]]
        yield clause, [hint - 2 for hint in rest[end + 1 : -1]]


def at_least(clauses: Clauses, order: Sequence[int], goal: int) -> Clauses:
    """The clauses of ``Encoding.atLeast``: these, and that ``goal`` of row 0 are true."""
    counted = {
        f".other ({reason})": [(sign, 2 * row + 1, column) for sign, row, column in clause]
        for reason, clause in clauses.items()
    }
    counted[".goal"] = [(True, 2 * goal, len(order))]
    for j in range(1, goal + 1):
        counted[f".start {j - 1}"] = [(False, 2 * j, 0)]
        for i, x in enumerate(order):
            more = False, 2 * j, i + 1
            counted[f".atMostOneMore {i} {j - 1}"] = [more, (True, 2 * j - 2, i)]
            counted[f".oneMoreIfTrue {i} {j}"] = [more, (True, 2 * j, i), (True, 1, x)]
    return counted


def counting_order(size: int, sets: Iterable[int]) -> list[int]:
    """0, ..., size - 1, with those that share many small sets close together.

    A counter then meets each cluster in one stretch, which keeps the proof short.
    """
    affinity = [[0.0] * size for _ in range(size)]
    for each in sets:
        for i, j in combinations(members(each), 2):
            affinity[j][i] = affinity[i][j] = affinity[i][j] + each.bit_count() ** -2
    order: list[int] = []
    pull = {i: -1e-9 * sum(affinity[i]) for i in range(size)}  # start at the edge
    while pull:
        order.append(last := max(pull, key=pull.__getitem__))
        pull = {i: 0.7 * old + affinity[last][i] for i, old in pull.items() if i != last}
    return order
