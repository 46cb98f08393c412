"""A small random call in plain lists, and the same call in forms that must not change its value."""

import math
import random
from dataclasses import dataclass
from fractions import Fraction
from types import SimpleNamespace

import theorytools as tt
from tests.support.cases import as_class, random_levels, random_rows
from tests.support.rule_cases import random_distribution, random_rule
from tests.support.strain import random_names
from theorytools.checkers.rates import NOTIONS


def random_call(rng, truth):
    """A value for every parameter there is. Points, instances and hypotheses are positions.

    A problem's losses are the rows of the class, and its instances the points.
    """
    labels, either = rng.choice(truth.labels), lambda: rng.random() < 0.5
    rows = None
    while rows is None or not (rows or truth.empty):
        blanks = rng.random() < truth.partial
        rows, points = random_rows(rng, labels, truth.functions, truth.points, blanks)
    size = rng.randint(truth.least, truth.most)
    on = {
        "size": size,
        "sample": tuple(rng.choices(range(points), k=size)),
        "tree": random_levels(rng, points, size),
    }
    call = SimpleNamespace(rows=rows, points=points, labels=labels, n=size, rounds=size)
    call.on = on[rng.choice(truth.on)]
    call.comparators = rng.sample(
        range(len(rows)), rng.choice([len(rows)] * 2 + [(len(rows) + 1) // 2])
    )
    call.scale = rng.choice([Fraction(1, 3), Fraction(1, 2), 1, 1, Fraction(3, 2), 2])
    call.p = rng.choice([1, 2, math.inf, math.inf])
    call.center, call.function = (rng.choice(rows) if rows and either() else None for _ in "cf")
    call.rule = random_rule(rng, len(rows), either(), either())
    call.learner = Guesser(rng.random(), labels)
    call.distribution = random_distribution(rng, points) if rng.random() < 0.8 else None
    call.family = [random_distribution(rng, points) for _ in range(3)]
    call.epsilon, call.tolerance = Fraction(rng.randint(5, 50), 101), Fraction(1, 1000)
    call.notion, call.mistakes = rng.choice(NOTIONS), rng.choice([0, 0, 1, 2])
    call.loss = rng.choice(["zero-one", "absolute", "squared"])
    for flag in ("total", "proper", "labelled", "one_sided", "randomized", "realizable"):
        setattr(call, flag, either())
    truth.adjust(call, rng)
    return call


@dataclass(frozen=True)
class Guesser:
    """An arbitrary function of the history and the point."""

    seed: float
    labels: tuple

    def __call__(self, history, x):
        return random.Random(f"{self.seed}{tuple(history)}{x}").choice(self.labels)


class Disguise:
    """A new order and new names for the points and the rows, with repeats, times ``factor``."""

    def __init__(self, call, rng=None, repeat_points=False, factor=1):
        self.call, self.factor = call, factor
        columns, rows = list(range(call.points)), list(range(len(call.rows)))
        self.points, self.hypotheses = list(columns), list(rows)
        if rng is not None:
            columns += rng.choices(columns, k=repeat_points * rng.randint(0, 1))
            rows += rng.choices(rows, k=rng.randint(0, 2)) if rows else []
            rng.shuffle(columns)
            rng.shuffle(rows)
            self.points, self.hypotheses = (random_names(rng, len(old)) for old in (columns, rows))
        self.columns, self.rows = columns, rows
        self.column = dict(zip(self.points, columns)).__getitem__
        self.point = dict(zip(columns, self.points)).__getitem__
        self.hypothesis = dict(zip(rows, self.hypotheses)).__getitem__

    def arguments(self, quantity):
        found = {}
        for name in quantity.parameters:
            value = getattr(self.call, name, "table")
            found[name] = value if value is None else getattr(self, f"_{name}", _same)(value)
        if "problem" in found and "learner" in found:
            found["learner"] = self._rule(self.call.rule)
        return found

    def _scaled(self, y):
        return None if y is None else self.factor * y

    def _row(self, row):
        return tuple(self._scaled(row[x]) for x in self.columns)

    _scale = _epsilon = _tolerance = _scaled
    _center = _function = _row

    def _table(self):
        return [self._row(self.call.rows[i]) for i in self.rows]

    def _F(self, _):
        F = as_class(self._table(), len(self.points), list(map(self._scaled, self.call.labels)))
        return tt.FunctionClass(list(F), self.points, labels=F.labels)

    def _problem(self, _):
        chosen = [h for h, i in zip(self.hypotheses, self.rows) if i in self.call.comparators]
        return tt.LearningProblem(self._table(), self.hypotheses, self.points, chosen)

    def _on(self, on):
        if isinstance(on, list):
            return tt.Tree(on).map(self.point)
        return on if isinstance(on, int) else list(map(self.point, on))

    def _distribution(self, D):
        shares = [Fraction(D[x], self.columns.count(x)) for x in self.columns]
        return dict(zip(self.points, shares))

    def _perturbations(self, near):
        return {self.point(x): set(map(self.point, others)) for x, others in near.items()}

    def _family(self, family):
        return list(map(self._distribution, family))

    def _rule(self, inner):
        if isinstance(inner, list):  # the penalties r_0, r_1, ... of each row
            named = list(zip(self.hypotheses, self.rows))
            named = [(h, i) for h, i in named if i in self.call.comparators]
            penalties = [{h: self._scaled(r[i]) for h, i in named} for r in inner]
            return tt.rules.regularized_erm(self._problem(None), penalties)

        def rule(sample):
            output = inner(tuple(map(self.column, sample)))
            if isinstance(output, dict):
                return {self.hypothesis(row): p for row, p in output.items()}
            return self.hypothesis(output)

        return tt.rules.symmetric(rule) if hasattr(inner, "symmetric") else rule

    def _learner(self, guess):
        label = {self._scaled(y): y for y in self.call.labels}
        return SimpleNamespace(
            start=(),
            predict=lambda state, x: self._scaled(guess(state, self.column(x))),
            update=lambda state, x, y: (*state, (self.column(x), label[y])),
        )


def _same(value):
    return value
