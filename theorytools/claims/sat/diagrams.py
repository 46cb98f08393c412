"""A claim as gates over bounds on its quantities, for either form of unknown class.

A comparison becomes a decision diagram over the values of its quantities, and the ordinary exact
evaluator fills in the leaves. A part that has no encoding is taken to be possibly true and
possibly false, and possibly undefined unless its form shows otherwise. So every case that is
sought or undefined is among the models, perhaps with others.

Saved proofs rest on the order in which the gates are built.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from typing import Any, NamedTuple, Protocol

from ...core.errors import TooLarge, Undecided
from ...core.run import Run
from ...encodings.formula import FALSE, TRUE
from ...encodings.unknown_class import Ladder
from ..language.definedness import is_defined
from ..language.evaluation import UNDEFINED, Evaluator, Opaque, Question, Scope, Split
from ..language.syntax import Node, call, constant
from ..search.query import Query

MAX_LEAVES = 1 << 17
"""Each leaf of a diagram is a run of the evaluator. Past this, refinement takes over."""


class Gates(Protocol):
    def any_of(self, literals: Iterable[int]) -> int: ...
    def all_of(self, literals: Iterable[int]) -> int: ...


class Truth(NamedTuple):
    """Literals: it may be true, it may be false, and it may have no value."""

    true: int
    false: int
    undefined: int = FALSE


class Diagrams:
    """A subclass sets ``gates``, and ``scopes``, which have a ``StandIn`` for each class."""

    gates: Gates
    scopes: list[Scope]
    max_leaves = MAX_LEAVES
    maybe = TRUE
    """The literal of a condition that is not followed."""

    def __init__(self, run: Run[Any], query: Query) -> None:
        self.run, self.query, self.evaluator = run, query, Evaluator()
        self._leaves = 0

    def _ladder(self, F: Any, question: Question) -> Ladder | None:
        raise NotImplementedError

    def sought(self, best: Any = None) -> tuple[int, int]:
        """Literals: some case may be a hit, or beat ``best``; and some case has no value."""
        query, gates = self.query, self.gates
        node = query.claim.node
        if query.optimizes and best is None:
            node = call("==", node, node)  # true wherever it has a value
        elif query.optimizes:
            node = call(">" if query.goal == "maximize" else "<", node, constant(best))
        elif query.goal == "check":
            node = call("not", node)
        if query.where is not None:
            node = call("and", query.where.node, node)
        truths = [self.truth(node, scope) for scope in self.scopes]
        return gates.any_of(t.true for t in truths), gates.any_of(t.undefined for t in truths)

    def premise(self) -> int:
        where = self.query.where
        return self.gates.any_of(
            self.truth(where.node, s).true if where else TRUE for s in self.scopes
        )

    def truth(self, node: Node, scope: Scope) -> Truth:
        name, gates = node.function, self.gates
        if name == "not":
            true, false, undefined = self.truth(node.args[0], scope)
            return Truth(false, true, undefined)
        if name in ("or", "any"):
            negated = (call("not", part) for part in node.args)
            return self.truth(call("not", call("and" if name == "or" else "all", *negated)), scope)
        if name not in ("and", "all"):
            return self._atom(node, scope)
        whole = Truth(TRUE, FALSE)
        for part in node.args:
            if whole.true == FALSE and name == "and":
                break
            true, false, undefined = self.truth(part, scope)
            # "and" stops at the first false part; "all" may try its parts in any order.
            reached = whole.true if name == "and" else TRUE
            whole = Truth(
                gates.all_of([whole.true, true]),
                gates.any_of([whole.false, false]),
                gates.any_of([whole.undefined, gates.all_of([reached, undefined])]),
            )
        return whole

    def _atom(self, node: Node, scope: Scope) -> Truth:
        self._leaves = 0
        try:
            return self._diagram(node, scope)
        except Opaque:
            return self._open(is_defined(node, scope))

    def _open(self, defined: bool) -> Truth:
        """A condition that the formula does not follow. An optimum skips the undefined cases."""
        maybe = self.maybe
        return Truth(maybe, maybe, FALSE if defined or self.query.optimizes else maybe)

    def _diagram(self, node: Node, scope: Scope) -> Truth:
        """Evaluate a condition, branching on the value of each quantity that it asks for."""
        self.run.tick()
        self._leaves += 1
        try:
            return Truth(TRUE, FALSE) if self.evaluator.truth(node, scope) else Truth(FALSE, TRUE)
        except Split as split:
            F, question = split.stand_in, split.question
        except UNDEFINED:
            return Truth(FALSE, FALSE, TRUE)
        except Opaque:
            return self._open(is_defined(node, scope))
        except (Undecided, TooLarge, TypeError, ValueError):
            return self._open(False)  # if a class gets here, evaluating it will tell
        ladder = self._ladder(F, question)
        if ladder is None or self._leaves > self.max_leaves:
            raise Opaque
        below = []
        try:
            for value in ladder.values:
                F.answers[question] = value
                below.append(self._diagram(node, scope))
        finally:
            F.answers.pop(question, None)
        return Truth(*(self._chosen(ladder, [truth[i] for truth in below]) for i in range(3)))

    def _chosen(self, ladder: Ladder, literals: list[int]) -> int:
        """A literal that can be true if ``literals[i]`` is, where the quantity is ``values[i]``."""
        assert ladder.below is not None
        runs, start = [], 0
        for literal, equal in groupby(literals):
            stop = start + len(list(equal))
            if literal != FALSE:
                low = ladder.at_least(ladder.values[start]) if start else TRUE
                high = ladder.below(ladder.values[stop]) if stop < len(literals) else TRUE
                runs.append(self.gates.all_of([low, high, literal]))
            start = stop
        return self.gates.any_of(runs)
