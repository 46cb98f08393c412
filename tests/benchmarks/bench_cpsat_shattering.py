"""Shattered sets and trees, and worst samples, beside CP-SAT, with the same threads.

The method is that of ``bench_cpsat_teaching.py``. Run this file as a module for both sides' bounds
and CPU times; its arguments are words of a row.
"""

import sys
import time
from functools import partial
from importlib.util import find_spec
from itertools import combinations, product

import numpy as np

import theorytools as tt
from tests.benchmarks.bench_packings import table
from tests.benchmarks.harness import Case
from tests.benchmarks.peers import Models, child, compare

LIMIT = 5


class Peer(Models):
    """Models for a table of distinct rows of integers. Each has the name of its quantity."""

    def shatters(self, sides, depth, tree):
        """Whether there is a shattered set or tree. ``sides[node, side]`` marks rows.

        A set has a node for each level, in rising order, and a tree has one for each path.
        """
        model, (nodes, parts, size) = self.new(), sides.shape
        paths, last = [self.bools(size)], -1  # for each path so far, the rows that may follow it
        for level in range(depth):
            longer = []
            for number, rows in enumerate(paths):
                if tree or number == 0:
                    chosen, on = self.bools(nodes), self.bools(parts, size)
                    model.add_exactly_one(chosen)
                    for side, f in product(range(parts), range(size)):
                        model.add_bool_or(~on[side, f], *chosen[sides[:, side, f]])
                    if not tree:
                        model.add(chosen @ np.arange(nodes) > last)
                        last = chosen @ np.arange(nodes)
                for side, later in enumerate(self.bools(parts, size)):
                    for f in range(size):
                        model.add_bool_and(rows[f], on[side, f]).only_enforce_if(later[f])
                    model.add(sum(later) >= parts ** (depth - level - 1))
                    longer.append(later)
            paths = longer
        return self.solve()

    def dimension(self, sides_at, tree=False):
        """``sides_at(column, its labels)`` lists a point's nodes, each as its sides."""
        sides = [node for column in self.rows.T for node in sides_at(column, np.unique(column))]
        sides = np.unique(sides, axis=0)
        most = len(np.base_repr(len(self.rows), sides.shape[1])) - 1
        for depth in range(1, most + 1):
            wide = sides[sides.sum(axis=2).min(axis=1) >= sides.shape[1] ** (depth - 1)]
            if not (found := self.shatters(sides if tree else wide, depth, tree)):
                return depth - 1, most if found is None else depth - 1
        return most, most

    def fat_shattering_dimension(self, scale=1, tree=False):
        return self.dimension(lambda f, ys: [[f <= y, f >= y + scale] for y in ys[:-1]], tree)

    vc_dimension = pseudo_dimension = fat_shattering_dimension

    def sequential_fat_shattering_dimension(self, scale=1):
        return self.fat_shattering_dimension(scale, tree=True)

    littlestone_dimension = sequential_fat_shattering_dimension

    def dual_vc_dimension(self):
        self.rows = np.unique(self.rows.T, axis=0)
        return self.vc_dimension()

    def graph_dimension(self):
        return self.dimension(lambda f, ys: [[f == y, f != y] for y in ys])

    def list_natarajan_dimension(self, k=1, tree=False):
        def nodes(f, ys):
            return [[f == y for y in labels] for labels in combinations(ys, k + 1)]

        return self.dimension(nodes, tree)

    natarajan_dimension = list_natarajan_dimension

    def list_littlestone_dimension(self, k=1):
        return self.list_natarajan_dimension(k, tree=True)

    multiclass_littlestone_dimension = list_littlestone_dimension

    def ds_dimension(self):
        size, most = len(self.rows), len(self.rows).bit_length() - 1
        model, chosen, member = self.new(), self.bools(self.n), self.bools(size)
        near = np.empty((size, size), object)  # two members that differ at one chosen point at most
        for f, g in combinations(range(size), 2):
            near[f, g] = near[g, f] = literal = model.new_bool_var("")
            model.add_bool_and(member[f], member[g]).only_enforce_if(literal)
            model.add(sum(chosen[self.rows[f] != self.rows[g]]) <= 1).only_enforce_if(literal)
        for f, x in product(range(size), range(self.n)):
            model.add_bool_or(~member[f], ~chosen[x], *near[f, self.rows[:, x] != self.rows[f, x]])
        model.add_bool_or(member)
        model.add(sum(chosen) <= most)
        model.maximize(sum(chosen))
        return self.objective() if self.solve() else (0, most)

    def disambiguated_vc_dimension(self):
        """Each set of one point too many must lack some pattern. Undefined values are -1."""
        most = len(self.rows).bit_length() - 1
        for size in range(most):
            model, ones = self.new(), self.bools(*self.rows.shape)
            for S in combinations(range(self.n), size + 1):
                known, lacks = self.rows[:, S], []
                for pattern in product((0, 1), repeat=size + 1):
                    if not (known == pattern).all(axis=1).any():
                        lacks.append(model.new_bool_var(""))
                        for f in np.flatnonzero(((known == pattern) | (known < 0)).all(axis=1)):
                            free = ((x, y) for x, y in zip(S, pattern) if self.rows[f, x] < 0)
                            other = (~ones[f, x] if y else ones[f, x] for x, y in free)
                            model.add_bool_or(~lacks[-1], *other)
                model.add_bool_or(lacks)
                if not lacks:
                    break
            if (found := self.solve()) is not False:
                return size, size if found else most
        return most, most

    def packing_number(self, points, scale=0):
        """On the worst sample. At scale 0, a member is the first function with its trace."""
        model, chosen, member = self.new(), self.bools(self.n), self.bools(len(self.rows))
        for f, g in combinations(range(len(self.rows)), 2):
            far = chosen[np.abs(self.rows[f] - self.rows[g]) > scale]
            model.add_bool_or(~member[g], *far, *([~member[f]] if scale else []))
        most = min(len(self.rows), (int(np.ptp(self.rows)) // (scale + 1) + 1) ** points)
        model.add(sum(chosen) == points)
        model.add(sum(member) <= most)
        model.maximize(sum(member))
        return self.objective() if self.solve() else (1, most)

    growth_function = packing_number


# A quantity, a table, and the quantity's other arguments.
ROWS = [
    ("vc_dimension", ("bernoulli", 40, 12, 0.5, 1)),
    ("vc_dimension", ("bernoulli", 120, 30, 0.15, 2)),
    ("vc_dimension", ("halfplanes", 3)),
    ("vc_dimension", ("bernoulli", 1500, 120, 0.5, 3)),
    ("dual_vc_dimension", ("bernoulli", 16, 40, 0.5, 4)),
    ("dual_vc_dimension", ("boxes", 4)),
    ("fat_shattering_dimension", ("uniform", 50, 8, 7, 5), 2),
    ("fat_shattering_dimension", ("lipschitz", 4, 4), 1),
    ("pseudo_dimension", ("uniform", 36, 8, 5, 6)),
    ("pseudo_dimension", ("monotone", 4, 4)),
    ("natarajan_dimension", ("uniform", 70, 8, 3, 7)),
    ("natarajan_dimension", ("lipschitz", 4, 3)),
    ("list_natarajan_dimension", ("uniform", 90, 8, 3, 8), 2),
    ("list_natarajan_dimension", ("monotone", 3, 6), 2),
    ("graph_dimension", ("uniform", 40, 8, 3, 9)),
    ("graph_dimension", ("monotone", 4, 3)),
    ("ds_dimension", ("uniform", 40, 8, 3, 10)),
    ("ds_dimension", ("uniform", 90, 12, 5, 11)),
    ("ds_dimension", ("lipschitz", 4, 3)),
    ("littlestone_dimension", ("bernoulli", 40, 12, 0.3, 12)),
    ("littlestone_dimension", ("halfplanes", 3)),
    ("sequential_fat_shattering_dimension", ("uniform", 40, 6, 7, 13), 3),
    ("sequential_fat_shattering_dimension", ("monotone", 3, 5), 2),
    ("multiclass_littlestone_dimension", ("uniform", 40, 6, 3, 14)),
    ("list_littlestone_dimension", ("uniform", 60, 8, 3, 15), 2),
    ("disambiguated_vc_dimension", ("uniform", 60, 12, 2, 16)),
    ("disambiguated_vc_dimension", ("uniform", 90, 10, 2, 17)),
    ("disambiguated_vc_dimension", ("uniform", 40, 14, 2, 18)),
    ("growth_function", ("bernoulli", 60, 16, 0.3, 19), 5),
    ("growth_function", ("bernoulli", 100, 40, 0.1, 20), 12),
    ("growth_function", ("bernoulli", 90, 90, 0.06, 23), 18),
    ("growth_function", ("halfplanes", 4), 6),
    ("packing_number", ("uniform", 30, 10, 7, 21), 3, 2),
    ("packing_number", ("uniform", 60, 14, 5, 22), 5, 2),
    ("packing_number", ("uniform", 80, 30, 7, 24), 6, 3),
]


def rows_of(name, source):
    """For a disambiguation, the least of three values stands for "undefined"."""
    return table(*source) - name.startswith("disambiguated")


def ours(name, source, *rest):
    rows = rows_of(name, source)
    F = tt.FunctionClass(np.where(rows < 0, tt.STAR, rows) if rows.min() < 0 else rows)
    result = getattr(tt, name).solve(F, *rest, timeout=LIMIT)
    return result.lower, result.upper


def theirs(threads, name, rows, *rest):
    peer, started = Peer(rows, threads, LIMIT), time.process_time()
    return getattr(peer, name)(*rest), time.process_time() - started


def in_child(name, source, *rest):
    return child().submit(theirs, tt.settings.threads, name, rows_of(name, source), *rest).result()


def cases():
    for row in ROWS if find_spec("ortools") else ():
        calls = partial(ours, *row), partial(in_child, *row)
        yield Case(f"{row[0]} beside CP-SAT", ", ".join(map(str, row[1:])), *calls, compare=False)


if __name__ == "__main__":
    tt.settings.threads = 1
    compare(ROWS, sys.argv[1:], ours, in_child)
