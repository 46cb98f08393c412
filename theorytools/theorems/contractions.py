"""Lipschitz images of classes, for the contraction lemmas."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from itertools import accumulate, combinations, pairwise, product
from typing import Any

from ..core.errors import brief
from ..core.function_class import FunctionClass
from ..core.numbers import Rational, lowest, rational

LabelMap = Callable[..., Any] | Mapping[Any, Any]


def _table(phi: LabelMap, arguments: list[Any]) -> dict[Any, Rational]:
    """The value of phi at each of these labels, or pairs of labels."""
    if callable(phi):
        values = {y: phi(*y) if isinstance(y, tuple) else phi(y) for y in arguments}
    elif isinstance(phi, Mapping) and all(y in phi for y in arguments):
        values = {y: phi[y] for y in arguments}
    else:
        raise ValueError(
            f"phi is {brief(phi)}; give a function, or a mapping with the keys {brief(arguments)}"
        )
    return {y: rational(value, "a value of phi") for y, value in values.items()}


def _steepest(table: Mapping[Any, Rational], distance: Callable[..., Rational]) -> Rational:
    """The least Lipschitz constant of the table, for this distance between its keys."""
    slopes = (abs(Fraction(table[a] - table[b], distance(a, b))) for a, b in combinations(table, 2))
    return lowest(max(slopes, default=Fraction(0)))


def image(F: FunctionClass, phi: LabelMap) -> FunctionClass:
    """The class of all phi(f)."""
    return F.map(_table(phi, list(F.labels)).__getitem__)


def slope(F: FunctionClass, phi: LabelMap) -> Rational:
    """The Lipschitz constant of phi on the labels of F."""
    return _steepest(_table(phi, list(F.labels)), lambda a, b: abs(a - b))


def pair_image(F: FunctionClass, H: FunctionClass, phi: LabelMap) -> FunctionClass:
    """The class of all phi(f, h)."""
    table = _table(phi, list(product(F.labels, H.labels)))
    return F.combine(lambda a, b: table[a, b], H)


def pair_slope(F: FunctionClass, H: FunctionClass, phi: LabelMap) -> Rational:
    """The Lipschitz constant of phi on pairs of labels, in the sup norm."""
    table = _table(phi, list(product(F.labels, H.labels)))
    return _steepest(table, lambda a, b: max(abs(a[0] - b[0]), abs(a[1] - b[1])))


def foldings(F: FunctionClass) -> Iterator[dict[Any, Rational]]:
    """The maps with slope 1 or -1 between neighbouring labels: the extreme 1-Lipschitz ones."""
    gaps = [b - a for a, b in pairwise(F.labels)]
    for steps in product(*[(gap, -gap) for gap in gaps]):
        yield dict(zip(F.labels, accumulate(steps, initial=0)))
