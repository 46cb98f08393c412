"""Checking that a formula has no model."""

from ..core.errors import import_extra
from ..core.result import require
from ..encodings.formula import Formula


def require_refutation(formula: Formula, proof: str) -> None:
    """Check a DRAT proof. Rebuild ``formula`` from the input; never take it from the evidence."""
    dratify = import_extra("dratify", "proofs")
    require(isinstance(proof, str), "a DRAT proof must be text")
    # A proof may name new variables, but not so many that their tables exhaust the memory.
    largest = max((abs(int(word)) for word in proof.split() if word != "d"), default=0)
    require(largest <= formula.variables + len(proof), "the DRAT proof is about another formula")
    cnf = dratify.CNF(formula.variables)
    for clause in formula.clauses:
        cnf.add_dimacs(clause)
    # Each step must follow by unit propagation, as CaDiCaL's do. dratify keeps what a deleted
    # clause implied, so with the RAT rule it accepts refutations of satisfiable formulas.
    checked = dratify.check_proof(cnf, proof, check_rat=False)
    require(checked.ok, "the DRAT proof does not refute the formula")
