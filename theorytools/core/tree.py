"""Complete binary trees with shared subtrees."""

from __future__ import annotations

import operator
import weakref
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from types import MethodType
from typing import Any

import numpy as np

from .config import require_memory
from .errors import brief
from .hooks import Displayable
from .numbers import lowest, rational, whole_number
from .run import ticking

Signs = tuple[int, ...]

# The trees in use. A witness may have 10**5 nodes, for which ``WeakValueDictionary`` is too slow.
_SHARED: dict[tuple[Any, ...], weakref.ref[Tree]] = {}
_forget = _SHARED.pop  # bound to a key, it is called with the dead reference as the default

_NUMPY_VALUES = np.integer, np.str_, np.bool_


def _paced(items: Sequence[Any]) -> Iterable[Any]:
    """The items, under the deadline of the search that asks, if they are enough to overrun it."""
    return ticking(items) if len(items) > 1 << 14 else items


class Tree(Displayable):
    """A complete binary tree with hashable values (Sridharan, Definitions 1 to 3).

    Level t lists 2^t values, the -1 child first. ``Tree([])`` has depth 0 and no root.
    Equal subtrees are one object, so a deep tree with few distinct subtrees is small.

    >>> z = Tree([[3], [1, 5], [0, 2, 4, 6]])
    >>> z[(-1, +1)], z.along((+1, -1)), z.left
    (2, (3, 5, 4), Tree([[1], [0, 2]]))
    """

    __slots__ = ("__weakref__", "_hash", "depth", "left", "right", "root")
    __array_ufunc__ = None
    depth: int
    root: Any
    left: Tree
    right: Tree
    _hash: int

    def __new__(cls, levels: Iterable[Iterable[Any]]) -> Tree:
        rows = []
        for t, level in enumerate(levels):
            if not isinstance(level, Iterable):
                raise TypeError(
                    f"level {t} is {brief(level)}; give a list per level, as in "
                    "Tree([[0], [1, 2]]), or use Tree.constant for a sequence"
                )
            rows.append(list(level))
            if len(rows[t]) != 1 << t:
                raise ValueError(
                    f"level {t} of the tree has {len(rows[t])} values; "
                    f"give it {1 << t}, twice as many as the level above"
                )
        below = [EMPTY] * (1 << len(rows))
        for row in reversed(rows):
            below = [Tree.join(value, *below[2 * i : 2 * i + 2]) for i, value in enumerate(row)]
        return below[0]

    @staticmethod
    def join(root: Any, left: Tree, right: Tree) -> Tree:
        """The tree with this root over two trees of equal depth."""
        if left.depth != right.depth:
            raise ValueError(
                f"the subtrees have depths {left.depth} and {right.depth}; make them equal"
            )
        if isinstance(root, _NUMPY_VALUES):
            root = root.item()
        if type(left) is _Listed:
            left = left.linked
        if type(right) is _Listed:
            right = right.linked
        key = type(root), root, id(left), id(right)
        known = _SHARED.get(key)
        if known is None or (tree := known()) is None:
            tree = object.__new__(Tree)
            _set_depth(tree, left.depth + 1)
            _set_root(tree, root)
            _set_left(tree, left)
            _set_right(tree, right)
            _set_hash(tree, hash((root, left._hash, right._hash)))
            _SHARED[key] = weakref.ref(tree, MethodType(_forget, key))
        return tree

    @staticmethod
    def constant(sequence: Iterable[Any]) -> Tree:
        """The tree that has ``sequence`` along every path."""
        tree = EMPTY
        for value in _paced(list(sequence)[::-1]):
            tree = Tree.join(value, tree, tree)
        return tree

    @staticmethod
    def from_function(depth: int, f: Callable[[Signs], Any]) -> Tree:
        """The tree that has ``f(signs)`` at the node after those signs."""
        depth = whole_number(depth, "depth")
        require_memory(64 << min(depth, 1000), f"listing a tree of depth {depth}")
        return Tree([f(signs) for signs in product((-1, 1), repeat=t)] for t in range(depth))

    @staticmethod
    def from_nodes(nodes: Iterable[tuple[Any, int, int]]) -> Tree:
        """The inverse of ``to_nodes``."""
        trees = [EMPTY]
        for root, left, right in _paced(list(nodes)):
            if not (0 <= left < len(trees) and 0 <= right < len(trees)):
                raise ValueError(f"node {len(trees)} must have earlier nodes as its children")
            trees.append(Tree.join(root, trees[left], trees[right]))
        return trees[-1]

    def to_nodes(self) -> list[tuple[Any, int, int]]:
        """``(value, left, right)`` for each of ``nodes()``. They count from 1; 0 is "no child"."""
        nodes = self.nodes()
        number = {id(node): i for i, node in enumerate([EMPTY, *nodes])}
        return [(node.root, number[id(node.left)], number[id(node.right)]) for node in nodes]

    def nodes(self) -> list[Tree]:
        """The distinct non-empty subtrees, deepest level first, so each after its children."""
        levels, level = [], [self]
        for _ in _paced(range(self.depth)):
            levels.append(level)
            level = list({id(c): c for node in level for c in (node.left, node.right)}.values())
        return [node for level in reversed(levels) for node in level]

    @property
    def levels(self) -> tuple[tuple[Any, ...], ...]:
        require_memory(32 << self.depth, f"listing a tree of depth {self.depth}")
        levels, level = [], [self]
        for _ in range(self.depth):
            levels.append(tuple(node.root for node in level))
            level = [child for node in level for child in (node.left, node.right)]
        return tuple(levels)

    @property
    def image(self) -> frozenset[Any]:
        """The set of values in the tree."""
        return frozenset(node.root for node in self.nodes())

    def _descend(self, signs: Sequence[int]) -> list[Tree]:
        visited = [self]
        for sign in signs:
            if sign not in (-1, 1):
                raise ValueError(f"the path {brief(signs)} has {brief(sign)}; use -1 and +1")
            visited.append(visited[-1].right if sign == 1 else visited[-1].left)
        return visited

    def __getitem__(self, signs: Sequence[int] | int) -> Any:
        signs = (signs,) if isinstance(signs, int) else signs
        if len(signs) >= self.depth:
            raise ValueError(f"the path has {len(signs)} signs; give fewer than {self.depth}")
        return self._descend(signs)[-1].root

    __iter__ = None  # indexing is by path, so there is nothing to iterate over

    def along(self, signs: Sequence[int]) -> tuple[Any, ...]:
        """The values on a path, root first. The last of ``depth`` signs may be left out."""
        if len(signs) not in (self.depth - 1, self.depth):
            raise ValueError(
                f"the path has {len(signs)} signs; give {self.depth - 1} or {self.depth}"
            )
        return tuple(node.root for node in self._descend(signs)[: self.depth])

    def map(self, f: Callable[[Any], Any]) -> Tree:
        """The tree f(z)."""
        return Tree.from_nodes((f(root), left, right) for root, left, right in self.to_nodes())

    def combine(self, op: Callable[[Any, Any], Any], other: Tree) -> Tree:
        """The tree with ``op`` of the two trees' values at each node."""
        if other.depth != self.depth:
            raise ValueError(
                f"the trees have depths {self.depth} and {other.depth}; make them equal"
            )
        made = {(id(EMPTY), id(EMPTY)): EMPTY}
        for a, b in reversed(self._pairs(other)):
            left, right = made[id(a.left), id(b.left)], made[id(a.right), id(b.right)]
            made[id(a), id(b)] = Tree.join(op(a.root, b.root), left, right)
        return made[id(self), id(other)]

    def _pairs(self, other: Tree) -> list[tuple[Tree, Tree]]:
        """The distinct pairs of subtrees at the same place, top level first."""
        pairs, level = [], [(self, other)]
        for _ in range(self.depth):
            pairs += level
            below = (pair for a, b in level for pair in ((a.left, b.left), (a.right, b.right)))
            level = list({(id(a), id(b)): (a, b) for a, b in below}.values())
        return pairs

    def _arithmetic(self, op: Callable[[Any, Any], Any], other: Any) -> Tree:
        if not isinstance(other, Tree):
            other = Tree.constant([other] * self.depth)
        return self.combine(lambda a, b: lowest(op(rational(a), rational(b))), other)

    def __add__(self, other: Any) -> Tree:
        return self._arithmetic(operator.add, other)

    def __sub__(self, other: Any) -> Tree:
        return self._arithmetic(operator.sub, other)

    def __rsub__(self, other: Any) -> Tree:
        return -self + other

    def __mul__(self, other: Any) -> Tree:
        return self._arithmetic(operator.mul, other)

    def __truediv__(self, other: Any) -> Tree:
        return self._arithmetic(Fraction, other)

    def __neg__(self) -> Tree:
        return self * -1

    def __abs__(self) -> Tree:
        return self.map(lambda value: abs(rational(value)))

    __radd__ = __add__
    __rmul__ = __mul__

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tree):
            return NotImplemented
        return self is other or (
            (self._hash, self.depth) == (other._hash, other.depth)
            and all(a.root == b.root for a, b in self._pairs(other))
        )

    def __hash__(self) -> int:
        return self._hash

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a Tree is immutable; build a new one")

    def __reduce__(self) -> tuple[Any, ...]:
        return Tree.from_nodes, (self.to_nodes(),)

    def __repr__(self) -> str:
        if self.depth <= 6:
            return f"Tree({[list(level) for level in self.levels]!r})"
        nodes = self.to_nodes()
        if len(nodes) == self.depth:
            return f"Tree.constant({[root for root, _, _ in reversed(nodes)]!r})"
        if len(nodes) <= 200:
            return f"Tree.from_nodes({nodes!r})"
        return f"<Tree of depth {self.depth} with {len(nodes)} distinct subtrees>"


class _Listed(Tree):
    """A tree that is held as an array. Its subtrees become objects when one is first asked for."""

    __slots__ = ("_codes", "_value", "linked")
    _codes: np.ndarray
    _value: Callable[[int], Any]
    linked: Tree  # the equal tree that ``join`` makes, which alone may be a subtree of another

    def __getattr__(self, name: str) -> Any:
        if name not in ("root", "left", "right", "_hash", "linked"):
            raise AttributeError(f"'Tree' object has no attribute {name!r}")
        object.__setattr__(
            self, name, self._link() if name == "linked" else getattr(self.linked, name)
        )
        return getattr(self, name)

    def _link(self) -> Tree:
        # From the leaves up: the distinct subtrees of a level, and which of them each node has.
        trees, below, value = [EMPTY], [0] * (1 << self.depth), cache(self._value)
        for t in reversed(range(self.depth)):
            number: dict[tuple[int, int, int], int] = {}
            parts = zip(self._codes[(1 << t) - 1 : (2 << t) - 1].tolist(), below[::2], below[1::2])
            below = [number.setdefault(part, len(number)) for part in parts]
            trees = [Tree.join(value(c), trees[a], trees[b]) for c, a, b in _paced(list(number))]
        return trees[0]


def listed_tree(codes: np.ndarray, value: Callable[[int], Any]) -> Tree:
    """The tree that has ``value(code)`` for each of these codes, which come level by level.

    It takes over the array. An object for each node can cost more than finding the tree did.
    """
    if not len(codes):
        return EMPTY
    tree = object.__new__(_Listed)
    _set_depth(tree, len(codes).bit_length())
    object.__setattr__(tree, "_codes", codes)
    object.__setattr__(tree, "_value", value)
    return tree


# These go around ``Tree.__setattr__``, which refuses every change.
_set_depth, _set_root, _set_left, _set_right, _set_hash = (
    vars(Tree)[name].__set__ for name in ("depth", "root", "left", "right", "_hash")
)

EMPTY = object.__new__(Tree)
"""The tree of depth 0."""

_set_depth(EMPTY, 0)
_set_hash(EMPTY, 0)
