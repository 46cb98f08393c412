"""A published statement as data: its claim, its hypotheses, its source and a space to try it on."""

from __future__ import annotations

import inspect
import textwrap
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from ..claims.language.syntax import Node, call, constant, parse, show
from ..claims.search import entry_points
from ..claims.search.cases import INEQUALITIES, inequalities
from ..claims.search.plan import Options
from ..claims.search.query import kind_of
from ..claims.search.verdicts import Optimum, Verdict
from ..claims.spaces.kinds import Space, StagedSpace
from ..claims.wording import sketch
from ..core.errors import brief
from ..core.function_class import FunctionClass
from ..core.problem import LearningProblem
from ..core.quantities import find_quantity
from ..core.run import Run
from ..prover.proofs import Proof
from ..prover.proving import prove
from ..prover.translation import conjuncts_of

if TYPE_CHECKING:
    import sympy

Answer = TypeVar("Answer")

PUBLISHED = "as published"
ADAPTED = "adapted"
CORRECTED = "corrected"
REBUILT = "rebuilt"
OPEN = "open"
REFUTED = "refuted"
STATUSES = (PUBLISHED, ADAPTED, CORRECTED, REBUILT, OPEN, REFUTED)
FALSE = "false"  # the status of a variant, which is not listed in the library

PRUNED = "The searches prune with this bound, so a check of it is not an independent test."

_OPTIONS = tuple(option.name for option in fields(Options) if option.name != "timeout")


@dataclass(frozen=True)
class Defined:
    """A name in a statement that the others determine. ``function`` takes those by name."""

    function: Callable[..., Any]
    meaning: str
    kind: str = "value"
    symmetries: tuple[str, ...] = ()

    @cached_property
    def needs(self) -> tuple[str, ...]:
        return tuple(inspect.signature(self.function).parameters)

    def for_case(self, case: Mapping[str, Any]) -> Iterator[Any]:
        """Its one value, so that a search can treat it as a range that depends on the case."""
        yield self.function(*(case[name] for name in self.needs))

    def __str__(self) -> str:
        return f"{{{self.meaning}}}"


@dataclass(frozen=True, eq=False, repr=False)
class Theorem:
    """An entry of the library. Every method is a call of ``check``, ``maximize`` or ``prove``.

    Attributes
    ----------
    name, source, title
        Its key in the library, where it is printed, and what it says in words.
    claim, where
        Its conclusion and its hypotheses, in the claim language.
    status
        "as published"; "adapted", if its hypotheses are not the printed ones; "corrected", if the
        printed form is false and this one is not; "rebuilt", if we did not have the printed
        formula; "open"; or "refuted". The ``variants`` of an entry have the status "false".
    over, ranges
        The small space, and the range of each parameter, that are used if no other is given.
    fixed
        What cannot be changed, since the statement is about it: ``"over"``, or a parameter.
    stronger
        A false strengthening of each inequality, which shows that the check can fail.
    mistakes
        Other false forms, each as the fields that differ. A corrected entry has "printed",
        and a refuted one has "counterexample".
    slack
        If some inequality is never tight on the entry's own space, the least slack of each there.
    via
        For a statement of algebra, the steps that ``prove`` is given; for any other, None.
    """

    name: str
    source: str
    title: str
    claim: str
    where: str | None = None
    status: str = PUBLISHED
    note: str = ""
    over: Any = None
    ranges: Mapping[str, Any] = field(default_factory=dict)
    fixed: tuple[str, ...] = ()
    stronger: tuple[str, ...] = ()
    mistakes: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    slack: tuple[float, ...] = ()
    via: tuple[str, ...] | None = None

    @property
    def statement(self) -> sympy.Basic:
        """The conclusion, as a sympy relation over ``tt.symbols``."""
        from ..claims.symbolic.conversion import to_sympy

        return to_sympy(self.claim)

    @property
    def hypotheses(self) -> tuple[sympy.Basic, ...]:
        """The hypotheses, each as a sympy relation."""
        from ..claims.symbolic.conversion import to_sympy

        parts = [] if self.where is None else conjuncts_of(parse(self.where))
        return tuple(to_sympy(show(part)) for part in parts)

    @property
    def definitions(self) -> dict[str, str]:
        """What each name that the others determine stands for."""
        return {name: v.meaning for name, v in self.ranges.items() if isinstance(v, Defined)}

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names whose ranges can be given."""
        return tuple(n for n in self.ranges if n not in (*self.fixed, *self.definitions))

    @property
    def variants(self) -> dict[str, Theorem]:
        """The false forms, by name. ``check()`` on one finds its counterexample."""
        changes = dict(self.mistakes)
        for number, claim in enumerate(self.stronger, 1):
            label = "stronger" if len(self.stronger) == 1 else f"stronger {number}"
            changes[label] = {"claim": claim}
        blank = replace(self, status=FALSE, note="", stronger=(), mistakes={}, slack=())
        if self.via is not None:
            blank = replace(blank, via=())  # the steps of the true proof do not fit a false claim
        variants = {}
        for label, change in changes.items():
            # A form that is about numbers alone has no use for the entry's rules and distributions.
            is_arithmetic = "over" in change and change["over"] is None
            ranges = {**({} if is_arithmetic else self.ranges), **change.get("ranges", {})}
            named = {"name": f"{self.name}, {label}", "title": f"A false form of {self.name}"}
            variants[label] = replace(blank, **{**named, **change, "ranges": ranges})
        return variants

    def check(self, over: Any = None, timeout: float | None = None, **parameters: Any) -> Verdict:
        """The verdict on a class, a problem or a space, in the cases that meet the hypotheses.

        ``parameters`` replace the entry's own ranges, or are options of ``tt.check``. If neither
        a space nor a range is given, a refuted entry is checked on its counterexample. On one class
        or problem, the verdict's text has both sides, or else the hypothesis that fails.
        """
        if self.status == REFUTED and over is None and set(parameters) <= set(_OPTIONS):
            return self.variants["counterexample"].check(timeout=timeout, **parameters)
        run = Run[Any](self.name, timeout)
        verdict = self._ask(entry_points.check, self.claim, self.where, over, timeout, parameters)
        if not isinstance(over, FunctionClass | LearningProblem) or not verdict.finished:
            return verdict
        ranges = {name: values for name, values in parameters.items() if name not in _OPTIONS}
        if verdict.status == "holds":
            sentences = self._both_sides(verdict, over, run, ranges)
        elif verdict.status == "unknown" and self.where and not verdict.met:
            sentences = self._failed_hypothesis(self.where, over, run, ranges)
        else:
            return verdict
        return replace(verdict, summary="\n".join([verdict.summary, *sentences]))

    def _both_sides(
        self, verdict: Verdict, over: Any, run: Run[Any], ranges: Mapping[str, Any]
    ) -> Iterator[str]:
        """The values in the claim, in the case where its first inequality has the least slack."""
        tightest = verdict.slacks[0].case.parameters if verdict.slacks else {}
        one = {name: [value] for name, value in tightest.items() if name in self.parameters}
        found = self._ask(
            entry_points.find, self.claim, self.where, over, run.timeout(), {**ranges, **one}
        )
        yield from _values(found)

    def _failed_hypothesis(
        self, where: str, over: Any, run: Run[Any], ranges: Mapping[str, Any]
    ) -> Iterator[str]:
        """The first hypothesis that fails in every case that meets those before it."""
        earlier = None
        for part in map(show, conjuncts_of(parse(where))):
            if (
                self._ask(entry_points.find, part, earlier, over, run.timeout(), ranges).status
                == "none"
            ):
                failure = self._ask(entry_points.check, part, earlier, over, run.timeout(), ranges)
                if failure.status == "refuted":
                    yield f"{self.name} does not apply, since its hypothesis {part} fails."
                    yield from _values(failure)
                return
            earlier = f"({part})" if earlier is None else f"{earlier} and ({part})"

    def prove(self, timeout: float | None = 30) -> Proof:
        """For a statement of algebra, the answer of ``tt.prove``."""
        if self.via is None:
            raise ValueError(f"{self.name} is not a statement of algebra; use check")
        return prove(self.claim, self.where, via=self.via, timeout=timeout)

    def tight_cases(
        self, over: Any = None, timeout: float | None = None, *, part: int = 0, **parameters: Any
    ) -> Iterator[Any]:
        """Every case of equality in inequality number ``part``, as ``tt.find_all`` gives them."""
        tie = show(call("==", *self._sides(part)))
        return self._ask(entry_points.find_all, tie, self.where, over, timeout, parameters)

    def best_constant(
        self, over: Any = None, timeout: float | None = None, *, part: int = 0, **parameters: Any
    ) -> Optimum:
        """The largest ratio of the smaller side to the larger, where the larger is positive.

        It is the least factor that the larger side could be given. It is 1 if the bound is tight.
        """
        small, large = self._sides(part)
        positive = show(call(">", large, constant(0)))
        where = f"({self.where}) and {positive}" if self.where else positive
        ratio = show(call("/", small, large))
        return self._ask(entry_points.maximize, ratio, where, over, timeout, parameters)

    def _sides(self, part: int) -> tuple[Node, ...]:
        """The two sides of inequality number ``part``, the smaller first."""
        found = inequalities(parse(self.claim))
        if not found:
            raise ValueError(f"{self.name} asserts no inequality; use check")
        if type(part) is not int or not 0 <= part < len(found):
            listed = "; ".join(f"{i} for {show(node)}" for i, node in enumerate(found))
            raise ValueError(f"part is {brief(part)}; give {listed}")
        left, right = found[part].args
        return (left, right) if INEQUALITIES[found[part].value] > 0 else (right, left)

    def _ask(
        self,
        method: Callable[..., Answer],
        claim: str,
        where: str | None,
        over: Any,
        timeout: float | None,
        given: Mapping[str, Any],
    ) -> Answer:
        """Call a search with the entry's own space and ranges, except where others are given."""
        if over is not None and (self.over is None or "over" in self.fixed):
            about = "one example" if self.via is None else "numbers"
            raise ValueError(f"{self.name} is about {about}; leave out the class or problem")
        if unknown := [name for name in given if name not in (*self.parameters, *_OPTIONS)]:
            known = ", ".join(self.parameters) or "none"
            raise TypeError(f"{self.name} has no parameter {unknown[0]}; it has {known}")
        over = self._guarded(over)
        given = {
            name: self._guarded(values) if kind_of(self.ranges.get(name)) == "class" else values
            for name, values in given.items()
        }
        # An entry's own tuples are ranges, which a list says without doubt.
        own = {name: list(v) if type(v) is tuple else v for name, v in self.ranges.items()}
        ranges = {**own, **given}
        # A range that nothing reads would only repeat each case, and a search refuses it. A defined
        # name reads those that come before it.
        used = set(_OPTIONS)
        for text in filter(None, (claim, where)):
            used.update(_names_read(text, ranges.keys() & {"rule", "learner"}))
        for name, values in reversed(ranges.items()):
            if name in used and isinstance(values, Defined):
                used |= set(values.needs)
        ranges = {name: values for name, values in ranges.items() if name in used}
        return method(claim, self.over if over is None else over, where, timeout, **ranges)

    def _guarded(self, classes: Any) -> Any:
        """The same class, collection or space, unless it has a partial or an empty class.

        The sources leave these out without saying so, and one may break a true statement. An
        iterator may be endless, so its members are refused as they come.
        """
        if isinstance(classes, FunctionClass):
            if not len(classes):
                raise ValueError(
                    f"{self.name} is about non-empty classes; use tt.check for the empty one"
                )
            is_partial = classes.is_partial
        elif isinstance(classes, Space):
            space = getattr(classes, "within", classes)
            is_partial = isinstance(space, StagedSpace) and any(p.partial for p in space.pools())
        elif isinstance(classes, Collection):
            for member in classes:
                if isinstance(member, FunctionClass):
                    self._guarded(member)
            return classes
        else:
            return map(self._guarded, classes) if isinstance(classes, Iterable) else classes
        if is_partial:
            raise ValueError(f"{self.name} is about total classes; use tt.check for partial ones")
        return classes

    def latex(self) -> str:
        """The statement, for math mode, with its hypotheses before an arrow."""
        import sympy

        from ..claims.symbolic.conversion import to_sympy

        parts = [to_sympy(show(part)) for part in conjuncts_of(parse(self.claim))]
        sides = (
            r",\quad ".join(map(sympy.latex, side)) for side in (self.hypotheses, parts) if side
        )
        return r" \quad\Longrightarrow\quad ".join(sides)

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {self.latex()}$"

    def __repr__(self) -> str:
        return f"<Theorem {self.name}: {self.source}, {self.status}>"

    def __str__(self) -> str:
        slack = ""
        if self.slack:
            figures = ", ".join(f"{least:g}" for least in self.slack)
            slack = f"about {figures} on its own space, so it is loose there"
        rows = [
            ("source", self.source),
            ("status", self.status),
            *(("let", f"{name} be {meaning}") for name, meaning in self.definitions.items()),
            ("if", self.where),
            ("then" if self.where else "claim", self.claim),
            ("parameters", ", ".join(self.parameters)),
            ("note", self.note),
            ("least slack", slack),
            ("false forms", ", ".join(self.variants)),
        ]
        lines = (
            textwrap.fill(
                text,
                88,
                initial_indent=f"  {label:<12}",
                subsequent_indent=" " * 14,
                break_on_hyphens=False,
            )
            for label, text in rows
            if text
        )
        return "\n".join([f"{self.name}: {self.title}", *lines])


def _names_read(text: str, understood: set[str]) -> Iterator[str]:
    """Its names, and those of ``understood`` that its quantities read without naming them."""
    for node in parse(text).walk():
        if node.form in ("name", "call"):
            yield node.value
            # Looking up a name that is no quantity loads them all, so it is done only if needed.
            if understood and (called := find_quantity(node.value)) is not None:
                yield from understood.intersection(called.parameters)


def _values(found: Verdict) -> Iterator[str]:
    """The sides of each comparison, in the case that was found."""
    case = " and ".join(f"{name} = {sketch(value)}" for name, value in found.parameters.items())
    if found.evidence and found.evidence.comparisons:
        readings = "; ".join(map(str, found.evidence.comparisons))
        yield f"For {case}, {readings}." if case else f"Here {readings}."


def equations(chain: str) -> tuple[str, ...]:
    """Each inequality of a claim, strengthened to an equation."""
    return tuple(show(call("==", *node.args)) for node in inequalities(parse(chain)))
