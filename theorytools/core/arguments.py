"""The arguments that many quantities share, each read and checked in one place."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from copy import copy
from itertools import islice
from numbers import Integral
from typing import Any

import numpy as np

from .errors import TooLarge, brief
from .function_class import FunctionClass
from .numbers import Rational, rational, whole_number
from .problem import LearningProblem
from .roots import Scale, read_scale
from .tree import Tree

MOST_LISTED = 1 << 20  # an iterator may be endless


def read_class(F: Any) -> FunctionClass:
    if not isinstance(F, FunctionClass):
        raise TypeError(f"F is {brief(F)}, not a class; build one with tt.FunctionClass(rows)")
    return F


def read_problem(problem: Any) -> LearningProblem:
    if not isinstance(problem, LearningProblem):
        raise TypeError(
            f"problem is {brief(problem)}; build one with tt.LearningProblem(losses) "
            "or tt.LearningProblem.supervised(F)"
        )
    return problem


def read_on(on: Any) -> Tree | tuple[Any, ...] | int:
    """A tree, a sample (as a tuple of points), or the size of the worst one."""
    if isinstance(on, Tree):
        return on
    if isinstance(on, Integral):
        return whole_number(on, "on")
    if isinstance(on, str | Mapping | Set) or not isinstance(on, Iterable):
        raise TypeError(f"on is {brief(on)}; give a Tree, a list of points, or a whole number")
    return tuple(on.tolist() if hasattr(on, "tolist") else on)


def read_norm(p: Any) -> int | float:
    """A whole number from 1 up, or ``math.inf``."""
    if p == math.inf or p == "inf":
        return math.inf
    try:
        return whole_number(p, "p", 1)
    except ValueError:
        raise ValueError(f"p is {brief(p)}; give 1, 2, ... or math.inf") from None


def read_flag(value: Any, name: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} is {brief(value)}; give True or False")
    return bool(value)


def read_tolerance(tolerance: Any, default: Rational | None = None) -> Rational:
    """A width above 0. None stands for the default, if there is one."""
    if tolerance is None and default is not None:
        return default
    if (width := rational(tolerance, "tolerance")) <= 0:
        raise ValueError(f"tolerance is {width}; give a width above 0, such as '1e-9'")
    return width


def snapshot(value: Any) -> Any:
    """The value as it is now: with a copy of each container, and a list for each iterator.

    A second search or a checker would find an iterator empty, as in
    ``{x: G.neighbors(x) for x in G}``. And a generator may change a container that it has yielded.
    """
    if isinstance(value, Iterator):
        listed = list(map(snapshot, islice(value, MOST_LISTED + 1)))
        if len(listed) > MOST_LISTED:
            raise TooLarge(f"an iterator has more than {MOST_LISTED:,} items; give a list")
        return listed
    if type(value) in (list, tuple):
        return type(value)(map(snapshot, value))
    if type(value) is dict:
        return {key: snapshot(entry) for key, entry in value.items()}
    return copy(value) if isinstance(value, list | dict | set | np.ndarray) else value


READERS: dict[str, Callable[[Any], Any]] = {
    "F": read_class,
    "problem": read_problem,
    "on": read_on,
    "p": read_norm,
    "scale": read_scale,
    "rounds": lambda rounds: whole_number(rounds, "rounds"),
    "n": lambda n: whole_number(n, "n"),
}
"""A search's parameter with one of these names reaches it, and its checker, already read."""


def require_binary(F: FunctionClass, quantity: str, instead: str) -> None:
    if len(F.labels) > 2:
        raise ValueError(
            f"{quantity} needs two labels, but this class has {len(F.labels)}; use {instead}"
        )


def require_numeric(F: FunctionClass, quantity: str) -> None:
    if not F.is_numeric:
        raise ValueError(
            f"{quantity} needs numbers, but the labels are {brief(F.labels)}; "
            "give them values with F.map"
        )


def require_total(F: FunctionClass, quantity: str) -> None:
    if F.is_partial:
        raise ValueError(
            f"{quantity} needs total functions, but this class has a STAR; "
            "fill it in, for example with F.disambiguations()"
        )


def require_positive(scale: Scale, quantity: str) -> None:
    if scale <= 0:
        raise ValueError(f"scale is {scale}, but {quantity} needs a scale above 0")
