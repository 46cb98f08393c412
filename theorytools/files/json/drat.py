"""Finding the hints that turn a DRAT proof, as files of format 1 hold, into an LRAT proof.

Each step of such a proof follows by unit propagation, which is redone here with two watched
literals per clause. Nothing here is trusted: the LRAT checker checks the outcome.
"""

from collections import defaultdict
from collections.abc import Iterable

from ...core.errors import CertificateError
from ...encodings.formula import Formula
from ...encodings.lrat import Step, write_lrat


def drat_to_lrat(formula: Formula, lines: Iterable[str]) -> str:
    """Raises ``CertificateError`` if a step does not follow by unit propagation."""
    propagator = _Propagator()
    for clause in formula.clauses:
        propagator.add(clause)
    steps: dict[int, Step] = {}
    for line in lines:
        words = line.split()[:-1]
        if words[:1] == ["d"]:
            propagator.delete(map(int, words[1:]))
        elif line.strip():
            # Once the clauses so far are contradictory, the empty clause is all that is needed.
            clause = [] if propagator.conflict else list(map(int, words))
            if any(literal in propagator.reasons for literal in clause):
                continue  # a literal that is true for good makes it useless
            hints = propagator.hints_for(clause)
            steps[propagator.add(clause)] = Step(clause, hints)
            if not clause:
                break
    return write_lrat(range(1, len(formula.clauses) + 1), steps)


class _Propagator:
    """Unit propagation over clauses numbered from 1.

    ``trail`` lists the true literals in order, and ``reasons`` maps each to the clause that forced
    it, or to 0 if it is assumed. Between calls they hold what the clauses force by themselves, and
    ``conflict`` is a clause that this makes false, or 0. A clause watches its first two literals.
    """

    def __init__(self) -> None:
        self.clauses: list[list[int]] = [[]]
        self.numbers: dict[tuple[int, ...], list[int]] = defaultdict(list)
        self.deleted: set[int] = set()
        self.watchers: dict[int, list[int]] = defaultdict(list)
        self.trail: list[int] = []
        self.reasons: dict[int, int] = {}
        self.conflict = 0

    def add(self, literals: Iterable[int]) -> int:
        number = len(self.clauses)
        clause = sorted(set(literals), key=self._is_false)
        self.clauses.append(clause)
        self.numbers[tuple(sorted(clause))].append(number)
        if self.conflict:
            return number
        if not clause or self._is_false(clause[0]):
            self.conflict = number
        elif len(clause) > 1 and not self._is_false(clause[1]):
            self.watchers[clause[0]].append(number)
            self.watchers[clause[1]].append(number)
        elif clause[0] not in self.reasons:
            self.conflict = self._propagate({clause[0]: number})
        return number

    def delete(self, literals: Iterable[int]) -> None:
        """Stop watching a clause. It stays implied, so a hint may still name it."""
        if copies := self.numbers.get(tuple(sorted(set(literals)))):
            self.deleted.add(copies.pop())

    def hints_for(self, clause: list[int]) -> list[int]:
        """The clauses that take part in the conflict that follows from making ``clause`` false."""
        kept = len(self.trail)
        assumed = {-literal: 0 for literal in clause if not self._is_false(literal)}
        conflict = self.conflict or self._propagate(assumed)
        if not conflict:
            raise CertificateError("a step of the DRAT proof does not follow from those before it")
        hints, needed = [conflict], set(self.clauses[conflict])
        for literal in reversed(self.trail):
            if -literal in needed and -literal not in clause:
                hints.append(self.reasons[literal])
                needed.update(self.clauses[hints[-1]])
        while len(self.trail) > kept:
            del self.reasons[self.trail.pop()]
        return hints[::-1]

    def _is_false(self, literal: int) -> bool:
        return -literal in self.reasons

    def _propagate(self, new: dict[int, int]) -> int:
        """Make these literals true, and all that they force. Returns a false clause, or 0."""
        trail, true, watchers = self.trail, self.reasons, self.watchers
        position = len(trail)
        trail.extend(new)
        true.update(new)
        conflict = 0
        while position < len(trail) and not conflict:
            false = -trail[position]
            position += 1
            staying = []
            for number in watchers[false]:
                if number in self.deleted:
                    continue
                clause = self.clauses[number]
                if clause[0] == false:
                    clause[0], clause[1] = clause[1], false
                if conflict or clause[0] in true:
                    staying.append(number)
                    continue
                for k in range(2, len(clause)):
                    if -clause[k] not in true:
                        clause[1], clause[k] = clause[k], false
                        watchers[clause[1]].append(number)
                        break
                else:
                    staying.append(number)
                    if -clause[0] in true:
                        conflict = number
                    else:
                        true[clause[0]] = number
                        trail.append(clause[0])
            watchers[false] = staying
        return conflict
