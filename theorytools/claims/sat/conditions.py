"""A claim about unknown classes as a SAT formula, with a variable for each possible function.

A saved proof is checked against this formula, so any change to its clauses or their order
invalidates saved proofs.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, combinations, permutations, product
from typing import Any, NamedTuple

import numpy as np

from ...core.config import require_memory
from ...core.errors import TooLarge
from ...core.quantities import Quantity
from ...core.run import Run
from ...encodings import unknown_class
from ...encodings.formula import FALSE, TRUE, Formula
from ...encodings.invariant_shapes import InvariantShapes, Move
from ...encodings.stars import thresholds
from ...encodings.table_shapes import Pattern, Tree
from ...encodings.unknown_class import Circuit, UnknownClass, gap_splits
from ...encodings.unknown_class import Ladder as Ladder
from ...solvers.symmetry.orbits import orbit_leaders
from ..language.evaluation import (
    Opaque,
    Question,
    Scope,
    StandIn,
    names_its_class,
    needs_the_class,
)
from ..language.syntax import Node
from ..search.query import Query, Stage
from ..search.verdicts import Members
from ..spaces.pools import Pool, same_pool
from .diagrams import Diagrams
from .table_encodings import encoding_of, far_apart

# There is a variable per possible function, and the gates for a dimension outnumber those many
# times over. These are 14 and 10 binary points.
MAX_POOL = 1 << 14
MAX_AUTOMATIC_POOL = 1 << 10
# Each choice of parameters is a copy of the claim.
MAX_COMBINATIONS = 1 << 10
# Symmetry breaking is sound however little of it there is, and its first comparisons prune the
# most. So it compares a prefix for each symmetry, and only so many variables in all.
BREAKING_PREFIX = 64
BREAKING_CELLS = 1 << 15
# A clause is held as a Python list, and again in the solver.
CLAUSE_BYTES = 300


def _shattering(shape: Callable[..., Ladder]) -> Callable[..., Ladder | None]:
    def encoding(F: UnknownClass, scale: Any = None) -> Ladder | None:
        test = far_apart(F.labels, scale)
        return None if test is None else shape(F, gap_splits(F, test))

    return encoding


def _threshold(F: UnknownClass, center: Any = None) -> Ladder | None:
    return thresholds(F) if center is None and len(F.labels) == 2 and not F.is_partial else None


_BUILT_IN = {
    "threshold_dimension": _threshold,
    "littlestone_dimension": _shattering(unknown_class.shattered_tree),
    "sequential_fat_shattering_dimension": _shattering(unknown_class.shattered_tree),
    "vc_dimension": _shattering(unknown_class.shattered_set),
    "fat_shattering_dimension": _shattering(unknown_class.shattered_set),
}


def _encoding(q: Quantity[Any]) -> Callable[..., Ladder | None] | None:
    return q.parts.get("encoding") or _BUILT_IN.get(q.name)


def atoms_of(node: Node) -> Iterator[Node]:
    if node.function in ("and", "or", "all", "any", "not"):
        yield from (atom for part in node.args for atom in atoms_of(part))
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


def fits(query: Query, stage: Stage, most_functions: float, also: Collection[str] = ()) -> bool:
    """Whether the stage's classes can be variables, and ``also`` these, with the rest listed."""
    if not stage or set(query.dependent) - set(also):
        return False
    if any(pool.function_count > most_functions for pool in stage.values()):
        return False
    combinations_ = query.scopes(dict.fromkeys([*stage, *also]))
    return all(number < MAX_COMBINATIONS for number, _ in enumerate(combinations_))


class Encodability(NamedTuple):
    """Whether some of the claim's conditions on the classes have encodings, and whether all do."""

    some: bool
    every: bool


def encodability(query: Query, stage: Stage) -> Encodability:
    if not fits(query, stage, MAX_AUTOMATIC_POOL):
        return Encodability(False, False)
    atoms = [atom for statement in query.statements for atom in atoms_of(statement.node)]
    encodable = [atom for atom in atoms if _is_encodable(atom)]
    telling = any(n.form == "quantity" or n.function == "size" for a in encodable for n in a.walk())
    return Encodability(telling, len(encodable) == len(atoms))


class WatchedFormula(Formula):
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


def share_points(stage: Stage) -> bool:
    """Whether its classes are on the same points, for a group to permute."""
    return len({pool.points for pool in stage.values()}) == 1


def preserves(generators: Sequence[Move], stage: Stage) -> bool:
    """Whether the group takes each pool to itself. Only a class of the user's can fail."""
    given = [pool for pool in stage.values() if pool.source is not None]
    return all(pool.moved(move.order).min() >= 0 for pool in given for move in generators)


def orbits_of(pool: Pool, generators: Sequence[Move]) -> list[int]:
    """For each function, the first one of its orbit."""
    images = []
    for order, flipped in generators:
        same = tuple(range(pool.letters))
        relabelings = [pool.reversal if x in flipped else same for x in range(len(order))]
        images.append(pool.moved(order, relabelings if flipped else ()))
    return list(orbit_leaders(pool.function_count, images).tolist())


Shapes = Callable[[Question], Ladder | None]


def _invariant_shapes(F: UnknownClass, pool: Pool, generators: Sequence[Move]) -> Shapes:
    """The encodings that make use of a group. A quantity's own encoding goes before them."""
    shapes = InvariantShapes(F, generators)

    def ladder_of(question: Question) -> Ladder | None:
        q = question[0]
        shape = None if isinstance(q, str) or "encoding" in q.parts else encoding_of(question, pool)
        ladder = shapes.ladder(shape) if isinstance(shape, Tree | Pattern) and shape.plain else None
        if ladder is None:
            return None

        def at_least(k: int) -> int:
            try:
                return ladder.at_least(k)
            except TooLarge:
                raise Opaque from None  # it is left to refinement

        return Ladder(ladder.values, at_least)

    return ladder_of


class _Unknown(StandIn):
    """An unknown class in the evaluator's scope, with the encodings built for it so far."""

    def __init__(self, F: UnknownClass) -> None:
        super().__init__()
        self.F = F
        self.shapes: Shapes = lambda question: None
        self.answers = {("points", ()): len(F.points), ("labels", ()): len(F.labels)}
        self.ladder = cache(self._ladder)
        self._unions: dict[StandIn, StandIn] = {}

    def _ladder(self, question: Question) -> Ladder | None:
        q, arguments = question
        encoding = unknown_class.size if isinstance(q, str) else _encoding(q)
        ladder = self.shapes(question) or (encoding and encoding(self.F, **dict(arguments)))
        if not ladder:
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


class Conditions(Diagrams):
    """The formula for one stage. Building it is deterministic, so a proof can be rechecked.

    With ``generators`` of a group, only the invariant classes are models. The quantities named in
    ``unencoded`` are left to refinement.
    """

    gates: Circuit

    def __init__(
        self,
        run: Run[Any],
        query: Query,
        stage: Stage,
        generators: Sequence[Move] = (),
        unencoded: Collection[str] = (),
    ) -> None:
        super().__init__(run, query)
        self.stage, self.unencoded = stage, unencoded
        self.formula = WatchedFormula(run)
        self.gates = Circuit(self.formula, self.formula.tick)
        self.unknowns = {name: self._unknown(name, stage[name], generators) for name in stage}
        self.scopes = list(query.scopes(self.unknowns))
        if not generators:
            self._break_symmetries()

    def _unknown(self, name: str, pool: Pool, generators: Sequence[Move]) -> _Unknown:
        leaders = orbits_of(pool, generators) if generators else range(pool.function_count)
        block = self.formula.block(name, sorted(set(leaders)))
        members = [block[leader] for leader in leaders]
        chosen = UnknownClass(self.gates, pool.codes, pool.points, pool.labels, members)
        F = _Unknown(chosen)
        if generators:
            F.shapes = _invariant_shapes(chosen, pool, generators)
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

    def _ladder(self, F: Any, question: Question) -> Any:
        q = question[0]
        return None if not isinstance(q, str) and q.name in self.unencoded else F.ladder(question)

    def _break_symmetries(self) -> None:
        """Lex-leader constraints: the first class must come first among some of its images.

        The first member of an orbit meets all of them, so every orbit keeps a class.
        """
        name = self.query.staged[0]
        pool, members = self.stage[name], self.unknowns[name].F.members
        cells = 0
        renamed = pool.renamings(self.query.symmetries)
        for image in chain(_short_moves(pool, pool.usable(self.query.symmetries)), renamed):
            self.run.tick()
            moved = np.flatnonzero(image != np.arange(len(image)))
            # The second half of a swap is equal if the first is.
            moved = moved[(image[moved] > moved) | (image[image[moved]] != moved)][:BREAKING_PREFIX]
            self.formula.no_later([members[i] for i in image[moved]], [members[i] for i in moved])
            cells += len(moved)
            if cells > BREAKING_CELLS:
                return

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
