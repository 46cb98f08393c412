"""The evidence for ``tt.define.tree`` and ``tt.define.queries``.

A witness is a ``MistakeTree`` with the number of a node of the table at each fork, and the number
of one of that node's sides on each edge. A proof is a ``Potential``.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from operator import and_, or_
from typing import Any

from ..core.function_class import FunctionClass
from ..core.mistake_tree import MistakeTree
from ..core.numbers import Rational
from ..core.records import Record
from ..core.result import Proved, Result, require
from ..core.trampoline import Steps, trampoline
from .definitions import WeightedNode, weighted_nodes
from .rowsets import everything

Total = Rational | float
"""A total weight, which may be ``math.inf``."""


@dataclass(frozen=True)
class Potential(Record):
    """A bound on the value of some subclasses, each a set with bit i for the i-th function.

    It is a strategy: at each node, take a side whose weight, added to the bound of what it leaves,
    keeps to the bound. For a tree the bounds are upper ones and this is the learner's strategy. For
    queries they are lower ones and it is the adversary's. A subclass that is not listed has the
    bound that its size gives.
    """

    bounds: tuple[tuple[int, Total], ...]


def check_tree(result: Result[Any], F: FunctionClass) -> Proved:
    nodes, whole = weighted_nodes(result.definition, F), everything(F)
    if not whole:
        require(result.witness is None, "the empty class has no witness")
        return Proved(-1, None if result.proof is None else -1)

    def least(alive: int, fork: MistakeTree) -> Steps:
        """A side without an edge has the fork itself below it, as often as the branch needs."""
        if fork.point is None:
            return 0
        node, totals = _node_at(fork, nodes), []
        if not fork.children:
            alive = reduce(and_, (side for side, _ in node), alive)
        for number, (side, weight) in enumerate(node):
            require(alive & side, "no function is on all the sides of some branch")
            if number in fork.children:
                totals.append(weight + (yield alive & side, fork.children[number]))
            else:
                require(alive & side == alive and weight > 0, "a side has no subtree")
        return min(totals, default=math.inf)

    lower = _walk(least, whole, result.witness)
    if result.proof is None:
        return Proved(lower)
    listed, by_size = _listed(result.proof, whole), tree_bound_by_size(nodes)

    def most(alive: int) -> Total:
        return min(listed.get(alive, math.inf), by_size(alive.bit_count())) if alive else -math.inf

    # By induction on its depth, no tree for a listed subclass beats the bound. Below a side of
    # weight 0 is a tree for the same subclass that is as good and less deep.
    for alive, bound in listed.items():
        for node in nodes:
            kept = any(not w or w + most(alive & side) <= bound for side, w in node)
            require(kept, "the learner has no side to take at some node")
    return Proved(lower, most(whole))


def check_queries(result: Result[Any], F: FunctionClass) -> Proved:
    nodes, whole = weighted_nodes(result.definition, F), everything(F)
    covered = all(reduce(or_, (side for side, _ in node)) == whole for node in nodes)
    require(covered, "some function is on no side of a query")

    def worst(alive: int, fork: MistakeTree) -> Steps:
        if alive.bit_count() <= 1:
            return 0
        require(fork.children, "the queries stop while two functions are left")
        totals = []
        for number, (side, weight) in enumerate(_node_at(fork, nodes)):
            if alive & side:
                require(number in fork.children, "an answer has no subtree")
                totals.append(weight + (yield alive & side, fork.children[number]))
        return max(totals)

    upper = _walk(worst, whole, result.witness)
    if result.proof is None:
        return Proved(None, upper)
    listed, by_size = _listed(result.proof, whole), query_bound_by_size(nodes)

    def least(alive: int) -> Total:
        return max(listed.get(alive, 0), by_size(alive.bit_count())) if alive else -math.inf

    # By induction on its depth, no query tree for a listed subclass beats the bound. Below a side
    # that drops no function is a tree for the same subclass that is as good and less deep.
    for alive, bound in listed.items():
        if bound > query_bound_by_progress(nodes, alive):
            require(alive.bit_count() > 1, "one function needs no query")
            for node in nodes:
                kept = any(alive & s == alive or w + least(alive & s) >= bound for s, w in node)
                require(kept, "the adversary has no answer to some query")
    # A query tree for the class is one for each subclass.
    lower = max([by_size(len(F)), *listed.values()])
    return Proved(lower, math.inf if lower == math.inf else upper)


def _node_at(fork: MistakeTree, nodes: list[WeightedNode]) -> WeightedNode:
    require(type(fork.point) is int and 0 <= fork.point < len(nodes), "a fork is not at a node")
    node: WeightedNode = nodes[fork.point]
    return node


def _walk(total: Callable[[int, MistakeTree], Steps], whole: int, witness: Any) -> Total | None:
    if witness is None:
        return None
    require(isinstance(witness, MistakeTree), "the witness is not a tree")
    found: Total = trampoline(lambda state: total(*state), (whole, witness))
    return found


def _listed(proof: Any, whole: int) -> dict[int, Total]:
    require(isinstance(proof, Potential), "the proof is not a potential")
    for alive, bound in proof.bounds:
        require(type(alive) is int and 0 < alive <= whole, "a set is not a subclass")
        exact = isinstance(bound, Rational) or bound == math.inf
        require(exact and bound >= 0, "a bound is not an exact number, 0 or more")
    return dict(proof.bounds)


def multiplicity(sides: Iterable[int]) -> int:
    """The most of these sides that one function is on."""
    digits: list[int] = []  # entry i is the set of functions whose count has the binary digit i
    for carry in sides:
        for i, digit in enumerate(digits):
            digits[i], carry = digit ^ carry, digit & carry
        if carry:
            digits.append(carry)
    most, leaders = 0, -1
    for i, digit in reversed(list(enumerate(digits))):
        if leaders & digit:
            most, leaders = most + (1 << i), leaders & digit
    return most


def _by_size(step: Callable[[int], Steps]) -> Callable[[int], Total]:
    known: dict[int, Total] = {}

    def remembered(size: int) -> Steps:
        if size not in known:
            known[size] = (yield from step(size)) if size > 1 else 0
        return known[size]

    return lambda size: known[size] if size in known else trampoline(remembered, size, False)


def tree_bound_by_size(nodes: list[WeightedNode]) -> Callable[[int], Total]:
    """The most that a tree can weigh for s functions.

    If a node has k sides and no function is on more than m, then some side has at most ms/k.
    """
    heaviest: dict[tuple[int, int], Rational] = {}
    for node in nodes:
        if all(side and weight for side, weight in node):
            kind = multiplicity(side for side, _ in node), len(node)
            heaviest[kind] = max(heaviest.get(kind, 0), *(weight for _, weight in node))
    if any(m == k for m, k in heaviest):
        return lambda _: math.inf

    def step(size: int) -> Steps:
        best = 0
        for (m, k), weight in heaviest.items():
            if m * size >= k:
                best = max(best, weight + (yield m * size // k))
        return best

    return _by_size(step)


def query_bound_by_size(nodes: list[WeightedNode]) -> Callable[[int], Total]:
    """The least that queries can weigh for s functions: of k sides, some has at least s/k."""
    lightest: dict[int, Total] = {}
    for node in nodes:
        weights = [weight for side, weight in node if side]
        if len(weights) > 1:
            lightest[len(weights)] = min(lightest.get(len(weights), math.inf), *weights)

    def step(size: int) -> Steps:
        best = math.inf
        for k, weight in lightest.items():
            best = min(best, weight + (yield -(-size // k)))
        return best

    return _by_size(step)


def query_bound_by_progress(nodes: list[WeightedNode], alive: int) -> Total:
    """If each query has an answer that drops at most d of s functions, it takes (s - 1)/d.

    A query with an answer that drops none is of no use here or in any subclass, however light.
    """
    size = alive.bit_count()
    if size <= 1:
        return 0
    useful = [node for node in nodes if all(alive & ~side for side, _ in node)]
    if not useful:
        return math.inf
    dropped = max(min((alive & ~side).bit_count() for side, _ in node) for node in useful)
    return min(w for node in useful for side, w in node if alive & side) * -((1 - size) // dropped)
