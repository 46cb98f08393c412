"""True inequalities from the literature on concentration and online learning.

Each row is a claim, its premises and its whole variables. They are model-collected from memory, and
each was checked numerically. ``HELD_OUT`` was fixed before the calculus rules were designed.
"""

REGRET_PROOFS = [
    ("(exp(x) + exp(-x))/2 <= exp(x^2/2)", None, ""),
    ("exp(-x) <= 1 - x + x^2/2", "x >= 0", ""),
    ("exp(x) <= 1 + x + x^2", "x <= 1", ""),
    ("exp(x) <= 1 + (exp(1) - 1)*x", "0 <= x <= 1", ""),
    ("log(1 + x) >= x - x^2", "x >= -1/2", ""),
    ("-log(1 - x) <= x + x^2", "0 <= x <= 1/2", ""),
    ("(1 + x)*log(1 + x) - x >= x^2/(2 + 2*x/3)", "x >= 0", ""),
    ("log(1 - p + p*exp(x)) <= p*x + x^2/8", "0 <= p <= 1", ""),
    ("p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 2*(p - q)^2", "0 < p < 1 and 0 < q < 1", ""),
    ("a/x + b*x >= 2*sqrt(a*b)", "a > 0 and b > 0 and x > 0", ""),
    ("binomial(2*n, n) <= 4^n/sqrt(3*n + 1)", "n >= 1", "n"),
]

HELD_OUT = [
    ("log(1 + x) >= 2*x/(2 + x)", "x >= 0", ""),
    ("log(1 + x) <= x/sqrt(1 + x)", "x >= 0", ""),
    ("(1 - x)*log(1 - x) >= -x + x^2/2", "0 <= x < 1", ""),
    ("(1 + x)*log(1 + x) - x >= x^2/3", "0 <= x <= 1", ""),
    ("exp(x) - x - 1 <= x^2/(2*(1 - x/3))", "0 <= x < 3", ""),
    ("-log(1 - x) - x <= x^2/(2*(1 - x))", "0 <= x < 1", ""),
    ("exp(-x)/sqrt(1 - 2*x) <= exp(2*x^2)", "-1/4 <= x <= 1/4", ""),
    ("1 + x - sqrt(1 + 2*x) >= x^2/(2*(1 + x))", "x >= 0", ""),
    ("exp(x) <= x + exp(x^2)", None, ""),
    ("exp(x) <= 1 + x + (e - 2)*x^2", "x <= 1", ""),
    ("1 - exp(-x) >= x/(1 + x)", "x > -1", ""),
    ("exp(-x) <= 1 - x/2", "0 <= x <= 3/2", ""),
    ("1 - x >= exp(-2*x)", "0 <= x <= 3/4", ""),
    ("x*log(x) >= -1/e", "x > 0", ""),
    ("log(x) <= 2*sqrt(x)/e", "x > 0", ""),
    ("-p*log(p) - (1 - p)*log(1 - p) <= log(2)", "0 < p < 1", ""),
    ("-p*log(p) - (1 - p)*log(1 - p) <= 2*log(2)*sqrt(p*(1 - p))", "0 < p < 1", ""),
    ("-log(1 - 4*x^2)/2 <= 8*log(4/3)*x^2", "0 <= x <= 1/4", ""),
    ("log(1 + exp(x)) <= log(2) + x/2 + x^2/8", None, ""),
    ("log(1/b) <= (1 - b^2)/(2*b)", "0 < b <= 1", ""),
    ("exp(s*x) <= 1 + (exp(s) - 1)*x", "0 <= x <= 1", ""),
    ("(1 - t)^x <= 1 - t*x", "0 <= x <= 1 and 0 <= t < 1", ""),
    ("x*y <= x*log(x) - x + exp(y)", "x > 0", ""),
    (
        "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) <= (p - q)^2/(q*(1 - q))",
        "0 < p < 1 and 0 < q < 1",
        "",
    ),
    ("p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= (p - q)^2/(2*q)", "0 < p < q < 1", ""),
    ("x <= a + b^2 + b*sqrt(a)", "a >= 0 and b >= 0 and x >= 0 and x <= a + b*sqrt(x)", ""),
    ("b/sqrt(a + b) <= 2*(sqrt(a + b) - sqrt(a))", "a >= 0 and b > 0", ""),
    ("factorial(n) >= (n/e)^n", "n >= 1", "n"),
    ("binomial(2*n, n) >= 4^n/(2*sqrt(n))", "n >= 1", "n"),
    ("Sum(1/i^2, (i, 1, n)) <= 2 - 1/n", "n >= 1", "n"),
]
