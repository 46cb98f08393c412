"""What is known of some real numbers, as polynomial inequalities, and what follows from it.

Each variable, and each term that is not rational in the others, is an atom of one polynomial ring.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from copy import copy
from fractions import Fraction
from itertools import combinations
from typing import Any, NamedTuple, Self

from flint import fmpq, fmpq_mpoly_ctx

from ..core.numbers import common_denominator
from ..core.run import Run
from ..solvers.lp.programs import maximize

# FLINT's operations cannot be interrupted, so these limits keep each one short. Passing one only
# loses a proof.
MAX_ATOMS = 48
MAX_DEGREE = 120
MAX_PRODUCT = 50_000  # pairs of terms in one multiplication
MAX_BITS = 1 << 14  # of a coefficient
MAX_COLUMNS = 900  # facts in one linear program
FEW_COLUMNS = 30  # with more facts than this, a program in floats first picks the useful ones

RING = fmpq_mpoly_ctx.get(("x", MAX_ATOMS), "lex")
ATOMS, ZERO, ONE = RING.gens(), RING.constant(0), RING.constant(1)

Polynomial = Any
Monomial = tuple[int, ...]
UNIT: Monomial = (0,) * MAX_ATOMS


class Beyond(Exception):
    """An expression is too large, is outside what the prover reads, or may have no value."""


class Fact(NamedTuple):
    """``polynomial`` stands in ``relation`` to 0, which is one of ``>=``, ``>`` and ``==``."""

    polynomial: Polynomial
    relation: str


def number(value: Any) -> Polynomial:
    return RING.constant(fmpq(value.numerator, value.denominator))


def fraction(value: Any) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def terms(p: Polynomial) -> dict[Monomial, Fraction]:
    return {tuple(map(int, m)): fraction(c) for m, c in p.terms()}


def monomial(powers: Iterable[int]) -> Polynomial:
    return RING.from_dict({tuple(powers): 1})


def atoms_of(p: Polynomial) -> set[int]:
    return {i for i, degree in enumerate(p.degrees()) if degree > 0}


def times(a: Polynomial, b: Polynomial) -> Polynomial:
    if len(a) * len(b) > MAX_PRODUCT or a.total_degree() + b.total_degree() > MAX_DEGREE:
        raise Beyond("a polynomial is too large to multiply out")
    product = a * b
    if any(c.height_bits() > MAX_BITS for c in product.coeffs()):
        raise Beyond("a coefficient is too large")
    return product


class Knowledge:
    """Facts about atoms. A ``branch`` can assume more, and leaves its parent as it was."""

    def __init__(self, run: Run[Any]) -> None:
        self.run = run
        self.most_rounds = 1
        self.numbers: dict[Any, int] = {}  # shared by all branches
        self.facts: list[Fact] = []
        self.whole: set[int] = set()
        self.nonnegative: set[int] = set()
        self.positive: set[int] = set()
        self._proved: set[tuple[str, bool]] = set()

    def branch(self) -> Self:
        twin = copy(self)
        for name, value in vars(self).items():
            if name != "numbers" and isinstance(value, list | set | dict):
                setattr(twin, name, value.copy())
        return twin

    def atom(self, *key: Any) -> int:
        if key not in self.numbers and len(self.numbers) == MAX_ATOMS:
            raise Beyond(f"there are more than {MAX_ATOMS} distinct terms")
        return self.numbers.setdefault(key, len(self.numbers))

    def is_whole(self, p: Polynomial) -> bool:
        return atoms_of(p) <= self.whole and all(c.q == 1 for c in p.coeffs())

    def assume(self, p: Polynomial, relation: str = ">=") -> None:
        if relation == ">" and self.is_whole(p):  # a positive whole number is at least 1
            p, relation = p - 1, ">="
        if Fact(p, relation) not in self.facts:
            self.facts.append(Fact(p, relation))

    def note_signs(self, atoms: Iterable[int]) -> None:
        """Record which atoms are positive or not negative, so that they can multiply facts."""
        for i in sorted(set(atoms) - self.positive):
            if self.follows(ATOMS[i], strict=True):
                self.positive.add(i)
            if i in self.positive or self.follows(ATOMS[i]):
                self.nonnegative.add(i)

    def _is_nonnegative(self, m: Iterable[int]) -> bool:
        return all(i in self.nonnegative for i, power in enumerate(m) if power % 2)

    def _is_positive(self, m: Iterable[int]) -> bool:
        return all(i in self.positive for i, power in enumerate(m) if power)

    def is_evident(self, p: Polynomial, strict: bool = False) -> bool:
        """Whether no term is negative, and if ``strict``, one is positive."""
        return all(c > 0 and self._is_nonnegative(m) for m, c in p.terms()) and (
            not strict or any(map(self._is_positive, p.monoms()))
        )

    def follows(self, p: Polynomial, strict: bool = False, rounds: int = 0) -> bool:
        """Whether p >= 0, or p > 0, since its denial and the facts add up to a contradiction.

        With no ``rounds`` the facts are only scaled. Each round also multiplies them by the
        monomials that could cancel a term, and adds squares.
        """
        self.run.tick()
        if self.is_evident(p, strict) or (str(p), strict) in self._proved:
            return True
        denial = Fact(-p, ">=" if strict else ">")
        if not strict and self.is_whole(p):
            denial = Fact(-p - 1, ">=")
        if not self._contradict(self._consequences(denial, rounds)):
            return False
        self._proved.add((str(p), strict))
        return True

    def _consequences(self, denial: Fact, rounds: int) -> list[Fact]:
        """The denial and the facts, with the products and multiples that these rounds add."""
        facts = [denial, *self.facts]
        found = {(str(p), relation): Fact(p, relation) for p, relation in facts}
        reached, done = set(terms(denial.polynomial)), {UNIT}
        top = max(2, denial.polynomial.total_degree()) + rounds
        tables = [(fact, list(terms(fact.polynomial))) for fact in facts]
        extra = list(self._products(denial)) if rounds else []
        for _ in range(rounds):
            for target in sorted(reached - done):
                self.run.tick()
                extra += self._multiples(target, tables)
            done |= reached
            for p, relation in extra:
                if len(found) < MAX_COLUMNS and p.total_degree() <= top:
                    found[str(p), relation] = Fact(p, relation)
                    reached |= terms(p).keys()
            if len(found) >= MAX_COLUMNS:
                break
            extra = []
        return list(found.values())

    def _products(self, denial: Fact) -> Iterator[Fact]:
        """Products of two short inequalities in the goal's atoms and those that define them."""
        atoms = atoms_of(denial.polynomial)
        for p, relation in self.facts:
            if relation == "==" and atoms_of(p) & atoms:
                atoms |= atoms_of(p)
        near = [
            fact
            for fact in self.facts
            if fact.relation != "==" and len(fact.polynomial) <= 4
            if atoms_of(fact.polynomial) <= atoms
        ]
        for a, b in combinations(near[:12], 2):
            yield Fact(
                a.polynomial * b.polynomial, ">" if a.relation == b.relation == ">" else ">="
            )

    def _multiples(
        self, target: Monomial, tables: list[tuple[Fact, list[Monomial]]]
    ) -> Iterator[Fact]:
        """Consequences that have a term in ``target``."""
        for (p, relation), monomials in tables:
            for m in monomials:
                factor = [a - b for a, b in zip(target, m)]
                if m == UNIT or min(factor) < 0:
                    continue
                if relation == "==" or self._is_nonnegative(factor):
                    weak = relation == ">" and not self._is_positive(factor)
                    yield Fact(p * monomial(factor), ">=" if weak else relation)
        # The squares (a + b)^2 and (a - b)^2, for an atom a and for an atom b or b = 1.
        present = [i for i, power in enumerate(target) if power]
        for pair in [*combinations(present, 2), *combinations(present, 1)]:
            factor = [power - (i in pair) for i, power in enumerate(target)]
            if self._is_nonnegative(factor):
                a, b = ATOMS[pair[0]], ATOMS[pair[1]] if len(pair) == 2 else ONE
                yield from (Fact(monomial(factor) * (a + s * b) ** 2, ">=") for s in (1, -1))

    def _table(self, facts: list[Fact]) -> dict[Monomial, dict[int, Fraction]]:
        """For each monomial, its coefficient in each fact."""
        rows: dict[Monomial, dict[int, Fraction]] = {UNIT: {}}
        for column, fact in enumerate(facts):
            self.run.tick()
            for m, coefficient in terms(fact.polynomial).items():
                rows.setdefault(m, {})[column] = coefficient
        return rows

    def _promising(self, facts: list[Fact]) -> list[Fact]:
        """The facts that a contradiction found in floats uses. A mistake only loses a proof."""
        from ..solvers.lp.basis import guess_basis

        signed = [*facts, *(Fact(-p, relation) for p, relation in facts if relation == "==")]
        rows = []
        for m, row in self._table(signed).items():
            entries = common_denominator(row.values())[0]
            for sign in (1,) if self._is_nonnegative(m) else (1, -1):
                rows.append({column: sign * entry for column, entry in zip(row, entries)})
        strict = [int(fact.relation == ">") for fact in signed]
        rows.append({column: 1 for column, weight in enumerate(strict) if weight})
        weights = guess_basis(self.run, strict, rows, [0] * (len(rows) - 1) + [1]).values
        if sum(weight for weight, counts in zip(weights, strict) if counts) < 1 / 2:
            return []
        return [fact for weight, fact in zip(weights, signed) if weight > 0]

    def _contradict(self, facts: list[Fact]) -> bool:
        """Whether some weighted sum of the facts is both positive and plainly not positive."""
        present = self._table(facts)
        facts = [*facts, *(Fact(monomial(m), ">") for m in present if self._is_positive(m))]
        facts = self._promising(facts) if len(facts) > FEW_COLUMNS else facts
        if not 0 < len(facts) <= 3 * FEW_COLUMNS:
            return False
        rows = self._table(facts)
        strict = [int(fact.relation == ">") for fact in facts]
        solution = maximize(
            self.run,
            strict,
            [*rows.values(), {column: 1 for column, weight in enumerate(strict) if weight}],
            [0] * len(rows) + [1],
            equal=[row for row, m in enumerate(rows) if not self._is_nonnegative(m)],
            free=[column for column, fact in enumerate(facts) if fact.relation == "=="],
        )
        if solution.status != "optimal":
            return False
        # The solver only proposes the weights: the sum is formed again here.
        used = [(weight, fact) for weight, fact in zip(solution.primal, facts) if weight]
        total = sum((number(weight) * fact.polynomial for weight, fact in used), ZERO)
        return (
            all(weight > 0 or fact.relation == "==" for weight, fact in used)
            and any(fact.relation == ">" for _, fact in used)
            and self.is_evident(-total)
        )

    def sign(self, p: Polynomial) -> int:
        """1 if p is proved positive, -1 if negative, and else 0."""
        if p.is_constant():
            return 0 if p.is_zero() else 1 if p.leading_coefficient() > 0 else -1
        for rounds in (0, 1):
            for sign in (1, -1):
                if self.follows(sign * p, True, rounds):
                    return sign
        return 0

    def weak_sign(self, p: Polynomial, rounds: int = 0) -> int:
        """1 if p is proved not negative, -1 if not positive, and else 0."""
        return next((sign for sign in (1, -1) if self.follows(sign * p, False, rounds)), 0)
