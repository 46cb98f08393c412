"""The rates of a rule, by summing or maximising over every sequence.

``losses[h][z]`` is a table, instances and hypotheses are positions, and a rule returns a position
or a mapping from positions to probabilities.
"""

from fractions import Fraction
from itertools import product
from math import prod


class Definitions:
    def __init__(self, losses, rule, n, comparators=None):
        self.losses, self.rule, self.n = losses, rule, n
        self.Z = range(len(losses[0]))
        self.H = range(len(losses)) if comparators is None else comparators
        self.samples = list(product(self.Z, repeat=n))

    def loss(self, S, z):
        output = self.rule(S)
        output = output if isinstance(output, dict) else {output: 1}
        return sum(p * self.losses[h][z] for h, p in output.items())

    def E(self, D, f):
        return sum(prod(D[z] for z in S) * f(S) for S in self.samples)

    def mean(self, f):
        return sum(f(i) for i in range(self.n)) / Fraction(self.n)

    def replace(self, S, i, new, z):
        return self.loss((*S[:i], new, *S[i + 1 :]), z) - self.loss(S, z)

    def remove(self, S, i, z):
        return self.loss(S[:i] + S[i + 1 :], z) - self.loss(S, z)

    def stability(self, notion, D=None):
        samples, Z, positions = self.samples, self.Z, range(self.n)
        E, mean, replace, remove = self.E, self.mean, self.replace, self.remove
        return {
            "uniform-ro": lambda: max(
                mean(lambda i, S=S, T=T, z=z: abs(replace(S, i, T[i], z)))
                for S, T, z in product(samples, samples, Z)
            ),
            "average-ro": lambda: abs(
                mean(lambda i: E(D, lambda S: E(D, lambda T: replace(S, i, T[i], T[i]))))
            ),
            "strongly-uniform-ro": lambda: max(
                abs(replace(*case)) for case in product(samples, positions, Z, Z)
            ),
            "uniform": lambda: max(abs(remove(*case)) for case in product(samples, positions, Z)),
            "uniform-loo": lambda: max(abs(remove(S, i, S[i])) for S in samples for i in positions),
            "online": lambda: max(abs(remove(S, self.n - 1, S[-1])) for S in samples),
            "all-i-loo": lambda: max(
                E(D, lambda S, i=i: abs(remove(S, i, S[i]))) for i in positions
            ),
            "loo": lambda: mean(lambda i: E(D, lambda S: abs(remove(S, i, S[i])))),
            "mean-loo": lambda: E(D, lambda S: abs(mean(lambda i: remove(S, i, S[i])))),
            "on-average-loo": lambda: abs(mean(lambda i: E(D, lambda S: remove(S, i, S[i])))),
        }[notion]()

    def risk(self, D, h):
        return sum(D[z] * self.losses[h][z] for z in self.Z)

    def empirical(self, S, h):
        return self.mean(lambda i: self.losses[h][S[i]])

    def rule_risk(self, D, S):
        return sum(D[z] * self.loss(S, z) for z in self.Z)

    def rule_empirical(self, S):
        return self.mean(lambda i: self.loss(S, S[i]))

    def best(self, D):
        return min(self.risk(D, h) for h in self.H)

    def best_empirical(self, S):
        return min(self.empirical(S, h) for h in self.H)

    def excess_risk(self, D):
        return self.E(D, lambda S: self.rule_risk(D, S) - self.best(D))

    def generalization_gap(self, D):
        return self.E(D, lambda S: abs(self.rule_risk(D, S) - self.rule_empirical(S)))

    def on_average_generalization_gap(self, D):
        return abs(self.E(D, lambda S: self.rule_risk(D, S) - self.rule_empirical(S)))

    def aerm_gap(self, D):
        return self.E(D, lambda S: self.rule_empirical(S) - self.best_empirical(S))

    def always_aerm_gap(self, D=None):
        return max(self.rule_empirical(S) - self.best_empirical(S) for S in self.samples)

    def uniform_convergence(self, D, size=abs):
        return self.E(
            D, lambda S: max(size(self.risk(D, h) - self.empirical(S, h)) for h in self.H)
        )

    def empirical_minimum_gap(self, D):
        return self.E(D, lambda S: abs(self.best_empirical(S) - self.best(D)))

    def drift(self, S):
        return sum(
            self.loss(S[:i], z) - self.loss(S[: i + 1], z) for i in range(1, self.n) for z in S[:i]
        )

    def regret(self, S):
        played = sum(self.loss(S[:i], S[i]) for i in range(self.n))
        return played - self.n * self.best_empirical(S)
