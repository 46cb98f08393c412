"""Writing a refutation as LRAT text, in the form that ``checkers/lrat.py`` describes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple


class Step(NamedTuple):
    """A derived clause, and the numbers of the clauses from which it follows, in order."""

    clause: Sequence[int]
    hints: Sequence[int]


def write_lrat(
    given: Sequence[int], steps: dict[int, Step], tick: Callable[[], object] = lambda: None
) -> str:
    """The steps that the last one, the empty clause, depends on, numbered without gaps.

    ``given`` has the numbers by which the hints refer to the formula's clauses, and ``steps``
    the derived clauses by number, in the order of their derivation.
    """
    needed = {next(reversed(steps))}
    for number in reversed(steps):
        if number in needed:
            tick()
            needed.update(steps[number].hints)
    renumbered = {number: str(position) for position, number in enumerate(given, 1)}
    lines = []
    for number, (clause, hints) in steps.items():
        if number in needed:
            tick()
            renumbered[number] = str(len(renumbered) + 1)
            reasons = map(renumbered.__getitem__, hints)
            lines.append(" ".join([renumbered[number], *map(str, clause), "0", *reasons, "0"]))
    return "\n".join(lines)


Cube = tuple[int, ...]
"""A conjunction of literals."""


def joined(
    clauses: int, proofs: Mapping[Cube, str], tick: Callable[[], object] = lambda: None
) -> str:
    """One refutation of a formula of so many clauses, from one for each leaf of a tree of cubes.

    A cube's proof is for the formula followed by the cube's literals as clauses. Each of its steps
    gains the negated literals, and so needs those clauses no more. Sibling cubes are then resolved
    up to the empty clause, so whoever checks the result also checks that the cubes cover all cases.
    """
    splits = {cube[:k]: abs(cube[k]) for cube in proofs for k in range(len(cube))}
    lines: list[str] = []

    def step(clause: Iterable[int], hints: Iterable[int]) -> int:
        number = clauses + len(lines) + 1
        lines.append(" ".join(map(str, [number, *dict.fromkeys(clause), 0, *hints, 0])))
        return number

    def negation(cube: Cube) -> int:
        """The number of a step that denies the cube."""
        negated = [-literal for literal in cube]
        if cube not in proofs:
            return step(negated, [negation((*cube, sign * splits[cube])) for sign in (1, -1)])
        last_given, shift = clauses + len(cube), len(lines) - len(cube)
        for line in proofs[cube].splitlines():
            tick()
            _, *rest = map(int, line.split())
            end = rest.index(0)
            hints = (h for h in rest[end + 1 : -1] if not clauses < h <= last_given)
            step([*rest[:end], *negated], [h if h <= clauses else h + shift for h in hints])
        return clauses + len(lines)

    negation(())
    return "\n".join(lines)
