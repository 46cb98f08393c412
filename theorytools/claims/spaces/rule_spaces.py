"""Ranges of rules and of distributions, which depend on the problem in hand."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import comb
from typing import Any

from ...core.arguments import read_flag
from ...core.errors import brief
from ...core.numbers import Rational, lowest, whole_number
from ...core.problem import LearningProblem
from ...core.records import Record
from ...learning.statistical.samples import Samples
from ...model.rules import Tabulated
from ...solvers.compositions import compositions


def _problem(case: Mapping[str, Any], space: str) -> LearningProblem:
    if not isinstance(case.get("problem"), LearningProblem):
        raise ValueError(f"spaces.{space} needs a problem; give over= a problem or a space of them")
    return case["problem"]


def _grid(names: tuple[Any, ...], denominator: int) -> Iterator[dict[Any, Rational]]:
    """Every distribution whose probabilities are multiples of 1 / denominator."""
    for counts in compositions(len(names), denominator).counts.tolist():
        yield {name: lowest(Fraction(c, denominator)) for name, c in zip(names, counts) if c}


@dataclass(frozen=True)
class RuleSpace(Record):
    """The range that ``rules`` makes."""

    symmetric: bool
    denominator: int
    sizes: tuple[int, ...] | Callable[[int], Iterable[int]] | None

    def _samples(self, problem: LearningProblem, n: int | None) -> list[Samples]:
        if isinstance(self.sizes, tuple):
            sizes: Iterable[int] = self.sizes
        elif n is None:
            raise ValueError("spaces.rules needs sample sizes; give a parameter n, or sizes=[...]")
        else:
            n = whole_number(n, "n")
            sizes = range(max(0, n - 1), n + 1) if self.sizes is None else self.sizes(n)
        columns = range(len(problem.instances))
        return [Samples(columns, size, self.symmetric) for size in _read_sizes(sizes)]

    def count(self, problem: LearningProblem, n: int | None = None) -> int:
        """The number of rules for this problem and this value of the claim's n."""
        outputs = comb(len(problem.hypotheses) + self.denominator - 1, self.denominator)
        return int(outputs ** sum(samples.size for samples in self._samples(problem, n)))

    def for_case(self, case: Mapping[str, Any]) -> Iterator[Tabulated]:
        problem = _problem(case, "rules")
        listed = (S for samples in self._samples(problem, case.get("n")) for S in samples)
        keys = [tuple(problem.instances[z] for z in S) for S in listed]
        mixtures = _grid(problem.hypotheses, self.denominator)
        outputs = [p if len(p) > 1 else next(iter(p)) for p in mixtures]
        for chosen in product(outputs, repeat=len(keys)):
            yield Tabulated(dict(zip(keys, chosen)), self.symmetric, problem.instances)

    def __str__(self) -> str:
        kind = "symmetric " if self.symmetric else ""
        if self.denominator == 1:
            kind += "deterministic rule"
        else:
            kind += f"rule with probabilities in steps of 1/{self.denominator}"
        sizes = "n - 1 and n" if self.sizes is None else "the given sizes"
        if isinstance(self.sizes, tuple):
            sizes = ", ".join(map(str, self.sizes))
        return f"every {kind} on samples of {sizes}"


def _read_sizes(sizes: Any) -> tuple[int, ...]:
    if not isinstance(sizes, Iterable):
        raise TypeError(f"sizes is {brief(sizes)}; give a list of sample sizes, or a function of n")
    return tuple(sorted({whole_number(size, "a sample size") for size in sizes}))


def rules(symmetric: bool = True, denominator: int = 1, sizes: Any = None) -> RuleSpace:
    """Every rule for the problem in hand, as a table: the range of ``rule=`` in a claim.

    Its probabilities are multiples of 1 / ``denominator``. With ``symmetric=False`` it may depend
    on the order of the sample. It is defined on samples of n - 1 and of n instances, where n is the
    claim's parameter, unless ``sizes`` lists others or is a function of n that does.

    >>> rules().count(tt.problems.coin(), n=2), rules(symmetric=False).count(tt.problems.coin(), 2)
    (32, 64)
    """
    sizes = sizes if sizes is None or callable(sizes) else _read_sizes(sizes)
    symmetric = read_flag(symmetric, "symmetric")
    return RuleSpace(symmetric, whole_number(denominator, "denominator", 1), sizes)


@dataclass(frozen=True)
class DistributionSpace(Record):
    """The range that ``distributions`` makes."""

    denominator: int

    def count(self, problem: LearningProblem) -> int:
        return comb(len(problem.instances) + self.denominator - 1, self.denominator)

    def for_case(self, case: Mapping[str, Any]) -> Iterator[dict[Any, Rational]]:
        return _grid(_problem(case, "distributions").instances, self.denominator)

    def __str__(self) -> str:
        return f"every distribution with probabilities in steps of 1/{self.denominator}"


def distributions(denominator: int) -> DistributionSpace:
    """Every distribution on the problem's instances, in steps of 1 / ``denominator``.

    >>> list(distributions(2).for_case({"problem": tt.problems.coin()}))
    [{0: 1}, {0: Fraction(1, 2), 1: Fraction(1, 2)}, {1: 1}]
    """
    return DistributionSpace(whole_number(denominator, "denominator", 1))
