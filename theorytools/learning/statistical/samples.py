"""Every sample of one size, and a rule's losses on them all, as integer arrays."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations_with_replacement, product
from typing import Any, NamedTuple

import numpy as np

from ...core.config import require_memory
from ...core.errors import TooLarge
from ...core.interval import Interval
from ...core.numbers import Rational
from ...core.problem import LearningProblem
from ...core.run import Run
from ...model.mixtures import Rule, apply_rule, is_declared_symmetric, read_rule
from ...solvers.compositions import compositions, count_compositions
from ...solvers.polynomial_max.averages import Average, MaxTerms, fitted


def _sample_bytes(k: int) -> int:
    return 64 * k + 64


def require_room(k: int, n: int, symmetric: bool) -> int:
    """The number of samples of n from k instances. Raises ``TooLarge`` if they cannot be held."""
    if symmetric:
        count = count_compositions(k, n)
        size = f"{count:,}" if count < 10**30 else f"over 2^{count.bit_length() - 1}"
        what = f"a table of {size} multisets of {n} instances"
    else:
        advice = "if the rule ignores their order, declare that with tt.rules.symmetric"
        if n * math.log10(k) > 30:
            raise TooLarge(f"there are {k}^{n} ordered samples, far too many to list; {advice}")
        count = k**n
        what = f"a table of {count:,} ordered samples ({advice})"
    long_integers = count_compositions(k, n) * n * k.bit_length() + n * n * n.bit_length() // 8
    require_memory(count * _sample_bytes(k) + long_integers, what)
    return count


class Insertion(NamedTuple):
    """Putting the instance z into each sample T that is one shorter gives ``grown[T, z]``.

    That stands for ``weight[T, z]`` of its positions. ``position`` is None in a multiset.
    """

    grown: np.ndarray
    weight: np.ndarray | int
    position: int | None


class Samples:
    """The samples of size n from some columns of a problem: multisets, or else sequences.

    In arrays an instance is its place in ``columns``. ``owner`` gives each sample's row of
    ``grid``, and ``weight`` the number of sequences that it stands for.
    """

    def __init__(self, columns: Sequence[int], n: int, symmetric: bool) -> None:
        self.columns, self.n, self.symmetric, self.k = columns, n, symmetric, len(columns)
        self.size = require_room(self.k, n, symmetric)
        self.grid = compositions(self.k, n)

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        if self.symmetric:
            return combinations_with_replacement(self.columns, self.n)
        return product(self.columns, repeat=self.n)

    def __getitem__(self, index: int) -> tuple[int, ...]:
        if self.symmetric:
            return tuple(np.repeat(self.columns, self.grid.counts[index]).tolist())
        return tuple(self.columns[index // self.k**t % self.k] for t in reversed(range(self.n)))

    @cached_property
    def owner(self) -> np.ndarray:
        if self.symmetric:
            return np.arange(self.size)
        # A multiset's position does not depend on its count of the first instance.
        owner = np.zeros(1, np.int64)
        for _ in range(self.n):
            owner = self.grid.grown[owner].ravel()
        return owner

    @property
    def weight(self) -> np.ndarray:
        return self.grid.multinomials if self.symmetric else np.ones(self.size, object)

    @cached_property
    def counts(self) -> np.ndarray:
        return self.grid.counts[self.owner]

    def insertion(self, position: int) -> Insertion:
        """The insertion at one position. In a multiset it stands for them all."""
        if self.symmetric:
            shorter = compositions(self.k, self.n - 1)
            return Insertion(shorter.grown, shorter.counts + 1, None)
        spread = np.arange(self.size).reshape(self.k**position, self.k, -1)
        return Insertion(spread.transpose(0, 2, 1).reshape(-1, self.k), 1, position)

    def insertions(self, run: Run[Any]) -> Iterator[Insertion]:
        for position in range(1 if self.symmetric else self.n):
            run.tick()
            yield self.insertion(position)

    def mean(self, values: np.ndarray, denominator: int) -> Average:
        """The mean of ``values[S]``, or of ``values[S] @ p``, over the denominator."""
        values = values.reshape(self.size, -1)
        if self.symmetric:
            values = fitted(values, self.weight.max())
            sums = values * self.weight.astype(values.dtype)[:, None]
        else:
            sums = np.zeros((self.grid.size, values.shape[1]), values.dtype)
            np.add.at(sums, self.owner, values)
        return Average(self.grid, sums, denominator)

    def mean_of_largest(
        self,
        slopes: np.ndarray,
        choice: np.ndarray,
        offsets: np.ndarray,
        denominator: int,
        halfspaces: tuple[tuple[int, ...], ...] = (),
    ) -> Average:
        """The mean of ``max_j (slopes[choice[S, j]] @ p - offsets[S, j])``, over the denominator.

        Sequences with the same counts and the same choice must have the same offsets.
        """
        max_terms = MaxTerms(self.owner, self.weight, slopes, choice, offsets)
        if not self.symmetric:
            keys = self.owner * len(slopes) + choice[:, 0]
            _, kept, copies = np.unique(keys, return_index=True, return_counts=True)
            max_terms = MaxTerms(
                self.owner[kept], copies.astype(object), slopes, choice[kept], offsets[kept]
            )
        return Average(
            self.grid, np.zeros((self.grid.size, 1), object), denominator, max_terms, halfspaces
        )


class Tables:
    """A rule's expected losses on every sample of some sizes, as integers over ``denominator``.

    ``losses(n)`` has a row per sample, which is row ``outputs[n][sample]`` of ``distinct``.
    An ``Interval`` probability is replaced by its midpoint, which moves no loss by more than
    ``error``. ``payoffs`` is an integer matrix to take the means of, in place of the losses.
    """

    def __init__(
        self,
        run: Run[Any],
        problem: LearningProblem,
        rule: Rule,
        sizes: Sequence[int],
        columns: Sequence[int] | None = None,
        payoffs: np.ndarray | None = None,
    ) -> None:
        symmetric, name = is_declared_symmetric(read_rule(rule)), problem.instances.__getitem__
        columns = range(len(problem.instances)) if columns is None else columns
        total = sum(require_room(len(columns), n, symmetric) for n in sizes)
        require_memory(total * _sample_bytes(len(columns)), f"a table of {total:,} samples")
        self.samples = {n: Samples(columns, n, symmetric) for n in sizes}
        self.outputs: dict[int, np.ndarray] = {}
        seen: dict[Any, int] = {}
        for n, samples in self.samples.items():
            self.outputs[n] = numbers = np.empty(samples.size, np.int64)
            for index, sample in enumerate(samples):
                run.tick()
                mixture = apply_rule(problem, rule, tuple(map(name, sample)))
                # Intervals are told apart by their ends, since == on them may be undecided.
                key = tuple([(row, _ends(p)) for row, p in mixture])
                numbers[index] = seen.setdefault(key, len(seen))
        table, unit = problem.integer_table()
        rows, unit = (table[:, columns], unit) if payoffs is None else (payoffs, 1)
        rows = rows.astype(object)
        distinct, common, error = _means(run, list(seen), rows)
        longest = self.samples[max(self.samples)]
        everything = np.vstack([distinct, rows[list(problem.comparator_rows)] * common])
        everything = fitted(everything, 8 * (longest.n + 1) ** 2 * longest.size)
        self.distinct, self.comparators = everything[: len(seen)], everything[len(seen) :]
        self.denominator, self.error = unit * common, Fraction(error, unit)

    def losses(self, n: int) -> np.ndarray:
        return np.asarray(self.distinct[self.outputs[n]])


def _ends(p: Rational | Interval) -> tuple[Rational, ...]:
    return p.ends if isinstance(p, Interval) else (p,)


def _means(
    run: Run[Any], mixtures: list[Any], rows: np.ndarray
) -> tuple[np.ndarray, int, Rational]:
    """Each mixture of the rows in integers, their denominator, and a bound on the error."""
    common = 1
    for mixture in mixtures:
        run.tick()
        common = math.lcm(common, *(len(ends) * p.denominator for _, ends in mixture for p in ends))
        require_memory(
            len(mixtures) * rows.shape[1] * common.bit_length(),
            "the common denominator of the rule's probabilities",
        )
    # A mean is the first row plus p * (row - first row) for each other, so the midpoint of p is
    # off by at most half its width times the range of the entries.
    means, widest = [], 0
    for (first, _), *others in mixtures:
        run.tick()
        mean, width = rows[first] * common, 0
        for row, ends in others:
            scaled = [p.numerator * (common // p.denominator) for p in ends]
            mean = mean + (rows[row] - rows[first]) * (sum(scaled) // len(ends))
            width += scaled[-1] - scaled[0]
        means.append(mean)
        widest = max(widest, width)
    return np.array(means, object), common, Fraction(widest * (rows.max() - rows.min()), 2 * common)
