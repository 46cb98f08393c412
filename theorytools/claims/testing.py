"""For a test suite beside a proof: an assertion about claims, and Hypothesis strategies."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ..core.errors import import_extra
from ..core.function_class import FunctionClass
from ..core.numbers import whole_number
from ..core.problem import LearningProblem
from ..core.tree import Tree
from .search.entry_points import check
from .search.verdicts import Verdict
from .spaces.kinds import classes as class_space

__all__ = ["assert_holds", "classes", "problems", "trees"]


def __dir__() -> list[str]:
    return __all__


def assert_holds(claim: Any, over: Any = None, **arguments: Any) -> Verdict:
    """Fail unless ``check`` says "holds". The failure has the counterexample as code to paste.

    >>> tt.testing.assert_holds("vc <= ldim", tt.spaces.classes(3)).checked
    21
    """
    __tracebackhide__ = True
    verdict = check(claim, over, **arguments)
    if verdict.status == "holds":
        return verdict
    lines = [verdict.summary.partition("\n")[0]]
    if verdict.status == "refuted":
        case = ({verdict.over: verdict.example} if verdict.over else {}) | verdict.parameters
        lines += ["", "from fractions import Fraction", "from math import inf"]
        lines += ["from theorytools import STAR, FunctionClass, LearningProblem, Root, Tree"]
        lines += [f"{name} = {_code(value)}" for name, value in case.items()]
    raise AssertionError("\n".join(lines))


def _code(value: Any) -> str:
    """The ``repr``, but in full for a class that is too large for its own."""
    text = repr(value)
    if isinstance(value, FunctionClass) and text.startswith("<"):
        return f"FunctionClass({list(value)!r}, points={value.points!r}, labels={value.labels!r})"
    return text


def _strategies() -> Any:
    return import_extra("hypothesis.strategies", "testing")


def _tables(cells: Iterable[Any], least: int, height: int, width: int, unique: bool) -> Any:
    st = _strategies()
    cell = st.sampled_from(tuple(cells))
    return st.integers(1, width).flatmap(
        lambda n: st.tuples(
            st.lists(st.tuples(*[cell] * n), min_size=least, max_size=height, unique=unique),
            st.just(n),
        )
    )


def classes(
    max_points: int = 5,
    values: Iterable[Any] = (0, 1),
    max_size: int = 16,
    allow_empty: bool = False,
) -> Any:
    """A strategy for classes with ``values`` as labels. Small ones come first."""
    space = class_space(values=values, max_size=max_size, max_points=max_points)
    tables = _tables(space.values, int(not allow_empty), max_size, max_points, unique=True)
    return tables.map(lambda table: FunctionClass(table[0], table[1], labels=space.values))


def trees(points: Any, max_depth: int = 3, min_depth: int = 1) -> Any:
    """A strategy for trees on the points of a class, on these points, or on so many."""
    st = _strategies()
    points = range(points) if isinstance(points, int) else getattr(points, "points", points)
    node, least = st.sampled_from(tuple(points)), whole_number(min_depth, "min_depth")
    depths = st.integers(least, whole_number(max_depth, "max_depth", least))
    levels = depths.flatmap(lambda d: st.tuples(*(st.tuples(*[node] * 2**t) for t in range(d))))
    return levels.map(Tree)


def problems(
    max_hypotheses: int = 4, max_instances: int = 4, losses: Iterable[Any] = (0, 1)
) -> Any:
    """A strategy for learning problems with these losses."""
    height = whole_number(max_hypotheses, "max_hypotheses", 1)
    width = whole_number(max_instances, "max_instances", 1)
    return _tables(losses, 1, height, width, unique=False).map(lambda t: LearningProblem(t[0]))
