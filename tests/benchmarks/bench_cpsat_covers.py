"""Packings and covers beside CP-SAT, with the same number of threads.

Each side has ``LIMIT`` seconds, and a row's value is its pair of bounds. CP-SAT is given the
reductions that a careful user would make: distinct traces, cliques in place of edges, and for a
colouring a fixed clique and a greedy upper bound. Its time includes building the model.

OR-Tools and highspy may clash in one process, so the peer runs in a child. Run this file as a
module for both sides' bounds and CPU times; its arguments are words that a row must have.
"""

import math
import sys
import time
from fractions import Fraction
from functools import partial
from importlib.util import find_spec
from itertools import product

import networkx as nx
import numpy as np

import theorytools as tt
from tests.benchmarks.bench_packings import as_tree, table
from tests.benchmarks.harness import Case
from tests.benchmarks.peers import child, compare

# isort: split
import baseline
import tables

LIMIT = 10
GRID = 12


def closeness(values, scale, p):
    """Which rows are within the scale of which."""
    gaps = np.abs(values[:, None] - values[None])
    if p == math.inf:
        return gaps.max(axis=2) <= math.floor(scale)
    return (gaps**p).sum(axis=2) <= math.floor(values.shape[1] * scale**p)


def cliques(adjacent):
    """Cliques that hold every edge, each grown greedily."""
    adjacent = adjacent & ~np.eye(len(adjacent), dtype=bool)
    left = adjacent.copy()
    for v in range(len(left)):
        while left[v].any():
            clique, able = [v], adjacent[v].copy()
            while able.any():
                new = able & left[v]
                clique.append(int((new if new.any() else able).argmax()))
                able &= adjacent[clique[-1]]
            left[np.ix_(clique, clique)] = False
            yield clique


class Peer:
    """Each model takes the traces on the tree's nodes, and the nodes of each path."""

    def __init__(self, threads):
        from ortools.sat.python import cp_model

        self.cp, self.threads, self.deadline = cp_model, threads, time.monotonic() + LIMIT

    def bounds(self, model, unknown):
        """The best value and the best bound; None if there is no solution."""
        solver = self.cp.CpSolver()
        solver.parameters.num_workers = self.threads
        solver.parameters.linearization_level = 2  # or else one thread has no clauses in its LP
        solver.parameters.max_time_in_seconds = max(self.deadline - time.monotonic(), 0)
        status = solver.solve(model)
        if status in (self.cp.OPTIMAL, self.cp.FEASIBLE):
            return round(solver.objective_value), round(solver.best_objective_bound)
        return None if status == self.cp.INFEASIBLE else unknown

    def variables(self, count):
        model = self.cp.CpModel()
        return model, [model.new_bool_var("") for _ in range(count)]

    def strong(self, values, paths, scale, p):
        lower = upper = 0
        for path in {tuple(path) for path in paths}:
            traces = np.unique(values[:, path], axis=0)
            model, chosen = self.variables(len(traces))
            for clique in cliques(closeness(traces, scale, p)):
                model.add_at_most_one(chosen[f] for f in clique)
            model.add(sum(chosen) > lower)
            model.maximize(sum(chosen))
            found, most = self.bounds(model, (0, len(traces))) or (0, 0)
            lower, upper = max(lower, found), max(upper, most)
        return lower, upper

    def weak(self, values, paths, scale, p):
        model, chosen = self.variables(len(values))
        close = [closeness(values[:, path], scale, p) for path in paths]
        for f, member in enumerate(chosen):
            sets = {frozenset(np.flatnonzero(near[f]).tolist()) - {f} for near in close}
            options = {s: model.new_bool_var("") for s in sets if not any(t < s for t in sets)}
            model.add(sum(options.values()) == member)
            for blocked, option in options.items():
                model.add_bool_and(~chosen[g] for g in blocked).only_enforce_if(option)
        model.maximize(sum(chosen))
        return self.bounds(model, (0, len(values)))

    def proper(self, values, paths, scale, p):
        model, chosen = self.variables(len(values))
        near = np.concatenate([closeness(values[:, path], scale, p) for path in paths])
        for row in np.unique(near, axis=0):
            model.add_bool_or(chosen[g] for g in np.flatnonzero(row))
        model.minimize(sum(chosen))
        return self.bounds(model, (len(values), 1))[::-1]

    def free(self, values, paths, scale, p):
        """In the sup norm, a colouring of the (function, path) pairs that conflict."""
        if p != math.inf:
            return self.on_grid(values, paths, scale, p)
        rows = np.full((len(paths), *values.shape), np.nan)
        for row, path in zip(rows, paths):
            row[:, path] = values[:, path]
        rows = np.concatenate(
            [
                row[np.unique(row[:, path], axis=0, return_index=True)[1]]
                for row, path in zip(rows, paths)
            ]
        )
        apart = np.array([(np.abs(rows - row) > math.floor(2 * scale)).any(axis=1) for row in rows])
        most = max(nx.greedy_color(nx.from_numpy_array(apart), "smallest_last").values()) + 1
        groups = list(cliques(apart)) or [[0]]
        model, used = self.variables(most)
        has = [[model.new_bool_var("") for _ in used] for _ in rows]
        for colours in has:
            model.add_exactly_one(colours)
        for c, colour in enumerate(used):
            for clique in groups:
                model.add_at_most_one([~colour, *(has[d][c] for d in clique)])
            if c:
                model.add_implication(colour, used[c - 1])
        for c, d in enumerate(largest := max(groups, key=len)):
            model.add(has[d][c] == 1)
        model.minimize(sum(used))
        return self.bounds(model, (most, len(largest)))[::-1]

    def on_grid(self, values, paths, scale, p):
        """Ever more centres, in steps of 1 / GRID, from as many as there are far-apart traces.

        CP-SAT has no real variables, so this is an easier problem, whose value could be higher.
        """
        top, limit = GRID * int(values.max()), math.floor(len(paths[0]) * (GRID * scale) ** p)
        traces = [np.unique(values[:, path], axis=0) for path in paths]
        apart = [max(cliques(~closeness(t, 2 * scale, p)), key=len, default=[0]) for t in traces]
        hardest = max(range(len(paths)), key=lambda path: len(apart[path]))
        for size in range(len(apart[hardest]), len(values)):
            model, costs = self.cp.CpModel(), {}
            for c, node in product(range(size), range(values.shape[1])):
                centre, square = model.new_int_var(0, top, ""), model.new_int_var(0, top**2, "")
                if p == 2:
                    model.add_multiplication_equality(square, centre, centre)
                for y in np.unique(values[:, node]).tolist():
                    if p == 2:
                        costs[c, node, y] = square - 2 * GRID * y * centre + (GRID * y) ** 2
                    else:
                        costs[c, node, y] = model.new_int_var(0, top, "")
                        model.add_abs_equality(costs[c, node, y], centre - GRID * y)
            for number, path in enumerate(paths):
                for f, trace in enumerate(traces[number].tolist()):
                    served = [model.new_bool_var("") for _ in range(size)]
                    model.add_exactly_one(served)
                    for c, literal in enumerate(served):
                        distance = sum(costs[c, node, y] for node, y in zip(path, trace))
                        model.add(distance <= limit).only_enforce_if(literal)
                    if number == hardest and f in apart[number]:
                        model.add(served[apart[number].index(f)] == 1)
            if found := self.bounds(model, "unknown"):
                return size, len(values) if found == "unknown" else size
        return len(values), len(values)


def place(source, shape):
    """The table, and the points and paths of a random tree, or of a sample."""
    F = table(*source)
    if isinstance(shape, int):
        return F, list(range(shape)), [list(range(shape))]
    nodes = tables.random_tree(F.shape[1], *shape)
    return F, nodes, baseline.paths(nodes)


def theirs(threads, kind, source, shape, scale, p=math.inf):
    F, nodes, paths = place(source, shape)
    peer, started = Peer(threads), time.process_time()
    values = np.unique(F[:, nodes].astype(np.int64), axis=0)
    return getattr(peer, kind)(values, paths, Fraction(scale), p), time.process_time() - started


def ours(kind, source, shape, scale, p=math.inf):
    F, nodes, _ = place(source, shape)
    on = tt.Tree.constant(nodes) if isinstance(shape, int) else as_tree(nodes)
    quantity = {
        "strong": tt.strong_packing_number.solve,
        "weak": tt.weak_packing_number.solve,
        "free": tt.sequential_covering_number.solve,
        "proper": partial(tt.sequential_covering_number.solve, proper=True),
    }[kind]
    result = quantity(tt.FunctionClass(F), on, scale, p, timeout=LIMIT)
    return result.lower, result.upper


def in_child(*row):
    return child().submit(theirs, tt.settings.threads, *row).result()


# A kind, a table, a tree's depth and seed or else a sample's size, the scale, and the norm.
ROWS = [
    ("strong", ("uniform", 180, 15, 8, 41), (4, 41), 2),
    ("strong", ("uniform", 160, 25, 9, 42), (5, 42), 4),
    ("strong", ("uniform", 120, 12, 6, 43), (5, 43), "3/2", 1),
    ("strong", ("monotone", 6, 5), (4, 44), 1),
    ("strong", ("bernoulli", 200, 14, 0.5, 45), 12, "1/4", 1),
    ("weak", ("uniform", 50, 15, 8, 46), (4, 46), 4),
    ("weak", ("uniform", 70, 12, 4, 47), (4, 47), 1),
    ("weak", ("uniform", 45, 18, 6, 48), (5, 48), 2, 2),
    ("weak", ("bernoulli", 90, 16, 0.4, 49), (5, 49), 0),
    ("weak", ("lipschitz", 5, 4), (4, 50), 1),
    ("free", ("uniform", 35, 15, 8, 51), (4, 51), 2),
    ("free", ("uniform", 50, 12, 6, 52), (3, 52), 1),
    ("free", ("uniform", 30, 18, 9, 53), (5, 53), "5/2"),
    ("free", ("monotone", 4, 9), (3, 54), 1),
    ("free", ("lipschitz", 5, 4), (4, 55), "1/2"),
    ("free", ("uniform", 60, 6, 8, 56), 6, 2),
    ("free", ("uniform", 90, 5, 6, 57), 5, "3/2"),
    ("free", ("uniform", 70, 10, 9, 58), 10, "7/2"),
    ("free", ("monotone", 4, 6), 4, 1),
    ("free", ("uniform", 150, 4, 9, 60), 4, 2),
    ("free", ("uniform", 14, 5, 4, 71), 5, 1, 1),
    ("free", ("bernoulli", 24, 8, 0.5, 72), 8, "1/4", 1),
    ("free", ("uniform", 10, 8, 4, 73), (3, 73), "2/3", 1),
    ("free", ("uniform", 16, 4, 6, 74), 4, "4/3", 2),
    ("free", ("bernoulli", 20, 8, 0.5, 75), 8, "2/5", 2),
    ("free", ("uniform", 10, 8, 4, 76), (3, 76), 1, 2),
    ("proper", ("uniform", 80, 15, 8, 61), (4, 61), 3),
    ("proper", ("uniform", 70, 12, 6, 62), (5, 62), "3/2", 1),
    ("proper", ("uniform", 120, 12, 9, 63), (3, 63), 2, 2),
    ("proper", ("monotone", 5, 6), (4, 64), 1),
    ("proper", ("bernoulli", 100, 20, 0.5, 65), (6, 65), "1/6", 1),
    ("proper", ("uniform", 150, 5, 8, 66), 5, 3),
    ("proper", ("uniform", 200, 4, 9, 67), 4, "3/2", 1),
    ("proper", ("uniform", 130, 8, 6, 68), 8, 2, 2),
    ("proper", ("small_sets", 6, 6), 6, "1/6", 1),
    ("proper", ("bernoulli", 180, 12, 0.5, 70), 12, "1/4", 1),
]


def cases():
    for row in ROWS if find_spec("ortools") else ():
        family, name = f"{row[0]} packings or covers beside CP-SAT", ", ".join(map(str, row[1:]))
        yield Case(family, name, partial(ours, *row), partial(in_child, *row), compare=False)


if __name__ == "__main__":
    tt.settings.threads = 1
    compare(ROWS, sys.argv[1:], ours, in_child)
