"""``tt.analyze``, and the table that it returns."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from ..core.arguments import read_flag
from ..core.errors import brief
from ..core.function_class import FunctionClass
from ..core.hooks import Displayable
from ..core.latex_text import escaped
from ..core.numbers import whole_number
from ..core.problem import LearningProblem
from ..core.result import Result
from ..core.run import Run
from ..display import texwords, words
from ..display.blocks import Block, Caption, Note, Table
from .plan import Line, plan
from .survey import LONGEST_NUMBER, Finding, plain_solve, short, survey
from .text import status, text_lines, values

if TYPE_CHECKING:
    import pandas as pd

Found = Sequence[tuple[Line, Sequence[Finding]]]
ABSENT = "–"


class Analysis(Displayable):
    """What ``analyze`` found: a row for each quantity, and a column for each class.

    It prints as text, shows as a table in a notebook, and has ``latex()`` and ``to_pandas()``.

    Attributes
    ----------
    subjects
        The classes, by name.
    """

    def __init__(self, subjects: Mapping[str, Any], found: Mapping[str, Found]) -> None:
        self.subjects, self._found = dict(subjects), dict(found)

    @property
    def results(self) -> list[Result[Any]]:
        """Every result with its witness, class by class. ``tt.save`` takes the list."""
        lines = (findings for found in self._found.values() for _, findings in found)
        return [result for findings in lines for finding in findings for result in finding.results]

    def _groups(self) -> dict[str, dict[str, list[Finding | None]]]:
        """For each group and each call in it, every class's finding, or None if it has none."""
        groups: dict[str, dict[str, list[Finding | None]]] = {}
        # One class's main quantity may be among another's others. Its row is where it came first.
        group_of: dict[str, str] = {}
        for column, found in enumerate(self._found.values()):
            for line, findings in found:
                for finding in findings:
                    title = finding.call.title
                    group = group_of.setdefault(title, line.group.partition(",")[0])
                    row = groups.setdefault(group, {}).setdefault(title, [None] * len(self._found))
                    row[column] = finding
        return groups

    def blocks(self) -> Iterator[Block]:
        """The parts that its notebook form and its picture are made from."""
        rows: list[list[str]] = []
        if len(self.subjects) == 1:
            [subject], [found] = self.subjects.values(), self._found.values()
            yield Caption(words.summary(subject))
            for group in dict.fromkeys(line.group for line, _ in found):
                if group:
                    yield Note(group)
                rows = [[x.title, values(f), status(f)] for x, f in found if x.group == group]
                yield Table([], rows, prose=True)
            return
        for calls in self._groups().values():
            for title, findings in calls.items():
                rows.append([title, *(ABSENT if f is None else f.value for f in findings)])
        yield Table(["", *(words.cut(name, 32) for name in self.subjects)], rows, prose=True)

    def __str__(self) -> str:
        if len(self.subjects) > 1:
            return super().__str__()
        [subject], [found] = self.subjects.values(), self._found.values()
        return "\n".join([words.summary(subject), *text_lines([x for x, _ in found], found)])

    __repr__ = __str__

    def latex(self) -> str:  # type: ignore[override]
        """A ``tabular``, with each quantity as its symbol. It needs amsmath and amssymb."""
        header = " & ".join(["", *map(escaped, self.subjects)])
        lines = [rf"\begin{{tabular}}{{l*{{{len(self.subjects)}}}{{c}}}}", rf"{header} \\"]
        for calls in self._groups().values():
            lines.append(r"\hline")
            for findings in calls.values():
                call = next(finding.call for finding in findings if finding is not None)
                symbol = texwords.symbol(call.quantity.name, call.arguments)
                if call.is_profile:
                    symbol = symbol.removesuffix(")") + r", \alpha)"
                lines.append(" & ".join([f"${symbol}$", *map(_typeset, findings)]) + r" \\")
        return "\n".join([*lines, r"\end{tabular}"])

    def to_pandas(self) -> "pd.DataFrame":
        """A frame of exact numbers, indexed by the calls.

        A profile is a ``Profile``. What was not finished is text that gives its bounds, and what
        does not apply to a class, or was not chosen for it, is None.
        """
        import pandas as pd

        rows = {title: row for calls in self._groups().values() for title, row in calls.items()}
        cells = [list(map(_entry, row)) for row in rows.values()]
        return pd.DataFrame(cells, pd.Index(rows, name="quantity"), list(self.subjects), object)


def _entry(finding: Finding | None) -> Any:
    if finding is None:
        return None
    if finding.profile is not None:
        return finding.profile
    return finding.results[0].value if finding.exact else finding.value


def _typeset(finding: Finding | None) -> str:
    if finding is None:
        return "--"
    if not finding.call.is_profile:
        return _typeset_bounds(finding.results[0]) if finding.results else "unknown"
    relation = "=" if finding.profile is None else r"\le"
    steps = []
    for result in finding.results:
        scale = _typeset_number(words.word(result.arguments["scale"], LONGEST_NUMBER))
        steps.append(rf"{_typeset_bounds(result)} for $\alpha {relation} {scale}$")
    if finding.profile is not None:
        last = f"${finding.profile.values[-1]}$"
        steps.append(f"then {last}" if steps else last)
    if len(steps) <= 2:
        return ", ".join(steps) or "unknown"
    return r"\begin{tabular}[t]{@{}c@{}}" + r" \\ ".join(steps) + r"\end{tabular}"


def _typeset_bounds(result: Result[Any]) -> str:
    if words.bounds(result) == "unknown":
        return "unknown"
    if result.lower == result.upper:
        return f"${_typeset_number(short(result))}$"
    return "${}$ to ${}$".format(*map(texwords.number, words.ends(result)))


def _typeset_number(text: str) -> str:
    rounded = text.startswith("≈")
    return (r"{\approx}" if rounded else "") + texwords.number(text.removeprefix("≈"))


def analyze(
    *classes: Any,
    scale: Any = None,
    depth: int | None = None,
    only: str | Sequence[str] | None = None,
    all: bool = False,
    certify: bool = False,
    timeout: float | None = 30,
) -> Analysis:
    """The dimensions, covers, packings and Rademacher complexities of one class or of several.

    It is ``theorytools analyze``. Each witness is checked, and what does not finish in time is
    given as proved bounds.

    Parameters
    ----------
    classes
        Classes or learning problems, a list of them, or a dict of them by name.
    scale, depth
        One scale, or one size of samples and trees, in place of those that it would choose.
    only
        The names of the quantities to compute, in place of the usual ones.
    all
        Whether to add every other quantity that applies.
    certify
        Whether to prove the side that a witness cannot, too.
    timeout
        Seconds for each class, shared among its quantities.

    >>> named = {"thresholds": tt.classes.thresholds(7), "intervals": tt.classes.intervals(7)}
    >>> tt.analyze(named, only="vc, ldim, zero_cover", depth=4)
                            | thresholds  intervals
    ------------------------+----------------------
    vc_dimension            | 1           2
    littlestone_dimension   | 3           4
    zero_cover_number(on=4) | 8           16
    """
    subjects = _by_name(classes)
    if depth is not None:
        depth = whole_number(depth, "depth", 0)
    Run("analyze", timeout)  # refuses a bad timeout
    seconds = math.inf if timeout is None else float(timeout)
    names = None if only is None else only.split(",") if isinstance(only, str) else list(only)
    everything = read_flag(all, "all")
    solve = partial(plain_solve, certify=read_flag(certify, "certify"))
    found: dict[str, Found] = {}
    plans = plan(list(subjects.values()), scale, depth, names, everything)
    for name, lines in zip(subjects, plans):
        found[name] = list(survey(lines, seconds, only is not None, solve))
        for _, findings in found[name]:
            for finding in findings:
                if finding.error is not None:
                    raise finding.error
    return Analysis(subjects, found)


def _by_name(given: Sequence[Any]) -> dict[str, Any]:
    """Classes that have no names are F, or F1, F2, and so on."""
    if len(given) == 1 and isinstance(given[0], list | tuple):
        given = given[0]
    if len(given) == 1 and isinstance(given[0], Mapping):
        named = {str(name): subject for name, subject in given[0].items()}
        if len(named) < len(given[0]):
            raise ValueError("two classes have names that print alike; rename one")
    elif len(given) == 1:
        named = {"F": given[0]}
    else:
        named = {f"F{number}": subject for number, subject in enumerate(given, 1)}
    if not named:
        raise ValueError("there is nothing to analyze; give a class")
    for subject in named.values():
        if not isinstance(subject, FunctionClass | LearningProblem):
            raise TypeError(
                f"{brief(subject)} is not a class or a learning problem; make one with "
                "tt.FunctionClass or tt.load"
            )
    return named
