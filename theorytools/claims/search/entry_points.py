"""Checking a claim, finding examples, optimising, counting, and evaluating an expression."""

from __future__ import annotations

import math
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any

from ...core.errors import TooLarge, Unfinished, brief, readable
from ...core.numbers import whole_number
from ...core.result import Result
from ...core.run import Run, Stop
from ..language import reals
from ..language.binding import as_text, read_statement
from ..language.evaluation import Evaluator, read_value
from .plan import METHODS, Options, plan
from .query import Query, kind_of, read_query, read_subject, subjects_of
from .report import case_of, optimum_of, verdict_of
from .run import run_steps, search
from .sweeps import sweep
from .totals import RunningTotals, Totals
from .verdicts import Optimum, Verdict


def _read(
    goal: str, claim: Any, over: Any, where: Any, timeout: Any, keywords: dict[str, Any]
) -> tuple[Query, Options]:
    named = {name: keywords.pop(name) for name in Options.__dataclass_fields__ if name in keywords}
    options = Options(timeout, **named)
    steps = options.local_steps and whole_number(options.local_steps, "local_steps")
    options = replace(options, seed=whole_number(options.seed, "seed"), local_steps=steps)
    if options.method not in METHODS:
        raise ValueError(f"method is {brief(options.method)}; choose from {METHODS}")
    if options.executor is not None and not isinstance(options.executor, Executor):
        raise TypeError(
            f"executor is {brief(options.executor)}; give a concurrent.futures.Executor, "
            "such as a Dask client's get_executor(pure=False)"
        )
    if options.symmetry is not None and options.method in ("sweep", "table", "local"):
        raise ValueError("symmetry= is a search by SAT; leave method= out")
    return read_query(goal, claim, over, where, keywords, options.symmetries), options


def _read_sweep(goal: str, *arguments: Any) -> tuple[Query, Options]:
    query, options = _read(goal, *arguments)
    plain = Options(options.timeout, "sweep", options.symmetries, executor=options.executor)
    if options not in (plain, replace(plain, method="auto")):
        raise ValueError(f"{goal} is a sweep, and takes only symmetries= and executor=")
    return query, plain


def check(
    claim: Any, over: Any = None, where: Any = None, timeout: float | None = None, **parameters: Any
) -> Verdict:
    """Whether a claim holds in every case, and if not, a smallest counterexample.

    Parameters
    ----------
    claim, where
        Text, a sympy relation over ``tt.symbols``, or a Python predicate. Only the cases that
        meet the premise ``where`` count.
    over
        A class or a problem, an iterable of them, or one of ``tt.spaces``.
    parameters
        The range of each other name in the claim, and these options:

        ``method``: ``"auto"``, ``"sweep"``, ``"sat"``, ``"table"`` or ``"local"``.
        ``symmetries``: those that a predicate respects; ``()`` makes any search skip nothing.
        ``symmetry``: ``"cyclic"``, ``"dihedral"`` or permutations, to try only invariant classes.
        ``certify``: search by SAT where the claim allows, and keep a proof for ``verify``.
        ``executor``, ``checkpoint``: where a long search runs, and a file to resume from.
        ``seed``, ``local_steps``: those of a local search.
        ``known_examples``: False keeps a long search from first trying the catalogue.

    >>> verdict = check("ldim <= vc", over=tt.spaces.classes(max_points=5))
    >>> verdict.status, len(verdict.counterexample), verdict.minimality
    ('refuted', 4, 'proved')
    """
    query, options = _read("check", claim, over, where, timeout, parameters)
    return verdict_of(query, search(query, options), options.certify)


def find(
    condition: Any,
    over: Any = None,
    where: Any = None,
    timeout: float | None = None,
    **parameters: Any,
) -> Verdict:
    """A smallest case that meets a condition. The arguments are those of ``check``.

    >>> find("vc == 1 and ldim == 2", over=tt.spaces.classes(points=2)).status
    'none'
    """
    query, options = _read("find", condition, over, where, timeout, parameters)
    return verdict_of(query, search(query, options), options.certify)


def maximize(
    expression: Any,
    over: Any = None,
    where: Any = None,
    timeout: float | None = None,
    **parameters: Any,
) -> Optimum:
    """The largest value of an expression. The arguments are those of ``check``.

    Cases where it is undefined are skipped, and counted in ``undefined``.

    >>> maximize("size", over=tt.spaces.classes(points=4), where="vc <= 2").value
    11
    """
    query, options = _read("maximize", expression, over, where, timeout, parameters)
    return optimum_of(query, search(query, options), options.certify)


def minimize(
    expression: Any,
    over: Any = None,
    where: Any = None,
    timeout: float | None = None,
    **parameters: Any,
) -> Optimum:
    """The smallest value of an expression, as for ``maximize``."""
    query, options = _read("minimize", expression, over, where, timeout, parameters)
    return optimum_of(query, search(query, options), options.certify)


def find_all(
    condition: Any,
    over: Any = None,
    where: Any = None,
    timeout: float | None = None,
    **parameters: Any,
) -> Iterator[Any]:
    """Every example, smallest first and up to the symmetries that the condition respects.

    It yields what ``over`` ranges over, or a dict of all the names if there are others. If time
    runs out, or a case was undefined or undecided, it raises ``Unfinished`` after the last one.

    >>> [len(F) for F in find_all("vc == 1", over=tt.spaces.classes(points=2))]
    [2, 2, 3]
    """
    query, options = _read_sweep("find_all", condition, over, where, timeout, parameters)
    list(plan(query, options))  # to refuse at once, and not at the first example
    return _examples(query, Run("find_all", timeout), options.executor)


def _examples(query: Query, run: Run[Any], executor: Executor | None) -> Iterator[Any]:
    totals, found, timed_out = RunningTotals(), 0, False
    with closing(sweep(run, query, query.stages, totals, executor)) as chunks:
        while True:
            # The run is current only while it works, not while the caller holds an example.
            with run:
                try:
                    next(chunks)
                except StopIteration:
                    break
                except Stop:
                    timed_out = True
                    break
            for scope in totals.hits:
                yield case_of(query, scope).example if len(scope) == 1 else dict(scope)
            found += len(totals.hits)
            totals.hits.clear()
    if timed_out or totals.troubles:
        raise Unfinished(
            Result("the number of examples", {}, found, math.inf),
            f"there may be more than these {found:,}: {_causes(totals.frozen(), timed_out)}",
        )


def _causes(totals: Totals, timed_out: bool) -> str:
    """Why a sweep left cases out, and what to do about it."""
    causes = ["time ran out, so allow a longer timeout or narrow the space"] if timed_out else []
    for kind, (reason, _) in totals.troubles.items():
        causes.append(f"some case was {kind} ({reason}), so leave such cases out with where=")
    return "; ".join(causes)


class Table(dict[Any, int]):
    """Numbers of orbits by value. ``symmetries`` are those that make the orbits."""

    symmetries: frozenset[str]


class UnfinishedTable(Unfinished):
    """``table`` counts the cases that were evaluated, so each count is a lower bound."""

    table: Table


def tabulate(
    expressions: Any, over: Any, where: Any = None, timeout: float | None = None, **parameters: Any
) -> Table:
    """How many classes have each value of an expression, or each tuple of values of a list of them.

    Classes are counted up to the symmetries that the expressions and the premise respect, which
    the answer has as ``.symmetries``; ``symmetries=()`` counts every class. If time runs out, or a
    case is undefined or undecided, it raises ``Unfinished``, with the counts so far as ``.table``.

    >>> tabulate(["vc", "ldim"], tt.spaces.classes(3))
    {(0, 0): 1, (1, 1): 7, (1, 2): 1, (2, 2): 11, (3, 3): 1}
    """
    if isinstance(expressions, list | tuple):
        texts = list(map(as_text, expressions))
        if not texts or not all(isinstance(text, str) for text in texts):
            raise TypeError(
                f"expressions is {brief(expressions)}; list text, quantities or sympy "
                "expressions, or give one function that returns a tuple"
            )
        expressions = "(" + "".join(f"{text}, " for text in texts) + ")"
    query, options = _read_sweep("tabulate", expressions, over, where, timeout, parameters)
    if query.staged[1:] or query.dependent:
        # Only the first class is listed by orbits, so the cases would not be one for each orbit.
        query = replace(query, symmetries=frozenset())
    steps = list(plan(query, options))
    for pool in (stage[query.staged[0]] for stage in query.stages if stage):
        if not pool.lists_each_orbit_once(query.symmetries):
            raise TooLarge(
                f"the group of the classes on {len(pool.points)} points is too large to count "
                'their orbits; give symmetries=["points"] or symmetries=(), or use fewer points'
            )
    conclusion = run_steps(query, options, steps, timeout)
    totals = conclusion.totals
    entries = list(totals.table.items())
    with suppress(TypeError):  # values that have no order
        entries = sorted(entries)
    table = Table(entries)
    table.symmetries = conclusion.symmetries
    if conclusion.settled:
        return table
    error = UnfinishedTable(
        Result("the number of cases", {}, totals.met, math.inf),
        f"the table is incomplete: {_causes(totals, not conclusion.exhausted)}. "
        f"This error's .table has the {totals.met:,} counted so far",
    )
    error.table = table
    raise error


def evaluate(
    expression: Any, F: Any = None, timeout: float | None = None, **parameters: Any
) -> Any:
    """The value of an expression of the claim language, for one class or problem.

    Each parameter is a single value. An irrational number comes back as an ``Interval``.
    An undefined one raises ``ArithmeticError``, and a timeout ``Unfinished``.

    >>> evaluate("seq_fat(a) / log2(size)", tt.classes.thresholds(7), a="1/2")
    1
    """
    scope = {name: read_value(value) for name, value in parameters.items()}
    if F is not None:
        scope = {"F" if read_subject(F) == "class" else "problem": F, **scope}
    kinds = {name: kind_of((value,)) for name, value in scope.items()}
    statement = read_statement(expression, kinds, subjects_of(kinds))
    bounds: Result[Any] = Result(statement.title, {}, -math.inf, math.inf)
    try:
        with Run(statement.title, timeout):
            return reals.outward(Evaluator().value(statement.node, scope))
    except Stop as stop:
        alone = [node for node in statement.node.walk() if node.form == "quantity"] == [
            statement.node
        ]
        if alone and isinstance(stop.__context__, Unfinished):
            bounds = stop.__context__.result
    raise Unfinished(
        bounds,
        f"{bounds.quantity} is only known to lie between {readable(bounds.lower)} and "
        f"{readable(bounds.upper)}; allow a longer timeout",
    )
