"""The facts about elementary functions that a proof may cite.

Each takes expressions, and gives its conclusion and then its conditions. It is true wherever all of
those have values and the conditions hold.
"""

from collections.abc import Callable

from .expressions import Expression, free, unused

Statement = tuple[Expression, ...]


def _choose(n: Expression, k: Expression, less: int = 0, fewer: int = 0) -> Expression:
    return "binomial", ("-", n, less), ("-", k, fewer)


def _binomial_theorem(relation: str, n: Expression, x: Expression, last: Expression) -> Statement:
    i = unused(free(n, x))
    total = "sum", i, 0, last, ("*", ("binomial", n, i), ("^", x, i))
    # The sum may be empty and leave n unread, so the factorial is there to make n whole.
    conditions = (">=", x, 0), (">", ("factorial", n), 0)
    return (relation, total, ("^", ("+", 1, x), n)), *conditions


FACTS: dict[str, Callable[..., Statement]] = {
    "the tangent of exp": lambda a: ((">=", ("exp", a), ("+", 1, a)),),
    "the tangent of log": lambda a: (("<=", ("log", a), ("-", a, 1)),),
    "the monotonicity of log": lambda a, b: (("<=", ("log", a), ("log", b)), ("<=", a, b)),
    "the monotonicity of powers": lambda a, b, k: (
        ("<=", ("^", a, k), ("^", b, k)),
        *(("<=", 0, a), ("<=", a, b), (">", k, 0)),
    ),
    "the monotonicity of floor": lambda a, b: (("<=", ("floor", a), ("floor", b)), ("<=", a, b)),
    "rounding down": lambda a: (("<=", ("floor", a), a),),
    "the error of rounding": lambda a: (("<", a, ("+", ("floor", a), 1)),),
    "the definition of abs": lambda a: ((">=", ("abs", a), a),),
    "Pascal's rule": lambda n, k: (
        ("==", _choose(n, k), ("+", _choose(n, k, 1), _choose(n, k, 1, 1))),
    ),
    "the ratio of binomials in a row": lambda n, k: (
        ("==", ("*", k, _choose(n, k)), ("*", ("+", ("-", n, k), 1), _choose(n, k, 0, 1))),
    ),
    "the ratio of binomials in a column": lambda n, k: (
        ("==", ("*", ("-", n, k), _choose(n, k)), ("*", n, _choose(n, k, 1))),
    ),
    "the ratio of binomials on a diagonal": lambda n, k: (
        ("==", ("*", k, _choose(n, k)), ("*", n, _choose(n, k, 1, 1))),
    ),
    "counting subsets": lambda n, k: ((">=", ("binomial", n, k), 1), ("<=", 0, k), ("<=", k, n)),
    "the binomial theorem": lambda n, x, last: (
        *_binomial_theorem("==", n, x, last),
        (">=", last, n),
    ),
    "part of the binomial theorem": lambda n, x, last: _binomial_theorem("<=", n, x, last),
}
