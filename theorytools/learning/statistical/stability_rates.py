"""How much a rule's loss moves when its sample changes in one place."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from ...checkers.rates import WorstSample, read_notion
from ...core.arguments import read_tolerance
from ...core.numbers import whole_number
from ...core.problem import LearningProblem
from ...core.quantities import quantity
from ...core.run import Run
from ...model.distributions import read_distribution
from ...model.mixtures import Rule
from ...solvers.polynomial_max.averages import Average
from .expectations import Rate, report_rate, report_value
from .samples import Insertion, Samples, Tables

Found = tuple[Fraction, WorstSample]


def _argmax(array: np.ndarray) -> tuple[int, ...]:
    return tuple(map(int, np.unravel_index(array.argmax(), array.shape)))


def _own_losses(losses: np.ndarray, insertion: Insertion) -> np.ndarray:
    """The loss on z of the rule that was given T and z."""
    return np.asarray(losses[insertion.grown, np.arange(losses.shape[1])])


def _removals(run: Run[Any], tables: Tables, n: int, notion: str) -> Iterator[Found]:
    """The largest change on leaving out an instance, for each position."""
    samples, longer, shorter = tables.samples[n], tables.losses(n), tables.losses(n - 1)
    for insertion in [samples.insertion(n - 1)] if notion == "online" else samples.insertions(run):
        if notion == "uniform":
            changes = (abs(longer[index] - shorter) for index in insertion.grown.T)
            size, z, t, tested = max(
                ((c.max(), z, *_argmax(c)) for z, c in enumerate(changes)), key=lambda f: f[0]
            )
        else:
            change = abs(_own_losses(longer, insertion) - shorter)
            size, (t, z) = change.max(), _argmax(change)
            tested = z
        rest = tables.samples[n - 1][t]
        i = n - 1 if insertion.position is None else insertion.position
        yield Fraction(int(size)), WorstSample((*rest[:i], z, *rest[i:]), i, None, tested)


def _replacement_changes(losses: np.ndarray, insertion: Insertion) -> Iterator[np.ndarray]:
    """For each z: the most that replacing it in T + z can move the loss on each instance."""
    highest = lowest = losses[insertion.grown[:, 0]]
    for index in insertion.grown.T[1:]:
        highest, lowest = np.maximum(highest, losses[index]), np.minimum(lowest, losses[index])
    for index in insertion.grown.T:
        yield np.maximum(highest - losses[index], losses[index] - lowest)


def _replacements(run: Run[Any], tables: Tables, n: int, notion: str) -> Iterator[Found]:
    samples, losses = tables.samples[n], tables.losses(n)
    strong, totals = notion == "strongly-uniform-ro", np.zeros_like(losses)
    for insertion in samples.insertions(run):
        weights = np.broadcast_to(insertion.weight, insertion.grown.shape)
        for z, change in enumerate(_replacement_changes(losses, insertion)):
            run.tick()
            rows = insertion.grown[:, z]
            now = totals[rows]
            totals[rows] = np.maximum(now, change) if strong else now + change * weights[:, z, None]
    index, tested = _argmax(totals)
    sample, size = samples[index], Fraction(int(totals[index, tested]), 1 if strong else n)
    moved = [
        abs(losses[row, tested] - losses[index, tested]) for row in _neighbours(samples, index)
    ]
    best = tuple(int(change.argmax()) for change in moved)
    position = max(range(n), key=lambda i: moved[i].max()) if strong else None
    yield (
        size,
        WorstSample(sample, position, best if position is None else (best[position],), tested),
    )


def _neighbours(samples: Samples, index: int) -> Iterator[np.ndarray]:
    """For each position of a sample, the samples with each instance there."""
    k, every = samples.k, np.eye(samples.k, dtype=np.int64)
    for i, z in enumerate(samples[index]):
        if samples.symmetric:
            yield samples.grid.rank(samples.grid.counts[index] - every[z] + every)
        else:
            yield index + (np.arange(k) - z) * k ** (samples.n - 1 - i)


def _average_ro(run: Run[Any], tables: Tables, n: int) -> list[Average]:
    samples, losses = tables.samples[n], tables.losses(n)
    totals = -n * losses
    for insertion in samples.insertions(run):
        weights = np.broadcast_to(insertion.weight, insertion.grown.shape)
        replaced = _own_losses(losses, insertion)
        for z, rows in enumerate(insertion.grown.T):
            totals[rows] += replaced * weights[:, z, None]
    mean = samples.mean(totals, n * tables.denominator)
    return [mean, -mean]


def _leave_one_out(run: Run[Any], tables: Tables, n: int, notion: str) -> list[Average]:
    samples, longer, shorter = tables.samples[n], tables.losses(n), tables.losses(n - 1)
    each = []
    totals = np.zeros(samples.size, longer.dtype)
    for insertion in samples.insertions(run):
        change = (shorter - _own_losses(longer, insertion)) * insertion.weight
        np.add.at(
            totals, insertion.grown, abs(change) if notion in ("loo", "all-i-loo") else change
        )
        if notion == "all-i-loo" and not samples.symmetric:
            each.append(samples.mean(totals, tables.denominator))
            totals = np.zeros_like(totals)
    mean = samples.mean(abs(totals) if notion == "mean-loo" else totals, n * tables.denominator)
    return each or ([mean, -mean] if notion == "on-average-loo" else [mean])


def in_labels(problem: LearningProblem, found: WorstSample) -> WorstSample:
    """A witness in columns, turned into the problem's instances."""
    name = problem.instances.__getitem__
    return WorstSample(
        tuple(map(name, found.sample)),
        found.position,
        None if found.replacements is None else tuple(map(name, found.replacements)),
        None if found.instance is None else name(found.instance),
    )


@quantity(latex=r"\epsilon_{\mathrm{stable}}", checker="rates")
def stability(
    run: Run[Any],
    problem: LearningProblem,
    rule: Rule,
    n: int,
    notion: str,
    distribution: Any = None,
    tolerance: Any = None,
) -> None:
    """The least rate at which the rule is stable on samples of size n.

    Write l(S, z) for the loss on z of the rule's output on S, S(-i) for S without its i-th
    instance, S(i) for S with that instance replaced by z'_i, and d_i = l(S(-i), z_i) - l(S, z_i).
    The numbers are those of Sridharan's definitions.

    ========================= ====== ===================================================
    ``"uniform-ro"``          14     max over S, z', z of mean_i abs(l(S(i), z) - l(S, z))
    ``"strongly-uniform-ro"`` 20     the same with max_i for the mean
    ``"uniform"``             3.4.1  max over S, i, z of abs(l(S(-i), z) - l(S, z))
    ``"uniform-loo"``         16     max over S, i of abs(d_i)
    ``"online"``                     max over S of abs(d_n) (Ross and Bagnell, 17)
    ``"average-ro"``          15     abs(mean_i E[l(S(i), z'_i) - l(S, z'_i)])
    ``"all-i-loo"``           17     max_i E abs(d_i)
    ``"loo"``                 18     mean_i E abs(d_i)
    ``"mean-loo"``            3.4.2  E abs(mean_i d_i)
    ``"on-average-loo"``      19     abs(mean_i E d_i)
    ========================= ====== ===================================================

    The first five do not depend on ``distribution``, and their witness is a ``WorstSample``.
    For the others, no distribution means the supremum over all: an ``Interval`` no wider than
    ``tolerance``, whose witness is the worst distribution found.

    >>> P = tt.problems.coin()
    >>> stability(P, tt.rules.erm(P), 4, "uniform-loo")
    Fraction(1, 1)
    >>> stability(P, tt.rules.erm(P), 3, "all-i-loo")
    Interval('8/27', '8/27')
    """
    notion, n = read_notion(notion), whole_number(n, "n", 1)
    sizes = (n,) if notion.endswith("-ro") else (n, n - 1)

    def build(columns: Sequence[int]) -> Rate:
        tables = Tables(run, problem, rule, sizes, columns)
        if notion == "average-ro":
            return _average_ro(run, tables, n), 2 * tables.error
        return _leave_one_out(run, tables, n, notion), 2 * tables.error

    if "uniform" not in notion and notion != "online":
        return report_rate(run, problem, distribution, tolerance, build)
    read_tolerance(tolerance, 1)
    if distribution is not None:
        read_distribution(problem, distribution)
    tables = Tables(run, problem, rule, sizes)
    search = _replacements if notion.endswith("-ro") else _removals
    size, found = max(search(run, tables, n, notion), key=lambda pair: pair[0])
    report_value(run, size / tables.denominator, 2 * tables.error, in_labels(problem, found))


@quantity(claim="drift", latex="D", checker="rates")
def worst_drift(run: Run[Any], problem: LearningProblem, rule: Rule, n: int) -> None:
    """The largest sum over i < n of L_i(h_i) - L_i(h_{i+1}), on any sequence of n instances.

    Here h_i is the rule's output on the first i instances, and L_i the total loss on them. It is
    the last term of Ross and Bagnell's Lemma 20, and may be negative. The witness is a
    ``WorstSample``.

    >>> P = tt.problems.coin()
    >>> worst_drift(P, lambda sample: len(sample) % 2, 3)
    Fraction(1, 1)
    """
    n = whole_number(n, "n", 1)
    tables = Tables(run, problem, rule, range(n, 0, -1))
    best = np.zeros(tables.samples[1].size, tables.distinct.dtype)
    moves = []
    for i in range(1, n):
        run.tick()
        counts, index = tables.samples[i].counts, tables.samples[i + 1].insertion(i).grown
        before, after = best + (counts * tables.losses(i)).sum(axis=1), tables.losses(i + 1)
        gains = np.column_stack([before - (counts * after[rows]).sum(axis=1) for rows in index.T])
        best = np.full(len(after), gains.min(), gains.dtype)
        np.maximum.at(best, index, gains)
        source = np.empty(len(after), np.int64)
        reaching = np.flatnonzero(gains == best[index])
        source[index.ravel()[reaching]] = reaching
        moves.append(source)
    at, backwards = int(best.argmax()), []
    for source in reversed(moves):
        at, z = divmod(int(source[at]), len(problem.instances))
        backwards.append(z)
    found = in_labels(problem, WorstSample((at, *reversed(backwards))))
    value = Fraction(int(best.max()), tables.denominator)
    report_value(run, value, n * (n - 1) * tables.error, found)
