"""Distributions over a problem's instances, as users give them."""

from collections.abc import Iterable, Mapping, Set
from fractions import Fraction
from typing import Any

from ..core.errors import brief
from ..core.numbers import probabilities, rational
from ..core.problem import LearningProblem

Distribution = dict[int, Any]
"""The probability of each column that has one, in the order of the columns."""


def _is_formula(value: Any) -> bool:
    return bool(getattr(value, "free_symbols", ()))


def is_symbolic(distribution: Distribution) -> bool:
    return any(map(_is_formula, distribution.values()))


def read_distribution(
    problem: LearningProblem, given: Any, name: str = "distribution"
) -> Distribution:
    """A mapping from instances to probabilities, a list with one for each, or "uniform"."""
    k = len(problem.instances)
    if isinstance(given, str) and given == "uniform":
        given = [Fraction(1, k)] * k
    if not isinstance(given, Mapping):
        if isinstance(given, str | Set) or not isinstance(given, Iterable):
            raise TypeError(
                f"{name} is {brief(given)}; give a mapping from instances to probabilities, "
                "a list with one for each instance, or 'uniform'"
            )
        given = list(given)
        if len(given) != k:
            raise ValueError(f"{name} lists {len(given)} probabilities; give {k}, one per instance")
        given = dict(zip(problem.instances, given))
    read = _read_formulas if is_symbolic(dict(given)) else probabilities
    by_column = {problem.column(z): p for z, p in read(given, name).items()}
    return {column: by_column[column] for column in sorted(by_column) if by_column[column] != 0}


def _read_formulas(given: Mapping[Any, Any], name: str) -> dict[Any, Any]:
    import sympy

    formulas = {}
    for z, p in given.items():
        cell = f"{name}[{brief(z)}]"
        if _is_formula(p):
            p = p.xreplace({x: sympy.Rational(rational(float(x))) for x in p.atoms(sympy.Float)})
        else:
            p = sympy.Rational(rational(p, cell))
        if p.is_negative:
            raise ValueError(f"{cell} is {p}, but a probability must be 0 or more")
        formulas[z] = p
    total = sympy.Add(*formulas.values())
    if total != 1 and sympy.simplify(total) != 1:
        raise ValueError(f"the probabilities in {name} sum to {total}; make them sum to 1")
    return formulas


def read_family(problem: LearningProblem, family: Any) -> list[Distribution]:
    """A finite list of rational distributions."""
    if isinstance(family, str | Mapping) or not isinstance(family, Iterable):
        raise TypeError(f"family is {brief(family)}; give a list of distributions")
    members = [read_distribution(problem, d, f"family[{i}]") for i, d in enumerate(family)]
    if not members or any(map(is_symbolic, members)):
        raise ValueError(f"family is {brief(family)}; list one or more rational distributions")
    return members
