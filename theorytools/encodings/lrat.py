"""Writing a refutation as LRAT text, in the form that ``checkers/lrat.py`` describes."""

from collections.abc import Callable, Sequence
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
