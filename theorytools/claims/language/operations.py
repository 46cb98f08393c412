"""What the built-in operators of claims compute, on classes and on trees."""

import operator
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import product
from typing import Any

import numpy as np

from ...core.arguments import read_class
from ...core.errors import TooLarge, brief
from ...core.function_class import FunctionClass
from ...core.labels import Label, label_set, recoding
from ...core.numbers import is_number
from ...core.storage import Dense
from ...core.tree import Tree
from .reals import Undefined

MAX_PATH_DEPTH = 22


class SeveralPoints(tuple[Any, ...]):
    """A subset, a path or a sample. It is never one point, even if it equals one."""

    __slots__ = ()


def as_several_points(z: Any) -> Any:
    return SeveralPoints(z) if isinstance(z, tuple) else z


def named_points(F: FunctionClass, S: Any) -> Sequence[Any]:
    """The points that an argument stands for: one point, a subset or sample, or a tree's."""
    if not isinstance(S, SeveralPoints) and S in F.points:
        return [S]
    if isinstance(S, Tree):
        return [node.root for node in reversed(S.nodes())]
    return S if isinstance(S, tuple) else [S]


def flipped_codes(codes: np.ndarray, labels: Sequence[Label], where: np.ndarray) -> np.ndarray:
    """The codes with the order of the labels reversed in these cells. ``STAR`` stays."""
    if len(labels) > 2 and not (
        all(map(is_number, labels)) and len({a + b for a, b in zip(labels, labels[::-1])}) == 1
    ):
        raise ValueError(
            f"flip replaces v by lo + hi - v, which is not always among the labels "
            f"{brief(labels)}; give the class two labels, or labels= that are symmetric"
        )
    return np.where(where & (codes >= 0), len(labels) - 1 - codes, codes)


def flip(F: Any, S: Any) -> FunctionClass:
    """The class with each value v replaced by lo + hi - v at a point, or at the points of S."""
    F = read_class(F)
    where = np.zeros(len(F.points), bool)
    where[[F.column(x) for x in named_points(F, S)]] = True
    codes = flipped_codes(F.codes, F.labels, where)
    return FunctionClass.from_storage(Dense(codes), F.points, F.labels, F.names, distinct=True)


def _pointwise(
    step: Callable[[int, int], int], given: Sequence[Any], least: int = 1
) -> FunctionClass:
    """Fold ``step`` over the bits of one function from each class, and test for ``least``."""
    classes = list(map(read_class, given))
    seen = label_set([y for F in classes for y in F.labels])
    labels = seen if len(seen) == 2 else (-1, 1) if seen == (-1,) else (0, 1)
    if not set(seen) <= set(labels):
        raise ValueError(
            f"a Boolean operation needs two labels in all, but the classes have {brief(seen)}"
        )
    # Equal functions merge after each step, so not every tuple of functions is formed.
    folded = reduce(lambda F, G: F.combine(step, G), (F.map(labels.index) for F in classes))
    images = [labels[y >= least] for y in folded.labels]
    storage = folded.storage.recoded(recoding(images, labels))
    return FunctionClass.from_storage(storage, folded.points, labels)


def pointwise_and(first: Any, *others: Any) -> FunctionClass:
    return _pointwise(operator.and_, (first, *others))


def pointwise_or(first: Any, *others: Any) -> FunctionClass:
    return _pointwise(operator.or_, (first, *others))


def pointwise_xor(first: Any, *others: Any) -> FunctionClass:
    return _pointwise(operator.xor, (first, *others))


def majority(first: Any, *others: Any) -> FunctionClass:
    """The larger label where more than half of the functions have it."""
    return _pointwise(operator.add, (first, *others), (len(others) + 1) // 2 + 1)


def read_tree(z: Any, function: str) -> Tree:
    if not isinstance(z, Tree):
        raise TypeError(f"{function} needs a tree, not {brief(z)}; pass one as a parameter")
    return z


def _with_a_root(z: Any, function: str) -> Tree:
    if (tree := read_tree(z, function)).depth == 0:
        raise Undefined(f"{function} of the tree of depth 0")
    return tree


def root(z: Any) -> Any:
    return _with_a_root(z, "root").root


def left(z: Any) -> Tree:
    return _with_a_root(z, "left").left


def right(z: Any) -> Tree:
    return _with_a_root(z, "right").right


def paths(z: Any) -> Iterator[tuple[Any, ...]]:
    """The values along each of the 2^depth paths."""
    if read_tree(z, "paths").depth > MAX_PATH_DEPTH:
        raise TooLarge(f"there are 2^{z.depth} paths, and the limit is 2^{MAX_PATH_DEPTH}")
    return map(z.along, product((-1, 1), repeat=z.depth))


def subtrees(z: Any) -> list[Tree]:
    """The distinct subtrees that have a root, z included."""
    return read_tree(z, "subtrees").nodes()
