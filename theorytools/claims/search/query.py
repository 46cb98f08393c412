"""What is being asked: a goal, a claim, a premise, and the range of every name.

A case, or scope, gives each name one value from its range. A hit is a case that the goal seeks:
a counterexample for ``check``, and an example for ``find``.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import chain, islice, product
from typing import Any

from ...core.errors import TooLarge, brief
from ...core.function_class import FunctionClass
from ...core.interval import Interval
from ...core.labels import label_order
from ...core.problem import LearningProblem
from ...core.roots import Root
from ...core.tree import Tree
from ..language.ambiguity import refuse_ambiguous_tuples, warn_of_unused_symmetries
from ..language.binding import Statement, read_statement
from ..language.evaluation import Scope, read_value
from ..language.syntax import Node
from ..language.vocabulary import NONE
from ..spaces.kinds import (
    AllClasses,
    ClassSpace,
    ProblemSpace,
    RandomSpace,
    Space,
    StagedSpace,
    TreeSpace,
)
from ..spaces.pools import COUNTLESS, Pool
from ..spaces.rule_spaces import DistributionSpace, RuleSpace
from ..wording import counted, sketch
from .symmetries import respected, respected_by_trees

MAX_RANGE = 1 << 20
"""A range that is given as an iterable is listed, so an endless one must be stopped."""

Stage = dict[str, Pool]
"""A pool for each name that ranges over a space of classes."""

_KINDS = (
    (FunctionClass, "class"),
    (LearningProblem, "problem"),
    (Tree, "tree"),
    (int | Fraction | float | str | Root | Interval | None, "value"),
)


@dataclass(frozen=True)
class Query:
    """``goal`` is "check", "find", "find_all", "tabulate", "survey", "maximize" or "minimize".

    ``leader`` is the name whose range is cut into chunks: the class or problem, if there is one.
    ``over`` is the name that ``over=`` gave its range to. A generator's range is ``stream``.
    The first space of trees is listed up to those ``tree_symmetries`` that fix the class.
    """

    goal: str
    claim: Statement
    where: Statement | None
    ranges: dict[str, Any]
    kinds: dict[str, str]
    leader: str | None
    over: str | None
    symmetries: frozenset[str] = NONE
    stream: Iterator[Any] | None = None
    tree_symmetries: frozenset[str] = NONE

    @property
    def optimizes(self) -> bool:
        return self.goal in ("maximize", "minimize")

    @property
    def statements(self) -> list[Statement]:
        return [self.claim] if self.where is None else [self.where, self.claim]

    @property
    def nodes(self) -> list[Node]:
        return [node for statement in self.statements for node in statement.node.walk()]

    @property
    def staged(self) -> list[str]:
        """The names that are searched stage by stage. The first is the leader."""
        if self.leader is None or not isinstance(self.ranges[self.leader], StagedSpace):
            return []
        return [name for name, values in self.ranges.items() if isinstance(values, StagedSpace)]

    @property
    def is_unbounded(self) -> bool:
        """Whether some name ranges over every finite class, of which ``stages`` has only a part."""
        return any(isinstance(values, AllClasses) for values in self.ranges.values())

    @property
    def varying(self) -> list[str]:
        """The names that are not known to have a single value."""
        ranges = self.ranges.items()
        return [
            name for name, values in ranges if not (isinstance(values, tuple) and len(values) == 1)
        ]

    @property
    def dependent(self) -> list[str]:
        return [name for name, values in self.ranges.items() if _depends(values)]

    @property
    def paired(self) -> bool:
        """Whether there are several spaces of classes, all with the same numbers of points."""
        points = {getattr(self.ranges[name], "points", None) for name in self.staged}
        return len(self.staged) > 1 and len(points) == 1 and None not in points

    @property
    def is_ordered(self) -> bool:
        """Whether the cases come smallest first, in every class or problem that varies."""
        subjects = {name for name in self.varying if self.kinds[name] in ("class", "problem")}
        if self.staged:
            return subjects <= set(self.staged)
        listed = isinstance(self.ranges.get(self.leader or ""), tuple | ProblemSpace)
        return listed and self.stream is None and subjects <= {self.leader}

    @property
    def can_shrink(self) -> bool:
        """Whether the scope also has the classes that come from an example by dropping parts."""
        return bool(self.staged) or isinstance(self.ranges.get(self.leader or ""), RandomSpace)

    @cached_property
    def stages(self) -> list[Stage]:
        """The scope in parts, fewest points first. With no space of classes it is one part, {}."""
        pools = [self.ranges[name].pools() for name in self.staged]
        choices = zip(*pools) if self.paired else product(*pools)
        stages = (dict(zip(self.staged, choice)) for choice in choices)
        return [stage for stage in stages if all(pool.sizes for pool in stage.values())]

    def scopes(self, fixed: Scope, overrides: Mapping[str, Any] | None = None) -> Iterator[Scope]:
        """Every way to give the other names values. An override is a function giving a range."""
        waiting = [name for name in self.ranges if name not in fixed]
        if not waiting:
            yield fixed
            return
        name = waiting[0]
        values = self.ranges[name]
        if overrides and name in overrides:
            values = overrides[name]()
        elif self.tree_symmetries and name == self.dependent[0]:
            values = values.for_case(fixed, self.tree_symmetries)
        elif _depends(values):
            values = map(read_value, values.for_case(fixed))
        for value in values:
            yield from self.scopes({**fixed, name: value}, overrides)

    def cases_each(self, stage: Stage) -> int:
        """Roughly how many cases each value of the leader has."""
        total = 1
        for name, values in self.ranges.items():
            if name == self.leader:
                continue
            if name in stage:
                total *= stage[name].estimate()
            elif isinstance(values, TreeSpace):
                total *= values.count(self._most_points(stage))
            elif isinstance(values, RuleSpace | DistributionSpace):
                total *= self._most_for_a_problem(values)
            else:
                total *= _estimate(values)
        return total

    def _most_for_a_problem(self, values: RuleSpace | DistributionSpace) -> int:
        problems, sizes = self.ranges.get("problem"), self.ranges.get("n")
        if isinstance(problems, ProblemSpace):
            problems = (LearningProblem([[0] * problems.instances[-1]] * problems.hypotheses[-1]),)
        if not (isinstance(problems, tuple) and problems and self.kinds["problem"] == "problem"):
            return 1
        if isinstance(values, DistributionSpace):
            return values.count(problems[-1])
        if not (isinstance(sizes, tuple) and sizes):
            return 1
        return -(-values.count(problems[-1], max(sizes)) // len(sizes))

    def _most_points(self, stage: Stage) -> int:
        subjects: Any = stage.values() or self.ranges.get(self.leader or "", ())
        return max(map(width, subjects), default=1) if isinstance(subjects, Collection) else 1

    def cases(self, stage: Stage) -> int:
        """Roughly how many cases a sweep would evaluate: in one stage, or in all if it has none."""
        if stage:
            pool = stage[self.staged[0]]
            leading = -(-pool.estimate() // pool.subgroup(self.symmetries)[1])
        else:
            leading = 1 if self.leader is None else _estimate(self.ranges[self.leader])
        return leading * self.cases_each(stage)

    def scope(self) -> str:
        """The ranges in words."""
        parts = []
        for name, values in self.ranges.items():
            if name == self.leader and self.stream is not None:
                text = f"each {self.kinds[name]} that the iterator gave"
            else:
                text = _described(values, self.kinds[name])
            sign = "in" if name in self.varying else "="
            parts.append(text if name == self.over else f"{name} {sign} {text}")
        if self.paired:
            parts.append("all on the same points")
        return "; ".join(parts)


def width(subject: FunctionClass | LearningProblem | Pool) -> int:
    return len(subject.instances if isinstance(subject, LearningProblem) else subject.points)


def smallness(subject: FunctionClass | LearningProblem) -> tuple[int, int]:
    """Smallest means fewest points, and then fewest functions."""
    rows = subject.hypotheses if isinstance(subject, LearningProblem) else subject
    return width(subject), len(rows)


def _depends(values: Any) -> bool:
    return hasattr(values, "for_case")


def _estimate(values: Any) -> int:
    if isinstance(values, StagedSpace):
        return sum(pool.estimate() for pool in values.pools())
    if isinstance(values, range):
        return max(0, (values.stop - values.start) // values.step)
    if isinstance(values, Space):
        return min(values.count(), COUNTLESS)
    return len(values) if isinstance(values, tuple) else 1


def _described(values: Any, kind: str) -> str:
    if kind == "value" and isinstance(values, tuple | range) and values[4:]:
        whole = isinstance(values, range) or all(type(value) is int for value in values)
        steps = range(values[0], values[-1] + 1) if whole else range(0)
        if steps == values or (
            isinstance(values, tuple) and tuple(steps[: len(values) + 1]) == values
        ):
            return f"{{{values[0]}, ..., {values[-1]}}}"
    if not isinstance(values, tuple | range):
        return str(values)
    if values and not values[1:]:
        return sketch(values[0])
    if kind in ("class", "problem") or values[12:]:
        return f"the {counted(_estimate(values), 'value' if kind == 'object' else kind)} given"
    return "{" + ", ".join(map(sketch, values)) + "}"


def _is_range(value: Any) -> bool:
    single = isinstance(value, str | bytes | Mapping | FunctionClass | Tree) or callable(value)
    return isinstance(value, Iterable) and not single and not hasattr(value, "_fields")


def kind_of(values: Any) -> str:
    if isinstance(values, range):
        return "value"
    if not isinstance(values, tuple):
        return str(getattr(values, "kind", "object"))
    kinds = {next((k for types, k in _KINDS if isinstance(v, types)), "object") for v in values}
    return kinds.pop() if len(kinds) == 1 else "object" if kinds else "value"


def _read_range(name: str, given: Any) -> Any:
    if isinstance(given, Space) or _depends(given) or (isinstance(given, range) and given[1024:]):
        return given
    if not _is_range(given):
        return (read_value(given),)
    listed = sorted(given, key=label_order) if isinstance(given, Set) else given
    values = tuple(map(read_value, islice(listed, MAX_RANGE + 1)))
    if len(values) > MAX_RANGE:
        raise TooLarge(f"{name} has more than {MAX_RANGE:,} values; use a range() or a space")
    return (
        tuple(sorted(values, key=smallness)) if kind_of(values) in ("class", "problem") else values
    )


def read_subject(member: Any, kind: str | None = None) -> str:
    found = kind_of((member,))
    if found not in ("class", "problem") or kind not in (None, found):
        raise TypeError(
            f"over has {brief(member)}; give a class, a problem, a space, or an iterable of "
            "classes or of problems. Build a class from rows with tt.FunctionClass(rows)"
        )
    return found


def subjects_of(kinds: Mapping[str, str]) -> dict[str, str]:
    """The class and the problem that a claim means when it names none."""
    subjects = {}
    for usual, kind in (("F", "class"), ("problem", "problem")):
        names = [name for name in kinds if kinds[name] == kind]
        if usual in names or len(names) == 1:
            subjects[kind] = usual if usual in names else names[0]
    return dict(sorted(subjects.items(), key=lambda item: list(kinds).index(item[1])))


def read_query(
    goal: str,
    claim: Any,
    over: Any,
    where: Any,
    parameters: Mapping[str, Any],
    symmetries: Any = None,
    strict: bool = True,
    own: Collection[str] | None = None,
) -> Query:
    ranges = {name: _read_range(name, given) for name, given in parameters.items()}
    kinds = {name: kind_of(values) for name, values in ranges.items()}
    stream = subject = None
    if over is not None:
        if _is_range(over) and not isinstance(over, Space | Collection):
            rest = iter(over)
            values = tuple(islice(rest, 1))
            stream = chain(values, rest)
        else:
            values = _read_range("over", over)
        if isinstance(values, Space) and values.kind in ("class", "problem"):
            kind = values.kind
        else:
            members = values if isinstance(values, tuple) else (values,)
            kind = read_subject(members[0]) if members else "class"
            for member in members:
                read_subject(member, kind)
        subject = "F" if kind == "class" else "problem"
        if subject in ranges:
            raise TypeError(f"over= and {subject}= both give the {kind}; keep one")
        ranges, kinds = {subject: () if stream else values, **ranges}, {subject: kind, **kinds}
    leaders = [n for n in ranges if kinds[n] in ("class", "problem") and not _depends(ranges[n])]
    leaders.sort(key=lambda name: not isinstance(ranges[name], StagedSpace))
    leader = subject or next(iter(leaders), None)
    order = sorted(ranges, key=lambda name: (name != leader, _depends(ranges[name])))
    ranges, kinds = {n: ranges[n] for n in order}, {n: kinds[n] for n in order}
    subjects = subjects_of(kinds)
    statement = read_statement(claim, kinds, subjects, own)
    premise = None if where is None else read_statement(where, kinds, subjects, own)
    query = Query(goal, statement, premise, ranges, kinds, leader, subject, NONE, stream)
    unbounded = [name for name in ranges if isinstance(ranges[name], AllClasses)]
    if unbounded and (goal in ("find_all", "tabulate") or unbounded != query.staged):
        raise ValueError(
            "classes() has no end, so it cannot be listed, nor go beside a finite space; "
            "give it points= or max_points="
        )
    used = {name for statement in query.statements for name in statement.names}
    unused = [name for name in parameters if name not in used and name != leader]
    if strict and unused and all(isinstance(ranges[name], TreeSpace) for name in query.dependent):
        raise TypeError(f"the claim does not use {unused[0]}; leave it out, or check its spelling")
    if strict:
        refuse_ambiguous_tuples(parameters, ranges, kinds, query.statements)
    if symmetries is None and isinstance(ranges.get(leader or ""), ClassSpace):
        warn_of_unused_symmetries(query.statements)
    of_trees = respected_by_trees(query, symmetries)
    return replace(query, symmetries=respected(query, symmetries), tree_symmetries=of_trees)
