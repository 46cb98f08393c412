"""Checking that a formula has no model, from an LRAT proof without RAT steps.

The formula's clauses are numbered from 1. Each line of a proof is ``number literals 0 hints 0``:
a new clause, and the numbers of the earlier clauses by which it follows by unit propagation. The
format is from Cruz-Filipe, Heule, Hunt, Kaufmann and Schneider-Kamp, "Efficient Certified RAT
Verification". The check reads each hinted clause once, and searches for nothing.
"""

from collections.abc import Iterable, Sequence

from ..core.errors import CertificateError
from ..core.hooks import hook
from ..encodings.formula import Formula


def require_refutation(formula: Formula, proof: str | None) -> None:
    """Check a proof. Rebuild ``formula`` from the input; never take it from the evidence."""
    if not isinstance(proof, str):
        raise CertificateError("the proof that the formula has no model is missing")
    lines = proof.splitlines()
    if lines[-1:] == ["0"]:
        # A DRAT proof, as in files of format 1, has no hints. Whatever finds them need not be
        # trusted, since they are checked below.
        lines = hook("drat_to_lrat")(formula, lines).splitlines()
    clauses: dict[int, Sequence[int]] = dict(enumerate(formula.clauses, 1))
    for line in lines:
        number, *rest = map(int, line.split())
        end = rest.index(0)
        clause, hints = rest[:end], rest[end + 1 : -1]
        try:
            follows = _follows(clause, map(clauses.__getitem__, hints))
        except KeyError:  # a hint is not the number of an earlier clause
            break
        if not follows:
            break
        if not clause:
            return
        clauses[number] = clause
    raise CertificateError("the proof does not refute the formula")


def _follows(clause: Sequence[int], hints: Iterable[Sequence[int]]) -> bool:
    """Whether making ``clause`` false forces one literal of each hint in turn, until one is false.

    Then no assignment satisfies the hints but not the clause, so the clause is implied.
    """
    false = set(clause)
    for hint in hints:
        forced = 0
        for literal in hint:
            if literal not in false:
                if forced and literal != forced:
                    return False
                forced = literal
        if not forced:
            return True
        false.add(-forced)
    return False
