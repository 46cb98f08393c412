"""Trees with labelled edges, any branching and uneven depth."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Any

from .errors import brief
from .hooks import Displayable
from .labels import Label, Point, read_label

Node = tuple[Point, tuple[tuple[Label, int], ...]]


class MistakeTree(Displayable):
    """A point to ask about, and a subtree for each label that may be the answer.

    ``MistakeTree()`` is a leaf, and so is a child given as None. ``depth`` is the length of the
    longest branch and ``min_depth`` that of the shortest. Subtrees may be shared.

    >>> MistakeTree("x", {0: None, 1: MistakeTree("y", {0: None, 2: None})}).depth
    2
    """

    point: Point
    children: Mapping[Label, MistakeTree]
    depth: int
    min_depth: int
    _hash: int

    def __init__(
        self, point: Point = None, children: Mapping[Any, MistakeTree | None] | None = None
    ) -> None:
        below = {}
        for label, child in (children or {}).items():
            if not isinstance(child, MistakeTree | None):
                raise TypeError(f"the child at {brief(label)} must be a MistakeTree or None")
            below[read_label(label)] = MistakeTree() if child is None else child
        vars(self).update(
            point=point,
            children=MappingProxyType(below),
            depth=1 + max((child.depth for child in below.values()), default=-1),
            min_depth=1 + min((child.min_depth for child in below.values()), default=-1),
            _hash=hash((point, frozenset((y, child._hash) for y, child in below.items()))),
        )

    def nodes(self) -> list[MistakeTree]:
        """The distinct subtree objects, leaves included, each after its children."""
        found, pending = {id(self): self}, [self]
        while pending:
            for child in pending.pop().children.values():
                if id(child) not in found:
                    found[id(child)] = child
                    pending.append(child)
        return sorted(found.values(), key=lambda node: node.depth)

    def to_nodes(self) -> list[Node]:
        """``(point, ((label, child), ...))`` for each of ``nodes()``, which count from 0."""
        nodes = self.nodes()
        number = {id(node): i for i, node in enumerate(nodes)}
        return [
            (node.point, tuple((y, number[id(child)]) for y, child in node.children.items()))
            for node in nodes
        ]

    @staticmethod
    def from_nodes(nodes: Iterable[Node]) -> MistakeTree:
        """The inverse of ``to_nodes``."""
        trees: list[MistakeTree] = []
        for point, edges in nodes:
            if not all(0 <= child < len(trees) for _, child in edges):
                raise ValueError(f"node {len(trees)} must have earlier nodes as its children")
            trees.append(MistakeTree(point, {y: trees[child] for y, child in edges}))
        return trees[-1] if trees else MistakeTree()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, MistakeTree):
            return NotImplemented
        seen, pending = set(), [(self, other)]
        while pending:
            a, b = pending.pop()
            if a is not b and (id(a), id(b)) not in seen:
                if a.point != b.point or a.children.keys() != b.children.keys():
                    return False
                seen.add((id(a), id(b)))
                pending += [(child, b.children[y]) for y, child in a.children.items()]
        return True

    def __hash__(self) -> int:
        return self._hash

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a MistakeTree is immutable; build a new one")

    def __reduce__(self) -> tuple[Any, ...]:
        return MistakeTree.from_nodes, (self.to_nodes(),)

    def __repr__(self) -> str:
        if self.depth > 5:
            return f"<MistakeTree of depth {self.depth}>"
        if not self.children:
            return "MistakeTree()" if self.point is None else f"MistakeTree({self.point!r})"
        return f"MistakeTree({self.point!r}, {dict(self.children)!r})"


class _Deferred(MistakeTree):
    """A tree that has no fields until one is asked for."""

    def __getattr__(self, name: str) -> Any:
        if name not in MistakeTree.__annotations__:
            raise AttributeError(f"'MistakeTree' object has no attribute {name!r}")
        fields = vars(self)
        if (build := fields.get("_build")) is not None:
            fields.update(vars(build()))
            fields.pop("_build", None)
        return fields[name]


def deferred_tree(build: Callable[[], MistakeTree]) -> MistakeTree:
    """The tree ``build()``, made when it is first read. That can cost more than finding it did."""
    tree = object.__new__(_Deferred)
    vars(tree)["_build"] = build
    return tree
