"""An object of each kind that can be shown, small and large."""

import math
from fractions import Fraction
from functools import cache

import theorytools as tt
from theorytools.display.curves import curve

AWKWARD = ["x_1 & <b>%", "=1+1", "$a^2$ \\{#~}", "[é α 中]", ("t", -1), -2]


def awkward_class():
    rows = [[0, 1, tt.STAR, Fraction(-1, 2), "<i>", 10**30], ["-a", 1, 0, 0, "a&b", 1]]
    return tt.FunctionClass(rows, AWKWARD, ["*f_1", "g%"])


def _rate():
    problem = tt.LearningProblem([[0, 1], [1, 0]])
    rule = tt.rules.erm(problem)
    rates = {"excess risk": lambda n: tt.excess_risk.solve(problem, rule, n)}
    return curve(range(1, 7), rates, {"1/sqrt(4n)": lambda n: (4 * n) ** -0.5})


def waves():
    """Real values that are no short fractions, with long names."""
    points = ["sepal length", "sepal width", "petal length"]
    rows = [[math.sin((k + 1) * (x + 2)) for x in range(3)] for k in range(12)]
    return tt.FunctionClass(rows, points, [f"random forest, depth {k}" for k in range(12)])


def with_formulas():
    names = [rf"$h_{{\theta_{k}}}$" for k in range(4)]
    return tt.FunctionClass(list(tt.classes.thresholds(3)), ["$x_1$", "$x_2$", "$x_3$"], names)


@tt.define.tree
def three_ways_specimen(points, labels):
    for x in points:
        yield [({x: y}, 1 + y) for y in labels]


@tt.define.shattering
def pairs_specimen(points, labels):
    for x in points[1:]:
        yield [{x - 1: 0, x: 0}, {x: 1}]


_APPLE = tt.define.protocol(
    "apple_specimen",
    actions=(0, 1),
    loss=lambda a, y: a != y,
    feedback=lambda a, y: y if a else None,
)


def _solved(quantity, *arguments, **keywords):
    return lambda: getattr(tt, quantity).solve(*(make() for make in arguments), **keywords)


def _entry(name, *arguments):
    return lambda: getattr(tt.classes, name)(*arguments)


LINE, LONG = _entry("thresholds", 7), _entry("thresholds", 300)
REAL = _entry("monotone", 3, 2)
Z = tt.Tree([[3], [1, 5], [0, 2, 4, 6]])
SMALL_Z = tt.Tree([[1], [0, 2], [0, 1, 1, 2]])
NAMED_Z = tt.Tree([["sepal width"], ["sepal length", "petal length"]])
DEEP_Z = tt.Tree.from_function(7, lambda signs: sum(signs) % 7)

# Each is a way to make the object, and the options to show it with.
SPECIMENS = {
    "class": (LINE, {}),
    "class-large": (LONG, {}),
    "class-awkward": (awkward_class, {}),
    "class-empty": (lambda: tt.FunctionClass([], points=2), {}),
    "graph": (_entry("intervals", 4), {"kind": "graph"}),
    "graph-many-valued": (_entry("hexagon"), {"kind": "graph"}),
    "graph-large": (_entry("cube", 6), {"kind": "graph"}),
    "plane": (lambda: tt.vc_dimension.solve(tt.classes.boxes([(0, 1), (1, 0), (2, 0.5)])), {}),
    "tree": (lambda: Z, {}),
    "tree-empty": (lambda: tt.Tree([]), {}),
    "tree-deep": (lambda: tt.Tree.constant(range(50)), {}),
    "mistake-tree": (
        lambda: tt.MistakeTree("x", {0: None, "a_b": tt.MistakeTree(-1, {0: None, 2: None})}),
        {},
    ),
    "problem": (
        lambda: tt.LearningProblem([[0, 1], [1, 0], ["1/2", "1/2"]], "abc", comparators="ab"),
        {},
    ),
    "shattered-tree": (_solved("littlestone_dimension", LINE), {}),
    "shattered-tree-4": (_solved("littlestone_dimension", _entry("intervals", 7)), {}),
    "shattered-tree-large": (_solved("littlestone_dimension", LONG), {}),
    "shattered-set": (_solved("vc_dimension", _entry("intervals", 4)), {}),
    "shattered-set-large": (_solved("vc_dimension", _entry("random", 60, 40)), {}),
    "fat-tree": (_solved("sequential_fat_shattering_dimension", REAL, scale=1), {}),
    "fat-set": (_solved("fat_shattering_dimension", REAL, scale=1), {}),
    "multiclass-tree": (_solved("multiclass_littlestone_dimension", REAL), {}),
    "star": (_solved("star_number", _entry("intervals", 3)), {}),
    "teacher": (_solved("teaching_dimension", LINE), {}),
    "zero-cover": (_solved("zero_cover_number", _entry("thresholds", 3), on=SMALL_Z), {}),
    "zero-cover-large": (_solved("zero_cover_number", _entry("intervals", 7), on=DEEP_Z), {}),
    "weak-packing": (_solved("weak_packing_number", REAL, on=SMALL_Z, scale=1), {}),
    "strong-packing": (_solved("strong_packing_number", REAL, on=SMALL_Z, scale=1), {}),
    "packing": (_solved("packing_number", REAL, on=[0, 2], scale=1), {}),
    "strategy": (
        _solved("littlestone_dimension", _entry("thresholds", 3), certify=True),
        {"kind": "proof"},
    ),
    "game": (
        _solved("minimax_regret", lambda: tt.LearningProblem([[0, 1], [1, 0]], "ab"), rounds=3),
        {},
    ),
    "supervised-game": (
        _solved("minimax_supervised_regret", _entry("singletons", 2), rounds=2),
        {},
    ),
    "record": (
        _solved("disambiguated_vc_dimension", lambda: tt.FunctionClass(["0*1", "*10", "11*"])),
        {},
    ),
    "cover": (_solved("sequential_covering_number", REAL, on=SMALL_Z, scale="1/2"), {}),
    "cover-sample": (_solved("covering_number", REAL, on=[0, 2], scale="1/2"), {}),
    "profile": (
        lambda: tt.sequential_fat_shattering_dimension.profile(tt.classes.monotone(3, 4)),
        {},
    ),
    "profile-roots": (
        lambda: tt.packing_number.profile(tt.classes.lipschitz(3, 4), [0, 1, 2], p=2),
        {},
    ),
    "verdict": (lambda: tt.check("ldim <= vc", over=tt.spaces.classes(max_points=3)), {}),
    "optimum": (lambda: tt.maximize("size", tt.spaces.classes(points=3), where="vc <= 1"), {}),
    "rate-log": (
        lambda: curve(
            [16, 64, 256, 1024, 4096],
            {"rate": lambda n: Fraction(1, n), "slow": [0, 0.2, 0.1, 0.05, 0.03]},
            {"1/n": lambda n: 1 / n},
            log="xy",
        ),
        {},
    ),
    "rate": (_rate, {}),
    "real-class": (waves, {}),
    "real-fat-tree": (_solved("sequential_fat_shattering_dimension", waves, scale=0.1), {}),
    "real-fat-set": (_solved("fat_shattering_dimension", waves, scale=0.3), {}),
    "real-cover": (_solved("sequential_covering_number", waves, on=NAMED_Z, scale=0.6), {}),
    "real-packing": (_solved("weak_packing_number", waves, on=NAMED_Z, scale=0.9), {}),
    "real-rademacher": (lambda: tt.sequential_rademacher_complexity.solve(waves(), 2), {}),
    "formulas": (_solved("littlestone_dimension", with_formulas), {"math": True}),
    "protocol": (lambda: _APPLE.solve(tt.classes.singletons(3), rounds=3), {}),
    "protocol-random": (
        lambda: _APPLE.solve(tt.classes.singletons(3), rounds=2, randomized=True),
        {},
    ),
    "protocol-learner": (
        lambda: _APPLE.solve(tt.classes.singletons(3), rounds=3, certify=True),
        {"kind": "proof"},
    ),
    "defined-set": (lambda: pairs_specimen.solve(tt.classes.intervals(4)), {}),
    "verdict-real": (lambda: tt.check("seq_fat(a) < fat(a)", waves(), a=[0.3]), {}),
    "defined-tree": (
        lambda: three_ways_specimen.solve(tt.FunctionClass(["00", "01", "10", "21", "22", "20"])),
        {},
    ),
}


@cache
def specimen(name):
    make, options = SPECIMENS[name]
    return make(), options
