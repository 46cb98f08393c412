# %% [markdown]
# # Theorem 30: where it is tight
#
# Let F take values in 0..k, and write g(d, k) for the sum of C(n, i) k^i over i <= d. Sridharan's
# Theorem 30 bounds the 1/2-cover on any tree of depth n by g(fat_2, k). Its companion bounds the
# 0-cover by g(fat_1, k). Are they tight, and why do they need different scales?

# %%
from itertools import product
from math import comb

from casebook import conclude, keep, picture, sized, stands

import theorytools as tt

G = "Sum(binomial(n, i) * ({k})^i, (i, 0, seq_fat({scale})))"


def sparse(n, d, values):
    """The functions on n points that take one of these values at d points or fewer, and else 0."""
    rows = product([0, *values], repeat=n)
    return tt.FunctionClass([row for row in rows if n - row.count(0) <= d])


def g(n, d, k):
    return sum(comb(n, i) * k**i for i in range(d + 1))


# %% [markdown]
# ## The 0-cover
#
# Sparse functions meet the bound for k = 1, and for k = 2 if the common value is the middle one.
# For k = 3 they do not: a point with four values can be asked twice.
#
# The bound fails with fat_2, which cannot see a difference of 1. A 1/2-cover serves two adjacent
# values from their midpoint, and a 0-cover must tell them apart.

# %%
top = sized(3, 5)
shapes = [(n, d, k) for n in range(1, top + 1) for d in range(n + 1) for k in (1, 2)]
for n, d, k in shapes:
    F = sparse(n, d, [1, -1][:k])
    assert tt.sequential_fat_shattering_dimension(F, 1) == d
    assert tt.zero_cover_number(F, tt.Tree.constant(F.points)) == g(n, d, k)

quaternary = tt.spaces.classes(sized(1, 2), range(4))
four_values = tt.maximize("zero_cover(2)", quaternary, where="seq_fat(1) <= 1")

ternary = tt.spaces.classes(max_points=2, values=range(3))
wrong_scale = tt.check("zero_cover(n) <= " + G.format(k=2, scale=2), ternary, n=[1, 2])
picture("theorem_30_wrong_scale", keep("theorem_30_wrong_scale", wrong_scale).counterexample)

# %% [markdown]
# ## The 1/2-cover has a value to spare
#
# Split F by its value at the root. Two parts whose values differ by 2 or more cannot both keep
# fat_2 = d. So some two adjacent values hold every part that does, and one midpoint serves both.
# Their union has dimension at most d, as it lies in F, and the other k - 1 parts have less. The
# induction therefore gives g(fat_2, k - 1). Here is that sharper bound on small spaces.

# %%
spaces = {2: ternary, 3: quaternary}
sharper = {
    k: tt.check("seq_cover(n, 1/2) <= " + G.format(k=k - 1, scale=2), space, n=[1, 2])
    for k, space in spaces.items()
}

# %% [markdown]
# For k = 2 it is met by the sparse functions with values 0 and 2.

# %%
depths = range(2, sized(5, 8))
covers = [tt.covering_number(sparse(n, 2, [2]), range(n), "1/2") for n in depths]
assert all(tt.sequential_fat_shattering_dimension(sparse(n, 2, [2]), 2) == 2 for n in depths)
assert covers == [g(n, 2, 1) for n in depths]
tight = tt.sequential_covering_number.solve(sparse(3, 2, [2]), [0, 1, 2], "1/2", certify=True)
keep("theorem_30_tight", tight)
bounds = {"Theorem 30": lambda n: g(n, 2, 2), "with k - 1": lambda n: g(n, 2, 1)}
picture("theorem_30_bounds", tt.curve(depths, {"1/2-cover, k = d = 2": covers}, bounds))

# %%
conclusion = conclude(
    f"""For each d <= n <= {top} and k <= 2, some class with fat_1 = d attains the bound g(d, k) on
    the 0-cover. For k = 3, d = 1 and n = 2 the bound is {g(2, 1, 3)}, and the largest 0-cover is
    {four_values.value} among {quaternary}. With fat_2 in place of fat_1 the bound
    {stands(wrong_scale)}, as the class {list(wrong_scale.counterexample)} shows.""",
    """The bound g(fat_2, k) on the 1/2-cover can be lowered to g(fat_2, k - 1), by the induction in
    the casebook. So Theorem 30 is never tight once fat_2, n and k are at least 1. We found no
    published form with k - 1. """
    + " ".join(
        f"For k = {k}, the sharper bound {stands(verdict)} for {verdict.scope}."
        for k, verdict in sharper.items()
    ),
    f"""For k = fat_2 = 2, some class attains the sharper bound at each n from 2 to {depths[-1]}. At
    n = {depths[-1]} the covering number is {covers[-1]}, and Theorem 30 allows
    {g(depths[-1], 2, 2)}.""",
)
