"""A certificate of an inequality as an argument in words, in plain text or in LaTeX.

Side conditions that are evident are left out, and one that recurs is argued only once. An indented
passage proves the line above it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from ..checkers.inequalities.expressions import Expression
from ..checkers.inequalities.sharpness import Place
from ..checkers.inequalities.steps import RULES, Goal, ProofStep, cited
from ..checkers.inequalities.terms import Term, factor, is_zero, monomial
from ..claims.language.syntax import show
from ..core.errors import CertificateError
from ..core.latex_text import escaped
from ..prover.best_constants import BestConstant
from ..prover.proofs import Proof
from ..prover.translation import to_text

CONDITION = "We have {}:"
MOST_VALUES = 4  # of a whole variable, whose evident cases are each given a line


class Line(NamedTuple):
    """A sentence, with a ``{}`` for each formula, which is text of the claim language."""

    depth: int
    sentence: str
    formulas: tuple[str, ...] = ()


def _line(depth: int, sentence: str, *formulas: Expression) -> Line:
    return Line(depth, sentence, tuple(map(to_text, formulas)))


def _factored(goal: Goal, t: Term) -> Expression:
    """Each factor is written with the sign that makes it positive, if that is evident."""
    c, common, factors = factor(t)
    powers = [monomial([pair]).expression for pair in common]
    for f, k in factors:
        sign = goal.known.direction(f) or 1
        c *= sign**k
        powers.append((f * sign).expression if k == 1 else ("^", (f * sign).expression, k))
    return "*", c, *powers


def _tidy(goal: Goal, step: ProofStep | None = None) -> Expression:
    """The claim as it is, multiplied out or factored, whichever is shortest."""
    while step is not None and step.rule == "lemma":  # it can be read only after its lemmas
        goal, step = goal.given(*step.arguments), step.steps[1]
    with suppress(CertificateError):
        t, relation = goal.read()
        forms = [goal.claim, *((relation, e, 0) for e in (t.expression, _factored(goal, t)))]
        return min(forms, key=lambda e: len(to_text(e)))
    return goal.claim


def _evident(goal: Goal, depth: int) -> Line:
    if goal.known.is_empty:
        return Line(depth, "No point meets these conditions.")
    t = goal.read().term
    if is_zero(t):
        return Line(depth, "The two sides are equal.")
    forms = [to_text(e) for e in (_factored(goal, t), t.expression)]
    if len(factor(t)[1]) + sum(k for _, k in factor(t)[2]) < 2:
        forms.reverse()
    if forms[0] in map(to_text, _tidy(goal)[1:]):
        return Line(depth, "That sign is evident.")
    return Line(depth, "The difference is {}, whose sign is evident.", (forms[0],))


def _source(goal: Goal, source: Any) -> tuple[str, Expression]:
    name = "the denial" if source == "denial" else None if isinstance(source, int) else source[0]
    return f"{{}} ({name})" if name else "{}", cited(goal, source).expression


def _combination(goal: Goal, rows: tuple[Any, ...], depth: int) -> Iterator[Line]:
    yield Line(depth, "Otherwise these would add up to a contradiction:")
    for weight, *sources in rows:
        if sources:
            words, facts = zip(*(_source(goal, source) for source in sources))
            scale = [] if weight == 1 else [weight]
            yield _line(depth + 1, ", times ".join([*words, *["{}"] * len(scale)]), *facts, *scale)
        else:
            t = goal.known.read(weight)
            relation = ">" if goal.known.holds(t, ">") else ">="
            yield _line(depth + 1, "{}", (relation, _factored(goal, t), 0))


def _lead(goal: Goal, step: ProofStep, goals: list[Goal], depth: int) -> Line:
    """The sentence for a step after which the argument goes on with its last goal."""
    arguments, rest = step.arguments, _tidy(goals[-1], step.steps[-1])
    match step.rule:
        case "product":
            return _line(depth, "Dividing by {}, it is enough that {}.", arguments[0], rest)
        case "subtraction":
            words, fact = _source(goal, arguments[0])
            weight = _factored(goal, goal.known.read(arguments[1]))
            times, scale = ("", []) if weight == ("*", 1) else (", times {},", [weight])
            return _line(depth, f"Subtracting {words}{times} leaves {{}}.", fact, *scale, rest)
        case "increasing":
            action = "Taking logarithms" if arguments[0] == "log" else "Squaring"
            return _line(depth, action + ", it is enough that {}.", rest)
        case "termwise":
            return _line(
                depth, "Term by term, it is enough that {} for each {}.", rest, arguments[0]
            )
        case "substitution":
            return _line(depth, "With {}, it becomes {}.", ("==", *arguments[1::2][:2]), rest)
        case "monotone":
            x, start, side, _ = arguments
            sentence = "It holds at {}, so by the derivative in {} it is enough that {} for {}."
            inside = (">" if side == 1 else "<", x, start)
            return _line(depth, sentence, ("==", x, start), x, rest, inside)
        case "concave":
            x, low, high = arguments
            sentence = (
                "It holds at {} and at {}, so by concavity it is enough that {} between them."
            )
            return _line(depth, sentence, ("==", x, low), ("==", x, high), rest)
    return _line(depth, "If the other alternatives fail, it remains to show {}.", rest)


def _induction(goal: Goal, step: ProofStep, goals: list[Goal], depth: int) -> Iterator[Line]:
    n, first, last, assume = step.arguments
    yield _line(depth, "By induction on {}." if assume else "By cases on {}.", n)
    count = last - first + 1
    for k, below, proof in zip(range(first, last + 1), goals[1:], step.steps[1:]):
        if count <= MOST_VALUES or proof.rule != "evident":
            yield _line(depth, "Case {}.", ("==", n, k))
            yield from _argument(below, proof, depth + 1)
    if count > MOST_VALUES:
        yield _line(depth, "The other cases from {} to {} are evident.", first, last)
    yield from _side_goals(goals[count + 1 : -1], step.steps[count + 1 : -1], depth)
    if assume:
        yield _line(depth, "Assume it for some {}, and show {}.", (">=", n, last), goals[-1].claim)
    elif not goals[-1].known.is_empty:
        yield _line(depth, "Case {}.", (">", n, last))
    if not goals[-1].known.is_empty:
        yield from _argument(goals[-1], step.steps[-1], depth + 1)


def _side_goals(goals: list[Goal], steps: tuple[ProofStep, ...], depth: int) -> Iterator[Line]:
    """A goal that is evident, once its lemmas are known, is told by those alone."""
    for goal, step in zip(goals, steps):
        if step.rule == "lemma":
            yield from _side_goals(RULES[step.rule](goal, *step.arguments), step.steps, depth)
        elif step.rule != "evident":
            yield _line(depth, CONDITION, _tidy(goal))
            yield from _argument(goal, step, depth + 1)


def _without_repeats(lines: Iterable[Line]) -> Iterator[Line]:
    seen: dict[tuple[str, ...], int] = {}  # each side condition, with the depth where it last was
    skipped = None
    for line in lines:
        if skipped is not None and line.depth > skipped:
            continue
        skipped = None
        seen = {key: depth if depth <= line.depth else -1 for key, depth in seen.items()}
        if line.sentence == CONDITION and line.formulas in seen:
            skipped = line.depth
            if seen[line.formulas] != line.depth:
                yield line._replace(sentence="Here too {}, as the certificate shows.")
        else:
            yield line
        if line.sentence == CONDITION:
            seen[line.formulas] = line.depth


def _argument(goal: Goal, step: ProofStep, depth: int) -> Iterator[Line]:
    goals = RULES[step.rule](goal, *step.arguments) if step.steps else []
    if step.rule == "evident":
        yield _evident(goal, depth)
    elif step.rule == "real_roots":
        yield Line(depth, "By Sturm's theorem, this polynomial is positive throughout the range.")
    elif step.rule == "subdivision":
        pieces = (
            "the range" if step.arguments[0] == 1 else f"{step.arguments[0]} pieces of the range"
        )
        yield Line(depth, f"Interval arithmetic shows it on {pieces}.")
    elif step.rule == "combination":
        yield from _combination(goal, step.arguments, depth)
    elif step.rule == "induction":
        yield from _induction(goal, step, goals, depth)
    elif step.rule == "lemma":
        yield from _side_goals(goals[:1], step.steps, depth)
        yield from _argument(goals[1], step.steps[1], depth)
    elif step.rule == "cases" or (step.rule == "parts" and goal.claim[0] != "or"):
        for below, proof in zip(goals, step.steps):
            is_case = step.rule == "cases"
            yield _line(
                depth, *(("Case {}.", below.premises[-1]) if is_case else ("Show {}.", below.claim))
            )
            yield from _argument(below, proof, depth + 1)
    elif step.rule == "product" and step.steps[0].rule == "evident":
        # Divisions in a row are told as one.
        below, step = goals[1], step.steps[1]
        while step.rule == "product" and step.steps[0].rule == "evident":
            below, step = RULES[step.rule](below, *step.arguments)[1], step.steps[1]
        yield _line(depth, "Dividing out factors of known sign leaves {}.", _tidy(below, step))
        yield from _argument(below, step, depth)
    else:
        yield from _side_goals(goals[:-1], step.steps, depth)
        yield _lead(goal, step, goals, depth)
        yield from _argument(goals[-1], step.steps[-1], depth)


def _best_constant(best: BestConstant) -> Iterator[Line]:
    c = best.constant
    if best.holds_at is not None and best.steps is not None:
        yield Line(0, "It holds for {}.", (f"{c} == {best.holds_at}",))
        yield from _argument(best.holding(best.holds_at), best.steps, 1)
    if best.fails_beyond is not None:
        place = Place(*best.place)
        goals = best.failing(best.fails_beyond, place)
        point = tuple(to_text(("==", *pair)) for pair in place.point)
        where = f" {'near' if place.order else 'at'} {' and '.join(['{}'] * len(point))}" * bool(
            point
        )
        beyond = f"{c} {'<' if best.least else '>'} {best.fails_beyond}"
        yield Line(0, f"It fails for every {{}},{where}.", (beyond, *point))
        yield from _side_goals(goals[:-1], best.failure_steps, 1)
        last = _tidy(goals[-1])
        if place.order:
            sentence = "The derivatives in {} below order {} are 0 there, and the next gives {}."
            yield _line(1, sentence, place.x, place.order, last)
        else:
            yield _line(1, "There {}.", last)
        yield from _argument(goals[-1], best.failure_steps[-1], 1)


def _proof(answer: Proof) -> Iterator[Line]:
    question = answer.question()
    is_split = len(question.parts) > 1
    for part, step in zip(question.parts, answer.certificate):
        if step is None:
            yield Line(0, "Not certified: {} is true by exact evaluation.", (show(part),))
            continue
        goal = question.goal(part)
        if is_split:
            yield _line(0, "Show {}.", goal.claim)
        yield from _argument(goal, step, int(is_split))


def _lines(answer: Proof | BestConstant) -> list[Line]:
    """The argument is told only if the certificate checks, since a file may hold anything."""
    if isinstance(answer, Proof) and not answer.certificate:
        return [Line(0, "It was saved without a certificate, which verify() will look for.")]
    try:
        answer.verify()
    except CertificateError:
        return [Line(0, "Its certificate is wrong, and verify() says why.")]
    lines = _proof(answer) if isinstance(answer, Proof) else _best_constant(answer)
    return list(_without_repeats(lines))


def argument(answer: Proof | BestConstant) -> list[str]:
    return ["  " * (depth + 1) + words.format(*rest) for depth, words, rest in _lines(answer)]


def argument_latex(answer: Proof | BestConstant) -> str:
    """Each line is a paragraph with its own indent, since LaTeX's lists nest only four deep."""
    import sympy

    from ..claims.symbolic.conversion import to_sympy

    def typeset(line: Line) -> str:
        words = [escaped(piece) for piece in line.sentence.split("{}")]
        formulas = [f"${sympy.latex(to_sympy(text))}$" for text in line.formulas]
        text = "".join(a + b for a, b in zip(words, [*formulas, ""]))
        return rf"{{\raggedright\leftskip={1.5 * line.depth:g}em\noindent {text}\par}}"

    headline = str(answer).splitlines()
    has_argument = isinstance(answer, BestConstant) or answer.status == "proved"
    before, _, after = headline[0].partition(answer.claim)
    if answer.assuming:
        middle, _, end = after.rpartition(answer.assuming)
        lines = [Line(0, f"{before}{{}}{middle}{{}}{end}", (answer.claim, answer.assuming))]
    else:
        lines = [Line(0, f"{before}{{}}{after}", (answer.claim,))]
    lines += _lines(answer) if has_argument else [Line(0, text) for text in headline[1:]]
    return "\n".join(map(typeset, lines))
