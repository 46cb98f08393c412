"""An average along a line of distributions: its polynomial pieces, and their extremes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from operator import mul
from typing import Any, NamedTuple

from flint import arb_poly, fmpq, fmpq_poly

from ...core.ball_arithmetic import precision, to_ball, to_interval
from ...core.interval import Interval
from ...core.numbers import Rational
from ...core.run import Run
from .averages import Average, MaxTerms, dot


class Line(NamedTuple):
    """The distributions ``(start + x * step) / sum(start)``, for x from ``low`` to ``high``."""

    start: Sequence[int]
    step: Sequence[int]
    low: Rational
    high: Rational


class Piece(NamedTuple):
    low: Rational
    high: Rational
    polynomial: Any


def evaluate(polynomial: Any, x: Rational) -> Fraction:
    value = polynomial(fmpq(x.numerator, x.denominator))
    return Fraction(int(value.p), int(value.q))


def _envelope(
    lines: list[tuple[int, int]], low: Rational, high: Rational
) -> Iterator[tuple[Rational, int, int]]:
    """Each ``(x, a, b)`` from which a + b x is the highest of the lines."""
    x = low
    a, b = max(lines, key=lambda line: (line[0] + line[1] * low, line[1]))
    while x < high:
        yield x, a, b
        steeper = [(Fraction(a - c, d - b), -d, c) for c, d in lines if d > b]
        if not steeper:
            return
        x, b, a = min(steeper)
        b = -b


def _kink_changes(
    run: Run[Any], max_terms: MaxTerms, line: Line, monomials: list[Any]
) -> dict[Rational, Any]:
    """What each breakpoint adds to the polynomial."""
    unit = sum(line.start)
    slopes = [(dot(row, line.start), dot(row, line.step)) for row in max_terms.slopes.tolist()]
    changes: dict[Rational, Any] = defaultdict(fmpq_poly)
    columns = max_terms.owner, max_terms.weight, max_terms.choice, max_terms.offsets
    for owner, weight, choice, offsets in zip(*(column.tolist() for column in columns)):
        run.tick()
        lines = [(slopes[j][0] - unit * shift, slopes[j][1]) for j, shift in zip(choice, offsets)]
        before = fmpq_poly()
        for x, a, b in _envelope(lines, line.low, line.high):
            now = fmpq_poly([a * weight, b * weight])
            changes[x] += (now - before) * monomials[owner]
            before = now
    return changes


def pieces(run: Run[Any], average: Average, line: Line) -> Iterator[Piece]:
    """The polynomials in x that the average equals, wherever it is defined on more than a point."""
    low, high = line.low, line.high
    for normal in average.halfspaces:
        a, b = dot(normal, line.start), dot(normal, line.step)
        if b:
            edge = Fraction(-a, b)
            low, high = (max(low, edge), high) if b > 0 else (low, min(high, edge))
        elif a < 0:
            return
    if low >= high:
        return
    grid, unit = average.grid, sum(line.start)
    shares = [fmpq_poly([a, b]) for a, b in zip(line.start, line.step)]
    powers = [list(accumulate([x] * grid.total, mul, initial=fmpq_poly([1]))) for x in shares]
    along = shares if average.linear.shape[1] > 1 else [unit]
    polynomial, monomials = fmpq_poly(), []
    for counts, form in zip(grid.counts.tolist(), average.linear.tolist()):
        run.tick()
        monomial = fmpq_poly([1])
        for power, count in zip(powers, counts):
            monomial = monomial * power[count]
        monomials.append(monomial)
        polynomial += monomial * dot(form, along)
    changes = {low: fmpq_poly()}
    if average.max_terms is not None:
        changes = _kink_changes(
            run, average.max_terms, line._replace(low=low, high=high), monomials
        )
    cuts = sorted(changes)
    for start, end in zip(cuts, [*cuts[1:], high]):
        polynomial = polynomial + changes[start]
        yield Piece(start, end, polynomial / (average.denominator * unit ** (grid.total + 1)))


def roots_within(piece: Piece, bits: int = 64) -> Iterator[Interval]:
    """Each root strictly inside the piece. Rational ones are exact."""
    for factor, _ in piece.polynomial.factor()[1]:
        roots = _isolate(factor, bits)
        while any(r.width and (piece.low in r or piece.high in r) for r in roots):
            bits *= 2
            roots = _isolate(factor, bits)
        yield from (r for r in roots if piece.low < r.lower and r.upper < piece.high)


def _isolate(irreducible: Any, bits: int) -> list[Interval]:
    if irreducible.degree() == 1:
        return [Interval.of(Fraction(*map(int, (-irreducible.numer()[0], irreducible.numer()[1]))))]
    with precision(bits):
        # Arb gives a root that it has proved real an imaginary part of exactly zero.
        return [to_interval(z.real) for z, _ in irreducible.complex_roots() if z.imag.is_zero()]


def peak(piece: Piece, tolerance: Rational) -> tuple[dict[Rational, Fraction], Rational]:
    """Values at the ends and by the critical points, and a bound on the maximum of the piece.

    The bound is within the tolerance of the best value, and equals it if that is the maximum.
    """
    polynomial = piece.polynomial
    bits = 64 + (1 // tolerance).bit_length()
    while True:
        places, ceilings = [piece.low, piece.high], []
        for root in roots_within(piece._replace(polynomial=polynomial.derivative()), bits):
            places.append(_simple_near(root, piece, bits // 2))
            if root.width:
                with precision(bits):
                    ceilings.append(to_interval(arb_poly(polynomial)(to_ball(root))).upper)
        values = {x: evaluate(polynomial, x) for x in places}
        upper = max([*values.values(), *ceilings])
        if upper - max(values.values()) <= tolerance:
            return values, upper
        bits *= 2


def _simple_near(root: Interval, piece: Piece, bits: int) -> Rational:
    if not root.width:
        return root.lower
    near = Fraction(root.lower).limit_denominator(1 << bits // 2)
    return near if piece.low <= near <= piece.high else root.lower
