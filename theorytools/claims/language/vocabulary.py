"""The built-in functions of the claim language: what each computes, and what it respects."""

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, partial, reduce
from itertools import combinations
from typing import Any, NamedTuple

from ...core.arguments import read_class, read_problem
from ...core.errors import TooLarge, brief
from ...core.function_class import FunctionClass
from ...core.hooks import load
from ...core.numbers import is_number, rational
from ...core.problem import LearningProblem
from ...core.quantities import SYMMETRIES
from ...core.tree import Tree
from . import normal_form as forms
from . import operations, reals
from .reals import NUMBERS, Undefined

MAX_STEPS = 1 << 22

EVERY = frozenset(SYMMETRIES)
POINTS = frozenset({"points"})
NONE: frozenset[str] = frozenset()

RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
CONSTANTS = {"e": reals.exp(1), "pi": reals.PI, "π": reals.PI, "inf": math.inf}


class Function(dict[Any, Any]):
    """A member of a class, as a mapping from its points to its values."""


class Word(NamedTuple):
    """A built-in function.

    ``forms`` maps the kinds of the arguments, as in ``"class point"``, to the kind of the result
    and the symmetries that the function commutes with. Any other use respects no symmetry, except
    that a function of plain values gives a plain value.
    """

    compute: Callable[..., Any]
    fewest: int
    most: float
    forms: dict[str, tuple[str, frozenset[str]]] = {}  # noqa: RUF012


def number(value: Any) -> Any:
    """A point may be named by a float, and arithmetic would take that for an infinity."""
    if isinstance(value, float) and not math.isinf(value):
        return rational(value, "a number in the claim")
    if not isinstance(value, NUMBERS):
        raise TypeError(f"the claim does arithmetic on {brief(value)}; give a number there")
    return value


def _numeric(compute: Callable[..., Any]) -> Callable[..., Any]:
    """An operation on numbers alone. A sweep repeats its operands, so exact ones are cached."""
    remembered = lru_cache(1 << 10)(compute)

    def checked(*given: Any) -> Any:
        values = list(map(number, given))
        exact = all(isinstance(value, int | Fraction | forms.Real) for value in values)
        return (remembered if exact else compute)(*values)

    return checked


def _or_objects(compute: Callable[..., Any], on_objects: Callable[..., Any]) -> Callable[..., Any]:
    """An operation on numbers, which is ``on_objects`` if some operand is a class or a tree."""

    def either(*values: Any) -> Any:
        if any(isinstance(value, FunctionClass | Tree) for value in values):
            return on_objects(*values)
        return compute(*map(number, values))

    return either


def _compare(sign: str, a: Any, b: Any) -> bool:
    if sign in ("==", "!="):
        return _equal(a, b) == (sign == "==")
    return reals.compare(RELATIONS[sign], number(a), number(b))


def _equal(a: Any, b: Any) -> bool:
    if isinstance(a, NUMBERS) and isinstance(b, NUMBERS):
        return reals.compare(operator.eq, number(a), number(b))
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and all(map(_equal, map(reals.inward, a), map(reals.inward, b)))
    for one, other in (a, b), (b, a):
        if isinstance(one, Function) and isinstance(other, tuple):
            return _equal(tuple(one.values()), other)
        quoted = isinstance(one, str) and is_number(one) and isinstance(other, NUMBERS)
        whole = isinstance(one, FunctionClass | Function | Tree | LearningProblem)
        if quoted or (whole and isinstance(other, (*NUMBERS, tuple))):
            remedy = "drop the quotes" if quoted else "compare its size, or values such as f(x)"
            raise TypeError(
                f"the claim compares {brief(one)} with {brief(reals.outward(other))}; {remedy}"
            )
    return bool(a == b)


def _difference(a: Any, b: Any) -> Any:
    """a - b, of classes or trees. A row cannot be negated, so the class is negated twice."""
    return -(-a + b) if isinstance(b, tuple | Mapping) else a + -b


def _whole(value: Any) -> int:
    reals.require_rational(value)
    if not isinstance(limit := number(value), int):
        raise Undefined("a limit of a sum or a range that is not a whole number")
    return int(limit)


def _range(*limits: Any) -> range:
    steps = range(*map(_whole, limits))
    if steps.stop - steps.start > MAX_STEPS:
        raise TooLarge(f"a sum or a range has more than {MAX_STEPS:,} terms; use a closed form")
    return steps


def _subsets(items: Sequence[Any], least: int = 0) -> Iterator[tuple[Any, ...]]:
    if 1 << len(items) > MAX_STEPS:
        raise TooLarge(f"there are 2^{len(items)} subsets to try, and the limit is {MAX_STEPS:,}")
    return (part for size in range(least, len(items) + 1) for part in combinations(items, size))


def _restrict(F: Any, points: Any) -> FunctionClass:
    return read_class(F).restrict(operations.named_points(F, points))


def _without(F: Any, points: Any) -> FunctionClass:
    dropped = _restrict(F, points).points
    return F.restrict(x for x in F.points if x not in dropped)


def _value_at(f: Any, x: Any) -> Any:
    if x not in f:
        raise ValueError(f"{brief(x)} is not a point of this class; use one of {brief(tuple(f))}")
    return f[x]


def _members(F: Any) -> Iterable[Any]:
    """The functions of a class, or the members of a subset, a sample or another tuple."""
    if isinstance(F, NUMBERS):
        raise TypeError("a number has no members; give min, max or sum a tuple, as in min(a, b)")
    return F if isinstance(F, tuple) else (Function(zip(F.points, row)) for row in read_class(F))


def _quotient(a: Any, b: Any) -> Any:
    return reals.floor(reals.divide(a, b))


def _log(x: Any, base: Any = None) -> Any:
    return reals.log(x) if base is None else reals.divide(reals.log(x), reals.log(base))


def _extreme(better: Callable[[Any, Any], Any]) -> Word:
    return Word(_numeric(lambda *values: reduce(better, values)), 2, math.inf)


def _maker(module: str, name: str, fewest: int, most: int) -> Word:
    """A rule or a learner of the catalogue."""

    def make(*values: Any) -> Any:
        return getattr(load(f"learning.{module}"), name)(*(reals.outward(v, True) for v in values))

    return Word(make, fewest, most)


MAKERS = {
    "erm": _maker("rules", "erm", 1, 2),
    "gibbs": _maker("rules", "gibbs", 2, 2),
    "hedge_rule": _maker("rules", "hedge", 1, 1),
    "generic": _maker("rules", "generic", 2, 2),
    "prefix": _maker("rules", "prefix", 1, 2),
    "random_subsample": _maker("rules", "random_subsample", 2, 3),
    "soa": _maker("learners", "soa", 1, 1),
    "halving": _maker("learners", "halving", 1, 1),
    "fat_soa": _maker("learners", "fat_soa", 2, 2),
    "follow_the_leader": _maker("learners", "follow_the_leader", 1, 2),
    "hedge": _maker("learners", "hedge", 1, 2),
    "from_rule": _maker("learners", "from_rule", 2, 2),
}

_MAPPED = ("class", POINTS)
_AFFINE = {"class value": _MAPPED, "value class": _MAPPED, "class class": _MAPPED}
_SHIFTED = _AFFINE | {"class function": _MAPPED}
_ALIKE = {f"{kind} {kind}": ("value", EVERY) for kind in ("point", "function", "subset", "tuple")}
_PART = {f"class {kind}": ("class", EVERY) for kind in ("point", "subset", "tree")}
_COUNTED = dict.fromkeys(("class", "subset", "tree"), ("value", EVERY))
_MEMBERS = {"class": ("function", EVERY), "subset": ("point", EVERY), "tree": ("point", EVERY)}

WORDS: dict[str, Word] = {
    **{s: Word(partial(_compare, s), 2, 2, _ALIKE if s in ("==", "!=") else {}) for s in RELATIONS},
    "+": Word(_or_objects(reals.add, operator.add), 2, 2, _SHIFTED),
    "-": Word(_or_objects(reals.subtract, _difference), 2, 2, _AFFINE),
    "*": Word(_or_objects(reals.multiply, operator.mul), 2, 2, _AFFINE),
    "/": Word(
        _or_objects(reals.divide, lambda a, b: a * reals.power(number(b), -1)), 2, 2, _AFFINE
    ),
    "unary -": Word(
        _or_objects(partial(reals.multiply, -1), operator.neg), 1, 1, {"class": _MAPPED}
    ),
    "abs": Word(_or_objects(reals.absolute, abs), 1, 1, {"class": _MAPPED}),
    "//": Word(_numeric(_quotient), 2, 2),
    "%": Word(_numeric(lambda a, b: reals.subtract(a, reals.multiply(b, _quotient(a, b)))), 2, 2),
    "^": Word(_numeric(reals.power), 2, 2),
    "sqrt": Word(_numeric(lambda x: reals.power(x, Fraction(1, 2))), 1, 1),
    "log": Word(_numeric(_log), 1, 2),
    "log2": Word(_numeric(reals.log2), 1, 1),
    "exp": Word(_numeric(reals.exp), 1, 1),
    "floor": Word(_numeric(reals.floor), 1, 1),
    "ceil": Word(_numeric(reals.ceil), 1, 1),
    "binomial": Word(_numeric(reals.binomial), 2, 2),
    "factorial": Word(_numeric(reals.factorial), 1, 1),
    "min": _extreme(reals.smaller),
    "max": _extreme(reals.larger),
    "tuple": Word(lambda *values: values, 0, math.inf),
    "size": Word(lambda F: len(F if isinstance(F, tuple) else read_class(F)), 1, 1, _COUNTED),
    "points": Word(lambda F: len(read_class(F).points), 1, 1, _COUNTED),
    "labels": Word(lambda F: len(read_class(F).labels), 1, 1, _COUNTED),
    "hypotheses": Word(lambda P: len(read_problem(P).hypotheses), 1, 1),
    "instances": Word(lambda P: len(read_problem(P).instances), 1, 1),
    "comparators": Word(lambda P: len(read_problem(P).comparators), 1, 1),
    **MAKERS,
    "depth": Word(
        lambda z: operations.read_tree(z, "depth").depth, 1, 1, {"tree": ("value", EVERY)}
    ),
    "|": Word(lambda F, G: read_class(F) | read_class(G), 2, 2, {"class class": ("class", EVERY)}),
    "dual": Word(lambda F: read_class(F).dual(), 1, 1, {"class": ("dual", POINTS | {"reverse"})}),
    "product": Word(
        lambda F, G: read_class(F).product(read_class(G)), 2, 2, {"class class": ("dual", POINTS)}
    ),
    "several points": Word(operations.as_several_points, 1, 1),
    "restrict": Word(_restrict, 2, 2, _PART),
    "without": Word(_without, 2, 2, _PART),
    "where": Word(
        lambda F, x, y: read_class(F).where({x: y}), 3, 3, {"class point value": _MAPPED}
    ),
    "value at": Word(_value_at, 2, 2, {"function point": ("value", POINTS)}),
    "loss_class": Word(lambda P: read_problem(P).loss_class, 1, 1),
    "supervised": Word(lambda F, *loss: LearningProblem.supervised(read_class(F), *loss), 1, 2),
}
"""A ``"dual"`` is a class whose points are not those of the class in scope."""

SOURCES: dict[str, Word] = {
    "range": Word(_range, 1, 2),
    "between": Word(lambda low, high: _range(low, _whole(high) + 1), 2, 2),
    "tuple": WORDS["tuple"],
    "points": Word(lambda F: read_class(F).points, 1, 1, {"class": ("point", EVERY)}),
    "labels": Word(lambda F: read_class(F).labels, 1, 1, {"class": ("value", EVERY)}),
    "functions": Word(_members, 1, 1, _MEMBERS),
    "paths": Word(operations.paths, 1, 1, {"tree": ("tree", EVERY)}),
    "subtrees": Word(operations.subtrees, 1, 1, {"tree": ("tree", EVERY)}),
    "subsets": Word(
        lambda F: map(operations.SeveralPoints, _subsets(read_class(F).points)),
        1,
        1,
        {"class": ("subset", EVERY)},
    ),
    "subclasses": Word(
        lambda F: map(read_class(F).take, _subsets(range(len(F)), 1)),
        1,
        1,
        {"class": ("class", EVERY)},
    ),
}
"""What a quantifier can range over. The kind in ``forms`` is that of each member.

A sample, such as a path, has the kind of a tree: symmetries rename the points of both."""

CONNECTIVES = {"and": 2, "or": 2, "all": 2, "any": 2, "not": 1, "if": 3}
"""The functions that need not evaluate every argument, with the fewest that each takes."""

OF_A_CLASS = {"size", "points", "labels", "functions", "subsets", "subclasses", "dual"}
IMPLICIT_FIRST = {
    **dict.fromkeys([*MAKERS.keys() - {"prefix"}, "loss_class"], "problem"),
    **dict.fromkeys(["hypotheses", "instances", "comparators"], "problem"),
    **dict.fromkeys(["supervised", "soa", "halving", "fat_soa"], "class"),
}
"""The kind of first argument that may be left out, even if others follow."""

CLASS_VALUED = ("|", "dual", "product", "restrict", "without", "where", "loss_class", "subclasses")

RESERVED = frozenset({*WORDS, *CONNECTIVES, "e", "inf", "sum", "Sum"})
"""No definition of a user's changes what these mean. The other built-in names give way to one, and
so must any new name, or a release would change the meaning of a user's claims."""
