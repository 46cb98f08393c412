"""Varied calls to every quantity, and ways to disturb a search or its evidence."""

import sys
from collections.abc import Mapping
from contextlib import contextmanager
from dataclasses import fields, is_dataclass, replace
from fractions import Fraction
from itertools import count, repeat

import pytest

import theorytools as tt
from tests.support.cases import BINARY, MANY, as_class, random_levels, random_rows
from tests.support.rule_cases import random_distribution, random_rule
from theorytools.checkers.rates import NOTIONS
from theorytools.core.run import Run, Stop

HUGE = (-(10**20), 0, 1, 2**62)


def random_names(rng, count):
    """Names that a position cannot stand in for, some of which are false or cannot be sorted."""
    return rng.sample(
        [None, "", "x", (), (0, 1), -1, 0, 1, Fraction(1, 2), *range(2, count)], count
    )


def random_class(rng, functions, points):
    values = rng.choice([*BINARY, *BINARY, *MANY, HUGE, ("no", "yes"), ("a", (0, 1), 2)])
    rows, points = random_rows(rng, values, functions, points, rng.random() < 0.2)
    F = as_class(rows, points, values if rng.random() < 0.5 else None)
    names = random_names(rng, len(F)) if rng.random() < 0.3 else None
    return tt.FunctionClass(list(F), random_names(rng, points), names, F.labels)


def random_problem(rng):
    rows, points = random_rows(rng, rng.choice([*BINARY, *MANY, HUGE]), 4, 3)
    rows = rows or [(0,) * points]
    hypotheses = random_names(rng, len(rows))
    return tt.LearningProblem(
        rows, hypotheses, random_names(rng, points), rng.choices(hypotheses, k=4)
    )


def _named_rule(rng, P):
    inner = random_rule(rng, len(P.hypotheses), rng.random() < 0.5, rng.random() < 0.5)

    def rule(sample):
        output = inner(tuple(map(P.column, sample)))
        if isinstance(output, dict):
            return {P.hypotheses[row]: p for row, p in output.items()}
        return P.hypotheses[output]

    return tt.rules.symmetric(rule) if hasattr(inner, "symmetric") else rule


def _choices(rng, F, P, most):
    """For each parameter, a function that draws an argument."""
    k, points, either = len(P.instances), len(F.points), lambda: rng.random() < 0.5
    size = rng.randint(0, most)
    tree = tt.Tree(random_levels(rng, points, size)).map(F.points.__getitem__)
    return {
        "F": lambda: F,
        "problem": lambda: P,
        "on": lambda: rng.choice([size, rng.choices(F.points, k=size + 1), tree]),
        "scale": lambda: rng.choice([0, "1/3", "1/2", 1, 1, 2, "sqrt(1/2)", "sqrt(2)"]),
        "p": lambda: rng.choice([1, 2, "inf"]),
        "center": lambda: rng.choice([*F, rng.choices(F.labels or [0], k=points)]),
        "function": lambda: rng.choice([*F, None]),
        "rule": lambda: rng.choice(
            [
                tt.rules.erm(P, rng.choice(["first", "uniform"])),
                tt.rules.gibbs(P, 1),
                _named_rule(rng, P),
            ]
        ),
        "learner": lambda: rng.choice(["halving", "soa", "hedge", "follow_the_leader"]),
        "distribution": lambda: random_distribution(rng, k),
        "family": lambda: [random_distribution(rng, k) for _ in range(3)],
        "epsilon": lambda: Fraction(rng.randint(2, 9), 19) * (tt.loss_spread(P) or 1),
        "tolerance": lambda: Fraction(1, 500) * (tt.loss_spread(P) or 1),
        "notion": lambda: rng.choice(NOTIONS),
        "loss": lambda: rng.choice(["zero-one", "absolute", "squared"]),
        "sets": lambda: [rng.sample(F.labels, min(2, len(F.labels))) for _ in range(3)],
        "order": lambda: rng.choice(["adaptive", "announced", rng.choices(F.points, k=size)]),
        "mistakes": lambda: rng.randint(0, 2),
        "k": lambda: rng.randint(1, 2),
        "perturbations": lambda: {x: {x, rng.choice(F.points)} for x in F.points},
        **dict.fromkeys(["n", "rounds"], lambda: size),
        **dict.fromkeys(["total", "proper", "labelled", "one_sided"], either),
        **dict.fromkeys(["randomized", "realizable"], either),
    }


def random_arguments(rng, quantity, functions=8, points=3, most=3, F=None):
    """Arguments of the right types. The quantity may still refuse them."""
    F = random_class(rng, functions, points) if F is None else F
    choices, arguments = _choices(rng, F, random_problem(rng), most), {}
    for name, parameter in quantity.parameters.items():
        if parameter.default is parameter.empty or name == "tolerance" or rng.random() < 0.5:
            arguments[name] = choices[name]()
    return arguments


@contextmanager
def short_slices(budget):
    """Make every kernel pause after this much work."""

    def budgets(run, first=None):
        for _ in repeat(None):
            yield budget
            run.tick()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Run, "budgets", budgets)
        for name, module in list(sys.modules.items()):
            if name.startswith("theorytools.") and "FIRST_BUDGET" in vars(module):
                patch.setattr(module, "FIRST_BUDGET", budget)
        patch.setattr("theorytools.runtime.parallel.ALONE_SECONDS", -1)
        yield


@contextmanager
def time_up_at(tick):
    """Let time run out at this tick. Gives a counter of the ticks."""
    ticks = count()

    def counted(run):
        if next(ticks) >= tick:
            raise Stop

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Run, "tick", counted)
        yield ticks


def changed(rng, value):
    """The value with one part of it altered, dropped, repeated or moved."""
    if rng.random() < 0.04:
        return rng.choice([None, (), 0, -1, {}, "", 0.5, float("nan"), tt.Interval(-1, 2)])
    if isinstance(value, tt.Tree):
        levels = [list(level) for level in value.levels]
        if not levels or rng.random() < 0.3:
            below = rng.choice([value, value.left]) if levels else value
            return rng.choice([below, tt.Tree.join(rng.choice([*value.image, 0]), value, value)])
        level = rng.choice(levels)
        level[rng.randrange(len(level))] = changed(rng, rng.choice([*value.image]))
        return tt.Tree(levels)
    if isinstance(value, tt.MistakeTree):
        children = dict(value.children)
        return rng.choice(
            [
                tt.MistakeTree(value.point, changed(rng, children)),
                tt.MistakeTree(changed(rng, value.point), children),
                tt.MistakeTree(value.point, dict.fromkeys(children or (0, 1), value)),
            ]
        )
    if isinstance(value, tt.FunctionClass):
        return tt.FunctionClass(changed(rng, tuple(value)), value.points)
    if isinstance(value, tt.LearningProblem):
        return tt.LearningProblem(changed(rng, value.losses), comparators=value.comparators)
    if is_dataclass(value) and fields(value):
        name = rng.choice(fields(value)).name
        return replace(value, **{name: changed(rng, getattr(value, name))})
    if isinstance(value, Mapping):
        return dict(changed(rng, tuple(value.items())))
    if isinstance(value, frozenset):
        return frozenset(changed(rng, tuple(value)))
    if isinstance(value, tuple | list) and value:
        parts, i, j = list(value), rng.randrange(len(value)), rng.randrange(len(value))
        kind = rng.choices(["alter", "drop", "repeat", "swap", "copy"], [5, 1, 1, 1, 1])[0]
        parts[i : i + 1] = {
            "alter": lambda: [changed(rng, value[i])],
            "drop": list,
            "repeat": lambda: [value[i], value[j]],
        }.get(kind, lambda: [value[j]])()
        if kind == "swap":
            parts[j] = value[i]
        return tuple(parts)
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | Fraction):
        return rng.choice([value + 1, value - 1, value - 1, -value, 0, Fraction(value, 2)])
    if isinstance(value, str):
        return value[: rng.randint(0, len(value))]
    return rng.choice([0, 1, (0,), ((0, 0),)])
