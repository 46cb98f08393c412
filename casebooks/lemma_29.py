# %% [markdown]
# # Lemma 29: is the right half true?
#
# Sridharan's Lemma 29 says M(2α) <= N(α) <= D(α) on any tree, for the strong packing, covering and
# weak packing numbers. The usual proof of the right half takes a maximal packing as the cover. On a
# tree, a function can be far from a packing on its own path and still spoil a member's path, so
# that proof fails. It would give a proper cover. Is the proper form true? Is the lemma?

# %%
import math
from fractions import Fraction
from itertools import combinations, product

import networkx as nx
import numpy as np
from casebook import conclude, keep, picture

import theorytools as tt
from theorytools.theorems import counting

PROPER = "seq_cover(z, a, p, proper=True) <= weak_packing(z, a, p)"

# %% [markdown]
# ## The least counterexample with proper covers
#
# If D = 1, any one function is a cover. If N = |F|, each function has a path to itself, and
# D = |F|. So a counterexample has at least four functions, and with four it has N = 3 and D = 2.
#
# Whatever the norm and the scale, a path matters only through its graph: which pairs are close on
# it. Four functions have 64 graphs, so the fewest paths can be found by trying them all.

# %%
FUNCTIONS = range(4)
PAIRS = list(combinations(FUNCTIONS, 2))
GRAPHS = [frozenset(edges) for k in range(7) for edges in combinations(PAIRS, k)]


def is_counterexample(paths):
    def far(f, others):
        pairs = [(min(f, g), max(f, g)) for g in others if g != f]
        return any(close.isdisjoint(pairs) for close in paths)

    two_cover = any(not any(far(f, two) for f in FUNCTIONS if f not in two) for two in PAIRS)
    return not two_cover and not any(
        all(far(f, three) for f in three) for three in combinations(FUNCTIONS, 3)
    )


fewest_paths = next(k for k in range(1, 5) if any(map(is_counterexample, combinations(GRAPHS, k))))

# %% [markdown]
# A tree of depth 2 has only two paths, as the last sign chooses nothing. In the sup norm a path
# with more points has a smaller graph, and only the smallest graphs matter; a root and two other
# points give at most two of those. So depth 3 and four points are needed. They suffice: give each
# path one point whose column has the right graph, under a root that separates nothing.

# %%
columns = {
    frozenset((f, g) for f, g in PAIRS if abs(column[f] - column[g]) <= 1): column
    for column in reversed(list(product(range(4), repeat=4)))
}
graphs = next(filter(is_counterexample, combinations(columns, fewest_paths)))
F = tt.FunctionClass(list(zip([0] * 4, *map(columns.get, graphs))))
z = tt.Tree([[0], [0, 0], [1, 2, 3, 3]])
cover = tt.sequential_covering_number.solve(F, z, 1, proper=True, certify=True)
packing = tt.weak_packing_number.solve(F, z, 1, certify=True)
keep("lemma_29_proper_cover", cover)
keep("lemma_29_weak_packing", packing)
keep("lemma_29_proper", tt.check(PROPER, F, z=z, a=1, p="inf"))
free_cover = tt.sequential_covering_number(F, z, 1)
picture("lemma_29_class", F)

# %%
picture("lemma_29_packing", packing)

# %% [markdown]
# ## Free centres, in the sup norm
#
# The lemma itself allows any real covering trees. In `cycle_class`, 280 functions sit on the
# vertices of a 7-cycle. The first seven levels tell a function's vertex, so at scale 2 a centre is
# near at most three adjacent vertices. Then the tree splits into seven branches. The general
# searches do not finish on it, so each bound is computed here from the definitions.
#
# **The cover is at least 32.** On branch e, take the 40 functions whose values are tripled. The
# code below finds that no centre is near three of them, and that one is near two only if it starts
# near both ends of the edge (e, e + 1). No start does that for three branches. Counting pairs of a
# centre and a branch gives 7N + 2N >= 280.
#
# **The weak packing is at most 31.** Listing the packings within each of the ten colours shows that
# none has five functions, and that no two with four make a packing together. So D <= 4 + 9 * 3.

# %%
cycle, cycle_tree = tt.classes.cycle_class(), tt.classes.cycle_tree()


def is_tripled(values):
    return abs(values[-1]) == 3


cover_at_least = counting.cover_lower_bound(cycle, cycle_tree, 2, 7, is_tripled)
packings = counting.WeakPackings(cycle, cycle_tree, 2, math.inf)
packing_at_most = packings.upper_bound(group_size=28)

# %% [markdown]
# Both bounds are attained. For the packing, take four functions of one colour, and then the first
# three of each other colour that fit.
#
# For the cover, centre k starts as a function at vertex k mod 7 does. On each branch it goes on
# with one code, untripled. That is within 2 of every untripled function, and of the tripled ones
# with that code. A matching hands out the codes, so that as many as possible serve two functions.

# %%
large_packing = packings.largest(range(28))[0]
for start in range(28, 280, 28):
    triples = combinations(range(start, start + 28), 3)
    large_packing += next(more for more in triples if packings.is_packing(large_packing + more))

starts = [[2 * min((k - x) % 7, (x - k) % 7) for x in range(7)] for k in range(32)]
endings = [{} for _ in starts]  # for each centre, its code on the branch of each point
for path in counting.paths(cycle_tree):
    by_code = {}
    for values in filter(is_tripled, counting.values_on(cycle, path)):
        by_code.setdefault(tuple(y // 3 for y in values[9:]), []).append(values[:7])
    pairs = [(code, tuple(both)) for code, both in by_code.items() if len(both) == 2]
    singles = [(code, (one,)) for code, ones in by_code.items() for one in ones]
    # Eight pairs share a centre, which leaves 24 functions and 24 centres.
    shared = {code for code, _ in pairs[:8]}
    tasks = pairs[:8] + [(code, one) for code, one in singles if code not in shared]
    graph = nx.Graph(
        (task, k)
        for task in tasks
        for k, start in enumerate(starts)
        if np.abs(np.subtract(task[1], start)).max() <= 2
    )
    matching = nx.bipartite.maximum_matching(graph, top_nodes=tasks)
    for task in tasks:
        endings[matching[task]].update(zip(path[9:], task[0]))

centres = [
    cycle_tree.map({**dict(enumerate(start)), 7: 0, **ending}.get)
    for start, ending in zip(starts, endings)
]
is_covered = tt.is_cover(cycle, cycle_tree, centres, 2)

# %% [markdown]
# ## Free centres, for p = 1
#
# In `hadamard_class` the scale 24/37 allows a total distance of 24 along a path. Listing the
# packings shows that none has three functions.
#
# Suppose that two centres cover the class, and fix the first 30 signs, so that each centre starts
# with the same 31 values on all branches. On branch i, two of the three functions of row i share a
# centre. They start alike and are 24 apart afterwards, so that centre starts within 12 of the row.
# Hence some start x is within 12 of 16 rows. Clipping x to [0, 1] brings it no further from any.
# In signs, x then has an inner product of at least 31 - 2 * 12 with each of them, and a squared
# norm of at most 31. By Cauchy-Schwarz, (16 * 7)^2 is at most 31 times the squared norm of the sum
# of those rows. The code computes each of these numbers from the class and the tree.

# %%
hadamard, hadamard_tree = tt.classes.hadamard_class(), tt.classes.hadamard_tree()
SCALE, LENGTH = Fraction(24, 37), 31
l1_packing = len(counting.WeakPackings(hadamard, hadamard_tree, SCALE, 1).largest(range(96))[0])

rows, radius = [], 0
for i, signs in enumerate(product((-1, 1), repeat=5)):
    path = hadamard_tree.along((-1,) * (LENGTH - 1) + signs + (-1,))
    three = np.array(counting.values_on(hadamard, path)[3 * i : 3 * i + 3])
    assert (three[:, :LENGTH] == three[0, :LENGTH]).all() and set(three[0, :LENGTH]) <= {0, 1}
    apart = min(int(np.abs(f - g).sum()) for f, g in combinations(three, 2))
    radius = max(radius, SCALE * hadamard_tree.depth - Fraction(apart, 2))
    rows.append(1 - 2 * three[0, :LENGTH])
half = len(rows) // 2
overlap = max(int(f @ g) for f, g in combinations(rows, 2))
needed = half * (LENGTH - 2 * radius)
available = LENGTH * (half * LENGTH + half * (half - 1) * overlap)
needs_three = needed > 0 and needed**2 > available

# %%
conclusion = conclude(
    f"""With proper covers the right half is false. The rows
    {", ".join("".join(map(str, f)) for f in F)} on {z!r}, in the sup norm at scale 1, have a least
    proper cover of {cover.value} and a largest weak packing of {packing.value}. No counterexample
    has fewer functions. With four functions, trying all families of graphs shows that
    {fewest_paths} paths are needed, so none has a smaller depth in any norm, or fewer points in
    the sup norm. We found no published value.""",
    f"""With free centres that class has a cover of {free_cover}, but the lemma is still false. In
    the sup norm at scale 2, cycle_class() needs at least {cover_at_least} centres, and
    {len(centres)} {"do" if is_covered else "do not"} cover it. Its weak packings have at most
    {packing_at_most} functions, and one has {len(large_packing)}. For p = 1 at scale {SCALE}, the
    largest weak packing of hadamard_class() has {l1_packing} functions. A cover of 2 would need
    {needed**2} <= {available}, so {"there is none" if needs_three else "it is not excluded"}.
    Neither example is known to be least, and p = 2 is not settled.""",
    """The packings, the cover of 32 and every number in the two counting arguments are computed
    exactly from the classes and the trees. The steps that join those numbers (double counting, the
    pigeonhole principle and Cauchy-Schwarz) are argued in the casebook. For p = 1, Lean checks the
    whole argument, in the file from tt.theorems.get("cover_below_packing").check().lean(). In the
    sup norm no file holds those steps.""",
)
