"""What a search found, as a figure: the claim, and the example beside each witness."""

from collections.abc import Callable, Iterator
from typing import Any

from ..core.function_class import FunctionClass
from ..core.latex_text import escaped
from ..core.problem import LearningProblem
from ..core.result import Result
from . import texwords, words
from .blocks import Block, Caption, Note, Panel, Row, Table
from .labels import formula, in_figures, joined


def has_example(value: object) -> bool:
    """Whether this is a verdict or an optimum, with a claim in text and one class or problem."""
    example = getattr(value, "example", None)
    return isinstance(example, FunctionClass | LearningProblem) and bool(
        getattr(value, "claim", "")
    )


def _claim(text: str) -> str:
    return text if (tex := texwords.claim(text)) is None else formula(tex, text)


def _title(finding: Any) -> Iterator[str]:
    if finding.goal in ("maximize", "minimize"):
        tex = texwords.claim(finding.claim) or rf"\mbox{{{escaped(finding.claim)}}}"
        yield texwords.stated(rf"\{finding.goal[:3]}\left({tex}\right)", finding)
        yield f" over {finding.scope}"
    else:
        yield "A counterexample to " if finding.goal == "check" else "An example with "
        yield _claim(finding.claim)
    if finding.where:
        yield from (", given ", _claim(finding.where))
    if finding.parameters:
        given = (f"{name} = {words.sketch(value)}" for name, value in finding.parameters.items())
        yield f"; here {' and '.join(given)}"


def figure(
    finding: Any, table: list[Block], witness: Callable[[Result[Any]], Iterator[Block]]
) -> Iterator[Block]:
    """``table`` shows the example, and ``witness`` shows that of a result."""
    from ..claims.search.verdicts import MOST_SHOWN, bounds_text

    yield Caption(in_figures(finding.summary, *_title(finding)))
    panels = []
    evidence = getattr(finding, "evidence", None)
    results = list(evidence.quantities.items()) if evidence else []
    for text, result in results[:MOST_SHOWN]:
        tex = texwords.claim(text)
        stated = bounds_text(text, result) if tex is None else texwords.stated(tex, result)
        panels.append(Panel(stated, list(witness(result))))
    # A witness that is marked on the example's table shows that already.
    shown = [block[:2] for panel in panels for block in panel.blocks if isinstance(block, Table)]
    if not (isinstance(table[0], Table) and table[0][:2] in shown):
        panels.insert(0, Panel(_claim(finding.over or "F"), table))
    yield Row(panels)
    for c in evidence.comparisons if evidence else ():
        sides = _claim(f"{c.left_text} {c.relation} {c.right_text}")
        values = f"{words.word(c.left)} {c.relation.replace('==', '=')} {words.word(c.right)}"
        yield Note(joined(sides, f" reads {values}, which is {str(c.is_true).lower()}."))
    if len(results) > MOST_SHOWN:
        yield Note(f"Showing {MOST_SHOWN} of {len(results):,} quantities.")
