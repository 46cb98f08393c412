# %% [markdown]
# # Lemma 29: is the right half true?
#
# Sridharan's Lemma 29 says M(2α) <= N(α) <= D(α) on any tree, for the strong packing, covering and
# weak packing numbers. The usual proof of the right half takes a maximal packing as the cover. On a
# tree, a function can be far from a packing on its own path and still spoil a member's path, so
# that proof fails. It would give a proper cover. Is the proper form true? Is the lemma?

# %%
from itertools import combinations, product

from casebook import conclude, keep, picture

import theorytools as tt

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
keep("lemma_29_proper", tt.check(PROPER, F, z=z, a=1, p="inf", certify=True))
free_cover = tt.sequential_covering_number(F, z, 1)
picture("lemma_29_class", F)

# %%
picture("lemma_29_packing", packing)

# %% [markdown]
# ## Free centres, in the sup norm
#
# The lemma itself allows any real covering trees. In `cycle_class`, 280 functions sit on the
# vertices of a 7-cycle. The first seven levels tell a function's vertex, so at scale 2 a centre is
# near at most three adjacent vertices. Then the tree splits into seven branches, and on each
# of them 40 functions have their values tripled.
#
# **The cover is 32.** No centre is near three of the 40 on a branch e, and one is near two only if
# it starts near both ends of the edge (e, e + 1). No start does that for three branches. Counting
# pairs of a centre and a branch gives 7N + 2N >= 280. The certificate is such a count, with a
# weight on each function and path.
#
# **The weak packing is 31.** The functions have ten colours, and the search finds that the conflict
# graph has a symmetry for each permutation of them. It proves that two colours hold at most 7
# members of a packing. So all but the fullest colour hold at most 3, and D <= 7 + 8 * 3.

# %%
cycle = tt.classes.cycle_class(), tt.classes.cycle_tree(), 2
sup_cover = keep("lemma_29_sup_cover", tt.sequential_covering_number.solve(*cycle, certify=True))
sup_packing = tt.weak_packing_number.solve(*cycle, certify=True)

# %% [markdown]
# ## Free centres, for p = 1
#
# In `hadamard_class` the scale 24/37 allows a total distance of 24 along a path. Suppose that two
# centres cover it. On branch i, two of the three functions of row i share a centre. They start
# alike and are 24 apart afterwards, so that centre starts within 12 of the Hadamard matrix's row i.
#
# The search finds that step by itself. It then shows, up to the symmetries of the matrix, that two
# such starts cannot serve all 32 rows. By hand, Cauchy-Schwarz shows that none serves 16.

# %%
hadamard = tt.classes.hadamard_class(), tt.classes.hadamard_tree(), "24/37", 1
l1_cover = keep("lemma_29_l1_cover", tt.sequential_covering_number.solve(*hadamard, certify=True))
l1_packing = tt.weak_packing_number.solve(*hadamard, certify=True)
verified = sup_packing.verify() == l1_packing.verify() == {"lower", "upper"}

# %%
conclusion = conclude(
    f"""With proper covers the right half is false. The rows
    {", ".join("".join(map(str, f)) for f in F)} on {z!r}, in the sup norm at scale 1, have a least
    proper cover of {cover.value} and a largest weak packing of {packing.value}. No counterexample
    has fewer functions. With four functions, trying all families of graphs shows that
    {fewest_paths} paths are needed, so none has a smaller depth in any norm, or fewer points in
    the sup norm. We found no published value.""",
    f"""With free centres that class has a cover of {free_cover}, but the lemma is still false. In
    the sup norm at scale 2, cycle_class() has a least cover of {sup_cover.value} and a largest weak
    packing of {sup_packing.value}. For p = 1 at scale 24/37, hadamard_class() has {l1_cover.value}
    and {l1_packing.value}. Smaller examples, and p = 2, are in lemma_29_smaller.py.""",
    f"""The general searches find all four numbers, and both sides of each are
    {"verified" if verified else "not verified"}. The packings' certificates are large, and are not
    saved. For p = 1, Lean checks an argument for the whole refutation, in the file from
    tt.theorems.get("cover_below_packing").check().lean().""",
)
