"""The searches for the tree on which a class needs its largest 0-cover.

At the root, the class falls into a piece for each value, and each piece counts on the subtree
where it needs more trees. With two pieces, each can have a subtree made for it. With more, some
must share one, so the search is over groups of functions that share a tree.

Both searches are memoised branch and bound on the recursion of ``given_tree``, with a maximum over
the root's point. They try every point that cuts a group, and skip a case only if an upper bound on
it is no better than the best tree so far.
"""

from collections.abc import Callable, Generator, Iterator
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np

from ...checkers.rowsets import everything
from ...checkers.zero_cover import Groups, Parts, in_order, plain_bound
from ...core.config import require_memory, settings
from ...core.function_class import FunctionClass
from ...core.run import Run, ticking
from ...core.trampoline import Steps, trampoline
from ...core.tree import Tree
from ...runtime.packed_sets import stretches
from ..growth.quantities import sauer_ceiling
from .most_leaves import LeafSearch
from .most_leaves_kernels import ANY
from .shallow_trees import best_two_levels

Move = tuple[int, Groups, Groups]
"""A root's column, and the pieces of two or more functions that go left and right."""
Plan = Callable[[Groups, int], Move]
Build = Callable[[Tree], Tree]
"""Makes a tree that has been found, with the given one under each of its last nodes."""
Claims = tuple[tuple[Groups, int, int], ...]
Question = tuple[Groups, int, int]
"""Groups, a depth and a floor. The answer is exact if above the floor, and else an upper bound."""
Search = Generator[Any, Any, None]


def tree_search(run: Run[int], F: FunctionClass, depth: int) -> "TreeSearch":
    """The search that suits the most values that F takes at one point."""
    parts = Parts(F)
    codes = F.storage.take_columns(np.array([F.column(x) for x in parts.points])).dense()
    kinds = 2
    if not F.is_binary:
        for block in stretches(run, codes.shape[1], 16 * len(codes)):
            ordered = np.sort(codes[:, block], axis=0)
            changes = np.count_nonzero(np.diff(ordered, axis=0), axis=0)
            kinds = max(kinds, int(changes.max()) + 1)
    require_memory(kinds * codes.size // 6, "the sets of functions with each value")
    return (TwoValuedSearch if kinds == 2 else ManyValuedSearch)(run, F, parts, codes, kinds, depth)


class TreeSearch:
    """What the two searches share. A group is a set of functions, as a Python integer."""

    def __init__(
        self,
        run: Run[int],
        F: FunctionClass,
        parts: Parts,
        codes: np.ndarray,
        kinds: int,
        depth: int,
    ) -> None:
        self.run, self.F, self.parts, self.codes = run, F, parts, codes
        self.kinds, self.depth = kinds, depth
        self.whole: Groups = (everything(F),)
        run.bound_above(plain_bound(everything(F), kinds, depth))

    def improvements(self) -> Iterator[tuple[int, Build]]:
        """Yields better trees with their values, and reports upper bounds to the run."""
        raise NotImplementedError

    def claims(self) -> Claims:
        """After the search, the claims that prove its upper bound."""
        raise NotImplementedError

    def floor(self) -> int:
        return max(int(self.run.lower), self.run.next_question() - 1)

    def pieces(self, column: int, groups: Groups) -> Groups:
        self.run.tick()
        return self.parts.at(self.parts.points[column], groups)

    def by_evenness(self, groups: Groups) -> list[tuple[int, Groups]]:
        """The columns that cut some group, with their pieces: the most even cuts first."""
        cuts = [(column, self.pieces(column, groups)) for column in range(self.codes.shape[1])]
        cuts = [cut for cut in cuts if len(cut[1]) > 1]
        return sorted(cuts, key=lambda cut: sum(piece.bit_count() ** 2 for piece in cut[1]))


def _large(pieces: Groups) -> Groups:
    """The pieces of two or more functions. The others count 1 on any subtree."""
    return tuple(piece for piece in pieces if piece & (piece - 1))


class TwoValuedSearch(TreeSearch):
    """At most two values at each point: the most non-empty leaves of a tree of splits."""

    def improvements(self) -> Iterator[tuple[int, Build]]:
        run = self.run
        self.search = LeafSearch(run, self.codes, self.depth)
        done, most = self.search.attempt(run, self.floor())
        run.bound_above(most)
        if done:
            yield most, partial(self._best_tree, ANY)
            return
        nodes = self.search.tree(run, greedy=True)
        yield (len(nodes) + 1) // 2, partial(self._tree, nodes)
        roots = [column for column, _ in self.by_evenness(self.whole)]
        ceiling = sauer_ceiling(self.depth, most, self._shatters, run.bound_above)
        for column, count in self.search.roots(run, roots, self.floor(), ceiling):
            yield count, partial(self._best_tree, column)
        run.bound_above(self.floor())

    def _best_tree(self, root: int, below: Tree) -> Tree:
        return self._tree(self.search.tree(self.run, root), below)

    def _tree(self, nodes: np.ndarray, below: Tree) -> Tree:
        points, trees = self.parts.points, list[Tree]()
        idle = [below]  # for each depth, a tree for a set that is not split again
        for _ in range(self.depth):
            idle.append(Tree.join(points[0], idle[-1], idle[-1]))
        for column, depth in ticking(nodes[::-1].tolist()):
            is_leaf = column < 0
            trees.append(
                idle[depth] if is_leaf else Tree.join(points[column], trees.pop(), trees.pop())
            )
        return trees[0]

    def _shatters(self, depth: int) -> bool:
        from ...dimensions.littlestone.quantities import littlestone_dimension

        F = self.F if self.F.is_binary else FunctionClass(self.codes != self.codes[0])
        return littlestone_dimension.at_least(depth, F)

    def claims(self) -> Claims:
        run, answer = self.run, self.search.answer
        claims: list[tuple[Groups, int, int]] = []
        level = {everything(self.F): run.upper}
        for depth in range(self.depth, 0, -1):
            below: dict[int, int] = {}
            for group, most in level.items():
                if most >= plain_bound(group, 2, depth):
                    continue
                claims.append(((group,), depth, most))
                require_memory((len(claims) + len(below)) * (300 + len(self.F) // 7), "this proof")
                for _, (larger, smaller) in self.by_evenness((group,)):
                    plain = plain_bound(smaller, 2, depth - 1)
                    if plain + plain_bound(larger, 2, depth - 1) > most:
                        count = answer(run, smaller, depth - 1)
                        below[smaller] = count
                        below[larger] = min(below.get(larger, most), most - count)
            level = below
        return tuple(claims)


class ManyValuedSearch(TreeSearch):
    """Branch and bound over the roots, and over the ways to send their pieces left and right."""

    def improvements(self) -> Iterator[tuple[int, Build]]:
        self.memo: dict[tuple[Groups, int], tuple[int, bool]] = {}
        self.codes = self.codes.astype(np.int32)
        yield self.greedy()
        if not self.run.exact:
            for count, first in self._solve(self._moves(self.whole, self.depth, self.floor())):
                if first is not None:
                    yield count, self.best_after(first)
                self.memo[self.whole, self.depth] = count, False
        self.run.bound_above(self.floor())

    def greedy(self) -> tuple[int, Build]:
        """The tree that takes the most even cut at each node, and deals its pieces in turn."""
        moves: dict[Groups, Move] = {}
        level, count = [self.whole], 1
        for _ in range(self.depth):
            below: list[Groups] = []
            for groups in level:
                column, pieces = self.by_evenness(groups)[0]
                count += len(pieces) - len(groups)
                moves[groups] = column, _large(pieces)[::2], _large(pieces)[1::2]
                below += filter(None, moves[groups][1:])
            level = below
        return count, partial(self.tree, lambda groups, _: moves[groups])

    def tree(self, plan: Plan, below: Tree) -> Tree:
        """The tree of a plan, with ``below`` under each of its last nodes."""
        levels: list[dict[Groups, Move]] = []
        reached = [self.whole]
        for depth in range(self.depth, 0, -1):
            levels.append({g: plan(g, depth) if g else (0, (), ()) for g in dict.fromkeys(reached)})
            reached = [side for move in levels[-1].values() for side in move[1:]]
        trees = dict.fromkeys(reached, below)
        for level in reversed(levels):
            self.run.tick()
            trees = {
                groups: Tree.join(self.parts.points[column], trees[left], trees[right])
                for groups, (column, left, right) in level.items()
            }
        return trees[self.whole]

    def best_after(self, first: Move) -> Build:
        def plan(groups: Groups, depth: int) -> Move:
            return first if depth == self.depth else self.best_move(groups, depth)

        return partial(self.tree, plan)

    def best_move(self, groups: Groups, depth: int) -> Move:
        """The first move, in a fixed order, of a best tree for these groups."""
        count = self._answer((groups, depth, 0))
        move = next(self._solve(self._moves(groups, depth, count - 1)))[1]
        assert move is not None
        return move

    def claims(self) -> Claims:
        return tuple((groups, depth, most) for (groups, depth), (most, _) in self.memo.items())

    # The searches are generators, so that their depth is not Python's. One yields a ``Question``
    # to be sent its answer, or a value and its move, and last of all its own answer and None.

    def _solve(self, search: Search) -> Iterator[tuple[int, Move | None]]:
        """The values and moves of one search, whose questions are answered by more searches."""
        for said in search:
            while len(said) == 3:
                said = search.send(self._answer(said))
            yield said

    def _answer(self, question: Question) -> int:
        known = self._recall(*question)
        return trampoline(self._work_out, question, memoised=False) if known is None else known

    def _work_out(self, question: Question) -> Steps:
        """Run a question's search to its end, passing on the questions that the memo leaves."""
        groups, depth, floor = question
        for said in (search := self._moves(groups, depth, floor)):
            while len(said) == 3:
                known = self._recall(*said)
                said = search.send((yield said) if known is None else known)
        most = said[0]
        self._remember(groups, depth, most, exact=most > floor)
        return most

    def _recall(self, groups: Groups, depth: int, floor: int) -> int | None:
        """The memo's value if it is exact, or an upper bound that is no more than the floor."""
        most, exact = self.memo.get((groups, depth), (None, False))
        return most if exact or (most is not None and most <= floor) else None

    def _remember(self, groups: Groups, depth: int, most: int, exact: bool) -> None:
        size = len(self.memo) * (500 + len(self.F))
        if self.run.certify:
            require_memory(size, "this proof")
        elif 2 * size > settings.memory:
            self.memo.clear()
        self.memo[groups, depth] = most, exact

    def _moves(self, groups: Groups, depth: int, floor: int) -> Search:
        """Each root move that beats ``floor`` and those before it, and then the answer."""
        most = plain_bound(groups[0], self.kinds, depth)
        if len(groups) > 1:
            # Groups that share a tree get no more than if each had its own.
            most = 0
            for group in groups:
                most += yield (group,), depth, 0
        if most > floor and depth <= 2:
            most, move = self._two_levels(groups, depth, floor)
            if most > floor:
                yield most, move
        elif most > floor:
            for column, pieces in self.by_evenness(groups):
                for said in (assignment := self._assignments(column, pieces, depth - 1, floor)):
                    while len(said) == 3:
                        said = assignment.send((yield said))
                    if said[1] is not None:
                        floor = said[0]
                        yield said
                    if floor == most:
                        break
                if floor == most:
                    break
            most = floor
        yield most, None

    def _assignments(self, column: int, pieces: Groups, depth: int, floor: int) -> Search:
        """Deal the pieces one by one. One not yet dealt adds at most what it would by itself."""
        large, alone = _large(pieces), []
        singles = len(pieces) - len(large)
        if singles + sum(plain_bound(piece, self.kinds, depth) for piece in large) > floor:
            for piece in large:
                alone.append((yield (piece,), depth, 0))
            rest = list(accumulate(reversed(alone), initial=singles))[::-1]
            # Each entry is a side that has just been dealt a piece, the other side, and its value.
            pending: list[tuple[Groups, Groups, int]] = [(large[:1], (), 0)]
            while pending and rest[0] > floor:
                self.run.tick()
                side, other, others = pending.pop()
                dealt = len(side) + len(other)
                own = (yield side, depth, floor - others - rest[dealt]) if side else 0
                if own + others + rest[dealt] <= floor:
                    continue
                if dealt == len(large):
                    floor = own + others + singles
                    yield floor, (column, side, other)
                else:
                    pending.append(((*side, large[dealt]), other, others))
                    pending.append(((*other, large[dealt]), side, own))
        yield floor, None

    def _two_levels(self, groups: Groups, depth: int, floor: int) -> tuple[int, Move]:
        (height, width), best = self.codes.shape, (floor, -1, -1, -1)
        size = 8 * ((height + 63) // 64)
        packed = np.frombuffer(b"".join(g.to_bytes(size, "little") for g in groups), "<u8")
        table = self.codes, len(self.F.labels), packed.reshape(len(groups), -1)
        cost = width * (4 * height + width * min(height, self.kinds * len(groups)))
        for block in stretches(self.run, width if depth == 2 else 1, cost // 8):
            roots = (block.start, min(block.stop, width)) if depth == 2 else (-1, 0)
            best = max(best, best_two_levels(*table, roots, best[0]), key=lambda tree: tree[0])
        count, root, left, right = best
        if depth == 1 or count == floor or not self.run.wants_witness:
            return count, (left, (), ())
        pieces = _large(self.pieces(root, groups))
        lefts = {p for p in pieces if len(self.pieces(left, (p,))) >= len(self.pieces(right, (p,)))}
        return count, (root, in_order(lefts), in_order(set(pieces) - lefts))
