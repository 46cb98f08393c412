"""Writers for the Rademacher complexities and minimax regret, which share checkers/positions.lean.

Our own positions are shifted, and leave out comparators that cannot win. Lean's hold each score in
full, which needs no argument, so they are listed again here with the same strategies.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from operator import add
from typing import Any

from ..checkers.covering import On
from ..checkers.rademacher import expected_best
from ..core.function_class import FunctionClass
from ..core.numbers import Rational
from ..core.problem import LearningProblem
from ..core.result import Result
from ..core.tree import Tree
from .document import MOST_CELLS, Bounds, Fact, Theorem
from .syntax import NotExportable, lines, rows, term

Step = Callable[[int, int, list[Rational]], tuple[Rational, str]]
"""From the round, our number for a position and the bound after each move: a bound and a plan."""


def _positions(
    theorem: Theorem,
    gains: Sequence[Sequence[Rational]],
    rounds: int,
    step: Step,
    plan_type: str,
    after: Callable[[int, int, int], int] = lambda t, ours, move: 0,
) -> str:
    """The arguments ``start rest`` of a checker. Move k adds ``gains[k]`` to the scores."""
    layers: list[dict[tuple[Rational, ...], int]] = [{(0,) * len(gains[0]): 0}]
    for t in range(rounds):
        # Play depends on the scores alone, so any of our positions that has them will do.
        layers.append({})
        for scores, ours in layers[t].items():
            for move, gain in enumerate(gains):
                layers[-1].setdefault(tuple(map(add, scores, gain)), after(t, ours, move))
            if (sum(map(len, layers))) * len(scores) > MOST_CELLS:
                raise NotExportable(f"a game of {rounds} rounds", "it has too many positions")
    bounds = [max(scores) for scores in layers[-1]]
    texts = [[f"⟨{term(list(s))}, {term(max(s))}, default, []⟩" for s in layers[-1]]]
    for t in reversed(range(rounds)):
        number = {scores: i for i, scores in enumerate(layers[t + 1])}
        later, bounds = bounds, []
        texts.append([])
        for scores, ours in layers[t].items():
            links = [number[tuple(map(add, scores, gain))] for gain in gains]
            bound, plan = step(t, ours, [later[i] for i in links])
            bounds.append(bound)
            texts[-1].append(f"⟨{term(list(scores))}, {term(bound)}, {plan}, {term(links)}⟩")
    start = theorem.data("start", f"Position {plan_type}", texts.pop()[0])
    rest = lines(map(lines, reversed(texts)))
    return f"{start} {theorem.data('positions', f'List (List (Position {plan_type}))', rest)}"


def sequential_rademacher_complexity(
    theorem: Theorem, result: Result[Rational], F: FunctionClass, on: On, total: bool
) -> Bounds:
    return _rademacher(theorem, result, F, on, total, trees=True)


def rademacher_complexity(
    theorem: Theorem, result: Result[Rational], F: FunctionClass, on: On, total: bool
) -> Bounds:
    return _rademacher(theorem, result, F, on, total, trees=False)


def _rademacher(
    theorem: Theorem, result: Result[Rational], F: FunctionClass, on: On, total: bool, trees: bool
) -> Bounds:
    theorem.use("definitions/rademacher")
    n = on if isinstance(on, int) else on.depth if isinstance(on, Tree) else len(on)
    per, decide = 1 if total else n, theorem.decide
    arguments = f"{theorem.real_class(F)} {n} {per}"

    def listed(z: Tree | Sequence[Any]) -> str:
        if isinstance(z, Tree):
            return theorem.levels(z.map(F.column))
        return f"(fun t => List.getD {term([F.column(x) for x in z])} t 0)"

    if not isinstance(on, int):
        tree = listed(on) if isinstance(on, Tree) else f"constant {listed(on)}"
        z = theorem.given("z", f"Tree (Fin {len(F.points)})", tree)
        value = Fact(result.lower, decide) if result.exact else None
        return Bounds(f"rademacher {arguments} {z} =", None, value)
    holds = f"{'RademacherOfTree' if trees else 'RademacherOfSample'} {arguments}"
    if (witness := result.witness) is None:
        return Bounds(holds, True)
    reached = expected_best(F, witness if isinstance(witness, Tree) else Tree.constant(witness))
    if trees and not isinstance(witness, Tree):
        witness = Tree.constant(witness)
    attained = Fact(Fraction(reached, per), f"⟨{listed(witness)}, {decide}⟩")
    if result.proof is None:
        return Bounds(holds, True, attained)
    theorem.use("checkers/rademacher")
    if trees:
        gains = [[sign * y for y in column] for column in zip(*F) for sign in (-1, 1)]
        positions = _positions(theorem, gains, n, _best_point, "Unit")
        proof = f"Rademacher.trees {positions} {decide} {decide}"
    else:
        proof = f"Rademacher.samples {term(result.upper * per * 2**n)} {decide} {decide}"
    return Bounds(holds, True, attained, Fact(result.upper, proof))


def _best_point(t: int, ours: int, later: list[Rational]) -> tuple[Rational, str]:
    return max(map(add, later[::2], later[1::2])), "()"


def loss_table(theorem: Theorem, problem: LearningProblem) -> str:
    theorem.use("definitions/regret")
    a, b = len(problem.hypotheses), len(problem.instances)
    names = f"Rows: {problem.hypotheses!r}", f"Columns: {problem.instances!r}"
    table = f"lossTable {a} {b} {rows(problem.losses)}"
    return theorem.given("loss", f"Fin {a} → Fin {b} → Rat", table, *names)


def minimax_regret(
    theorem: Theorem,
    result: Result[Rational],
    problem: LearningProblem,
    rounds: int,
    randomized: bool,
    total: bool,
) -> Bounds:
    losses, per, decide = problem.losses, 1 if total else rounds, theorem.decide
    comparators = [problem.row(h) for h in problem.comparators]
    name = loss_table(theorem, problem)
    holds = f"RegretAtMost {name} {term(comparators)} {term(bool(randomized))} {rounds} {per}"
    if (strategies := result.witness) is None:
        return Bounds(holds, False)

    def mixture(play: Any, names: Sequence[Any]) -> list[tuple[int, Rational]]:
        weights = play if isinstance(play, Mapping) else {play: 1}
        return [(names.index(outcome), p) for outcome, p in weights.items() if p]

    def learner(t: int, ours: int, later: list[Rational]) -> tuple[Rational, str]:
        q = mixture(strategies.learner[t][ours], problem.hypotheses)
        return max(w + sum(p * losses[h][z] for h, p in q) for z, w in enumerate(later)), term(q)

    def adversary(t: int, ours: int, later: list[Rational]) -> tuple[Rational, str]:
        if not randomized:
            return min(max(map(add, row, later)) for row in losses), "[]"
        q = mixture(strategies.adversary[t][ours], problem.instances)
        return min(sum(p * (row[z] + later[z]) for z, p in q) for row in losses), term(q)

    def proof(step: Step, outcomes: int) -> str:
        gains = [[-losses[h][z] for h in comparators] for z in range(len(problem.instances))]
        plan_type, after = f"(List (Fin {outcomes} × Rat))", strategies.positions.after
        positions = _positions(
            theorem, gains, rounds, step, plan_type, lambda t, i, z: after[t][i][z]
        )
        return f"Regret.{step.__name__} {positions} {decide} {decide}"

    theorem.use("checkers/regret")
    upper = Fact(result.upper, proof(learner, len(losses)))
    return Bounds(holds, False, upper, Fact(result.lower, proof(adversary, len(losses[0]))))
