"""The truth of a relation between numbers at a point, in 120-digit floating point."""

import re

import mpmath

mp = mpmath.mp.clone()
mp.dps = 120
NAMES = {name: getattr(mp, name) for name in ("e", "exp", "floor", "binomial", "factorial", "mpf")}


def _real(value):
    if not isinstance(value, mp.mpf) or not mp.isfinite(value):
        raise ArithmeticError("no real value")
    return value


NAMES |= {"log": lambda x: _real(mp.log(x)), "sqrt": lambda x: _real(mp.sqrt(x))}


def value(text, point):
    """Raises ``ArithmeticError`` where there is no real value."""
    text = re.sub(r"\b\d+\b", r"mpf(\g<0>)", text).replace("^", "**")
    text = re.sub(r"Sum\((.*), \(i, (.*?), (.*?)\)\)", r"total(lambda i: \1, \2, \3)", text)
    names = {x: mp.mpf(v.numerator) / v.denominator for x, v in point.items()}
    names["total"] = lambda f, a, b: mp.fsum(f(mp.mpf(i)) for i in range(int(a), int(b) + 1))
    found = eval(text, NAMES | names)
    return found if isinstance(found, bool) else _real(found)


def slack(claim, point):
    """How far an inequality is from failing. It is 0 if only rounding tells the sides apart."""
    left, sign, right = re.split("([<>]=?)", claim)
    a, b = value(left, point), value(right, point)
    if abs(a - b) <= mp.mpf(10) ** -100 * (abs(a) + abs(b)):
        return 0
    return b - a if "<" in sign else a - b
