"""``lean``: an answer as the text of a Lean file."""

import math
from collections.abc import Callable
from typing import Any

from ..core.arguments import read_flag
from ..core.errors import brief, readable
from ..core.hooks import hook, load
from ..core.result import Result
from .document import Bounds, Theorem, assemble
from .syntax import NotExportable, term

Writer = Callable[..., Bounds]
"""Takes a ``Theorem``, a verified result, and the result's arguments by name."""

WRITERS = {
    "littlestone_dimension": "shattering",
    "sequential_fat_shattering_dimension": "shattering",
    "vc_dimension": "shattering",
    "fat_shattering_dimension": "shattering",
    "sequential_rademacher_complexity": "games",
    "rademacher_complexity": "games",
    "minimax_regret": "games",
    "zero_cover_number": "covers",
    "sequential_covering_number": "covers",
    "weak_packing_number": "packings",
    "strong_packing_number": "packings",
}
"""For each quantity, the module of this folder whose function of that name is its writer."""

SHAPES = ("tree", "queries", "shattered_nodes")
"""The checkers of ``tt.define`` that have a writer of their name in ``shapes``."""


def lean(answer: Any, native: bool = False) -> str:
    """A file that proves a result, or each of a list of them."""
    answers = list(answer) if isinstance(answer, list | tuple) else [answer]
    if not answers:
        raise NotExportable("an empty list")
    native = read_flag(native, "native")
    return assemble([theorem_of(each, native) for each in answers], native)


def theorem_of(answer: Any, native: bool = False) -> Theorem:
    theorem = Theorem(native)
    if isinstance(answer, Result):
        _state(theorem, answer)
    elif isinstance(answer, load("claims.search.verdicts").Verdict):
        if load("lean.findings").is_against_lemma_29(answer):
            load("lean.findings").refute_lemma_29(theorem)
        else:
            load("lean.refutations").Refutation(theorem, answer, bounds_of).write()
    else:
        raise NotExportable(brief(answer), "give a result from .solve(...), or a refuted claim")
    return theorem


def writer_of(result: Result[Any]) -> Writer:
    if result.checker in SHAPES:
        write = getattr(load("lean.shapes"), str(result.checker))
        return lambda theorem, result, F, **parameters: write(theorem, result, F)
    # A user's quantity may have the name of one of ours, but not a tag for its checker.
    if not isinstance(result.checker, str) or result.quantity not in WRITERS:
        raise NotExportable(f"the quantity {brief(result.quantity)}", "it has no Lean definition")
    return getattr(load(f"lean.{WRITERS[result.quantity]}"), result.quantity)


def bounds_of(theorem: Theorem, result: Result[Any]) -> Bounds:
    writer = writer_of(result)
    result.verify()
    return writer(theorem, result, **result.read_arguments())


def _state(theorem: Theorem, result: Result[Any]) -> None:
    """State the sides that have evidence, and no others."""
    bounds = bounds_of(theorem, result)
    call = hook("call_text")(result.quantity, result.arguments)
    if bounds.otherwise:
        theorem.note(f"{call} = {result.value}")
        theorem.statement, theorem.proof = bounds.otherwise
        return
    attained, limit = bounds.attained, bounds.value or bounds.limit
    low, high = (attained, limit) if bounds.largest else (limit, attained)
    theorem.complete = (
        result.lower <= (low.value if low else -math.inf)
        and (high.value if high else math.inf) <= result.upper
    )
    if exact := bounds.value:
        theorem.note(f"{call} = {readable(exact.value)}")
        theorem.statement, theorem.proof = bounds.is_value(term(exact.value)), exact.proof
        return
    toward, away = ("≥", "≤") if bounds.largest else ("≤", "≥")
    sides = []
    if bounds.attained:
        value = term(bounds.attained.value)
        theorem.note(f"{call} {toward} {readable(bounds.attained.value)}")
        sides.append((f"{bounds.holds} {value}", bounds.attained.proof))
    if bounds.limit:
        value = term(bounds.limit.value)
        theorem.note(f"{call} {away} {readable(bounds.limit.value)}")
        sides.append((f"(∀ w, {bounds.holds} w → w {away} {value})", bounds.limit.proof))
    if not sides:
        raise NotExportable(f"{call}, which has no evidence,", "solve it with certify=True")
    statements, proofs = zip(*sides)
    theorem.statement = " ∧ ".join(statements)
    theorem.proof = f"⟨{', '.join(proofs)}⟩" if sides[1:] else proofs[0]
