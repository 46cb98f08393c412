"""Rates as sympy expressions in the probabilities."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, pairwise
from typing import Any

import sympy

from ...core.numbers import Rational, common_denominator
from ...core.run import Run
from ...solvers.polynomial_max.averages import Average, dot
from ...solvers.polynomial_max.real_roots import Line, Piece, evaluate, pieces, roots_within

TIDY_TERMS = 60
"""A polynomial with more terms is left as it comes: expanding or factoring it is slow."""


def formula(run: Run[Any], branches: Sequence[Average], shares: Sequence[Any]) -> Any:
    """The largest of the branches, where the probabilities are these expressions."""
    symbols = set().union(*(share.free_symbols for share in shares))
    if len(symbols) == 1 and (line := _line(shares, *symbols)) is not None:
        return _in_one_symbol(run, branches, line, *symbols)
    values = [_expression(run, branch, shares) for branch in branches]
    if not any(branch.halfspaces for branch in branches):
        return _largest(values)
    regions = [sympy.And(*(dot(normal, shares) >= 0 for normal in b.halfspaces)) for b in branches]
    return sympy.Piecewise(*zip(values[:-1], regions), (values[-1], True))


def _largest(values: Sequence[Any]) -> Any:
    """An unevaluated maximum: sympy's own comparisons are slow, and not rigorous."""
    values = list(dict.fromkeys(values))
    if all(value.is_Rational for value in values):
        return max(values)
    if len(values) == 2 and sympy.expand(values[0] + values[1]) == 0:
        return sympy.Abs(values[0], evaluate=False)
    return values[0] if len(values) == 1 else sympy.Max(*values, evaluate=False)


def _expression(run: Run[Any], branch: Average, shares: Sequence[Any]) -> Any:
    along = shares if branch.linear.shape[1] > 1 else [1]
    monomials, terms = [], []
    for counts, form in zip(branch.grid.counts.tolist(), branch.linear.tolist()):
        run.tick()
        monomials.append(sympy.Mul(*map(pow, shares, counts)))
        terms.append(monomials[-1] * dot(form, along) / branch.denominator)
    polynomial = sympy.Add(*terms)
    terms = [sympy.expand(polynomial) if len(terms) <= TIDY_TERMS else polynomial]
    if (max_terms := branch.max_terms) is not None:
        heights = [dot(row, shares) for row in max_terms.slopes.tolist()]
        columns = max_terms.owner, max_terms.weight, max_terms.choice, max_terms.offsets
        for owner, weight, choice, offsets in zip(*(column.tolist() for column in columns)):
            run.tick()
            top = _largest([heights[j] - offset for j, offset in zip(choice, offsets)])
            terms.append(sympy.Rational(weight, branch.denominator) * monomials[owner] * top)
    return sympy.Add(*terms)


def _line(shares: Sequence[Any], symbol: Any) -> Line | None:
    """The segment that the distribution moves along, if it is affine with rational coefficients."""
    starts = [share.subs(symbol, 0) for share in shares]
    steps = [share.diff(symbol) for share in shares]
    numbers = [*starts, *steps]
    if not all(x.is_Rational for x in numbers) or not any(steps):
        return None
    if not all(share.is_polynomial(symbol) for share in shares):
        return None
    integers, _ = common_denominator(Fraction(int(x.p), int(x.q)) for x in numbers)
    start, step = integers[: len(shares)], integers[len(shares) :]
    low = max(Fraction(-a, b) for a, b in zip(start, step) if b > 0)
    high = min(Fraction(-a, b) for a, b in zip(start, step) if b < 0)
    if low > high:
        raise ValueError(f"no value of {symbol} makes every probability 0 or more; correct them")
    return Line(start, step, low, high) if low < high else None


def _leaders(
    run: Run[Any], low: Rational, high: Rational, polynomials: list[Any]
) -> Iterator[tuple[Rational, list[Any]]]:
    """The end of each stretch between rational crossings, and what is highest somewhere in it."""
    crossings = {
        (i, j): list(roots_within(Piece(low, high, polynomials[i] - polynomials[j])))
        for i, j in combinations(range(len(polynomials)), 2)
    }
    cuts = {root.lower for roots in crossings.values() for root in roots if not root.width}
    for a, b in pairwise(sorted({low, high, *cuts})):
        run.tick()
        heights = [evaluate(polynomial, Fraction(a + b, 2)) for polynomial in polynomials]
        beaten = {
            min(pair, key=heights.__getitem__)
            for pair, roots in crossings.items()
            if not any(root.upper > a and root.lower < b for root in roots)
        }
        yield b, [polynomial for i, polynomial in enumerate(polynomials) if i not in beaten]


def _in_one_symbol(run: Run[Any], branches: Sequence[Average], line: Line, symbol: Any) -> Any:
    every = [piece for branch in branches for piece in pieces(run, branch, line)]
    cuts = sorted({end for piece in every for end in piece[:2]})
    stretches: list[tuple[Rational, list[Any]]] = []
    for low, high in pairwise(cuts):
        present = {str(p.polynomial): p.polynomial for p in every if p.low <= low < p.high}
        for end, leaders in _leaders(run, low, high, list(present.values())):
            if stretches and stretches[-1][1] == leaders:
                stretches.pop()
            stretches.append((end, leaders))
    cases = []
    for end, leaders in stretches:
        run.tick()
        value = _largest([_polynomial(polynomial, symbol) for polynomial in leaders])
        cases.append((value, True if end == line.high else symbol <= sympy.Rational(end)))
    return sympy.Piecewise(*cases)


def _polynomial(polynomial: Any, symbol: Any) -> Any:
    terms = [
        sympy.Rational(int(c.p), int(c.q)) * symbol**i for i, c in enumerate(polynomial.coeffs())
    ]
    return sympy.factor(sympy.Add(*terms)) if len(terms) <= TIDY_TERMS // 3 else sympy.Add(*terms)
