"""A claim about unknown classes as a SAT formula.

A comparison becomes a decision diagram over the values of its quantities, and the ordinary exact
evaluator fills in the leaves. A part that has no encoding is taken to be possibly true and
possibly false, and possibly undefined unless its form shows otherwise. So every case that is
sought or undefined is among the models, perhaps with others.

A saved proof is checked against this formula, so any change to its clauses or their order
invalidates saved proofs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations, groupby, permutations, product
from typing import Any, NamedTuple

import numpy as np

from ...core.config import require_memory
from ...core.errors import TooLarge, Undecided
from ...core.quantities import Quantity
from ...core.roots import read_scale
from ...core.run import Run
from ...encodings import unknown_class
from ...encodings.formula import FALSE, TRUE, Formula
from ...encodings.unknown_class import Circuit, Ladder, UnknownClass, gap_splits
from ..language.definedness import is_defined
from ..language.evaluation import (
    UNDEFINED,
    Evaluator,
    Opaque,
    Question,
    Scope,
    Split,
    StandIn,
    names_its_class,
    needs_the_class,
)
from ..language.syntax import Node, call, constant
from ..search.query import Query, Stage
from ..search.verdicts import Members
from ..spaces.pools import Pool, orbit_leaders, same_pool

# There is a variable per possible function, and the gates for a dimension outnumber those many
# times over. These are 14 and 10 binary points.
MAX_POOL = 1 << 14
MAX_AUTOMATIC_POOL = 1 << 10
# Each leaf of a diagram is a run of the evaluator, and each choice of parameters a copy of the
# claim. Past the first limit a condition is left to refinement, and the second bars SAT.
MAX_LEAVES = 1 << 17
MAX_COMBINATIONS = 1 << 10
# Symmetry breaking is sound however little of it there is, and its first comparisons prune the
# most. So it compares a prefix for each symmetry, and only so many variables in all.
BREAKING_PREFIX = 64
BREAKING_CELLS = 1 << 15
# A clause is held as a Python list, and again in the solver.
CLAUSE_BYTES = 300


def _shattering(shape: Callable[..., Ladder]) -> Callable[..., Ladder | None]:
    def encoding(F: UnknownClass, scale: Any = None) -> Ladder | None:
        if scale is None:
            return shape(F, gap_splits(F, lambda low, high: True)) if len(F.labels) <= 2 else None
        gap = read_scale(scale)
        if gap <= 0 or not all(hasattr(label, "denominator") for label in F.labels):
            return None
        return shape(F, gap_splits(F, lambda low, high: high - low >= gap))

    return encoding


_BUILT_IN = {
    "littlestone_dimension": _shattering(unknown_class.shattered_tree),
    "sequential_fat_shattering_dimension": _shattering(unknown_class.shattered_tree),
    "vc_dimension": _shattering(unknown_class.shattered_set),
    "fat_shattering_dimension": _shattering(unknown_class.shattered_set),
}


def _encoding(q: Quantity[Any]) -> Callable[..., Ladder | None] | None:
    return q.parts.get("encoding") or _BUILT_IN.get(q.name)


def _atoms(node: Node) -> Iterator[Node]:
    if node.function in ("and", "or", "all", "any", "not"):
        yield from (atom for part in node.args for atom in _atoms(part))
    else:
        yield node


def _is_encodable(atom: Node) -> bool:
    for node in atom.walk():
        if node.form == "quantity":
            if not (names_its_class(node) and _encoding(node.value)):
                return False
        elif needs_the_class(node) and node.function != "|":
            return False
    return True


def fits(query: Query, stage: Stage, most_functions: int) -> bool:
    """Whether the stage's classes can be variables, with the other names written out."""
    if not stage or query.dependent:
        return False
    if any(pool.function_count > most_functions for pool in stage.values()):
        return False
    combinations_ = query.scopes(dict.fromkeys(stage))
    return all(number < MAX_COMBINATIONS for number, _ in enumerate(combinations_))


class Encodability(NamedTuple):
    """Whether some of the claim's conditions on the classes have encodings, and whether all do."""

    some: bool
    every: bool


def encodability(query: Query, stage: Stage) -> Encodability:
    if not fits(query, stage, MAX_AUTOMATIC_POOL):
        return Encodability(False, False)
    atoms = [atom for statement in query.statements for atom in _atoms(statement.node)]
    encodable = [atom for atom in atoms if _is_encodable(atom)]
    telling = any(n.form == "quantity" or n.function == "size" for a in encodable for n in a.walk())
    return Encodability(telling, len(encodable) == len(atoms))


class Truth(NamedTuple):
    """Literals: it may be true, it may be false, and it may have no value."""

    true: int
    false: int
    undefined: int = FALSE


class _WatchedFormula(Formula):
    """A formula that obeys the deadline and the memory cap while it grows."""

    def __init__(self, run: Run[Any]) -> None:
        super().__init__()
        self.run = run

    def tick(self) -> None:
        self.run.tick()
        require_memory(CLAUSE_BYTES * len(self.clauses), "the SAT formula of this claim")

    def add(self, literals: Iterable[int]) -> None:
        super().add(literals)
        if len(self.clauses) % 1024 == 0:
            self.tick()


class _Unknown(StandIn):
    """An unknown class in the evaluator's scope, with the encodings built for it so far."""

    def __init__(self, F: UnknownClass) -> None:
        super().__init__()
        self.F = F
        self.answers = {("points", ()): len(F.points), ("labels", ()): len(F.labels)}
        self.ladder = cache(self._ladder)
        self._unions: dict[StandIn, StandIn] = {}

    def _ladder(self, question: Question) -> Ladder | None:
        q, arguments = question
        encoding = unknown_class.size if isinstance(q, str) else _encoding(q)
        ladder = None if encoding is None else encoding(self.F, **dict(arguments))
        if ladder is None:
            return None
        at_least = cache(ladder.at_least)
        return Ladder(ladder.values, at_least, cache(ladder.below or (lambda k: -at_least(k))))

    def union(self, other: StandIn) -> StandIn:
        assert isinstance(other, _Unknown)
        F, G = self.F, other.F
        if not same_pool(F, G):
            raise Opaque
        if other not in self._unions:
            members = [F.circuit.any_of(pair) for pair in zip(F.members, G.members)]
            both = UnknownClass(F.circuit, F.codes, F.points, F.labels, members)
            self._unions[other] = _Unknown(both)
        return self._unions[other]


class Conditions:
    """The formula for one stage. Building it is deterministic, so a proof can be rechecked.

    With ``generators``, which permute the points, only the invariant classes are models.
    """

    def __init__(
        self,
        run: Run[Any],
        query: Query,
        stage: Stage,
        generators: Sequence[Sequence[int]] = (),
    ) -> None:
        self.run, self.query, self.stage = run, query, stage
        self.formula = _WatchedFormula(run)
        self.gates = Circuit(self.formula, self.formula.tick)
        self.evaluator = Evaluator()
        self.unknowns = {name: self._unknown(name, stage[name], generators) for name in stage}
        self.scopes = list(query.scopes(self.unknowns))
        self._leaves = 0
        if not generators:
            self._break_symmetries()

    def _unknown(self, name: str, pool: Pool, generators: Sequence[Sequence[int]]) -> _Unknown:
        leaders = range(pool.function_count)
        if generators:
            leaders = orbit_leaders([pool.moved(order) for order in generators]).tolist()
        block = self.formula.block(name, sorted(set(leaders)))
        members = [block[leader] for leader in leaders]
        F = _Unknown(UnknownClass(self.gates, pool.codes, pool.points, pool.labels, members))
        self.formula.add(block.values())
        if pool.min_size > 1:
            self.formula.add([self.has_size(F, pool.min_size)])
        if pool.sizes.stop <= pool.function_count:
            self.formula.add([-self.has_size(F, pool.sizes.stop)])
        return F

    @staticmethod
    def has_size(F: _Unknown, size: int) -> int:
        """The literal for "F has this many functions or more"."""
        ladder = F.ladder(("size", ()))
        assert ladder is not None
        if size <= 1:
            return TRUE
        return ladder.at_least(size) if size in ladder.values else FALSE

    def _break_symmetries(self) -> None:
        """Lex-leader constraints: the first class must come first among some of its images.

        The first member of an orbit meets all of them, so every orbit keeps a class.
        """
        name = self.query.staged[0]
        pool, members = self.stage[name], self.unknowns[name].F.members
        cells = 0
        for image in _short_moves(pool, pool.usable(self.query.symmetries)):
            self.run.tick()
            moved = np.flatnonzero(image != np.arange(len(image)))
            # The second half of a swap is equal if the first is.
            moved = moved[(image[moved] > moved) | (image[image[moved]] != moved)][:BREAKING_PREFIX]
            self.formula.no_later([members[i] for i in image[moved]], [members[i] for i in moved])
            cells += len(moved)
            if cells > BREAKING_CELLS:
                return

    # The claim.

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
            self._leaves = 0
            try:
                return self._diagram(node, scope)
            except Opaque:
                return self._open(is_defined(node, scope))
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

    def _open(self, defined: bool) -> Truth:
        """A condition that the formula does not follow. An optimum skips the undefined cases."""
        return Truth(TRUE, TRUE, FALSE if defined or self.query.optimizes else TRUE)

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
        ladder = F.ladder(question)
        if ladder is None or self._leaves > MAX_LEAVES:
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

    # Models.

    def members(self, model: frozenset[int]) -> Members:
        return tuple(
            tuple(i for i, literal in enumerate(unknown.F.members) if literal in model)
            for unknown in self.unknowns.values()
        )

    def classes(self, members: Members) -> Scope:
        return {name: pool.take(list(m)) for (name, pool), m in zip(self.stage.items(), members)}

    def exclude(self, members: Members) -> None:
        clause = []
        for unknown, chosen in zip(self.unknowns.values(), map(set, members), strict=True):
            clause += [-x if i in chosen else x for i, x in enumerate(unknown.F.members)]
        self.formula.add(dict.fromkeys(clause))


def _short_moves(pool: Pool, symmetries: frozenset[str]) -> Iterator[np.ndarray]:
    """Members of the group as images of the pool: those that touch few points, and all flips."""
    if not symmetries:
        return
    points, moves = range(len(pool.points)), pool.relabelings(symmetries)
    if "reverse" in symmetries:
        yield pool.moved(points, [pool.reversal] * len(points))
    for count in range(1, len(points) + 1):
        for touched in combinations(points, count):
            reorder = "points" in symmetries and count <= 3
            for images in permutations(touched) if reorder else [touched]:
                # A point that stays in place counts as touched only if it is relabeled.
                choices = [moves[1:] if x == y else moves for x, y in zip(touched, images)]
                for chosen in product(*choices):
                    order, relabelings = dict(zip(touched, images)), dict(zip(touched, chosen))
                    yield pool.moved(
                        [order.get(x, x) for x in points],
                        [relabelings.get(x, moves[0]) for x in points],
                    )
