"""Teaching, queries, compression and dimensions of sequences beside CP-SAT, on the same threads.

Each side has ``LIMIT`` seconds, and a row's value is its pair of bounds. CP-SAT's time includes
building its models. It runs in a child process, since OR-Tools and highspy may clash in one. Run
this file as a module for both sides' bounds and CPU times; its arguments are words of a row.
"""

import sys
import time
from functools import cache, partial
from importlib.util import find_spec
from itertools import combinations, product

import numpy as np

import theorytools as tt
from tests.benchmarks.bench_teaching import table
from tests.benchmarks.harness import Case
from tests.benchmarks.peers import Models, child, compare

LIMIT = 6


class Peer(Models):
    """Models for a table of distinct 0/1 rows."""

    def teaching_set(self, f, least, most):
        """Bounds on the size of f's teaching sets, as far as it is from least to most + 1."""
        model, shown = self.new(), self.bools(self.n)
        for differ in np.delete(self.rows, f, axis=0) != self.rows[f]:
            model.add_bool_or(shown[differ])
        size = model.new_int_var(least, most, "")
        model.add(sum(shown) <= size)
        model.minimize(size)
        if found := self.solve():
            return self.objective()[::-1]
        return (least if found is None else most + 1), most + 1

    def td(self):
        lower = 0
        for f in range(len(self.rows)):
            lower, upper = self.teaching_set(f, lower, self.n)
            if lower < upper:
                return lower, self.n
        return lower, lower

    def td_min(self):
        upper = len(self.rows).bit_length() - 1
        for f in range(len(self.rows)):
            lower, upper = self.teaching_set(f, 0, upper - 1)
            if lower < upper:
                return 1, upper
        return upper, upper

    def rtd(self):
        """Remove functions that have small teaching sets, and raise the size when none has."""
        size, most = 0, len(self.rows).bit_length() - 1
        while len(self.rows) > 1 and size < most:
            before = len(self.rows)
            for f in reversed(range(before)):
                lower, upper = self.teaching_set(f, size, size)
                if lower < upper:
                    return size, most
                if upper == size:
                    self.rows = np.delete(self.rows, f, axis=0)
            size += len(self.rows) == before
        return size, size

    def xtd(self):
        """CEGAR: seek a labelling that none of the small specifying sets found so far serves."""
        size, most, labellings = 0, min(self.n, len(self.rows) - 1), self.new()
        labels = self.bools(self.n)
        while True:
            self.model = labellings
            if not (found := self.solve()):
                return size, most if found is None else size
            h = np.array([self.solver.value(label) for label in labels])
            model, shown, left = self.new(), self.bools(self.n), self.bools(len(self.rows))
            for differ, is_left in zip(self.rows != h, left):
                model.add_bool_or(is_left, *shown[differ])
            model.add_at_most_one(left)
            model.minimize(sum(shown))
            if not self.solve() or len(set(self.objective())) > 1:
                return size, most
            S = [x for x in range(self.n) if self.solver.value(shown[x])]
            size, self.model = max(size, len(S)), labellings
            traces, counts = np.unique(self.rows[:, S], axis=0, return_counts=True)
            has = self.bools((counts > 1).sum())
            labellings.add_bool_or(has)
            for trace, literal in zip(traces[counts > 1], has):
                agrees = (labels[x] if y else ~labels[x] for x, y in zip(S, trace))
                labellings.add_bool_and(agrees).only_enforce_if(literal)

    def membership_queries(self):
        """A decision tree of each depth in turn. Node i has the children 2i and 2i + 1."""
        most = min(self.n, len(self.rows) - 1)
        for depth in range((len(self.rows) - 1).bit_length(), most):
            model, asks = self.new(), self.bools(1 << depth, self.n)
            at = self.bools(2 << depth, len(self.rows))
            model.add_bool_and(at[1])
            for node in range(1, 1 << depth):
                model.add_exactly_one(asks[node])
                model.add(sum(at[node]) <= 2 << depth >> node.bit_length())
                for (f, row), y in product(enumerate(self.rows), (0, 1)):
                    model.add_bool_or(~at[node, f], at[2 * node + y, f], *asks[node, row != y])
            for leaf in at[1 << depth :]:
                model.add_at_most_one(leaf)
            if (found := self.solve()) is not False:
                return depth, depth if found else most
        return most, most

    def nctd(self):
        most = len(self.rows).bit_length() - 1
        model, shown = self.new(), self.bools(*self.rows.shape)
        size = model.new_int_var(1, most, "")
        for f, lesson in enumerate(shown):
            model.add(sum(lesson) <= size)
            for g, differ in enumerate(self.rows[:f] != self.rows[f]):
                model.add_bool_or(*lesson[differ], *shown[g, differ])
        model.minimize(size)
        return self.objective()[::-1] if self.solve() else (1, most)

    def compression(self):
        most = len(self.rows).bit_length() - 1
        sets = (S for size in range(self.n + 1) for S in combinations(range(self.n), size))
        samples = dict.fromkeys(
            tuple((x, f[x]) for x in S) for S in sets for f in self.rows.tolist()
        )
        for size in range(1, most):
            model, rebuilt = self.new(), cache(lambda key: self.bools(self.n))
            for sample in samples:
                keys = [key for k in range(size + 1) for key in combinations(sample, k)]
                serves = self.bools(len(keys))
                model.add_bool_or(serves)
                for key, literal in zip(keys, serves):
                    g = rebuilt(key)
                    model.add_bool_and(g[x] if y else ~g[x] for x, y in sample).only_enforce_if(
                        literal
                    )
            if (found := self.solve()) is not False:
                return size, size if found else most
        return most, most

    def star(self, hollow=False):
        model, chosen = self.new(), self.bools(self.n, 2)
        near, centre = self.bools(2, len(self.rows))
        for g, row in enumerate(self.rows):
            wrong = chosen[np.arange(self.n), 1 - row]
            model.add(sum(wrong) <= 1).only_enforce_if(near[g])
            if hollow:
                model.add_bool_or(wrong)
            else:
                model.add_bool_and(~example for example in wrong).only_enforce_if(centre[g])
        model.add_exactly_one(centre)
        for x, y in product(range(self.n), (0, 1)):
            model.add_bool_or(near[self.rows[:, x] != y]).only_enforce_if(chosen[x, y])
        for both in chosen:  # no row below has a hollow star of only two examples
            model.add_at_most_one(both)
        model.maximize(sum(chosen.flat))
        return self.objective() if self.solve() else (0, self.n)

    def hollow_star(self):
        return self.star(hollow=True)

    def has_sequence(self, length, threshold):
        """Each step has an example. Function i first differs at step i, or last if a threshold."""
        model, count = self.new(), len(self.rows)
        sides = self.rows.T == 0 if threshold else np.vstack([self.rows.T == 0, self.rows.T == 1])
        at, fits = self.bools(length, len(sides)), self.bools(length, count)
        before, after, picked = self.bools(3, length + 1, count)
        for i in range(length):
            model.add_exactly_one(at[i])
        for side in at.T:
            model.add_at_most_one(side)
        for i, g in product(range(length), range(count)):
            model.add_exactly_one(~fits[i, g], *at[i, sides[:, g]])
            earlier = ~fits[i, g] if threshold else fits[i, g]
            model.add_bool_and(before[i, g], earlier).only_enforce_if(before[i + 1, g])
            rest = [fits[i, g], after[i + 1, g]] if threshold else [~fits[i, g]]
            model.add_bool_and(rest).only_enforce_if(after[i, g])
        for i, g in product(range(length + 1), range(count)):
            model.add_bool_and(before[i, g], after[i, g]).only_enforce_if(picked[i, g])
        for functions in picked:
            model.add_exactly_one(functions)
        return self.solve()

    def eluder(self, threshold=False):
        lower, upper = 0, min(self.n, len(self.rows) - 1)
        while lower < upper:
            length = (lower + upper + 1) // 2
            if (found := self.has_sequence(length, threshold)) is None:
                break
            lower, upper = (length, upper) if found else (lower, length - 1)
        return lower, upper

    def threshold(self):
        return self.eluder(threshold=True)


# A quantity, and the classes for it: by name and arguments, which for random ones end in a seed.
ROWS = {
    "td": (
        tt.teaching_dimension,
        [
            ("random", 160, 30, "1/2", 1),
            ("random", 200, 60, "1/20", 2),
            ("random", 50, 60, "1/2", 3),
            ("halfplanes", 5),
            ("vote",),
        ],
    ),
    "td_min": (
        tt.best_case_teaching_dimension,
        [
            ("random", 120, 24, "1/2", 4),
            ("random", 260, 18, "2/5", 5),
            ("random", 70, 50, "1/2", 6),
            ("parities", 5),
            ("cube", 9),
        ],
    ),
    "rtd": (
        tt.recursive_teaching_dimension,
        [("random", 70, 14, "1/2", 25), ("random", 150, 40, "1/8", 26), ("halfplanes", 4)],
    ),
    "xtd": (
        tt.extended_teaching_dimension,
        [("random", 40, 12, "1/2", 27), ("random", 80, 30, "1/6", 28), ("parities", 4)],
    ),
    "membership_queries": (
        tt.membership_query_complexity,
        [("random", 30, 12, "1/2", 29), ("random", 24, 20, "1/5", 30), ("halfplanes", 3)],
    ),
    "nctd": (
        tt.no_clash_teaching_dimension,
        [
            ("random", 56, 14, "1/2", 7),
            ("random", 120, 14, "1/4", 8),
            ("random", 20, 24, "1/2", 9),
            ("small_sets", 9, 3),
            ("cube", 6),
        ],
    ),
    "compression": (
        tt.compression_size,
        [
            ("random", 14, 9, "1/2", 10),
            ("random", 30, 8, "1/2", 11),
            ("random", 8, 10, "1/3", 12),
            ("small_sets", 7, 3),
            ("cube", 6),
        ],
    ),
    "star": (
        tt.star_number,
        [
            ("random", 60, 15, "1/2", 13),
            ("random", 90, 50, "1/12", 14),
            ("random", 20, 26, "1/2", 15),
            ("halfplanes", 5),
            ("zoo-1",),
        ],
    ),
    "hollow_star": (
        tt.hollow_star_number,
        [
            ("random", 60, 16, "1/2", 16),
            ("random", 90, 44, "1/10", 17),
            ("random", 22, 28, "1/2", 18),
            ("monomials", 5),
            ("zoo-1",),
        ],
    ),
    "threshold": (
        tt.threshold_dimension,
        [
            ("random", 24, 14, "1/2", 19),
            ("random", 40, 20, "1/4", 20),
            ("random", 14, 26, "1/2", 21),
            ("boxes", 4),
            ("zoo-1",),
        ],
    ),
    "eluder": (
        tt.eluder_dimension,
        [
            ("random", 16, 12, "1/2", 22),
            ("random", 30, 20, "1/4", 23),
            ("random", 40, 10, "1/2", 24),
            ("parities", 5),
            ("zoo-1",),
        ],
    ),
}


def ours(name, source):
    result = ROWS[name][0].solve(tt.FunctionClass(table(*source)), timeout=LIMIT)
    return result.lower, result.upper


def theirs(name, rows, threads):
    peer, started = Peer(rows, threads, LIMIT), time.process_time()
    return getattr(peer, name)(), time.process_time() - started


def in_child(name, source):
    return child().submit(theirs, name, table(*source), tt.settings.threads).result()


def listed():
    return [(name, source) for name, (_, sources) in ROWS.items() for source in sources]


def cases():
    for row in listed() if find_spec("ortools") else ():
        calls = partial(ours, *row), partial(in_child, *row)
        yield Case(f"{row[0]} beside CP-SAT", str(row[1]), *calls, compare=False)


if __name__ == "__main__":
    tt.settings.threads = 1
    compare(listed(), sys.argv[1:], ours, in_child)
